"""An area on a board: how walls cut it, the cells that it marks, and who is in it."""

from itertools import compress

import numpy as np

from vtt.board.board import Board
from vtt.drawables.values import AreaFill, Mark
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask, counted
from vtt.records.characters import Token
from vtt.sight.outline import SightOutline
from vtt.sight.walls import WallMap

_MOST_CELLS = 10_000
_RIM_POINTS = 280


def spread_of(walls: WallMap, area: AreaTemplate) -> SightOutline:
    """Return all that straight lines from an area's origin reach, as far as the area goes."""
    # From on a wall, it spreads to the side that it was drawn towards.
    x, y = np.add(area.origin, np.subtract(area.end, area.origin) * 1e-6).tolist()
    return walls.against_blasts.look((x, y), area.radius)


def reached_by(walls: WallMap, area: AreaTemplate, points: Floats) -> Mask:
    """Return which of the points an area reaches, stopped by walls if it is `cut`."""
    inside = area.holds(points)
    if area.cut and walls.walls and inside.any():
        inside &= spread_of(walls, area).holds(points)
    return inside


def cells_of(board: Board, area: AreaTemplate) -> tuple[Point, ...]:
    """Return the middles of the cells whose middles are in an area. A huge one marks none."""
    scene = board.scene
    left, top, right, bottom = area.bounds
    left = max(0, left)
    top = max(0, top)
    right = min(scene.width, right)
    bottom = min(scene.height, bottom)
    cells = (right - left) * (bottom - top) / scene.grid.cell**2
    if scene.grid.kind == "none" or cells > _MOST_CELLS:
        return ()
    middles = list(scene.grid.cells_in(left, top, right, bottom))
    return tuple(compress(middles, reached_by(board.walls, area, _as_array(middles))))


def mark_of(board: Board, area: AreaTemplate) -> Mark:
    """Return an action's shape as the GM alone is shown it."""
    assert area.kind != "polygon"
    cell = tuple(board.grid.outline)
    fill = fill_of(board, area)
    return Mark(area.kind, area.start, area.end, False, width=area.width, cell=cell, fill=fill)


def fill_of(board: Board, area: AreaTemplate) -> AreaFill:
    """Return the outline of an area as walls leave it, with its cells."""
    directions, whole = from_origin(area, rim_of(area))
    lengths = lengths_of(board.walls, area, directions, whole)
    outline = area.origin + directions * lengths[:, None]
    return AreaFill(tuple(map(tuple, outline.tolist())), cells_of(board, area))


def rim_of(area: AreaTemplate) -> Floats:
    """Return many points along an area's uncut outline, with its corners among them."""
    corners = area.corners
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    counts = np.ceil(lengths / max(lengths.sum(), 1e-9) * _RIM_POINTS).astype(int).clip(1)
    side, along = counted(counts)
    return np.asarray(corners[side] + sides[side] * (along / counts[side])[:, None])


def from_origin(area: AreaTemplate, points: Floats) -> tuple[Floats, Floats]:
    """Return the direction of each point from an area's origin, and how far off it is."""
    offsets = points - area.origin
    lengths = np.hypot(*offsets.T)
    return offsets / np.maximum(lengths, 1e-9)[:, None], lengths


def lengths_of(walls: WallMap, area: AreaTemplate, directions: Floats, whole: Floats) -> Floats:
    """Return how far an area goes in each direction: the `whole` way, or else to a wall."""
    if not (area.cut and walls.walls):
        return whole
    spread = spread_of(walls, area)
    x, y = directions.T
    wedge = np.searchsorted(spread.cuts[1:-1], np.arctan2(y, x))
    nearness = spread.u[wedge] * x + spread.v[wedge] * y
    return np.asarray(np.minimum(whole, 1 / np.maximum(nearness, 1e-12)))


def tokens_in(board: Board, area: AreaTemplate, the_dead: bool = False) -> list[Token]:
    """Return the living creatures that have the middle of any of their cells in an area.

    With `the_dead`, the dead and things are among them.
    """
    parts = [
        (token, point)
        for token in board.tokens
        if area.spans(token.elevation) and (the_dead or not board.presence(token).out)
        for point in board.grid.covered(token.eye, token.size)
    ]
    reached = reached_by(board.walls, area, _as_array([point for _, point in parts]))
    return list({token.id: token for token, _ in compress(parts, reached)}.values())


def _as_array(points: list[Point]) -> Floats:
    return np.array(points, float).reshape(-1, 2)
