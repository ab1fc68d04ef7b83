"""Circles, cones, lines and boxes: the cells that one marks, and who is in it."""

import math
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np

from vtt.board.board import Board
from vtt.drawables.values import CONE
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask
from vtt.records.characters import Token
from vtt.sight.outline import look

AreaKind = Literal["circle", "cone", "line", "box"]
_MOST_CELLS = 10_000


@dataclass(frozen=True)
class AreaTemplate:
    """An area that was drawn on the map by dragging from `start` to `end`."""

    kind: AreaKind
    start: Point
    end: Point
    width: float  # of a line
    cut: bool = False  # by walls, windows and closed doors

    @property
    def origin(self) -> Point:
        """The point from which it spreads: a box's middle, or else its start."""
        x, y = self.start
        to_x, to_y = self.end
        return ((x + to_x) / 2, (y + to_y) / 2) if self.kind == "box" else self.start

    @property
    def radius(self) -> float:
        """A distance from its origin within which all of it lies."""
        return math.dist(self.origin, self.end) + self.width

    def holds(self, points: Floats) -> Mask:
        """Return which of the points are in it, whatever walls there are."""
        run = np.subtract(self.end, self.start)
        x, y = (points - self.start).T
        length = math.hypot(*run) or 1e-9
        slack = self.width * 1e-6
        along = (x * run[0] + y * run[1]) / length
        aside = (x * run[1] - y * run[0]) / length
        if self.kind == "box":
            inside = (np.abs(points - self.origin) <= np.abs(run) / 2 + slack).all(axis=1)
        elif self.kind == "line":
            # Along a grid line it takes the cells of one side, and not of both.
            inside = (
                (along > slack)
                & (along <= length + slack)
                & (np.abs(aside + slack) < self.width / 2)
            )
        else:
            inside = np.hypot(x, y) <= length + slack
            if self.kind == "cone":
                inside &= (along > slack) & (np.abs(aside) <= along * math.tan(CONE) + slack)
        return np.asarray(inside)


def cells_of(board: Board, area: AreaTemplate) -> tuple[Point, ...]:
    """Return the middles of the cells whose middles are in an area. A huge one marks none."""
    scene = board.scene
    x, y = area.origin
    left = max(0, x - area.radius)
    top = max(0, y - area.radius)
    right = min(scene.width, x + area.radius)
    bottom = min(scene.height, y + area.radius)
    cells = (right - left) * (bottom - top) / scene.grid.cell**2
    if scene.grid.kind == "none" or cells > _MOST_CELLS:
        return ()
    middles = list(scene.grid.cells_in(left, top, right, bottom))
    return tuple(compress(middles, _struck(board, area, middles)))


def tokens_in(board: Board, area: AreaTemplate) -> list[Token]:
    """Return the living creatures that have the middle of any of their cells in an area."""
    grid = board.grid
    parts = [(each, point) for each in board.tokens for point in grid.covered(each.eye, each.size)]
    struck = compress(parts, _struck(board, area, [point for _, point in parts]))
    found = {token.id: token for token, _ in struck}.values()
    return [token for token in found if not board.presence(token).out]


def _struck(board: Board, area: AreaTemplate, places: list[Point]) -> Mask:
    """Return which of the places an area reaches, stopped by walls if it is `cut`."""
    points = np.array(places).reshape(-1, 2)
    inside = area.holds(points)
    if area.cut:
        walls = board.walls
        solid = walls.around(area.origin, area.radius) & walls.stop_moves & ~walls.of_kind("fence")
        # From on a wall, it spreads to the side that it was drawn towards.
        x, y = np.add(area.origin, np.subtract(area.end, area.origin) * 1e-5).tolist()
        inside &= look(walls.ends[solid], (x, y), area.radius).holds(points)
    return inside
