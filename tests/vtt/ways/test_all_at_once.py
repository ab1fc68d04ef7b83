"""What is worked out for many at once must be what it is for each alone."""

import math
from itertools import product

import numpy as np
import pytest

from tests.vtt.mazes import dungeon
from vtt.board.berths import Lead
from vtt.board.board import Board, Presence
from vtt.board.marching import March
from vtt.board.pathfinding import Terrain
from vtt.board.way_finder import is_walkable
from vtt.geometry.grid import Grid
from vtt.records.characters import Token
from vtt.records.scenes import Scene, Wall
from vtt.sight.walls import WallMap


def maze(rng, grid, one_way=0.0):
    ends, side = dungeon(150, rng, room=3)
    walls = [
        Wall(number, 1, *each, rng.choice(["wall", "window"]), one_way=rng.random() < one_way)
        for number, each in enumerate((ends * 100).tolist())
    ]
    return Scene(1, "Maze", side * 100, side * 100, grid, 4), WallMap(walls, cell=100)


@pytest.mark.parametrize("one_way", [0, 0.5])
def test_each_of_a_lifted_group_is_clear_of_walls_as_if_it_went_alone(one_way):
    rng = np.random.default_rng(1)
    scene, walls = maze(rng, Grid(), one_way)
    places = (rng.integers(2, 30, (80, 2)) * 50.0).tolist()
    tokens = tuple(Token(each, 1, each, *place) for each, place in enumerate(places))
    presences = {each.id: Presence("enemy", passes_windows=each.id % 3 == 0) for each in tokens}
    board = Board(scene, walls, tokens, presences)
    leader, *followers = tokens
    for across, down in (100, 0), (-100, 100), (150, 50):
        lead = Lead([leader.eye, (leader.x + across, leader.y + down)])
        walks = March(board, leader, followers).walks(lead, lifted=True)[1:]
        alone = [is_walkable(board.for_mover(each.token).walls, each.way) for each in walks]
        assert [each.clear for each in walks] == alone
        assert set(alone) == {True, False}


@pytest.mark.parametrize("grid", [Grid(), Grid(diagonal="exact"), Grid(kind="hex-flat")])
def test_the_distances_of_all_cells_are_the_costs_of_a_walk(grid):
    scene, walls = maze(np.random.default_rng(2), grid)
    terrain = Terrain(scene, walls, (0, 0, scene.width, scene.height))
    starts = [grid.cell_at((450, 450)), grid.cell_at((1350, 750))]
    costs = terrain.walk(starts, 7).costs
    distances = terrain.distances_from(starts, 7)
    assert len(costs) > 20
    for cell in product(range(-12, 24), repeat=2):
        assert distances.at(cell) == pytest.approx(costs.get(cell, math.inf))
