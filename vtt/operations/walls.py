"""Walls, doors and windows."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from rules.errors import Refusal
from rules.numbers import plural
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.records import Token, Wall, WallKind
from vtt.sight.walls import DOORS

Segment = tuple[Point, Point]
_IN_LINE, _IN_A_CURVE = 0.005, 0.25  # cells


def add_walls(
    campaign: Campaign, scene_id: int, segments: Iterable[Segment], kind: WallKind
) -> None:
    """Each takes the place of what it is drawn along, so a door opens up the wall under it."""
    with campaign.step(f"Draw a {kind.replace('_', ' ')}") as edit:
        for a, b in (each for each in segments if math.dist(*each) > 1e-6):
            if kind != "cut":
                _make_room(campaign, scene_id, a, b, _IN_LINE if kind == "wall" else _IN_A_CURVE)
            edit.add(Wall(edit.new_id(), scene_id, *a, *b, kind))


def _make_room(campaign: Campaign, scene_id: int, a: Point, b: Point, within: float) -> None:
    """Of the walls that run `within` so many cells of it."""
    scene_sight = campaign.sight(scene_id)
    walls = scene_sight.walls
    cell = scene_sight.scene.grid.cell
    length = math.dist(a, b)
    dx, dy = (b[0] - a[0]) / length, (b[1] - a[1]) / length
    x, y = walls.ends[:, ::2] - a[0], walls.ends[:, 1::2] - a[1]
    along = x * dx + y * dy
    aside = x * dy - y * dx
    run = np.diff(along)
    rise = np.diff(aside)
    shared = np.clip(along, 0, length)
    off = aside[:, :1] + (shared - along[:, :1]) * rise / np.where(run == 0, 1, run)
    close = (np.abs(off).max(axis=1) <= within * cell) & (np.abs(rise) <= np.abs(run))[:, 0]
    with campaign.step("Draw") as edit:
        for place in np.flatnonzero(close & (np.ptp(shared, axis=1) > 1e-3 * cell)).tolist():
            wall = walls.walls[place]
            first, last = wall.ends if along[place, 0] < along[place, 1] else wall.ends[::-1]
            rests = [(first, a)] * bool(along[place].min() < -1e-6)
            rests += [(b, last)] * bool(along[place].max() > length + 1e-6)
            edit.delete(wall)
            edit.add(*(replace(_between(wall, *rest), id=edit.new_id()) for rest in rests))


def move_walls(campaign: Campaign, places: Mapping[int, Segment]) -> None:
    """One whose ends come together is gone."""
    with campaign.step(f"Move {plural(len(places), 'wall')}") as edit:
        moved = [_between(campaign.get(Wall, each), *ends) for each, ends in places.items()]
        edit.put(*moved)
        edit.delete(*(wall for wall in moved if math.dist(*wall.ends) < 1e-6))


def split_wall(campaign: Campaign, wall_id: int, near: Point) -> None:
    wall = campaign.get(Wall, wall_id)
    (a, b) = wall.ends
    at = wall.nearest_to(near)
    if min(math.dist(a, at), math.dist(at, b)) > 1e-6:
        with campaign.step("Split a wall") as edit:
            edit.put(_between(wall, a, at))
            edit.add(replace(_between(wall, at, b), id=edit.new_id()))


def retype_walls(campaign: Campaign, wall_ids: Sequence[int], kind: WallKind) -> None:
    with campaign.step(f"Change {plural(len(wall_ids), 'wall')}") as edit:
        for wall in _with_their_doors(campaign, wall_ids):
            shut = replace(wall, open=False, locked=False, door_id=None)
            edit.put(replace(wall if kind in DOORS else shut, kind=kind))


def delete_walls(campaign: Campaign, wall_ids: Sequence[int]) -> None:
    with campaign.step(f"Delete {plural(len(wall_ids), 'wall')}") as edit:
        edit.delete(*(campaign.get(Wall, each) for each in wall_ids))


def close_gaps(campaign: Campaign, scene_id: int) -> None:
    with campaign.step("Close the gaps") as edit:
        for _ in range(5):  # gaps that lie together count as one
            gaps = campaign.sight(scene_id).gaps
            edit.add(*(Wall(edit.new_id(), scene_id, *a, *b) for a, b in gaps))


def swing_door(campaign: Campaign, wall_id: int) -> None:
    door = campaign.get(Wall, wall_id)
    if door.locked:
        raise Refusal("That door is locked. Right-click it to unlock it.")
    with campaign.step("Close a door" if door.open else "Open a door") as edit:
        edit.put(*(replace(w, open=not door.open) for w in _with_their_doors(campaign, [wall_id])))


def lock_door(campaign: Campaign, wall_id: int, locked: bool) -> None:
    with campaign.step("Lock a door" if locked else "Unlock a door") as edit:
        parts = _with_their_doors(campaign, [wall_id])
        edit.put(*(replace(each, locked=locked, open=False) for each in parts))


def open_door_beside(campaign: Campaign, token: Token) -> None:
    scene_sight = campaign.sight(token.scene_id)
    shut = scene_sight.walls.of_kind("door") & scene_sight.walls.stop_moves
    if door := scene_sight.walls.nearest(
        token.at, scene_sight.scene.grid.cell * (token.size + 1) / 2, shut
    ):
        swing_door(campaign, door.id)


def _between(wall: Wall, a: Point, b: Point) -> Wall:
    return replace(wall, x1=a[0], y1=a[1], x2=b[0], y2=b[1])


def _with_their_doors(campaign: Campaign, wall_ids: Sequence[int]) -> list[Wall]:
    """The segments of a door go together."""
    walls = {each: campaign.get(Wall, each) for each in wall_ids}
    doors = {wall.door_id for wall in walls.values()} - {None}
    for scene_id in {wall.scene_id for wall in walls.values()} if doors else ():
        walls |= {w.id: w for w in campaign.find(Wall, scene_id=scene_id) if w.door_id in doors}
    return list(walls.values())
