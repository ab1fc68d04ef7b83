"""The ground that zones cover, and what it costs to cross."""

import math
from dataclasses import replace
from heapq import heappop, heappush
from random import Random

import numpy as np
import pytest

from rules.errors import Refusal
from tests.helpers import at, dice
from tests.vtt.zones.webs import box, circle, line
from vtt.board.board import Board, Presence
from vtt.board.reach import reach_of
from vtt.board.zones import Footprint, footprint_of, move_cost
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Grid
from vtt.geometry.reshaping import handle_of, measures, pulled_to, turned, with_measures
from vtt.operations import zones
from vtt.operations.walls import swing_door
from vtt.records.characters import Token
from vtt.records.scenes import Scene, Wall
from vtt.records.zones import Zone
from vtt.sight.fog import Polygon
from vtt.sight.walls import WallMap


def any_shape(rng):
    x, y = rng.uniform(300, 900), rng.uniform(300, 900)
    end = x + rng.uniform(-400, 400), y + rng.uniform(-400, 400)
    shape = AreaTemplate(rng.choice(["circle", "cone", "line", "box"]), (x, y), end, 120, cut=True)
    return turned(shape, rng.uniform(0, 360), shape.origin) if rng.random() < 0.5 else shape


def test_the_outline_that_is_drawn_holds_what_the_rules_hold_among_any_walls():
    rng, scene = Random(1), Scene(1, "", 1200, 1200, Grid(100), 3)
    xs = ys = np.arange(3.3, 1200, 17)
    points = np.stack(np.meshgrid(xs, ys), axis=2).reshape(-1, 2)
    cut = 0
    for _ in range(40):
        walls = WallMap([Wall(n, 1, *(rng.uniform(0, 1200) for _ in "xyxy")) for n in range(4)])
        footprint = Footprint(scene, walls, any_shape(rng))
        drawn = Polygon(tuple(map(tuple, footprint.outline))).contains(xs, ys).ravel()
        held = footprint.holds(points)
        assert (drawn != held).sum() <= 3  # an arc is drawn as chords
        cut += footprint.shape.holds(points).sum() > held.sum() + 20
    assert cut > 10


def cheapest_ways(board, token, most):
    """By a plain search, which asks of each step whether it ends in a slowing zone."""
    grid = board.grid
    costs, queue = {}, [(0, grid.cell_at(token.at, token.size))]
    while queue:
        cost, cell = heappop(queue)
        parts = grid.covered(grid.centre(cell, token.size), token.size)
        if cell in costs or cost > most + 0.5 or not all(map(board.scene.holds, parts)):
            continue
        costs[cell] = cost
        for (i, j), step in grid.moves:
            to = cell[0] + i, cell[1] + j
            parts = np.array(grid.covered(grid.centre(to, token.size), token.size))
            is_slow = any(each.shape.holds(parts).any() for each in board.zones)
            heappush(queue, (cost + step * (1 + is_slow), to))
    return costs


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("grid", [Grid(), Grid(diagonal="alternate"), Grid(kind="hex-flat")])
def test_the_reach_and_the_cost_of_its_ways_agree_with_a_plain_search(grid, size):
    rng = Random(size)
    token = Token(2, 1, 3, *grid.snap((600, 600), size), size)
    slowing = tuple(Zone(n, 1, "", "", any_shape(rng), slows=True) for n in (4, 5))
    scene = Scene(1, "", 1400, 1400, grid, 3)
    board = Board(scene, WallMap(()), (token,), {3: Presence("party")}, slowing)
    reach = reach_of(board, token, 4)
    expected = cheapest_ways(board, token, 4)
    assert reach.walk.costs == pytest.approx(expected, abs=0.01)
    assert len(expected) < len(reach_of(replace(board, zones=()), token, 4).walk.costs)
    for cell, cost in expected.items():
        goal = grid.centre(cell, size)
        way = [token.at, *reach.corners_to(goal), goal]
        assert round(move_cost(board, token, way)) == math.floor(cost)


def test_without_a_grid_the_stretch_within_costs_double():
    scene = Scene(1, "", 1400, 1400, Grid(kind="none"), 3)
    token = Token(2, 1, 3, 100, 550)
    mud = Zone(4, 1, "", "", box(3, 4, 5, 6), slows=True)
    board = Board(scene, WallMap(()), (token,), {3: Presence("party")}, (mud,))
    assert move_cost(board, token, [token.at, (900, 550)]) == pytest.approx(11, abs=0.26)


def test_difficult_ground_is_charged_to_a_turn_and_slows_a_horde(webs):
    mage, horde = webs.place("Mage", 1, 5), [webs.place("Orc", 15, row) for row in (1, 2)]
    webs.draw(box(2, 0, 7, 11), slows=True)
    webs.draw(box(2, 4, 3, 6), slows=True)  # twice difficult is no worse
    webs.draw(box(8, 0, 15, 11), slows=True)
    swing_door(webs.campaign, webs.door.id)
    webs.fight(mage, *horde)
    assert webs.walk(mage, 3, 5) == []
    assert webs.cells_left(mage) == 2
    assert webs.walk(mage, 5, 5) == [
        "Mage had 10 ft left, and difficult ground made that move 20 ft."
    ]
    webs.next()
    webs.advance(horde[0])
    assert (webs.token(horde[0]).x, webs.cells_left(horde[0])) == (at(12, 0)[0], 0)


def test_shapes_are_resized_turned_and_pulled():
    square = turned(box(2, 2, 5, 3), 30, (400, 300))
    assert measures(square) == pytest.approx((400, 200))
    assert measures(with_measures(square, 100, 700)) == pytest.approx((100, 700))
    assert measures(pulled_to(square, handle_of(square), 100)) == pytest.approx((400, 200))
    assert pulled_to(box(2, 2, 5, 3), (720, 90), 100) == box(2, 2, 6, 2)
    assert pulled_to(circle(4, 4, 2), at(4, 9), 100) == circle(4, 4, 5)
    assert pulled_to(line((1, 1), (4, 1)), (155, 770), 100) == line((1, 1), (1, 7))


def test_a_quarter_turn_of_a_box_covers_whole_cells_and_bad_sizes_are_refused(webs):
    zone = webs.draw(box(2, 2, 5, 3))
    zones.reshape_zone(webs.campaign, zone.id, turned(zone.shape, 90, (400, 300)), dice())
    cells = footprint_of(webs.board, webs.zones[0]).cells
    assert cells == {(i, j) for i in (3, 4) for j in (1, 2, 3, 4)}
    for shape, cause in (circle(2, 2, 101), "measures from"), (circle(-9, 2, 1), "off the map"):
        with pytest.raises(Refusal, match=cause):
            zones.reshape_zone(webs.campaign, zone.id, shape, dice())
