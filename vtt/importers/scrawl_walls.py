"""Works out the walls and doors of a Dungeon Scrawl drawing. All lengths are in cells.

Walls are arrays with a row of x1, y1, x2, y2 for each.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rules.errors import Refusal
from vtt.geometry.grid import Point, Segment
from vtt.geometry.rasters import Floats, Mask
from vtt.importers.scrawl_file import Layer

MOST_WALLS = 30_000  # once curves are smoothed
_SMOOTHING = 0.02  # how far a wall may stray from the drawn line
# Dungeon Scrawl keeps rooms apart by a hair, which rounding to this many parts of a cell removes.
_PARTS = 360
_DOOR_DEPTH = 0.2  # a wall this near a door, and along it, is its doorway
_SIGN_REACH = 0.55  # from a door's sign to its wall
_WIDEST_PASSAGE = 2.2
_ALONG = 0.85  # the least cosine between a door and a wall that runs along it
_HAIR = 1e-3


def rounded(points: Floats) -> Floats:
    return np.asarray(np.round(points * _PARTS) / _PARTS)


def smoothed(line: Floats) -> Floats:
    """Return a line without the points that hardly bend it (Ramer, Douglas and Peucker)."""
    points = rounded(line)
    keep = np.zeros(len(points), bool)
    keep[[0, -1]] = True
    stretches = [(0, len(points) - 1)]
    while stretches:
        first, last = stretches.pop()
        if last - first < 2:
            continue
        between = points[first + 1 : last]
        chord = np.hstack([points[first], points[last]])
        away = np.hypot(*(between - _nearest(chord[None], between)).T)
        if away.max() > _SMOOTHING:
            # Of equally far points the middle one, or a zigzag would take quadratic time.
            farthest = np.flatnonzero(away >= away.max() - 1e-9)
            corner = first + 1 + int(farthest[len(farthest) // 2 if len(farthest) > 8 else 0])
            keep[corner] = True
            stretches += [(first, corner), (corner, last)]
    return np.asarray(points[keep])


def edges_of(lines: list[Floats]) -> Floats:
    rows = np.vstack([np.empty((0, 4)), *(np.hstack([line[:-1], line[1:]]) for line in lines)])
    return np.asarray(rows[(rows[:, :2] != rows[:, 2:]).any(axis=1)])


def outlines_of(layer: Layer) -> list[Floats]:
    return [ring for rings in layer.polygons for ring in rings]


def walls_of(layers: list[Layer]) -> Floats:
    """Return the walls that show: a layer's floor hides those of the layers under it."""
    own = [edges_of([*outlines_of(layer), *layer.lines]) for layer in layers]
    if sum(map(len, own)) > MOST_WALLS:
        raise Refusal(f"it has over {MOST_WALLS:,} walls")
    walls = np.empty((0, 4))
    for layer, edges in zip(layers, own, strict=True):
        if layer.filled and not layer.water:
            for rings in layer.polygons:
                walls = _outside(walls, edges_of(rings))
        if layer.walled and not layer.water:
            walls = np.vstack([walls, edges])
    x1, y1, x2, y2 = walls.T
    backwards = (x1 > x2) | ((x1 == x2) & (y1 > y2))
    return np.unique(np.where(backwards[:, None], walls[:, [2, 3, 0, 1]], walls), axis=0)


def is_inside(point: Floats, outline: Floats) -> bool:
    """Return whether a point is in the area that some edges enclose."""
    x, y = point
    x1, y1, x2, y2 = outline[(outline[:, 1] > y) != (outline[:, 3] > y)].T
    return bool(np.count_nonzero(x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)) % 2)


def span_of(symbol: Floats) -> Segment:
    """Return the line down the length of a door's symbol."""
    points = np.unique(symbol, axis=0)
    middle = points.mean(axis=0)
    axes = np.linalg.eigh((points - middle).T @ (points - middle)).eigenvectors
    across, along = ((points - middle) @ axes).T
    side = (across.min() + across.max()) / 2
    ends = middle + np.array([(side, along.min()), (side, along.max())]) @ axes.T
    return _segment(rounded(ends))


def span_at(sign: Point, walls: Floats) -> Segment | None:
    """Return the door that a sign means: a cell of the wall under it, or across its passage."""
    if not len(walls):
        return None
    point = np.array(sign)
    feet = _nearest(walls, point)
    away = np.hypot(*(feet - point).T)
    passages = [chord for axis in np.eye(2) if (chord := _chord(point, axis, walls))]
    if passages and away.min() > 0.3:
        return min(passages, key=lambda chord: np.hypot(*np.subtract(*chord)))
    if away.min() > _SIGN_REACH:
        return None
    wall = walls[away.argmin()]
    length = float(np.hypot(*(wall[2:] - wall[:2])))
    along = (wall[2:] - wall[:2]) / length
    start = float((feet[away.argmin()] - wall[:2]) @ along) - 0.5
    if length >= 1:
        start = min(max(round(start * 2) / 2, 0), length - 1)
    return _segment(wall[:2] + np.outer([start, start + 1], along))


