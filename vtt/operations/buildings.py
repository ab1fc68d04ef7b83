"""Making scenes the floors of one building, and putting those in order."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.queries.floors import floor_beside
from vtt.records.scenes import Scene, Storey
from vtt.text.names import clean_name, unique


def free_building_name(campaign: Campaign, name: str) -> str:
    """Return a name that no building has yet."""
    return unique(name, (each.storey.building for each in campaign.find(Scene) if each.storey))


def stack_floors(campaign: Campaign, scene_ids: Sequence[int], building: str) -> None:
    """Make scenes the floors of a building, the first of them lowest, above any that it has.

    With no name, they are floors of nothing.
    """
    scenes = [campaign.get(Scene, each) for each in scene_ids]
    if not building.strip():
        with campaign.step("Take out of a building") as edit:
            edit.put(*(replace(each, storey=None) for each in scenes))
        return
    if any(each.stage for each in scenes):
        raise Refusal("A stage has no map, so it cannot be a floor.")
    building = clean_name(building)
    storeys = (each.storey for each in campaign.find(Scene) if each.storey)
    top = max((each.level for each in storeys if each.building == building), default=-1)
    new = [each for each in scenes if not (each.storey and each.storey.building == building)]
    with campaign.step(f"Make floors of {building}") as edit:
        for level, scene in enumerate(new, top + 1):
            edit.put(replace(scene, storey=Storey(building, level)))


def shift_floor(campaign: Campaign, scene_id: int, rise: int) -> None:
    """Have a floor change places with the one above it, or for a `rise` of -1 the one below."""
    scene = campaign.get(Scene, scene_id)
    other = floor_beside(campaign, scene, rise)
    if other is None:
        raise Refusal(f"There is no floor {'above' if rise > 0 else 'below'} {scene.name}.")
    with campaign.step("Change the order of floors") as edit:
        edit.put(replace(scene, storey=other.storey), replace(other, storey=scene.storey))


def join_floors(campaign: Campaign, scene_id: int, other_id: int, rise: int) -> None:
    """Put another scene above a scene, or below it, unless both are floors already."""
    scene, other = (campaign.get(Scene, each) for each in (scene_id, other_id))
    if scene.id == other.id or (scene.storey and other.storey):
        return
    if other.storey:
        scene, other, rise = other, scene, -rise
    storey = scene.storey or Storey(free_building_name(campaign, scene.name), 0)
    level = storey.level + rise
    with campaign.step("Make floors") as edit:
        edit.put(replace(scene, storey=storey))
        for floor in campaign.floors_with(scene.id):
            if floor.storey and (floor.storey.level - level) * rise >= 0:
                moved_on = Storey(storey.building, floor.storey.level + rise)
                edit.put(replace(floor, storey=moved_on))
        edit.put(replace(other, storey=Storey(storey.building, level)))
