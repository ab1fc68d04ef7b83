"""What the GM does to zones by hand: keeping a drawn shape, and changing or deleting one."""

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.schema.colours import USUAL_COLOUR
from rules.sheets.applied import MAX_ROUNDS
from vtt.board.zones import bearer_of, carried_to
from vtt.campaign.campaign import Campaign
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.reshaping import measures
from vtt.operations.upkeep import keep_up_and_log
from vtt.operations.zone_actions import act_on_the_shifted
from vtt.queries.lengths import show_length
from vtt.queries.zones import board_if_zones_act
from vtt.records.characters import Character
from vtt.records.scenes import Scene
from vtt.records.zones import MAX_ZONE_CELLS, Zone
from vtt.text.names import clean_name, unique

_LEAST_CELLS = 0.1


def keep_shape(
    campaign: Campaign, scene_id: int, shape: AreaTemplate, hidden: bool = False
) -> Zone:
    """Leave a shape on a scene as a zone that does nothing yet, and return that."""
    _check_shape(campaign, scene_id, shape)
    name = unique("Area", (each.name for each in campaign.find(Zone, scene_id=scene_id)))
    with campaign.step("Keep an area") as edit:
        zone = Zone(edit.new_id(), scene_id, name, USUAL_COLOUR, shape, hidden)
        edit.add(zone)
    return zone


def reshape_zone(campaign: Campaign, zone_id: int, shape: AreaTemplate, cup: Cup) -> None:
    """Lay a zone elsewhere, or in another size or direction. It acts on whom it newly covers."""
    zone = campaign.get(Zone, zone_id)
    _check_shape(campaign, zone.scene_id, shape)
    if bearer := bearer_of(zone, campaign.tokens(zone.scene_id)):
        shape = carried_to(shape, bearer, back=True)
    with campaign.step(f"Move {zone.name}") as edit:
        before = board_if_zones_act(campaign, zone.scene_id)
        edit.put(replace(zone, shape=shape))
        act_on_the_shifted(campaign, before, cup)


def _check_shape(campaign: Campaign, scene_id: int, shape: AreaTemplate) -> None:
    scene = campaign.get(Scene, scene_id)
    cells = [each / scene.grid.cell for each in measures(shape)]
    if min(cells) < _LEAST_CELLS or max(cells) > MAX_ZONE_CELLS:
        least, most = (show_length(campaign, scene_id, n) for n in (_LEAST_CELLS, MAX_ZONE_CELLS))
        raise Refusal(f"An area that stays measures from {least} to {most}.")
    left, top, right, bottom = shape.bounds
    if right < 0 or bottom < 0 or left > scene.width or top > scene.height:
        raise Refusal("That is off the map.")


def rename_zone(campaign: Campaign, zone_id: int, name: str) -> None:
    zone = campaign.get(Zone, zone_id)
    with campaign.step(f"Rename {zone.name}") as edit:
        edit.put(replace(zone, name=clean_name(name)))


def change_zone(campaign: Campaign, zone_id: int, /, **changes: str | bool) -> None:
    """Set a zone's `color`, or whether it is `hidden`, `blocks_sight` or `slows`."""
    zone = campaign.get(Zone, zone_id)
    with campaign.step(f"Change {zone.name}") as edit:
        edit.put(replace(zone, **changes))


def set_duration(campaign: Campaign, zone_id: int, seconds: int | None) -> None:
    """Have a zone last that long from now, or with None until it is ended.

    The rounds of the condition that keeps it up are lengthened to match, or it would end early.
    """
    zone = campaign.get(Zone, zone_id)
    if seconds is not None and seconds <= 0:
        raise Refusal("An area must last for some time. Delete ends it at once.")
    with campaign.step(f"Change how long {zone.name} lasts") as edit:
        edit.put(replace(zone, until=seconds and campaign.settings.clock + seconds))
        if not (zone.tie and (keeper := campaign.maybe(Character, zone.tie.keeper))):
            return
        rounds = (
            None if seconds is None else seconds // campaign.game.system.turns.round_seconds + 2
        )
        if rounds and rounds > MAX_ROUNDS:
            rounds = None
        conditions = (
            replace(held, rounds=rounds and max(rounds, held.rounds))
            if held.name == zone.tie.condition and held.rounds
            else held
            for held in keeper.conditions
        )
        edit.put(replace(keeper, conditions=tuple(conditions)))


def delete_zone(campaign: Campaign, zone_id: int) -> None:
    """End a zone, and with it the condition that kept it up and all else which that did."""
    zone = campaign.get(Zone, zone_id)
    with campaign.step(f"Delete {zone.name}") as edit:
        if zone.caster is None:
            edit.delete(zone)
        else:
            keep_up_and_log(campaign, ending=[zone_id])
