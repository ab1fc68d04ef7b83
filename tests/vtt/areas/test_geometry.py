"""Shapes on boards, against plain arithmetic that shares no code with them."""

import math
from itertools import product
from random import Random

import pytest

from rules.actions.shapes import SHAPE_KINDS, Shape
from vtt.board.aiming import lay_on_token, lay_shape
from vtt.board.board import Board, Presence
from vtt.board.placements import placements
from vtt.board.templates import cells_of, tokens_in
from vtt.geometry.grid import Grid
from vtt.records.characters import Token
from vtt.records.scenes import Scene, Wall
from vtt.sight.walls import WallMap

KINDS = "square", "hex-pointy", "hex-flat", "none"


def board_of(grid, places, walls=(), **walls_are):
    """Each place is x and y, and then perhaps a size and an elevation. The first is the actor."""
    tokens = tuple(
        Token(n, 1, n, *place[:2], **dict(zip(("size", "elevation"), place[2:], strict=False)))
        for n, place in enumerate(places, 1)
    )
    lines = [Wall(n, 1, *ends, **walls_are) for n, ends in enumerate(walls, 100)]
    scene = Scene(1, "Field", width=2000, height=2000, grid=grid, fog_step=4)
    return Board(scene, WallMap(lines), tokens, {each.id: Presence("enemy") for each in tokens})


