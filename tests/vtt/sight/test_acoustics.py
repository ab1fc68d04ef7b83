"""The hindrance of walls to a sound, against a search that knows no lattice."""

import heapq
import math
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from vtt.records.scenes import Wall
from vtt.sight.acoustics import HINDRANCES, hindrances_from, sound_barriers
from vtt.sight.walls import WallMap

CELL = 100


def walls_along(*corners, kind="wall", **more):
    ends = pairwise((x * CELL, y * CELL) for x, y in corners)
    return [Wall(0, 0, *a, *b, kind, **more) for a, b in ends]


def hindrances(walls, source, listeners):
    wall_map = WallMap(walls, cell=CELL)
    barriers, sources = (
        sound_barriers(wall_map, wall_map.opened),
        [tuple(np.multiply(source, CELL))],
    )
    return [hindrances_from(barriers, (x * CELL, y * CELL), sources, CELL)[0] for x, y in listeners]


def room(kind="wall", **more):
    """(4,4)-(8,8), with something of a kind in the middle of its east wall."""
    sides = walls_along((8, 5), (8, 4), (4, 4), (4, 8), (8, 8), (8, 6))
    return sides + walls_along((8, 5), (8, 6), kind=kind, **more)


def easiest_way(walls, source):
    """The true easiest way bends only at the ends of walls. Gives the cost to any goal."""
    lines = [
        (complex(w.x1, w.y1) / CELL, complex(w.x2, w.y2) / CELL, HINDRANCES[w.kind])
        for w in walls
        if not w.open
    ]
    starts, ends, weights = map(np.array, zip(*lines, strict=True))
    corners = {end for line in lines for end in line[:2]}
    # Five, so that no leg between two of them goes exactly through a joint.
    round_corners = [c + 0.01 * 1j ** (0.13 + 0.8 * turn) for c in corners for turn in range(5)]
    places = np.array([complex(*source), *round_corners])

    def legs(a):
        b = places[:, None]
        along = ((starts - a) / (ends - starts)).imag / (1e-12 + ((b - a) / (ends - starts)).imag)
        on_wall = ((a + along * (b - a) - starts) / (ends - starts)).real
        crossed = (along > 0) & (along < 1) & (on_wall >= 0) & (on_wall <= 1)
        return np.abs(places - a) + crossed @ weights

    costs, queue = {}, [(0.0, 0)]
    while len(costs) < len(places):
        cost, place = heapq.heappop(queue)
        if place not in costs:
            costs[place] = cost
            for other, leg in enumerate(legs(places[place]).tolist()):
                if other not in costs:
                    heapq.heappush(queue, (cost + leg, other))
    reached = np.array([costs[place] for place in range(len(places))])
    return lambda goal: (reached + legs(complex(*goal))).min()


@pytest.mark.parametrize("seed", range(4))
def test_the_hindrance_is_that_of_the_easiest_way_among_rooms_made_at_random(seed):
    rng, walls = Random(seed), []
    kinds = ["wall"] * 3 + ["door", "window", "curtain", "fence", "secret_door", "open", "gap"]
    for line in (4, 8, 12, 16):
        for start in (4, 8, 12):
            for turned in (False, True):
                at = start + rng.randint(1, 2)
                kind = rng.choice(kinds)
                ends = [
                    (line, each)[:: -1 if turned else 1] for each in (start, at, at + 1, start + 4)
                ]
                walls += walls_along(*ends[:2]) + walls_along(*ends[2:])
                if kind != "gap":
                    is_open = kind == "open"
                    walls += walls_along(*ends[1:3], kind="door" if is_open else kind, open=is_open)
    turn = np.exp(1j * rng.choice([0, rng.uniform(0, 1.5)]))

    def turned(x, y, middle=10):
        point = (complex(x, y) - middle * (1 + 1j)) * turn + middle * (1 + 1j)
        return float(point.real), float(point.imag)

    def anywhere():
        return turned(rng.randrange(3, 17) + 0.5, rng.randrange(3, 17) + 0.5)

    walls = [
        Wall(0, 0, *turned(w.x1, w.y1, 1000), *turned(w.x2, w.y2, 1000), w.kind, w.open)
        for w in walls
    ]
    source, listeners = anywhere(), [anywhere() for _ in range(15)]
    cost_to = easiest_way(walls, source)
    found = hindrances(walls, source, listeners)
    costs = np.array([cost_to(each) for each in listeners])
    errors = np.abs(found - (costs - [math.dist(source, each) for each in listeners]))
    # A lattice's way is up to 8% longer than a straight one, and keeps off the corners.
    assert (errors < 2 + 0.09 * costs).all()
    assert errors.mean() < 1
    assert max(found) > 5


def test_each_kind_of_wall_hinders_as_one_would_expect():
    def through(kind, **more):
        return hindrances(room(kind, **more), (6.5, 5.5), [(10.5, 5.5)])[0]

    assert through("fence") == through("cut") == through("door", open=True) == 0
    assert through("door", see_through=True) == 0
    order = [through(each) for each in ("foliage", "curtain", "window", "door", "wall")]
    assert order == pytest.approx([0.5, 2, 5, 7, 12])
    assert through("door", locked=True, barricade=2) == through("door")
    assert through("secret_door", see_through=True) == through("window")


def test_a_shut_secret_door_is_exactly_a_wall_from_everywhere():
    everywhere = [(x + 0.3, y + 0.6) for x in range(3, 12, 2) for y in range(3, 10)]
    whole = walls_along((4, 4), (8, 4), (8, 8), (4, 8), (4, 4))
    plain = hindrances(whole, (6.5, 5.5), everywhere)
    assert hindrances(room("secret_door"), (6.5, 5.5), everywhere) == plain
    over_a_wall = whole + walls_along((8, 5), (8, 6), kind="secret_door")
    assert hindrances(over_a_wall, (6.5, 5.5), everywhere) == plain


def test_an_open_door_helps_from_round_the_corner_and_a_hairline_gap_does_not():
    beside = [(9.5, 8.5), (6.5, 2.5)]
    sealed = hindrances(room(), (5.5, 6.5), beside)
    assert sealed == pytest.approx([12, 12], abs=0.2)
    opened = hindrances(room("door", open=True), (5.5, 6.5), beside)
    assert 1 < opened[0] < opened[1] < 6
    cracked = walls_along((8, 5.54), (8, 8), (4, 8), (4, 4), (8, 4), (8, 5.46))
    assert hindrances(cracked, (6.5, 5.5), [(10.5, 5.5)]) == pytest.approx([12])


def test_it_changes_little_from_one_small_step_to_the_next():
    way = [(10.5, 2 + step / 10) for step in range(100)]
    found = hindrances(room("door", open=True), (5.5, 5.5), way)
    assert max(found) > 1
    assert min(found) == 0
    assert np.abs(np.diff(found)).max() < 0.5


def test_a_sound_on_a_wall_is_heard_on_both_sides_and_one_off_the_map_is_no_trouble():
    assert hindrances(room(), (8, 7), [(6.5, 6.5), (10.5, 7.5)]) == [0, 0]
    assert hindrances(room(), (8, 7), [(7.5, 2.5)])[0] < 3
    assert hindrances(room(), (-30, 6), [(6.5, 6.5)]) == pytest.approx([12], abs=0.5)
