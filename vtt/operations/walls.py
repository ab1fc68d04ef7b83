"""Walls, doors and windows."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from rules.errors import Refusal
from rules.numbers import plural
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point, Segment
from vtt.operations.lights import set_sight
from vtt.records.scenes import MAX_WALLS, FogTile, Wall, WallKind
from vtt.sight.walls import DOORS
from vtt.store.editing import Edit

# How near, in cells, an old wall must run to a new one to give way to it.
_IN_LINE = 0.005  # for a plain wall, and for terrain, whose two sides may lie close
_IN_A_CURVE = 0.25  # for a door or the like, which may span the bends of a curved wall
_OPENINGS = (*DOORS, "window", "curtain", "fence")


def add_walls(
    campaign: Campaign,
    scene_id: int,
    segments: Iterable[Segment],
    kind: WallKind,
    see_through: bool = False,
    one_way: bool = False,
) -> None:
    """Add a wall of that kind along each segment. Only a door can be `see_through`.

    Each takes the place of what it is drawn along, so a door opens up the wall under it.
    """
    with campaign.step(f"Draw {name_of_kind(kind)}") as edit:
        within = _IN_A_CURVE if kind in _OPENINGS else _IN_LINE
        for a, b in segments:
            if math.dist(a, b) > 1e-6:
                if kind != "cut":
                    _make_room(campaign, scene_id, a, b, within)
                wall = _new_wall(edit, scene_id, a, b, kind)
                edit.add(replace(wall, see_through=see_through and kind in DOORS, one_way=one_way))


def draw_walls(
    campaign: Campaign,
    scene_id: int,
    segments: Iterable[Segment],
    kind: WallKind,
    see_through: bool = False,
    one_way: bool = False,
) -> None:
    """Do `add_walls` for a GM who draws them, and turn sight on if they are a scene's first."""
    with campaign.step(f"Draw {name_of_kind(kind)}"):
        starts_sight = walls_would_start_sight(campaign, scene_id)
        add_walls(campaign, scene_id, segments, kind, see_through, one_way)
        if starts_sight:
            set_sight(campaign, scene_id, True)


def add_traced_walls(campaign: Campaign, scene_id: int, segments: Sequence[Segment]) -> None:
    """Add the walls of a trace, which has left out what the scene has. The first turn sight on."""
    if len(campaign.sight(scene_id).walls.walls) + len(segments) > MAX_WALLS:
        raise Refusal(f"A scene cannot have over {MAX_WALLS:,} walls.")
    with campaign.step(f"Trace {plural(len(segments), 'wall')}") as edit:
        if segments and walls_would_start_sight(campaign, scene_id):
            set_sight(campaign, scene_id, True)
        edit.add(*(_new_wall(edit, scene_id, a, b, "wall") for a, b in segments))


def walls_would_start_sight(campaign: Campaign, scene_id: int) -> bool:
    """Return whether a scene has neither walls nor sight, nor fog that is painted by hand."""
    scene_sight = campaign.sight(scene_id)
    is_bare = not (scene_sight.walls.walls or scene_sight.scene.sight)
    return is_bare and not campaign.find(FogTile, scene_id=scene_id)


def name_of_kind(kind: WallKind) -> str:
    """Return what one wall of a kind is called, such as "a secret door"."""
    return kind if kind in ("terrain", "foliage") else f"a {kind.replace('_', ' ')}"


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
            runs_forward = along[index, 0] < along[index, 1]
            first, last = wall.ends if runs_forward else wall.ends[::-1]
            stubs = []
            if along[index].min() < -1e-6:
                stubs.append((first, a))
            if along[index].max() > length + 1e-6:
                stubs.append((b, last))
            edit.delete(wall)
            for stub in stubs:
                ends = stub if runs_forward else stub[::-1]  # a one-way wall keeps its way
                edit.add(replace(_with_ends(wall, *ends), id=edit.new_id()))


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
                wall = replace(wall, see_through=False)
            edit.put(replace(wall, kind=kind))


def set_see_through(campaign: Campaign, wall_ids: Sequence[int], see_through: bool) -> None:
    """Make the doors among some walls let sight through while they are shut, or stop it."""
    doors = [each for each in _with_their_doors(campaign, wall_ids) if each.kind in DOORS]
    with campaign.step("Make a door see-through" if see_through else "Make a door solid") as edit:
        edit.put(*(replace(each, see_through=see_through) for each in doors))


def set_one_way(campaign: Campaign, wall_ids: Sequence[int], one_way: bool) -> None:
    """Make walls stop only what comes from one side, or from both.

    Walls that join end to end all get the same side, however each was drawn.
    """
    walls = [each for each in _with_their_doors(campaign, wall_ids) if each.kind != "cut"]
    ways = "one-way" if one_way else "two-way"
    with campaign.step(f"Make {plural(len(wall_ids), 'wall')} {ways}") as edit:
        changed = _head_to_tail(walls) if one_way else walls
        edit.put(*(replace(each, one_way=one_way) for each in changed))


def _head_to_tail(walls: Sequence[Wall]) -> Iterator[Wall]:
    """Yield the walls, turned so that each goes on from its neighbour. One-way ones stay as is."""
    at_point = defaultdict(list)
    for wall in walls:
        for end in wall.ends:
            at_point[end].append(wall)
    done = set()
    for first in sorted(walls, key=lambda wall: not wall.one_way):
        if first.id in done:
            continue
        done.add(first.id)
        chain = [first]
        for wall in chain:
            for place, end in enumerate(wall.ends):
                for other in at_point[end]:
                    if other.id not in done:
                        done.add(other.id)
                        is_against = other.ends[place] == end and not other.one_way
                        chain.append(_flipped(other) if is_against else other)
        yield from chain


def flip_walls(campaign: Campaign, wall_ids: Sequence[int]) -> None:
    """Make the one-way walls among some stop what comes from their other side."""
    walls = [each for each in _with_their_doors(campaign, wall_ids) if each.one_way]
    if not walls:
        raise Refusal("Select a one-way wall to flip it.")
    with campaign.step(f"Flip {plural(len(walls), 'wall')}") as edit:
        edit.put(*map(_flipped, walls))


def _flipped(wall: Wall) -> Wall:
    return _with_ends(wall, *wall.ends[::-1])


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


def force_door(campaign: Campaign, wall_id: int) -> None:
    """Open a door, though it is locked or barred."""
    with campaign.step("Open a door") as edit:
        parts = _with_their_doors(campaign, [wall_id])
        edit.put(*(replace(each, open=True, locked=False, barricade=0) for each in parts))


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
