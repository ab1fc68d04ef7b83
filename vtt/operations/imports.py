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
    """What came of importing one file: a line for the GM, remarks, and what was added."""

    path: Path
    said: str
    remarks: list[str] = field(default_factory=list)
    scene: Scene | None = None
    characters: list[Character] = field(default_factory=list)
    failed: bool = False


class Batch:
    """The import of files that were chosen together."""

    def __init__(self, campaign: Campaign, paths: list[Path]) -> None:
        self._campaign = campaign
        self.paths = paths
        self._scene_of_picture: dict[Path, str] = {}

    def passed_over(self, path: Path) -> ImportResult | None:
        """Return a result for a file that came in as an earlier map's picture, else None."""
        name = self._scene_of_picture.get(path.resolve())
        return None if name is None else ImportResult(path, f"The picture of {name}")

    def take(self, path: Path, read: Draft | Roster) -> ImportResult:
        """Add what was read from one file to the campaign."""
        if isinstance(read, Roster):
            characters, said = import_roster(self._campaign, read)
            return ImportResult(path, said, read.remarks, characters=characters)
        has_tab = len(self.paths) <= _MOST_TABS
        folder = "" if has_tab else path.resolve().parent.name
        scene = add_scene(self._campaign, read, folder, pinned=has_tab)
        if read.picture and read.picture.path:
            self._scene_of_picture[read.picture.path.resolve()] = scene.name
        remarks = [*read.remarks, *self._remarks_on_sight(scene)]
        return ImportResult(path, _summary(scene, read), remarks, scene)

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


def _summary(scene: Scene, draft: Draft) -> str:
    """Return a line with a new scene's name, its size, and what came with it."""
    doors = {wall.door for wall in draft.walls} - {None}
    counts = {
        "wall": sum(wall.door is None for wall in draft.walls),
        "door": len(doors),
        "light": len(draft.lights),
        "note": len(draft.notes),
        "table": len(draft.tables),
    }
    across, down = scene.grid.in_cells((scene.width, scene.height))
    parts = ["no grid" if scene.grid.kind == "none" else f"{across:.4g} by {down:.4g} cells"]
    parts += [plural(count, noun) for noun, count in counts.items() if count]
    return f"{scene.name}: {', '.join(parts)}"
