"""Storing imported notes with their tables and pictures, and bringing earlier ones up to date."""

import re
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable
from typing import TypeVar

from msgspec.structs import replace

from rules.numbers import listed, plural
from vtt.campaign.campaign import Campaign
from vtt.campaign.links import Linked, Links, linkable, mentions_any, plain_name, relinked
from vtt.campaign.note_origins import Origin, keep_origins, origins_of
from vtt.importers.note_tables import DICE_ROLLER
from vtt.importers.notes import PENDING_NAME, NoteBundle, NoteFile, NotePicture
from vtt.records.notes import Handout, Note, RollTable
from vtt.store.editing import Edit
from vtt.text.digests import digest
from vtt.text.note_markup import bare_name

Written = TypeVar("Written", Note, RollTable)

_MOST_NAMED = 5
_LONGEST_NAME = 80  # with a label, it must still fit in a link


def storing_notes(
    campaign: Campaign, bundle: NoteBundle
) -> Generator[float, None, tuple[list[Note], list[RollTable], str]]:
    """Store a bundle as one step, yielding the share done while its pictures go in.

    Return its notes and tables as the campaign now has them, and a line for the GM. One that came
    from the same file before takes the file's text, unless the GM has written in it since.
    """
    for done, picture in enumerate(bundle.pictures):
        for _ in campaign.files.adding(picture.key, picture.data):
            yield done / (len(bundle.pictures) + 1)
    yield len(bundle.pictures) / (len(bundle.pictures) + 1)
    label = bundle.files[0].name if len(bundle.files) == 1 else "notes"
    with campaign.step(f"Import {label}") as edit:
        storing = _Storing(campaign, edit, bundle)
        notes, tables = storing.store()
    return notes, tables, storing.summary()


class _FreeNames:
    """Gives out names that a link can hold and that are not taken."""

    def __init__(self, taken: Iterable[Linked]) -> None:
        self._taken = {plain_name(each.name) for each in taken}
        self._numbers = Counter[str]()

    def take(self, *wishes: str) -> str:
        """Return the first wish that is free, or else the last with a number."""
        names = [" ".join(re.sub(r"[\[\]|\\]|%%|<!--", " ", each).split()) for each in wishes]
        names = [each[:_LONGEST_NAME].strip() or "Unnamed" for each in names]
        name = next((each for each in names if plain_name(each) not in self._taken), names[-1])
        while plain_name(name) in self._taken:
            self._numbers[names[-1]] += 1
            name = f"{names[-1]} {self._numbers[names[-1]] + 1}"
        self._taken.add(plain_name(name))
        return name


class _EarlierImports:
    """Recognises files that were imported before."""

    def __init__(self, origins: list[Origin], files: list[NoteFile]) -> None:
        paths = {file.path_digest for file in files}
        self._by_path = {(each.path, each.table): each for each in origins}
        self._elsewhere: dict[tuple[str, str], list[Origin]] = defaultdict(list)
        for origin in origins:
            if origin.path not in paths:
                self._elsewhere[origin.name, origin.table].append(origin)
        # Two adventures may each have a Notes/Start.md. A folder that has moved is mostly the same.
        is_same = [
            file.content_digest in origin.texts
            for file in files
            for origin in self._elsewhere.get((file.name, ""), ())
            if origin.folder == file.folder
        ]
        self._folder_has_moved = any(is_same) and 2 * sum(is_same) >= len(is_same)

    def claim(self, file: NoteFile, table: str) -> Origin | None:
        """Return the origin of a file's note or table: by its path, its place or its content."""
        if origin := self._by_path.pop((file.path_digest, table), None):
            return origin
        namesakes = self._elsewhere.get((file.name, table), [])
        placed = [each for each in namesakes if each.folder == file.folder]
        same = [each for each in (*placed, *namesakes) if file.content_digest in each.texts]
        origin = next(iter([*placed, *same] if self._folder_has_moved else same), None)
        if origin:
            namesakes.remove(origin)
        return origin


