"""Finds Foundry's scenes in a file, a pack, or the folder of a module or a world."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from rules.errors import Cancelled, Refusal
from vtt.disk.windows import open_patiently
from vtt.importers.draft import Draft
from vtt.importers.foundry import Surroundings, drafts_of_scene
from vtt.importers.foundry_documents import (
    Document,
    documents_in,
    documents_of_pack,
    parsed,
    text_of,
)
from vtt.importers.foundry_format import value_at
from vtt.importers.foundry_leveldb import TABLE_MAGIC, is_leveldb, read_leveldb
from vtt.importers.foundry_pictures import PictureFinder, files_under
from vtt.importers.map_sounds import MapSounds
from vtt.importers.reading import MAX_FILE, read_bytes
from vtt.media.pictures import Watch, key_of
from vtt.media.probing import Prober

MAX_SCENES = 1000  # in a file or a pack
_MANIFESTS = ("module.json", "world.json", "system.json")
_MANIFEST_KEYS = {"packs", "compatibility", "minimumCoreVersion", "coreVersion", "system"}
_PACK_FOLDERS = ("packs", "data")
_DEEPEST_PACK = 5  # folders, from a pack up to its module
_BEFORE_JSON = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # byte-order marks and space, in UTF-8 or UTF-16
_FOLDER_STAND_IN = "#[CF_tempEntity]"  # the name under which a module files a folder as a scene
_INSTEAD = "In Foundry, right-click each scene and choose Export Data"
_NO_PART_OF_A_MAP = {
    *("_stats", "_key", "folder", "sort", "ownership", "permission", "thumb", "active"),
    *("tokens", "drawings", "templates", "regions"),
}
_Found = Sequence[Document | Refusal]


def foundry_drafts(
    path: Path, data: bytes, watch: Watch, prober: Prober | None = None
) -> Iterator[Draft | Refusal] | None:
    """Return the scenes in a file, or None if it is not Foundry's. A refusal names a bad one."""
    if data.endswith(TABLE_MAGIC):
        return iter([Refusal("it is one part of a Foundry pack. Import the module’s whole folder")])
    documents = _documents_with_scenes(data)
    if documents is None:
        return None
    module = _declared_module_of(path)
    names = cache(lambda: _journal_names([*(_journals_of(module) if module else ()), *documents]))
    pictures = PictureFinder(module or path.parent, is_module=module is not None)
    return _drafts(path, documents, pictures, names, module, watch, prober)


def scene_files_of(folder: Path) -> list[Path] | None:
    """Return the packs that hold a module's or a world's scenes, or None for any other folder.

    A module with no such pack may have its scenes as loose files. A LevelDB pack that is given by
    itself comes back as its `CURRENT` file, so that only a manifest leads the search outside it.
    """
    if is_leveldb(folder):
        return [folder / "CURRENT"] if _holds_scenes(folder) else None
    packs = [each for each in _packs_of(folder) if _holds_scenes(each)]
    if packs:
        return _without_copies(packs)
    if _manifest_of(folder):
        return _loose_scene_files(folder)
    return _loose_scene_files(folder / "packs") or None  # a module's source, not yet built


def _loose_scene_files(folder: Path) -> list[Path]:
    files = (each for each in files_under(folder) if each.suffix.lower() in (".json", ".db"))
    return _without_copies(
        [each for each in files if not each.is_symlink() and _holds_scenes(each)]
    )


def _without_copies(packs: list[Path]) -> list[Path]:
    """Return the packs that add a scene. A module often has the same ones in an adventure too."""
    if len(packs) < 2:
        return packs
    marks = {pack: _marks_of_scenes(pack) for pack in packs}
    seen: set[str] = set()
    copies = set()
    for pack in sorted(packs, key=lambda each: -len(marks[each])):
        if marks[pack] and marks[pack] <= seen:
            copies.add(pack)
        seen |= marks[pack]
    return [each for each in packs if each not in copies]


def _marks_of_scenes(pack: Path) -> set[str]:
    """Return a hash of all that is taken from each of a pack's scenes, or none if it is damaged."""
    try:
        documents = documents_of_pack(pack, "scenes", "adventures")
    except Refusal:
        return set()
    if any(isinstance(each, Refusal) for each in documents):
        return set()
    marks = set()
    for scene in _scenes_among(documents):
        taken = {key: value for key, value in scene.items() if key not in _NO_PART_OF_A_MAP}
        marks.add(key_of(json.dumps(taken, sort_keys=True).encode()))
    return marks


