"""Finds good places for a shape: where it catches most of those who are wanted, and no others."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rules.actions.barrier_kinds import STOP_BLASTS
from rules.actions.shapes import Shape
from rules.schema.actions import Area
from vtt.board.aiming import (
    away_from_actor,
    can_catch,
    lay_on_token,
    lay_shape,
    usual_heading,
    way_to,
)
from vtt.board.board import Board
from vtt.board.effects import SheetOf
from vtt.board.templates import tokens_in
from vtt.geometry.areas import CONE, AreaTemplate
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats, Mask
from vtt.records.characters import Token

_MOST_WANTED = 16  # the nearest, about whom places are tried
_MOST_TRIED = 14  # among walls, which is the slow part
_MOST_FOUND = 5
_LATTICE = 8  # places to each side of someone that are tried


class Placement(NamedTuple):
    """A place for a shape, with those of the wanted whom it catches."""

    area: AreaTemplate
    caught: tuple[Token, ...]


class _Cells:
    """The cells of some tokens, to ask quickly whom a shape would catch if there were no walls."""

    def __init__(self, board: Board, wanted: Sequence[Token], shunned: Sequence[Token]) -> None:
        bodies = [board.grid.covered(each.eye, each.size) for each in (*wanted, *shunned)]
        self.points = np.array([point for body in bodies for point in body])
        self._firsts = np.cumsum([0, *map(len, bodies[:-1])])
        self._wanted = len(wanted)

    def caught(self, inside: Mask) -> Mask:
        """Return, for each row of cells, the wanted who are caught: none if a shunned one is."""
        tokens = np.logical_or.reduceat(inside, self._firsts, axis=1)
        is_clean = ~tokens[:, self._wanted :].any(axis=1, keepdims=True)
        return np.asarray(tokens[:, : self._wanted] & is_clean)


def exposed_to(
    board: Board, actor: Token, shape: Shape, spec: Area, sheet_of: SheetOf
) -> list[Token]:
    """Return the living whom a shape would strike if they were in it."""
    living = (each for each in board.tokens if not board.presence(each).out)
    return [each for each in living if can_catch(board, actor, shape, spec, sheet_of, each)]


def placements(
    board: Board, actor: Token, shape: Shape, wanted: Sequence[Token], shunned: Sequence[Token]
) -> list[Placement]:
    """Return a few places that the actor can reach, those that catch most first.

    Each catches someone who is wanted, and nobody who is shunned.
    """
    near = sorted(wanted, key=lambda each: board.distance(actor, each))
    if shape.reach:
        near = [each for each in near if board.distance(actor, each) <= 2 * shape.reach]
    near = near[:_MOST_WANTED]
    if not near:
        return []
    cells = _Cells(board, near, shunned)
    search = _from_actor if shape.from_actor else _anywhere
    found: dict[tuple[Token, ...], Placement] = {}
    for area in islice(search(board, actor, shape, near, cells), _MOST_TRIED):
        inside = tokens_in(board, area)
        caught = tuple(each for each in inside if each in wanted)
        if caught and not any(each in shunned for each in inside):
            found.setdefault(caught, Placement(area, caught))
        if len(found) == _MOST_FOUND:
            break
    return sorted(found.values(), key=lambda each: -len(each.caught))


def _from_actor(
    board: Board, actor: Token, shape: Shape, wanted: Sequence[Token], cells: _Cells
) -> Iterator[AreaTemplate]:
    """Yield the ways to point a shape: at each who is wanted, and a little to either side."""
    if shape.surrounds_actor:
        yield lay_on_token(board, actor, shape, actor)
        return
    areas = [lay_on_token(board, actor, shape, each) for each in wanted]
    far = (shape.size + actor.size + 2) * board.grid.cell
    step = CONE / 2
    headings = {
        round(math.atan2(each.y - actor.y, each.x - actor.x) / step) + aside
        for each in wanted
        for aside in ((-1, 1) if shape.kind == "line" else (-2, -1, 0, 1, 2))
    }
    for heading in sorted(headings):
        point = actor.x + far * math.cos(heading * step), actor.y + far * math.sin(heading * step)
        areas.append(lay_shape(board, actor, shape, point))
    caught = cells.caught(np.array([area.holds(cells.points) for area in areas]))
    for place in _best_of_each_catch(caught, np.arange(len(areas), dtype=float)):
        yield areas[place]


def _anywhere(
    board: Board, actor: Token, shape: Shape, wanted: Sequence[Token], cells: _Cells
) -> Iterator[AreaTemplate]:
    """Yield places in range and in a clear line, from a lattice around those who are wanted."""
    grid = board.grid
    points = _lattice(board, shape, wanted)
    if not shape.through_walls and board.walls.walls:
        points = points[board.walls.against_blasts.let_pass(actor.eye, points)]
    if shape.range:
        in_range = [grid.distance(actor.at, tuple(each)) <= shape.range for each in points.tolist()]
        points = points[np.array(in_range, bool)]
    if not len(points):
        return
    usual = usual_heading(grid, actor, shape, wanted[0].at)
    turns = range(4) if shape.kind == "line" else range(1)
    headings = [usual + each * math.pi / (3 if grid.hexes else 4) for each in turns]
    first: Point = tuple(points[0].tolist())
    # One shape is laid, and the creatures are moved about under it, which is far quicker.
    moved = (cells.points[None] - points[:, None] + first).reshape(-1, 2)
    shapes = [away_from_actor(grid, grid, shape, first, each) for each in headings]
    caught = cells.caught(
        np.vstack([each.holds(moved).reshape(len(points), -1) for each in shapes])
    )
    places = np.tile(points, (len(headings), 1))
    apart = np.linalg.norm(places[:, None] - np.array([each.at for each in wanted]), axis=2)
    for place in _best_of_each_catch(caught, (apart * caught).max(axis=1)):
        point: Point = tuple(places[place].tolist())
        area = lay_shape(board, actor, shape, point, headings[place // len(points)])
        distance, barrier = way_to(board, actor, area)
        is_clear = shape.through_walls or barrier not in STOP_BLASTS
        if is_clear and not 0 < shape.range < distance:
            yield area


def _lattice(board: Board, shape: Shape, wanted: Sequence[Token]) -> Floats:
    """Return the middles of cells on the map from which a shape could catch any of the wanted."""
    grid = board.grid
    extent = math.ceil(shape.size / 2 if shape.kind in ("cube", "line") else shape.size)
    stride = math.ceil(extent / _LATTICE)
    span = np.arange(-(extent // stride), extent // stride + 1) * stride
    around = np.stack(np.meshgrid(span, span), axis=-1).reshape(-1, 2)
    theirs = np.array([grid.cell_at(each.at) for each in wanted])
    steps = np.unique((theirs[:, None] + around) @ (1, 1j))
    origin = np.array(grid.centre((0, 0)))
    across, down = np.array([grid.centre((1, 0)), grid.centre((0, 1))]) - origin
    points = origin + steps.real[:, None] * across + steps.imag[:, None] * down
    # Off the very middle, from which the nearest corner would be a matter of rounding.
    points += grid.cell / 100
    size = board.scene.width, board.scene.height
    return np.asarray(points[((points >= 0) & (points <= size)).all(axis=1)])


def _best_of_each_catch(caught: Mask, cost: Floats) -> list[int]:
    """Return, for each set of those caught, the row that costs least, the largest sets first."""
    counts = caught.sum(axis=1)
    order = np.lexsort((cost, -counts))
    order = order[counts[order] > 0]
    _, firsts = np.unique(caught[order] @ (1 << np.arange(caught.shape[1])), return_index=True)
    rows: list[int] = order[np.sort(firsts)].tolist()
    return rows
