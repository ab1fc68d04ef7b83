"""Lays an action's shape on a board where someone points, and finds whom it catches there.

The pointer, the planner and the lab all go through here, so they agree on who is struck.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import Barrier
from rules.actions.shapes import Shape
from rules.schema.actions import Area
from rules.schema.formulas import holds
from vtt.board.barriers import open_cells_of
from vtt.board.board import Board
from vtt.board.effects import SheetOf
from vtt.board.templates import tokens_in
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid, Point
from vtt.records.characters import Token

_NUDGE = 0.05  # pixels off a grid line, on which there may be a wall


class Catch(NamedTuple):
    """Whom a placed shape strikes, and how it lies from the actor."""

    victims: tuple[int, ...]  # the characters' ids, in the board's order
    distance: int  # cells to its place; for one that starts at the actor, to its first victim
    barrier: Barrier


def lay_shape(
    board: Board,
    actor: Token,
    shape: Shape,
    point: Point,
    heading: float | None = None,
    free: bool = False,
) -> AreaTemplate:
    """Return a shape as it lies when it is aimed at a point. Unless `free`, it fits the grid.

    `heading`, in radians, turns one that can be turned.
    """
    grid = board.grid
    if shape.surrounds_actor:
        area = replace(_around(grid, shape, actor.at, actor.size), source=actor.eye)
    elif shape.from_actor:
        area = _from_edge(board, actor, shape, point, free)
    else:
        snapping = replace(grid, kind="none") if free else grid
        if heading is None:
            heading = usual_heading(snapping, actor, shape, point)
        area = away_from_actor(grid, snapping, shape, point, heading)
        area = replace(area, source=_source_near(board, area.origin, point, actor.eye))
    return replace(area, cut=not shape.through_walls, heights=_heights(board, actor, shape, point))


def lay_on_token(board: Board, actor: Token, shape: Shape, target: Token) -> AreaTemplate:
    """Return a shape that is centred on a token, or that points at its nearest part."""
    cells = board.grid.covered(target.eye, target.size)
    point = min(cells, key=partial(math.dist, actor.at)) if shape.from_actor else target.eye
    is_centred = shape.kind in ("sphere", "cylinder")
    return lay_shape(board, actor, shape, point, free=is_centred)


def catch_of(
    board: Board, actor: Token, shape: Shape, area: AreaTemplate, spec: Area, sheet_of: SheetOf
) -> Catch:
    """Return whom an area strikes."""
    inside = tokens_in(board, area, spec.the_dead)
    caught = [each for each in inside if can_catch(board, actor, shape, spec, sheet_of, each)]
    victims = tuple(token.character_id for token in caught)
    if shape.from_actor:
        return Catch(victims, round(board.distance(actor, caught[0])) if caught else 0, "")
    return Catch(victims, *way_to(board, actor, area))


def can_catch(
    board: Board, actor: Token, shape: Shape, spec: Area, sheet_of: SheetOf, token: Token
) -> bool:
    """Return whether a shape strikes one who is in it. It spares the actor from whom it starts."""
    if shape.from_actor and token.id == actor.id:
        return False
    if shape.spares_allies and board.presence(token).side == board.presence(actor).side:
        return False
    return spec.where is None or holds(spec.where, sheet_of(token.character_id))


def _catch_around(
    board: Board, actor: Token, shape: Shape, target: Token, spec: Area, sheet_of: SheetOf
) -> tuple[AreaTemplate, Catch]:
    """Lay a shape on a target, who is struck first and in any case, and then the nearest."""
    area = lay_on_token(board, actor, shape, target)
    away = {each.character_id: board.distance(target, each) for each in board.tokens}
    caught = catch_of(board, actor, shape, area, spec, sheet_of).victims
    others = sorted((each for each in caught if each != target.character_id), key=away.__getitem__)
    distance = round(board.distance(actor, target))
    return area, Catch((target.character_id, *others), distance, board.barrier(actor, target))


def strike_of(
    board: Board,
    actor: Token,
    attempt: Attempt,
    area: AreaTemplate | None,
    target: Token | None,
    sheet_of: SheetOf,
) -> tuple[AreaTemplate, Catch] | None:
    """Return where an attempt's shape lies and whom it strikes, or None if it lies nowhere.

    It is where it has been placed, or else on the target.
    """
    shape = attempt.shape
    spec = attempt.spec.area
    if not (shape and spec and board.has_places):
        return None
    if area is None and target:
        return _catch_around(board, actor, shape, target, spec, sheet_of)
    if area is None and shape.surrounds_actor:
        area = lay_on_token(board, actor, shape, actor)
    return (area, catch_of(board, actor, shape, area, spec, sheet_of)) if area else None


def way_to(board: Board, actor: Token, area: AreaTemplate) -> tuple[int, Barrier]:
    """Return how many cells it is from the actor to an area's origin, and what is in the way."""
    x, y = area.origin
    height = sum(area.heights) / 2 if area.heights else actor.elevation
    place = replace(actor, x=x, y=y, size=1, lean=(0, 0), elevation=height)
    # A cell's corner is as near as the nearest of the cells around it.
    cells = math.ceil(board.distance(actor, place) - 0.52)
    return max(0, cells), board.barrier(actor, place)


def usual_heading(grid: Grid, actor: Token, shape: Shape, point: Point) -> float:
    """Return how a shape lies until it is turned: a cone away from the actor, a line across."""
    away = math.atan2(point[1] - actor.y, point[0] - actor.x)
    heading = away + math.pi / 2 if shape.kind == "line" else away
    if grid.kind == "none":
        return heading
    step = math.pi / 3 if grid.hexes else math.pi / (2 if shape.kind == "line" else 4)
    first = math.pi / 6 if grid.kind == "hex-flat" else 0
    return first + round((heading - first) / step) * step