def drafts_of_pack(
    path: Path, watch: Watch, prober: Prober | None = None
) -> Iterator[Draft | Refusal]:
    """Yield the scenes of one of the packs that `scene_files_of` found."""
    is_alone = path.name == "CURRENT"
    pack = path.parent if is_alone else path
    module = (_declared_module_of(pack) or pack) if is_alone else _module_of(pack)
    try:
        documents = documents_of_pack(pack, "scenes", "adventures")
    except Refusal as reason:
        yield Refusal(f"{reason}. {_INSTEAD}")
        return
    names = cache(lambda: _journal_names([*_journals_of(module), *documents]))
    pictures = PictureFinder(module, is_module=True)
    yield from _drafts(pack, documents, pictures, names, module, watch, prober)


def _drafts(
    path: Path,
    documents: _Found,
    pictures: PictureFinder,
    journal_names: Callable[[], dict[str, str]],
    module: Path | None,
    watch: Watch,
    prober: Prober | None,
) -> Iterator[Draft | Refusal]:
    scenes = _scenes_among(documents)
    if len(scenes) > MAX_SCENES:
        yield Refusal(f"it has over {MAX_SCENES:,} scenes")
        return
    damaged = [each for each in documents if isinstance(each, Refusal)]
    yield from damaged[:MAX_SCENES]
    if not (scenes or damaged):
        yield Refusal("it holds no scenes")
    is_only_one = len(scenes) == 1
    playlists = cache(lambda: _playlists_by_id(module, documents))
    around = Surroundings(
        name=path.stem,
        pictures=pictures,
        journal_name=lambda entry_id: journal_names().get(entry_id, ""),
        playlist=lambda playlist_id: playlists().get(playlist_id),
        twins=pictures.twins_of(path) if is_only_one else (),
        prober=prober,
    )
    sounds = MapSounds(prober, watch)
    for number, scene in enumerate(scenes, 1):
        if not watch(0):
            raise Cancelled
        try:
            for draft in drafts_of_scene(scene, around, watch):
                sounds.fill_in(draft)
                yield draft
        except Refusal as reason:
            name = scene.get("name")
            which = f"“{name[:80]}”" if name and isinstance(name, str) else number
            yield reason if is_only_one else Refusal(f"in the scene {which}, {reason}")


def _documents_with_scenes(data: bytes) -> _Found | None:
    """Return a file's documents if there are scenes among them, or ever were."""
    if not data[:4096].lstrip(_BEFORE_JSON).startswith((b"{", b"[")):
        return None
    try:
        text = text_of(data)
    except Refusal:
        return None
    if '"grid"' not in text:
        return None
    documents = documents_in(text)
    if _scenes_among(documents) or _is_scene(parsed(text.partition("\n")[0])):
        return documents
    return None


def _is_scene(document: Any) -> bool:
    if not isinstance(document, dict) or "pixelsPerTile" in document:
        return False
    return {"width", "grid"} <= document.keys()


def _scenes_among(documents: _Found) -> list[Document]:
    """Return the documents that are scenes, and the scenes of those that are adventures."""
    inner = [scene for each in documents for scene in _listed(each, "scenes")]
    scenes = [each for each in (*documents, *inner) if isinstance(each, dict) and _is_scene(each)]
    return [each for each in scenes if each.get("name") != _FOLDER_STAND_IN]


def _journal_names(documents: Iterable[Document | Refusal]) -> dict[str, str]:
    """Return the names of journal entries and their pages, by their ids."""
    entries = [entry for each in documents for entry in (each, *_listed(each, "journal"))]
    names = {}
    for each in (*entries, *(page for entry in entries for page in _listed(entry, "pages"))):
        if isinstance(name := value_at(each, "name"), str):
            names[str(value_at(each, "_id"))] = name.strip()
    return names


def _journals_of(module: Path) -> Iterator[Document | Refusal]:
    for pack in _packs_of(module, kinds=("JournalEntry",)):
        with suppress(Refusal):  # its notes then go without those names
            if is_leveldb(pack) or _is_journal(_first_document(pack)):
                yield from documents_of_pack(pack, "journal")