class _Storing:
    """One bundle on its way into a step."""

    def __init__(self, campaign: Campaign, edit: Edit, bundle: NoteBundle) -> None:
        self._campaign = campaign
        self._edit = edit
        self._bundle = bundle
        self._records = {each.id: each for each in linkable(campaign)}
        self._names = _FreeNames(
            each for each in self._records.values() if not isinstance(each, Note)
        )
        self._origins = origins_of(campaign)
        living = [each for each in self._origins if each.record_id in self._records]
        self._earlier = _EarlierImports(living, bundle.files)
        self._to_put: dict[int, Linked] = {}
        self._new = Counter[str]()
        self._updated = 0
        self._unchanged = 0
        self._kept: list[str] = []  # the names of those that changed both here and in their files

    def store(self) -> tuple[list[Note], list[RollTable]]:
        files = self._bundle.files
        handouts = {each.picture: each for each in self._campaign.find(Handout)}
        pictures = [self._handout(each, handouts).name for each in self._bundle.pictures]
        tables = [self._tables_of(file) for file in files]
        blocks = {
            (plain_name(file.name), found.block_id): table.name
            for file, own in zip(files, tables, strict=True)
            for found, table in zip(file.tables, own, strict=True)
        }
        drafts = []
        for file, own in zip(files, tables, strict=True):
            if file.text is not None:
                names = {"picture": pictures, "table": [table.name for table in own]}
                text = _with_names(file.text, file.name, names, blocks)
                origin = self._origin(file, "")
                drafts.append((origin, Note(origin.record_id, file.name, text, file.folder)))
        texts = self._texts_after_renames([draft for _, draft in drafts])
        notes = [self._merge(origin, draft, texts[draft.id]) for origin, draft in drafts]
        self._edit.put(*self._to_put.values())
        keep_origins(self._campaign, self._origins)
        return notes, [table for own in tables for table in own]

    def summary(self) -> str:
        new = [plural(self._new[noun], noun) for noun in ("note", "table", "picture")]
        added = [each for each in new if not each.startswith("0 ")]
        parts = [f"{listed(added)} added"] if added else []
        if self._updated:
            parts.append(f"{self._updated:,} brought up to date")
        if self._unchanged:
            parts.append(f"{self._unchanged:,} here already")
        if self._kept:
            named = self._kept[:_MOST_NAMED]
            if len(self._kept) > _MOST_NAMED:
                named.append(f"{len(self._kept) - _MOST_NAMED:,} more")
            parts.append(f"{listed(named)} changed both here and on disk, so your text is kept")
        return ", ".join(parts) or "No notes"

    def _handout(self, picture: NotePicture, known: dict[str, Handout]) -> Handout:
        if picture.key not in known:
            name = self._names.take(picture.name)
            handout = Handout(self._edit.new_id(), name, picture.key)
            known[picture.key] = handout
            self._to_put[handout.id] = handout
            self._new["picture"] += 1
        return known[picture.key]

    def _tables_of(self, file: NoteFile) -> list[RollTable]:
        tables = []
        seen = Counter[str]()
        for found in file.tables:
            seen[found.name] += 1
            origin = self._origin(file, f"{found.name}#{seen[found.name]}")
            name = found.name
            if origin.record_id not in self._records:
                name = self._names.take(
                    name, name if name == file.name else f"{name} ({file.name})"
                )
            draft = RollTable(origin.record_id, name, found.text)
            tables.append(self._merge(origin, draft, draft.text))
        return tables

    def _origin(self, file: NoteFile, table: str) -> Origin:
        """Return the origin of the record that a file's note or table is, which may be new."""
        origin = self._earlier.claim(file, table)
        if origin is None:
            origin = Origin(self._edit.new_id(), "", file.folder, file.name, table, [])
            self._origins.append(origin)
        record = self._records.get(origin.record_id)
        same_vault = file.folder.partition("/")[0] == origin.folder.partition("/")[0]
        has_moved = same_vault and file.folder != origin.folder
        if has_moved and isinstance(record, Note) and record.folder == origin.folder:
            self._records[record.id] = replace(record, folder=file.folder)
            self._to_put[record.id] = self._records[record.id]
            origin.folder = file.folder
        origin.path = file.path_digest
        origin.texts = sorted({*origin.texts, file.content_digest})
        return origin

    def _texts_after_renames(self, drafts: list[Note]) -> dict[int, str]:
        """Return the notes' texts by id, with their links following what was renamed here."""
        known = [(each, self._records.get(each.id)) for each in drafts]
        renamed = {each.id: now for each, now in known if now and now.name != each.name}
        if not renamed:
            return {each.id: each.text for each in drafts}
        as_in_files: dict[int, Linked] = {each.id: each for each in drafts}
        was = Links((self._records | as_in_files).values())
        now = Links((as_in_files | self._records).values())
        old_names = [as_in_files[each].name for each in renamed]
        return {
            each.id: relinked(each.text, (was, each), (now, each), renamed)
            if mentions_any(each.text, old_names)
            else each.text
            for each in drafts
        }

    def _merge(self, origin: Origin, draft: Written, text: str) -> Written:
        """Add what a file has, or update what came from it, and return the record as it will be.

        `text` is the draft's, as it would be stored.
        """
        record = self._records.get(origin.record_id)
        if not isinstance(record, type(draft)):
            record = replace(draft, text=text)
            self._new["note" if isinstance(draft, Note) else "table"] += 1
            self._to_put[record.id] = record
        elif record.text == text:
            self._unchanged += 1
        elif digest(draft.text) in origin.texts and digest(record.text) not in origin.texts:
            self._unchanged += 1  # it has changed only here
            return record
        elif origin.is_untouched(record.text):
            record = replace(record, text=text)
            self._updated += 1
            self._to_put[record.id] = record
        else:
            self._kept.append(record.name)
            return record
        origin.texts = sorted({*origin.texts, digest(draft.text), digest(text)})
        return record


def _with_names(
    text: str, note_name: str, names: dict[str, list[str]], blocks: dict[tuple[str, str], str]
) -> str:
    """Return a file's text with the names that its pictures and tables have been given.

    `blocks` has the name of each table of the bundle, by its note's plain name and its block id.
    """

    def roll_link(found: re.Match[str]) -> str:
        name = blocks.get((plain_name(bare_name(found["note"]) or note_name), found["block"]))
        return f"![[{name}]]" if name else found[0]

    text = DICE_ROLLER.sub(roll_link, text)
    return PENDING_NAME.sub(lambda found: names[found[1]][int(found[2])], text)