def with_doorway(walls: Floats, door: Segment) -> tuple[Floats, Segment]:
    """Return the walls with a gap for a door, and the door.

    Dungeon Scrawl draws a door over its wall. One that is a little off the wall is moved into it.
    """
    start, end = np.array(door)
    length = float(np.hypot(*(end - start)))
    along = (end - start) / length
    axes = np.array([along, (-along[1], along[0])]).T
    s1, t1 = ((walls[:, :2] - start) @ axes).T
    s2, t2 = ((walls[:, 2:] - start) @ axes).T
    runs_along = abs(s2 - s1) >= _ALONG * np.hypot(s2 - s1, t2 - t1)
    overlaps = (np.maximum(s1, s2) > _HAIR) & (np.minimum(s1, s2) < length - _HAIR)
    cut = np.zeros(len(walls), bool)
    stubs = []
    jambs = {}
    for row in np.flatnonzero(runs_along & overlaps):
        shares = np.clip((np.array([0, length]) - s1[row]) / (s2[row] - s1[row]), 0, 1)
        if abs(t1[row] + shares * (t2[row] - t1[row])).max() > _DOOR_DEPTH:
            continue
        cut[row] = True
        a, b = walls[row].reshape(2, 2)
        for place, share in enumerate(shares):
            if abs(s1[row] + share * (s2[row] - s1[row]) - place * length) < _HAIR:
                jambs[place] = a + share * (b - a)
        stubs += [(*a, *(a + shares.min() * (b - a))), (*(a + shares.max() * (b - a)), *b)]
    kept = np.vstack([walls[~cut], np.reshape(stubs, (-1, 4))])
    fitted = _segment(np.array([jambs.get(0, start), jambs.get(1, end)]))
    return kept[np.hypot(*(kept[:, 2:] - kept[:, :2]).T) > _HAIR], fitted


def _segment(ends: Floats) -> Segment:
    (x1, y1), (x2, y2) = ends.tolist()
    return (x1, y1), (x2, y2)


def _nearest(walls: Floats, points: Floats) -> Floats:
    """Return the nearest point of each wall to one point, or of one wall to each point."""
    vectors = walls[:, 2:] - walls[:, :2]
    squares = np.maximum((vectors**2).sum(axis=1), 1e-18)
    shares = ((points - walls[:, :2]) * vectors).sum(axis=1) / squares
    return np.asarray(walls[:, :2] + vectors * np.clip(shares, 0, 1)[:, None])


def _crossings(start: Floats, vector: Floats, edges: Floats) -> Floats:
    """Return how many times `vector` it is from `start` to each edge that its line crosses."""
    dx, dy = (edges[:, 2:] - edges[:, :2]).T
    ox, oy = (edges[:, :2] - start).T
    turn = vector[0] * dy - vector[1] * dx
    slanted = abs(turn) > 1e-12
    turn = np.where(slanted, turn, 1)
    on_edge = (ox * vector[1] - oy * vector[0]) / turn
    return np.asarray(((ox * dy - oy * dx) / turn)[slanted & (abs(on_edge - 0.5) <= 0.5 + 1e-9)])


def _chord(point: Floats, direction: Floats, walls: Floats) -> Segment | None:
    """Return the line through a point from wall to wall, if that is no wider than a passage."""
    reaches = _crossings(point, direction, walls)
    back = reaches[reaches < 0].max(initial=-np.inf)
    on = reaches[reaches > 0].min(initial=np.inf)
    if on - back > _WIDEST_PASSAGE:
        return None
    return _segment(point + np.outer([back, on], direction))


def _outside(walls: Floats, outline: Floats) -> Floats:
    """Return the parts of walls that are not inside an outline."""
    if not len(outline):
        return walls
    near = _near(walls, outline)
    parts = [part for wall in walls[near] for part in _parts_outside(wall, outline)]
    return np.vstack([walls[~near], np.reshape(parts, (-1, 4))])


def _near(walls: Floats, outline: Floats) -> Mask:
    corners = outline.reshape(-1, 2)
    ends = walls.reshape(-1, 2, 2)
    is_past_start = ends.max(axis=1) >= corners.min(axis=0)
    is_before_end = ends.min(axis=1) <= corners.max(axis=0)
    return np.asarray((is_past_start & is_before_end).all(axis=1))


def _parts_outside(wall: Floats, outline: Floats) -> Iterator[Floats]:
    start = wall[:2]
    vector = wall[2:] - start
    aside = vector[::-1] * (1, -1) / np.hypot(*vector) * _HAIR
    shares = np.unique(np.clip([0, 1, *_crossings(start, vector, outline)], 0, 1).round(9))
    for first, last in pairwise(shares):
        middle = start + vector * (first + last) / 2
        if not (is_inside(middle + aside, outline) and is_inside(middle - aside, outline)):
            yield np.hstack([start + vector * first, start + vector * last])
