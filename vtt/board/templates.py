"""An area on a board: how walls cut it, the cells that it marks, and who is in it."""

from itertools import compress

import numpy as np

from vtt.board.board import Board
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask
from vtt.records.characters import Token
from vtt.sight.outline import SightOutline
from vtt.sight.walls import WallMap

_MOST_CELLS = 10_000


def spread_of(walls: WallMap, area: AreaTemplate) -> SightOutline:
    """Return all that straight lines from an area's origin reach, as far as the area goes."""
    # From on a wall, it spreads to the side that it was drawn towards.
    x, y = np.add(area.origin, np.subtract(area.end, area.origin) * 1e-5).tolist()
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
