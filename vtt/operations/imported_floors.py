"""Joining the maps of one import into buildings, and by their stairs, as they come in."""

from dataclasses import dataclass

from msgspec.structs import replace

from vtt.campaign.campaign import Campaign
from vtt.importers.draft import Draft, DraftEnd
from vtt.operations.buildings import free_building_name
from vtt.operations.passages import KINDS, PLAIN_STAIRS, PassageKind, add_end
from vtt.records.characters import Token
from vtt.records.scenes import Scene, Storey
from vtt.text.names import name_from


@dataclass(eq=False)
class _End:
    """An end that has been read. It gets a token only once it is known to lead or be led to."""

    drafted: DraftEnd
    scene: Scene
    token_id: int | None = None
    is_led: bool = False  # its far end has been found

    def leads_to(self, other: "_End") -> bool:
        if (
            other is self
            or not self.drafted.leads_to
            or self.drafted.leads_to != other.drafted.name
        ):
            return False
        return not self.drafted.indoors or _building(self.scene) == _building(other.scene)


class ImportedFloors:
    """Remembers an import's buildings and loose ends, since each floor is stored by itself."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._buildings: dict[str, tuple[str, set[int]]] = {}  # the name given, and levels so far
        self._ends: list[_End] = []

    def take_in(self, scene: Scene, draft: Draft) -> Scene:
        """Make a new scene the floor that its draft says, and add the ways that it completes."""
        with self._campaign.step("Make floors") as edit:
            if draft.storey:
                scene = replace(scene, storey=self._storey_for(draft.storey))
                edit.put(scene)
            self._ends = [each for each in self._ends if self._campaign.maybe(Scene, each.scene.id)]
            self._ends += [_End(each, scene) for each in draft.ends if scene.holds(each.at)]
            for end in self._ends:
                if end.drafted.leads_to and not end.is_led:
                    self._lead(end)
        return scene

    def _storey_for(self, drafted: Storey) -> Storey:
        """Return a floor in a building that is this import's own. A level comes once in each."""
        name, levels = self._buildings.get(drafted.building, ("", set()))
        if not name or drafted.level in levels:
            name = free_building_name(self._campaign, name_from(drafted.building, "Building"))
            levels = set()
        self._buildings[drafted.building] = name, levels | {drafted.level}
        return Storey(name, drafted.level)

    def _lead(self, end: _End) -> None:
        """Make an end lead to the one that it names, if that has come: on its map, if any."""
        named = filter(end.leads_to, self._ends)
        other = min(named, key=lambda each: each.scene.id != end.scene.id, default=None)
        if other:
            end.is_led = True
            with self._campaign.step("Add stairs") as edit:
                far_end = self._token(other, end)
                edit.put(replace(self._token(end, other), leads_to=far_end.id))

    def _token(self, end: _End, other: _End) -> Token:
        """Return an end's token, made if need be. One that leads nowhere is only a hidden mark."""
        token = self._campaign.maybe(Token, end.token_id)
        if token is None:
            hidden = end.drafted.hidden or not end.drafted.leads_to
            kind = _kind_between(end.scene, other.scene)
            token = add_end(self._campaign, kind, end.scene.id, end.drafted.at, hidden)
            end.token_id = token.id
        return token


def _building(scene: Scene) -> str:
    return scene.storey.building if scene.storey else ""


def _kind_between(here: Scene, there: Scene) -> PassageKind:
    if here.storey and there.storey and here.id != there.id and _building(here) == _building(there):
        return KINDS["Stairs up" if there.storey.level > here.storey.level else "Stairs down"]
    return KINDS["Stairs up"]._replace(icon=PLAIN_STAIRS)
