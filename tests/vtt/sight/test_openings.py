"""Where sight leaks from a room, and what a click would fill."""

import numpy as np
import pytest

from tests.vtt.tracing.plans import chain, in_cells, plain
from vtt.geometry.grid import Grid
from vtt.records.scenes import Wall
from vtt.sight.openings import doorway_in, find_openings, span_through

BOX = chain((0, 0), (9, 0), (9, 9), (0, 9), (0, 0))


def rows(walls):
    return np.reshape(walls, (-1, 4)) * 100.0


@pytest.mark.parametrize(
    ("walls", "openings"),
    [
        ([], []),
        (BOX, []),
        ([*BOX, ((4, 0), (4, 3)), ((4, 5), (4, 9))], [((4, 3), (4, 5))]),
        ([*BOX, ((4, 0), (4, 8))], [((4, 8), (4, 9))]),
        ([*BOX, ((4, 0), (4, 4))], []),
        ([*BOX, ((4, 0), (4, 8.95))], []),
        (chain((1, 0), (9, 0), (9, 9), (0, 9), (0, 1)), [((0, 1), (1, 0))]),
        ([((-9, 0), (0, 0)), ((0.8, 0.2), (9, 0.2))], [((0, 0), (0.8, 0.2))]),
        ([((-9, 0), (0, 0)), ((1, -9), (1, 9)), ((1, 0), (9, 0))], [((0, 0), (1, 0))]),
        (
            [((-9, 0), (0, 0)), ((1, -9), (1, 9)), ((2, 0), (9, 0))],
            [((0, 0), (1, 0)), ((1, 0), (2, 0))],
        ),
    ],
    ids=["none", "shut", "doorway", "at a wall", "hall", "sealed", "corner", "askew", "T", "two"],
)
def test_openings(walls, openings):
    assert in_cells(find_openings(rows(walls), 100)) == plain(openings)


def test_a_passage_is_spanned_and_a_hall_is_not():
    walls = rows([*BOX, ((0, 2), (9, 2))])
    assert in_cells(span_through(walls, 100, (430, 60))) == plain([((4.3, 0), (4.3, 2))])
    assert span_through(walls, 100, (430, 500)) is None
    assert span_through(rows([]), 100, (430, 500)) is None


@pytest.mark.parametrize(
    ("kind", "x", "expected"), [("square", 280, 2), ("none", 280, 2.3), ("none", 110, 1)]
)
def test_a_doorway_keeps_to_the_grid_and_within_its_wall(kind, x, expected):
    wall = Wall(1, 1, x1=600, y1=100, x2=100, y2=100)
    doorway = doorway_in(wall, Grid(100, kind=kind), (x, 104))
    assert in_cells(doorway) == plain([((expected, 1), (expected + 1, 1))])