def side(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def crosses(a, b, wall):
    c, d = wall[:2], wall[2:]
    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


def depth(area, point):
    """How far inside a point is: negative outside."""
    (x1, y1), (x2, y2), (x, y) = area.start, area.end, point
    length, away = math.dist(area.start, area.end), math.dist(area.start, point)
    off = math.remainder(math.atan2(y - y1, x - x1) - math.atan2(y2 - y1, x2 - x1), math.tau)
    along, aside = away * math.cos(off), abs(away * math.sin(off))
    return {
        "circle": length - away,
        "box": min(x - x1, x2 - x, y - y1, y2 - y),
        "cone": min(length - away, along / 2 - aside),
        "line": min(along, length - along, area.width / 2 - aside),
    }[area.kind]


@pytest.mark.parametrize("kind", KINDS)
def test_those_in_a_shape_with_no_wall_before_them_are_caught(kind):
    rng, grid = Random(kind), Grid(kind=kind, x=13, y=7)

    def somewhere():
        return rng.uniform(600, 1400), rng.uniform(600, 1400)

    caught = shielded = 0
    for shape_kind, from_actor, size in product(SHAPE_KINDS, (False, True), (1, 2, 3)):
        walls = [(*somewhere(), *somewhere()) for _ in range(2)]
        crowd = [somewhere() for _ in range(25)]
        board = board_of(grid, [(*grid.snap(somewhere(), size), size), *crowd], walls)
        shape = Shape(shape_kind, rng.randint(2, 6), rng.randint(1, 2), from_actor)
        area = lay_shape(board, board.tokens[0], shape, somewhere(), free=rng.random() < 0.3)
        found = tokens_in(board, area)
        for token in board.tokens[1:]:
            is_inside = depth(area, token.at) > 0
            is_shielded = any(crosses(area.origin, token.at, wall) for wall in walls)
            assert (token in found) == (is_inside and not is_shielded)
            caught += token in found
            shielded += is_inside and is_shielded
    assert min(caught, shielded) > 30


@pytest.mark.parametrize(
    ("shape", "point", "cells"),
    [
        (Shape("sphere", 4), (1020, 980), 52),
        (Shape("sphere", 1), (1020, 980), 4),
        (Shape("cube", 4), (1020, 980), 16),
        (Shape("cube", 3), (1020, 980), 9),
        (Shape("line", 6), (1020, 980), 6),
        (Shape("line", 5, 2), (550, 1220), 10),
        (Shape("burst", 2), (1020, 980), 25),
        (Shape("cube", 3, from_actor=True), (1020, 560), 9),
        (Shape("cube", 3, from_actor=True), (1020, 980), 9),
        (Shape("line", 8, from_actor=True), (1020, 560), 8),
        (Shape("cone", 3, from_actor=True), (1050, 1050), 6),
        (Shape("sphere", 1, from_actor=True), (0, 0), 9),
    ],
)
def test_on_squares_a_shape_covers_the_cells_that_a_table_would_count(shape, point, cells):
    board = board_of(Grid(), [(550, 550)])
    assert len(cells_of(board, lay_shape(board, board.tokens[0], shape, point))) == cells


@pytest.mark.parametrize(
    "grid", [Grid(), Grid(diagonal="two"), Grid(kind="hex-flat"), Grid(kind="hex-pointy")]
)
def test_a_burst_is_all_within_its_size_as_the_grid_counts(grid):
    board = board_of(grid, [(50, 50)])
    middle = grid.snap((1000, 1000))
    cells = list(grid.cells_in(0, 0, 2000, 2000))
    for size in range(1, 6):
        near = {each for each in cells if grid.distance(each, middle) < size + 0.1}
        area = lay_shape(board, board.tokens[0], Shape("burst", size), middle)
        assert set(cells_of(board, area)) == near


@pytest.mark.parametrize(("kind", "size"), list(product(KINDS, (1, 2, 4))))
def test_a_cone_or_a_line_starts_at_the_edge_of_any_caster_whichever_way_it_points(kind, size):
    grid = Grid(kind=kind)
    board = board_of(grid, [(*grid.snap((1000, 1000), size), size)])
    (actor,) = board.tokens
    for shape_kind, turn in product(("cone", "line", "cube"), range(12)):
        heading = turn * math.tau / 12
        point = actor.x + 800 * math.cos(heading), actor.y + 800 * math.sin(heading)
        area = lay_shape(board, actor, Shape(shape_kind, 3, from_actor=True), point)
        assert depth(area, actor.at) < 0
        assert math.dist(area.middle, point) < 800 - size * 50
        if shape_kind != "cube":
            assert 0.65 < math.dist(area.start, actor.at) / (size * 50) < 1.42
            assert area.length == pytest.approx(300)


def test_on_a_wall_a_shape_spreads_to_the_side_that_is_pointed_at():
    board = board_of(Grid(), [(50, 50), (950, 950), (1050, 950)], [(1000, 0, 1000, 2000)])
    for x, caught in (980, 2), (1020, 3):
        area = lay_shape(board, board.tokens[0], Shape("sphere", 2), (x, 1000))
        assert area.start == (1000, 1000)
        assert [each.id for each in tokens_in(board, area)] == [caught]


def test_a_breath_at_a_shut_door_reaches_nobody_behind_it():
    for is_open in (False, True):
        places = [(950, 950), (1150, 950)]
        board = board_of(Grid(), places, [(1000, 900, 1000, 1000)], kind="door", open=is_open)
        area = lay_on_token(board, board.tokens[0], Shape("cone", 3, 1, True), board.tokens[1])
        assert bool(tokens_in(board, area)) == is_open


def test_a_sphere_is_as_high_as_whom_it_is_put_on_and_a_cylinder_reaches_all():
    board = board_of(Grid(), [(50, 50), (950, 950), (1050, 950, 1, 9)])

    def caught(kind, x):
        area = lay_shape(board, board.tokens[0], Shape(kind, 3), (x, 950))
        return [each.id for each in tokens_in(board, area)]

    assert (caught("sphere", 950), caught("sphere", 1050)) == ([2], [3])
    assert caught("cylinder", 950) == [2, 3]


@pytest.mark.parametrize("kind", ["square", "hex-flat"])
def test_no_cell_is_a_better_place_than_the_one_that_is_found(kind):
    rng, grid = Random(kind), Grid(kind=kind)
    cells = list(grid.cells_in(700, 700, 1400, 1400))
    for shape in Shape("sphere", 2), Shape("cube", 3), Shape("burst", 1):
        board = board_of(grid, [(50, 50), *rng.sample(cells, 9)])
        actor, *crowd = board.tokens
        wanted, shunned = crowd[:7], crowd[7:]
        around = grid.cells_in(550, 550, 1550, 1550)
        catches = (set(tokens_in(board, lay_shape(board, actor, shape, each))) for each in around)
        most = max(len(each) for each in catches if each.isdisjoint(shunned))
        best = placements(board, actor, shape, wanted, shunned)[0]
        assert set(tokens_in(board, best.area)) == set(best.caught)
        assert len(best.caught) == most
