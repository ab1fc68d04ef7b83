"""Ways and marches on seeded mazes, held against shapely and a flood fill of their own."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely

from tests.vtt.mazes import cave, dungeon
from vtt.board.berths import Lead
from vtt.board.board import Board, Presence
from vtt.board.marching import March
from vtt.board.way_finder import WayFinder, pulled_taut
from vtt.geometry.grid import Grid
from vtt.records.characters import Token
from vtt.records.scenes import Scene, Wall
from vtt.sight.walls import WallMap

GRIDS = ["square", "hex-pointy", "hex-flat", "none"]


class Maze:
    def __init__(self, seed, kind="square", make=dungeon):
        self.rng = rng = np.random.default_rng(seed)
        ends, side = make(130, rng)
        self.side = side = math.ceil(side)
        kinds = rng.choice(["wall", "door", "secret_door"], len(ends), p=(0.8, 0.15, 0.05))
        walls = [
            Wall(n, 1, *row, kind=str(each), open=bool(each == "door" and rng.random() < 0.5))
            for n, (row, each) in enumerate(zip((ends * 100).tolist(), kinds, strict=True))
        ]
        self.solid = shapely.MultiLineString([each.ends for each in walls if not each.open])
        shapely.prepare(self.solid)
        self.grid = Grid(100, kind=kind)
        self.scene = Scene(
            id=1, name="Maze", width=side * 100, height=side * 100, grid=self.grid, fog_step=4
        )
        self.walls = WallMap(walls, cell=100)

    def board(self, tokens=()):
        presences = {each.character_id: Presence("party") for each in tokens}
        return Board(self.scene, self.walls, tuple(tokens), presences)

    def place(self, size=1, near=None):
        while True:
            if near:
                point = self.rng.uniform(-260, 260, 2) + near
            else:
                point = self.rng.uniform(0, self.side * 100, 2)
            place = self.grid.snap(tuple(point.tolist()), size)
            if self.scene.holds(place) and self.solid.distance(shapely.Point(place)) > 5:
                return place

    def crosses(self, way):
        """A line may brush a wall's end, so it is tried a little to each side."""
        legs = [shapely.LineString(leg) for leg in pairwise(way) if leg[0] != leg[1]]
        return any(
            all(self.solid.intersects(leg.offset_curve(aside)) for aside in (-1e-3, 1e-3))
            for leg in legs
        )

    def flood(self, start):
        """The steps to each middle of a square cell, by lines that touch no wall."""
        steps, queue = {start: 0}, [start]
        for x, y in queue:
            around = [(x + i, y + j) for i in (-100, 0, 100) for j in (-100, 0, 100)]
            for onto in around:
                is_new = onto not in steps and self.scene.holds(onto)
                if is_new and not self.solid.intersects(shapely.LineString([(x, y), onto])):
                    steps[onto] = steps[x, y] + 1
                    queue.append(onto)
        return steps


@pytest.mark.parametrize("seed", range(4))
def test_a_way_is_found_just_where_there_is_one_and_none_is_shorter(seed):
    maze = Maze(seed)
    start = maze.place()
    steps = maze.flood(start)
    finder = WayFinder(maze.board(), start)
    for goal in [maze.place() for _ in range(40)]:
        way = finder.way_to(goal)
        assert (way and maze.grid.length(way)) == steps.get(goal)
        if way:
            taut = pulled_taut(maze.board(), way, 1)
            assert (taut[0], taut[-1], maze.crosses(taut)) == (start, goal, False)
            assert maze.grid.length(taut) == steps[goal]


@pytest.mark.parametrize("make", [dungeon, cave])
@pytest.mark.parametrize("kind", GRIDS)
def test_a_group_ends_apart_on_its_leader_s_side_and_crosses_no_wall(kind, make):
    maze = Maze(GRIDS.index(kind), kind, make)
    marched = filed = 0
    for _ in range(14):
        start = maze.place()
        tokens = [Token(0, 1, 0, *start)]
        for number, size in enumerate((1, 1, 2, 1, 1, 1), 1):
            tokens.append(Token(number, 1, number, *maze.place(size, start), size=size))
        *group, bystander = tokens
        board = maze.board(tokens)
        way = WayFinder(board, start).way_to(maze.place())
        if way is None or math.dist(way[-1], bystander.at) < 100:
            continue
        lead = Lead(pulled_taut(board, way, 1))
        march = March(board, group[0], group[1:])
        walks = march.walks(lead)
        assert march.places(lead) == {each.token.id: each.way[-1] for each in walks}
        from_the_end = WayFinder(board, way[-1])
        for token, points, clear, *_ in walks:
            assert (points[0], clear, maze.crosses(points)) == (token.at, True, False)
            if not maze.crosses([token.at, start]):
                assert from_the_end.way_to(points[-1])
            filed += not np.allclose(np.subtract(points[-1], token.at), np.subtract(way[-1], start))
        ends = [(each.way[-1], each.token.size) for each in walks] + [(bystander.at, 1)]
        for (a, one), (b, other) in combinations(ends, 2):
            if kind == "none":
                assert math.dist(a, b) >= 47 * (one + other)
            else:
                assert maze.grid.apart(a, one, b, other) > 0.99
        marched += len(walks)
    assert marched > 20
    assert filed > 2