def away_from_actor(
    grid: Grid, snapping: Grid, shape: Shape, point: Point, heading: float
) -> AreaTemplate:
    """Return a shape at the place on `snapping` that is nearest to a point, with no walls."""
    length = shape.size * grid.cell
    is_square = snapping.kind == "square"
    if shape.kind == "burst":
        return _around(grid, shape, snapping.snap(point), 1)
    if shape.is_round:
        # A whole number of cells is measured from a corner, so that its rim follows cells' sides.
        x, y = snapping.snap(point, 2 * shape.size if is_square else 1)
        return AreaTemplate("circle", (x, y), (x + length, y))
    if shape.kind == "cube":
        return _square(snapping.snap(point, shape.size if is_square else 1), length)
    if shape.kind == "cone":
        apex = snapping.landmark(point)
        return AreaTemplate("cone", apex, _step(apex, heading, length))
    middle = snapping.snap(point)
    if is_square and abs(math.sin(2 * heading)) < 1e-6:
        is_level = abs(math.sin(heading)) < 0.5
        wide, high = (shape.size, shape.width) if is_level else (shape.width, shape.size)
        middle = snapping.snap(point, wide)[0], snapping.snap(point, high)[1]
    ends = _step(middle, heading, -length / 2), _step(middle, heading, length / 2)
    return AreaTemplate("line", *ends, shape.width * grid.cell, source=middle)


def _around(grid: Grid, shape: Shape, middle: Point, size: float) -> AreaTemplate:
    """Return all that is within a shape's size of a space so many cells wide."""
    x, y = middle
    radius = (shape.size + max(1, size) / 2) * grid.cell
    if shape.kind == "burst" and grid.kind == "square" and grid.diagonal == "one":
        return _square(middle, 2 * radius)
    if shape.kind == "burst" and grid.kind == "square" and grid.diagonal == "two":
        corner = radius / 2  # a square that stands on its corner
        ends = (x - corner, y - corner), (x + corner, y + corner)
        return AreaTemplate("line", *ends, radius * math.sqrt(2), source=middle)
    if grid.hexes:
        radius -= grid.cell / 3  # the next ring of hexes is nearer than a whole cell
    return AreaTemplate("circle", middle, (x + radius, y))


def _from_edge(board: Board, actor: Token, shape: Shape, point: Point, free: bool) -> AreaTemplate:
    """Return a cone, a line or a cube that starts at the actor's edge, and points at a point."""
    grid = board.grid
    if not free:
        point = grid.landmark(point) if shape.kind == "cone" else grid.snap(point)
    outside = (max(1, actor.size) / 2 + 1) * grid.cell
    if math.dist(point, actor.at) < outside - grid.cell:
        point = _step(actor.at, _heading(actor.at, point), outside)
    source = min(open_cells_of(board.walls, grid, actor), key=partial(math.dist, point))
    length = shape.size * grid.cell
    if shape.kind == "cube" and grid.kind == "square":
        heading = _heading(actor.at, point)
        apart = (max(1, actor.size) * grid.cell + length) / 2
        middle = _step(actor.at, heading, apart * _to_side(heading))
        on_grid = not free and math.dist(grid.snap(actor.at, actor.size), actor.at) < 1
        cube = _square(grid.snap(middle, shape.size) if on_grid else middle, length)
        return replace(cube, source=source)
    if grid.kind == "none":
        heading = _heading(actor.at, point)
        start = _step(actor.at, heading, max(1, actor.size) * grid.cell / 2)
    else:
        heading = _heading(source, point)
        start = _step(source, heading, grid.cell / 2 * (1 if grid.hexes else _to_side(heading)))
    end = _step(start, heading, length)
    if shape.kind == "cone":
        return AreaTemplate("cone", start, end, source=source)
    width = length if shape.kind == "cube" else shape.width * grid.cell
    return AreaTemplate("line", start, end, width, source=source)


def _source_near(board: Board, origin: Point, pointed: Point, actor: Point) -> Point:
    """Return from where a shape spreads: on the same side of any wall as what was pointed at.

    Snapping may have put it on a wall, or just beyond one.
    """
    nudges = (
        math.copysign(_NUDGE, at - own if abs(at - own) > _NUDGE else theirs - own)
        for own, at, theirs in zip(origin, pointed, actor, strict=True)
    )
    across, down = nudges
    nudged = origin[0] + across, origin[1] + 0.8 * down  # unequal, to be off a slanting wall too
    if not board.walls.walls:
        return nudged
    choices = [nudged, board.grid.snap(pointed)]
    is_clear = board.walls.against_blasts.let_pass(pointed, np.array(choices))
    return next((each for each, clear in zip(choices, is_clear, strict=True) if clear), pointed)


def _heights(board: Board, actor: Token, shape: Shape, point: Point) -> tuple[float, float] | None:
    """Return the elevations that a shape spans: around those of whoever is nearest to its place."""
    if shape.kind == "cylinder":
        return None
    level = actor
    if not shape.from_actor:
        living = [each for each in board.tokens if not board.presence(each).out]
        level = min(living, key=lambda each: math.dist(each.at, point), default=actor)
    rise = shape.size * board.grid.span
    return level.elevation - rise, level.elevation + rise


def _square(middle: Point, side: float) -> AreaTemplate:
    x, y = middle
    return AreaTemplate("box", (x - side / 2, y - side / 2), (x + side / 2, y + side / 2))


def _heading(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def _step(start: Point, heading: float, length: float) -> Point:
    return start[0] + length * math.cos(heading), start[1] + length * math.sin(heading)


def _to_side(heading: float) -> float:
    """Return how far it is from the middle of a square to its outline, in half sides."""
    return 1 / max(abs(math.cos(heading)), abs(math.sin(heading)))
