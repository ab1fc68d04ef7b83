"""Taking in files that have been read, and saying what came of each."""

from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from rules.errors import Refusal
from rules.numbers import plural
from vtt.campaign.campaign import Campaign
from vtt.importers.draft import Draft
from vtt.importers.notes import NoteBundle
from vtt.importers.reading import not_imported
from vtt.importers.rosters.reading import Roster
from vtt.importers.sounds import SoundDraft
from vtt.importers.sources import Source
from vtt.operations.imported_floors import ImportedFloors
from vtt.operations.imported_sounds import add_sounds_of
from vtt.operations.moving_maps import storing_picture
from vtt.operations.note_imports import storing_notes
from vtt.operations.rosters import storing_roster
from vtt.operations.scenes import add_scene
from vtt.operations.sound_imports import add_sound
from vtt.records.characters import Character
from vtt.records.notes import Note, RollTable
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.store.history import UndoStep
from vtt.text.key_names import native_keys
from vtt.text.names import name_from
from vtt.text.running_time import running_time

Ready = Draft | NoteBundle | Roster | SoundDraft  # can be stored, with nothing left to ask
_MOST_TABS = 3  # maps after this many, or among more files, are filed under a folder instead


@dataclass
class ImportResult:
    """What came of importing one thing: a line for the GM, remarks, and what was added."""

    name: str  # of its file or folder
    said: str
    remarks: list[str] = field(default_factory=list)
    scene: Scene | None = None
    characters: list[Character] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    tables: list[RollTable] = field(default_factory=list)
    sound: Sound | None = None
    failed: bool = False


class Batch:
    """The import of sources that were chosen together."""

    def __init__(self, campaign: Campaign, sources: list[Source]) -> None:
        self._campaign = campaign
        self._tabs_left = _MOST_TABS if len(sources) <= _MOST_TABS else 0
        self._taken: set[Path] = set()
        self._floors = ImportedFloors(campaign)
        self._has_several = len(sources) > 1
        self._sounds_step: UndoStep | None = None  # in which the last of its sounds came

    def has_taken(self, source: Source) -> bool:
        """Return whether a file has come in already, as a picture of an earlier map or note."""
        return source.path.resolve() in self._taken

    def storing(self, source: Source, ready: Ready) -> Generator[float, None, ImportResult]:
        """Add what was read to the campaign, yielding the share that is done between pieces."""
        name = source.name
        if isinstance(ready, Roster):
            characters, said = yield from storing_roster(self._campaign, ready)
            return ImportResult(name, said, ready.remarks, characters=characters)
        if isinstance(ready, SoundDraft):
            return (yield from self._storing_sound(name, ready))
        self._taken.update(path.resolve() for path in ready.used)
        if isinstance(ready, NoteBundle):
            notes, tables, said = yield from storing_notes(self._campaign, ready)
            return ImportResult(name, said, ready.remarks, notes=notes, tables=tables)
        if picture := ready.picture:
            if picture.path:
                self._taken.add(picture.path.resolve())
            with _refusing_by(name):
                yield from storing_picture(self._campaign, picture)
        for recording in ready.recordings.values():
            with _refusing_by(name):
                yield from (0 for _ in self._campaign.files.adding_file(recording.file))
        has_tab = self._tabs_left > 0
        self._tabs_left -= 1
        folder = "" if has_tab else _folder_for(source)
        with self._campaign.step(f"Add scene {name_from(ready.name, 'Map')}"):
            scene = add_scene(self._campaign, ready, folder, pinned=has_tab)
            scene = self._floors.take_in(scene, ready)
            add_sounds_of(self._campaign, scene.id, ready, _folder_for(source))
        remarks = [*ready.remarks, *self._remarks_on_sight(scene)]
        return ImportResult(name, _summary(scene, ready), remarks, scene)

    def _storing_sound(self, name: str, draft: SoundDraft) -> Generator[float, None, ImportResult]:
        campaign = self._campaign
        with _refusing_by(name):
            yield from campaign.files.adding_file(draft.file)
        was_here = campaign.find(Sound, file=draft.file.key)
        with self._step_for_sound():
            sound = add_sound(
                campaign, draft.name, draft.file, draft.seconds, draft.kind, draft.folder
            )
        if not was_here:
            self._sounds_step = campaign.history.extendable()
        about = "already here" if was_here else f"{sound.kind}, {running_time(sound.seconds)}"
        return ImportResult(name, f"{sound.name}: {about}", sound=sound)

    def _step_for_sound(self) -> AbstractContextManager[object]:
        """Return the step of the sounds before this one, or a new one if another came between."""
        campaign = self._campaign
        if self._sounds_step and self._sounds_step == campaign.history.extendable():
            return campaign.addendum()
        return campaign.step("Add sounds") if self._has_several else nullcontext()

    def store(self, source: Source, ready: Ready) -> ImportResult:
        """Add what was read to the campaign, all at once."""
        storing = self.storing(source, ready)
        while True:
            try:
                next(storing)
            except StopIteration as done:
                result: ImportResult = done.value
                return result

    def _remarks_on_sight(self, scene: Scene) -> list[str]:
        """Return what the GM should know of a new scene before the players look at it."""
        remarks = []
        if scene.sight and scene.ambient == "dark":
            remarks.append(
                native_keys("it is dark, so heroes need a light or dark vision (Shift+L)")
            )
        if gaps := self._campaign.sight(scene.id).gaps:
            remarks.append(
                f"its walls have {plural(len(gaps), 'gap')} that sight may pass through."
                " Press W to see where, and to close any that is not meant"
            )
        return remarks


@contextmanager
def _refusing_by(name: str) -> Iterator[None]:
    """Have a refusal say which file was not imported."""
    try:
        yield
    except Refusal as reason:
        raise not_imported(name, reason) from None


def _folder_for(source: Source) -> str:
    """Return the name of the folder that a source lies in, or for a pack, of its module."""
    folder = source.path.resolve().parent
    return folder.parent.name if folder.name in ("packs", "data") else folder.name


def _summary(scene: Scene, draft: Draft) -> str:
    """Return a line with a new scene's name, its size, and what came with it."""
    doors = {wall.door for wall in draft.walls} - {None}
    counts = {
        "wall": sum(wall.door is None for wall in draft.walls),
        "door": len(doors),
        "light": len(draft.lights),
        "sound": len(draft.recordings),
        "way": sum(bool(end.leads_to) for end in draft.ends),
        "note": len(draft.notes),
        "table": len(draft.tables),
    }
    across, down = scene.grid.in_cells((scene.width, scene.height))
    parts = ["no grid" if scene.grid.kind == "none" else f"{across:.4g} by {down:.4g} cells"]
    parts += ["moving on the players’ screen"] if scene.video else []
    parts += [plural(count, noun) for noun, count in counts.items() if count]
    return f"{scene.name}: {', '.join(parts)}"
