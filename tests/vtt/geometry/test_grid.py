import math
from collections import deque
from random import Random

import pytest
from shapely import Point, Polygon

from vtt.board.grid_fit import aligned
from vtt.geometry.grid import Grid
from vtt.records.scenes import Scene

KINDS = "square", "hex-pointy", "hex-flat"


def cases(kind, count=150):
    rng = Random(kind)
    for _ in range(count):
        grid = Grid(rng.uniform(20, 200), rng.uniform(-90, 90), rng.uniform(-90, 90), kind)
        yield rng, grid, (rng.uniform(0, 3000), rng.uniform(0, 3000))


@pytest.mark.parametrize("kind", KINDS)
def test_a_point_snaps_to_the_cell_that_holds_it(kind):
    for _, grid, point in cases(kind):
        x, y = grid.snap(point)
        assert (
            Polygon([(x + a, y + b) for a, b in grid.outline]).buffer(1e-6).contains(Point(point))
        )
        assert grid.snap((x, y)) == pytest.approx((x, y))


@pytest.mark.parametrize("kind", KINDS)
def test_distance_is_the_fewest_steps_between_neighbours(kind):
    grid = Grid(69.424, 3, 7, kind)
    around = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    touch = 1.01 * (math.sqrt(2) if kind == "square" else 1) * grid.cell
    steps, queue = {(0, 0): 0}, deque([(0, 0)])
    while steps[cell := queue.popleft()] < 7:
        for near in ((cell[0] + i, cell[1] + j) for i, j in around):
            if near not in steps and math.dist(grid.centre(cell), grid.centre(near)) < touch:
                steps[near] = steps[cell] + 1
                queue.append(near)
    assert len(steps) == (225 if kind == "square" else 169)
    for cell, count in steps.items():
        assert grid.distance(grid.centre((0, 0)), grid.centre(cell)) == pytest.approx(count)


@pytest.mark.parametrize(
    ("rule", "cells"), [("one", 4), ("alternate", 5), ("two", 7), ("exact", 5)]
)
def test_diagonal_rules(rule, cells):
    assert Grid(10, diagonal=rule).distance((5, 5), (35, 45)) == pytest.approx(cells)


def test_every_second_diagonal_is_counted_across_waypoints():
    assert Grid(10, diagonal="alternate").length([(0, 0), (10, 10), (20, 0)]) == 3


@pytest.mark.parametrize("kind", KINDS)
def test_a_step_and_its_opposite_come_back_at_any_size(kind):
    for rng, grid, point in cases(kind):
        size, (across, down) = rng.choice([0.5, 1, 2, 3, 4]), rng.choice([(1, 0), (0, 1)])
        start = grid.snap(point, size)
        there = grid.step(start, across, down, size)
        assert grid.distance(start, there) == pytest.approx(1)
        assert grid.step(there, -across, -down, size) == pytest.approx(start)
        for middle in grid.covered(there, size):
            assert grid.snap(middle) == pytest.approx(middle)


@pytest.mark.parametrize(("kind", "filled"), [("square", [1, 4, 9]), ("hex-flat", [1, 3, 7])])
def test_large_tokens_fill_whole_cells(kind, filled):
    assert [len(Grid(kind=kind).body(size)) for size in (1, 2, 3)] == filled


def test_without_a_grid_nothing_snaps_and_lengths_are_straight():
    grid = Grid(10, kind="none")
    assert (grid.snap((3, 4), 2), grid.distance((0, 0), (30, 40)), grid.lines(0, 0, 99, 99)) == (
        (3, 4),
        5,
        [],
    )


def test_a_box_by_an_unsteady_hand_finds_the_59_columns():
    cell, scene = 4096 / 59, Scene(1, "", 4096, 3000, Grid(), 1)
    grid = aligned(scene, (20 * cell + 0.8, 11 * cell - 0.6), (23 * cell - 0.7, 14 * cell), 3, 2)
    assert (grid.cell, grid.x, grid.y) == (cell, 0, 0)


@pytest.mark.parametrize("kind", KINDS)
def test_a_box_around_cells_gives_their_grid_back(kind):
    for _, true, point in cases(kind, 40):
        first = true.snap(point)
        last = true.step(first, *((0, 2) if kind == "hex-flat" else (2, 0)))
        xs, ys = zip(
            *((x + a, y + b) for x, y in (first, last) for a, b in true.outline), strict=True
        )
        scene = Scene(1, "", 4000, 4000, Grid(kind=kind), 1)
        found = aligned(scene, (max(xs), max(ys)), (min(xs), min(ys)), 3, 1e-6)
        assert found.snap((3900, 3900)) == pytest.approx(true.snap((3900, 3900)))
