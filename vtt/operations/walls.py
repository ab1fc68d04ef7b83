"""Walls, doors and windows."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from rules.errors import Refusal
from rules.numbers import plural
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point, Segment
from vtt.records import Wall, WallKind
from vtt.sight.walls import DOORS
from vtt.store.editing import Edit

# How near, in cells, an old wall must run to a new one to give way to it.
_IN_LINE = 0.005  # for a plain wall
_IN_A_CURVE = 0.25  # for a door or the like, which may span the bends of a curved wall


def add_walls(
    campaign: Campaign, scene_id: int, segments: Iterable[Segment], kind: WallKind
) -> None:
    """Add a wall of that kind along each segment.

    Each takes the place of what it is drawn along, so a door opens up the wall under it.
    """
    with campaign.step(f"Draw a {kind.replace('_', ' ')}") as edit:
        within = _IN_LINE if kind == "wall" else _IN_A_CURVE
        for a, b in segments:
            if math.dist(a, b) > 1e-6:
                if kind != "cut":
                    _make_room(campaign, scene_id, a, b, within)
                edit.add(_new_wall(edit, scene_id, a, b, kind))


def _make_room(campaign: Campaign, scene_id: int, a: Point, b: Point, within: float) -> None:
    """Cut away the stretches of wall that run `within` so many cells of a segment."""
    scene_sight = campaign.sight(scene_id)
    walls = scene_sight.walls
    cell = scene_sight.scene.grid.cell
    length = math.dist(a, b)
    dx, dy = (b[0] - a[0]) / length, (b[1] - a[1]) / length
    x, y = walls.ends[:, ::2] - a[0], walls.ends[:, 1::2] - a[1]
    # Both ends of every wall: how far along the new segment each is, and how far to its side.
    along = x * dx + y * dy
    aside = x * dy - y * dx
    run = np.diff(along)
    rise = np.diff(aside)
    # The stretch of each wall that is beside the segment, and how far to the side its ends are.
    shared = np.clip(along, 0, length)
    off = aside[:, :1] + (shared - along[:, :1]) * rise / np.where(run == 0, 1, run)
    is_close = np.abs(off).max(axis=1) <= within * cell
    runs_along = (np.abs(rise) <= np.abs(run))[:, 0]
    overlaps = np.ptp(shared, axis=1) > 1e-3 * cell
    with campaign.step("Draw") as edit:
        for index in np.flatnonzero(is_close & runs_along & overlaps).tolist():
            wall = walls.walls[index]
            first, last = wall.ends if along[index, 0] < along[index, 1] else wall.ends[::-1]
            edit.delete(wall)
            if along[index].min() < -1e-6:
                edit.add(replace(_with_ends(wall, first, a), id=edit.new_id()))
            if along[index].max() > length + 1e-6:
                edit.add(replace(_with_ends(wall, b, last), id=edit.new_id()))


def move_walls(campaign: Campaign, places: Mapping[int, Segment]) -> None:
    """Give walls new ends, by their ids. One whose ends come together is deleted."""
    with campaign.step(f"Move {plural(len(places), 'wall')}") as edit:
        moved = [_with_ends(campaign.get(Wall, each), a, b) for each, (a, b) in places.items()]
        edit.put(*moved)
        edit.delete(*(wall for wall in moved if math.dist(*wall.ends) < 1e-6))


def split_wall(campaign: Campaign, wall_id: int, near: Point) -> None:
    """Split a wall in two at its nearest point to another, unless that is an end."""
    wall = campaign.get(Wall, wall_id)
    a, b = wall.ends
    at = wall.nearest_to(near)
    if min(math.dist(a, at), math.dist(at, b)) > 1e-6:
        with campaign.step("Split a wall") as edit:
            edit.put(_with_ends(wall, a, at))
            edit.add(replace(_with_ends(wall, at, b), id=edit.new_id()))


def retype_walls(campaign: Campaign, wall_ids: Sequence[int], kind: WallKind) -> None:
    with campaign.step(f"Change {plural(len(wall_ids), 'wall')}") as edit:
        for wall in _with_their_doors(campaign, wall_ids):
            if kind not in DOORS:
                wall = replace(wall, open=False, locked=False, barricade=0, door_id=None)
            edit.put(replace(wall, kind=kind))


def delete_walls(campaign: Campaign, wall_ids: Sequence[int]) -> None:
    with campaign.step(f"Delete {plural(len(wall_ids), 'wall')}") as edit:
        edit.delete(*(campaign.get(Wall, each) for each in wall_ids))


def close_gaps(campaign: Campaign, scene_id: int) -> None:
    """Add a short wall across each gap that sight could pass through."""
    with campaign.step("Close the gaps") as edit:
        for _ in range(5):  # gaps that lie together count as one
            gaps = campaign.sight(scene_id).gaps
            edit.add(*(_new_wall(edit, scene_id, a, b, "wall") for a, b in gaps))


def swing_door(campaign: Campaign, wall_id: int) -> None:
    """Open a shut door, or shut an open one. Refuse if it is locked or barred."""
    door = campaign.get(Wall, wall_id)
    if door.locked:
        raise Refusal("That door is locked. Right-click it to unlock it.")
    if door.barricade:
        raise Refusal("That door is barricaded. Right-click it to clear the way.")
    with campaign.step("Close a door" if door.open else "Open a door") as edit:
        parts = _with_their_doors(campaign, [wall_id])
        edit.put(*(replace(each, open=not door.open) for each in parts))


def lock_door(campaign: Campaign, wall_id: int, locked: bool) -> None:
    """Shut a door, and lock or unlock it."""
    with campaign.step("Lock a door" if locked else "Unlock a door") as edit:
        parts = _with_their_doors(campaign, [wall_id])
        edit.put(*(replace(each, locked=locked, open=False) for each in parts))


def set_barricade(campaign: Campaign, wall_id: int, strength: int) -> None:
    """Shut a door, and bar it that strongly. At 0 it can be opened again."""
    with campaign.step("Barricade a door" if strength else "Clear a barricade") as edit:
        parts = _with_their_doors(campaign, [wall_id])
        edit.put(*(replace(each, barricade=strength, open=False) for each in parts))


def _new_wall(edit: Edit, scene_id: int, a: Point, b: Point, kind: WallKind) -> Wall:
    return Wall(edit.new_id(), scene_id, x1=a[0], y1=a[1], x2=b[0], y2=b[1], kind=kind)


def _with_ends(wall: Wall, a: Point, b: Point) -> Wall:
    return replace(wall, x1=a[0], y1=a[1], x2=b[0], y2=b[1])


def _with_their_doors(campaign: Campaign, wall_ids: Sequence[int]) -> list[Wall]:
    """Return those walls, and the other segments of any door that they are part of."""
    walls = {each: campaign.get(Wall, each) for each in wall_ids}
    doors = {wall.door_id for wall in walls.values()} - {None}
    if doors:
        for scene_id in {wall.scene_id for wall in walls.values()}:
            on_scene = campaign.find(Wall, scene_id=scene_id)
            walls |= {wall.id: wall for wall in on_scene if wall.door_id in doors}
    return list(walls.values())
