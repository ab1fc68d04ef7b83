"""Taking in files that have been read, and saying what came of each."""

from dataclasses import dataclass, field
from pathlib import Path

from rules.numbers import plural
from vtt.campaign.campaign import Campaign
from vtt.importers.draft import Draft
from vtt.importers.rosters.reading import Roster
from vtt.operations.rosters import import_roster
from vtt.operations.scenes import add_scene
from vtt.records import Character, Scene

_MOST_TABS = 3  # more maps at once than this are filed under their folder's name instead


@dataclass
class ImportResult:
    path: Path
    said: str
    remarks: list[str] = field(default_factory=list)
    scene: Scene | None = None
    characters: list[Character] = field(default_factory=list)
    failed: bool = False


class Batch:
    def __init__(self, campaign: Campaign, paths: list[Path]) -> None:
        self._campaign = campaign
        self.paths = paths
        self._used: dict[Path, str] = {}

    def passed_over(self, path: Path) -> ImportResult | None:
        name = self._used.get(path.resolve())
        return None if name is None else ImportResult(path, f"The picture of {name}")

    def take(self, path: Path, read: Draft | Roster) -> ImportResult:
        if isinstance(read, Roster):
            characters, said = import_roster(self._campaign, read)
            return ImportResult(path, said, read.remarks, characters=characters)
        few = len(self.paths) <= _MOST_TABS
        scene = add_scene(self._campaign, read, "" if few else path.resolve().parent.name, few)
        if read.picture and read.picture.path:
            self._used[read.picture.path.resolve()] = scene.name
        doors = {each.door for each in read.walls} - {None}
        counts = {
            "wall": sum(each.door is None for each in read.walls),
            "door": len(doors),
            "light": len(read.lights),
            "note": len(read.notes),
            "table": len(read.tables),
        }
        size = "{:.4g} by {:.4g} cells".format(*scene.grid.in_cells((scene.width, scene.height)))
        parts = ["no grid" if scene.grid.kind == "none" else size]
        parts += [plural(count, noun) for noun, count in counts.items() if count]
        remarks = [*read.remarks, *self._remarks_on_sight(scene)]
        return ImportResult(path, f"{scene.name}: {', '.join(parts)}", remarks, scene)

    def _remarks_on_sight(self, scene: Scene) -> list[str]:
        """Return what the GM should know of a new scene before the players look at it."""
        remarks = []
        if scene.sight and scene.ambient == "dark":
            remarks.append("it is dark, so heroes need a light or dark vision (Shift+L)")
        if gaps := self._campaign.sight(scene.id).gaps:
            remarks.append(
                f"its walls have {plural(len(gaps), 'gap')} that sight may pass through."
                " Press W to see where, and to close any that is not meant"
            )
        return remarks