def _playlists_by_id(module: Path | None, documents: _Found) -> dict[str, Any]:
    """Return the playlists of a module's packs, and of the adventures among some documents."""
    found = [playlist for each in documents for playlist in _listed(each, "playlists")]
    for pack in _packs_of(module, kinds=("Playlist",)) if module else ():
        with suppress(Refusal):  # a scene that wants one of them says so
            if is_leveldb(pack) or _is_playlist(_first_document(pack)):
                found += documents_of_pack(pack, "playlists")
    return {str(value_at(each, "_id")): each for each in found}


def _is_playlist(document: Any) -> bool:
    return isinstance(document, dict) and "sounds" in document and not _is_scene(document)


def _is_journal(document: Any) -> bool:
    return isinstance(document, dict) and ("pages" in document or "content" in document)


def _first_document(file: Path) -> Any:
    """Return the first line of a `.db` file that is a document, which tells what kind it holds."""
    with suppress(OSError), open_patiently(file) as lines:
        for line in iter(lambda: lines.readline(MAX_FILE), b""):
            if value_at(document := parsed(line), "name") is not None:
                return document
    return None


def _listed(document: Any, key: str) -> list[Any]:
    found = value_at(document, key)
    return found if isinstance(found, list) else []


def _manifest_of(folder: Path) -> Document | None:
    for name in _MANIFESTS:
        with suppress(Refusal):
            manifest = parsed(read_bytes(folder / name))
            if (
                isinstance(manifest, dict)
                and "title" in manifest
                and _MANIFEST_KEYS & set(manifest)
            ):
                return manifest
    return None


def _packs_of(folder: Path, kinds: Sequence[str] = ("Scene", "Adventure")) -> list[Path]:
    """Return a folder's packs, less those that its manifest says are of other kinds.

    Foundry leaves a `.db` file behind when it turns that into a LevelDB folder, which is the newer.
    """
    found = {each for name in _PACK_FOLDERS for each in (folder / name).glob("[!.]*")}
    for listed in _listed(_manifest_of(folder), "packs"):
        given = Path(str(value_at(listed, "path")).replace("\0", "").lstrip("/"))
        if not 0 < len(given.name) < 60 or ".." in given.parts:
            continue
        both_forms = {
            folder / given,
            folder / given.with_suffix(""),
            folder / given.with_suffix(".db"),
        }
        if (value_at(listed, "type") or value_at(listed, "entity")) in (*kinds, None):
            found |= both_forms
        else:
            found -= both_forms
    root = os.path.realpath(folder)
    inside = [each for each in found if Path(os.path.realpath(each)).is_relative_to(root)]
    newer = [each for each in inside if is_leveldb(each)]
    older = [each for each in inside if each.suffix == ".db" and each.is_file()]
    return sorted(newer + [each for each in older if each.with_suffix("") not in newer])


def _holds_scenes(pack: Path) -> bool:
    """Whether a pack has scenes. One that cannot be read may have, and is refused in its turn."""
    try:
        if is_leveldb(pack):
            return any(read_leveldb(pack, prefix) for prefix in (b"!scenes!", b"!adventures!"))
        if pack.stat().st_size == 0:
            return False
        return _documents_with_scenes(read_bytes(pack)) is not None or pack.name == "scenes.db"
    except (Refusal, OSError):
        return pack.suffix != ".json"


def _module_of(pack: Path) -> Path:
    """Return the nearest folder above a pack that `scene_files_of` takes for a module."""
    if declared := _declared_module_of(pack):
        return declared
    if pack.parent.name.casefold() in _PACK_FOLDERS and not _manifest_of(pack.parent):
        return pack.parent.parent
    with_manifest = (each for each in pack.parents if _manifest_of(each))
    with_packs = (each.parent for each in pack.parents if each.name.casefold() == "packs")
    return next(with_manifest, None) or next(with_packs, pack.parent)


def _declared_module_of(pack: Path) -> Path | None:
    """Return the folder whose manifest makes it a module, if a file lies among its packs."""
    is_among_packs = False
    for folder in Path(os.path.realpath(pack)).parents[:_DEEPEST_PACK]:
        if _manifest_of(folder):
            return folder if is_among_packs else None
        is_among_packs |= folder.name.casefold() in _PACK_FOLDERS
    return None
