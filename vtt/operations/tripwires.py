"""Setting up the places that act. Each is a zone, and is moved, shown and deleted as any other."""

from typing import Any

from msgspec.structs import replace

from rules.actions.typed_damage import read_damage
from rules.errors import Refusal
from rules.schema.colours import COLOURS
from rules.sheets.fields import read_field
from vtt.campaign.campaign import Campaign
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.operations.zones import keep_shape
from vtt.queries.tripwires import trap_actions, tripwire_of, usual_harm
from vtt.records.scenes import Scene
from vtt.records.tripwires import Harm, Tripwire
from vtt.records.zones import Zone
from vtt.text.names import storable, unique


def add_place(campaign: Campaign, scene_id: int, shape: AreaTemplate) -> Zone:
    """Make a hidden place that stops the first hero who enters, and return it."""
    return _add(campaign, scene_id, shape, "Place", COLOURS["yellow"], Tripwire())


def add_trap(campaign: Campaign, scene_id: int, near: Point) -> Zone:
    """Make a hidden trap of one cell, which does the game's usual harm, and return it."""
    scene = campaign.get(Scene, scene_id)
    x, y = scene.grid.snap(near)
    half = scene.grid.cell / 2
    shape = AreaTemplate("box", (x - half, y - half), (x + half, y + half))
    tripwire = Tripwire(reveals=True, harm=usual_harm(campaign.game.system))
    return _add(campaign, scene_id, shape, "Trap", COLOURS["red"], tripwire)


def _add(
    campaign: Campaign,
    scene_id: int,
    shape: AreaTemplate,
    name: str,
    color: str,
    tripwire: Tripwire,
) -> Zone:
    if campaign.get(Scene, scene_id).stage:
        raise Refusal("A stage has no map, so nobody can step on anything there.")
    free_name = unique(name, (each.name for each in campaign.find(Zone, scene_id=scene_id)))
    with campaign.step(f"Add a {name.lower()}") as edit:
        zone = keep_shape(campaign, scene_id, shape, hidden=True)
        zone = replace(zone, name=free_name, color=color, tripwire=tripwire)
        edit.put(zone)
    return zone


def change_tripwire(campaign: Campaign, zone_id: int, /, **changes: Any) -> None:
    """Set some fields of a zone's `Tripwire`. Arming it makes its ground firm again."""
    zone = campaign.get(Zone, zone_id)
    tripwire = replace(tripwire_of(zone), **changes)
    slows = zone.slows and tripwire.slows and not changes.get("armed")
    with campaign.step(f"Change {zone.name}") as edit:
        edit.put(replace(zone, tripwire=tripwire, slows=slows))


def change_harm(campaign: Campaign, zone_id: int, /, **changes: Any) -> None:
    """Set some fields of a trap's `Harm`. Another action starts from its own defaults."""
    system = campaign.game.system
    harm = replace(_harm_of(campaign, zone_id), **changes)
    if "action" in changes:
        if harm.action and harm.action not in trap_actions(system):
            raise Refusal(f"A trap cannot run “{harm.action[:40]}”.")
        is_whole = harm.action and harm.action == system.trap
        harm = Harm(harm.action) if is_whole else replace(harm, params={})
    harm = replace(harm, damage=storable(harm.damage).strip())
    if harm.damage:
        read_damage(system, harm.damage, heals=False, given={})  # refuses what is none
    change_tripwire(campaign, zone_id, harm=harm)


def type_param(campaign: Campaign, zone_id: int, key: str, text: str) -> None:
    """Set a parameter of a trap's action from typed text. Dice that are left empty come to 0."""
    harm = _harm_of(campaign, zone_id)
    field = campaign.game.system.actions[harm.action].params[key]
    params = {name: value for name, value in harm.params.items() if name != key}
    if text.strip() or field.type == "text":
        params[key] = read_field(field, text)
    elif field.type == "dice":
        params[key] = read_field(field, "0")
    change_harm(campaign, zone_id, params=params)


def _harm_of(campaign: Campaign, zone_id: int) -> Harm:
    return tripwire_of(campaign.get(Zone, zone_id)).harm or Harm()
