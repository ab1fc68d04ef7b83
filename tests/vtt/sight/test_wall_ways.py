"""Terrain, one-way walls and see-through doors."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import Refusal
from tests.helpers import at, wall_up
from tests.vtt.mazes import cave, dungeon, pillars
from tests.vtt.sight.test_sight import TORCH, House
from vtt.drawables.values import STYLES
from vtt.operations import lights, walls
from vtt.operations.fog import forget_explored
from vtt.records.characters import Token
from vtt.records.scenes import Wall
from vtt.sight.outline import distances
from vtt.sight.scene_sight import SceneSight
from vtt.sight.walls import WallMap

KINDS = ["wall", "terrain", "terrain", "terrain", "foliage", "door", "window"]


def random_walls(ends, rng):
    kinds = rng.choice(KINDS, len(ends)).tolist()
    return [
        Wall(
            number,
            1,
            *row,
            kind=kind,
            see_through=kind == "door" and rng.random() < 0.5,
            one_way=rng.random() < 0.3,
        )
        for number, (row, kind) in enumerate(zip(ends.tolist(), kinds, strict=True))
    ]


def seen_by_counting(all_walls, origin, points):
    """The oracle: count the walls on each straight line."""
    rays = shapely.linestrings([(origin, point) for point in points])
    weight = np.zeros(len(points))
    for wall in all_walls:
        if wall.kind == "window" or wall.see_through:
            continue
        # With y down, a ring that shapely calls counter-clockwise turns right.
        if wall.one_way and shapely.LinearRing([*wall.ends, origin]).is_ccw:
            continue
        crossed = shapely.intersects(rays, shapely.LineString(wall.ends))
        weight += crossed * (1 if wall.kind in ("terrain", "foliage") else 2)
    return weight < 2


def assert_agrees(all_walls, origin, radius):
    points = origin + np.random.default_rng(0).uniform(-radius, radius, (400, 2)) * 0.7
    expected = seen_by_counting(all_walls, origin, points)
    obstacles = WallMap(all_walls).against_sight
    assert (obstacles.look(origin, radius).holds(points) == expected).all()
    return expected


whole = st.integers(-6, 6)


@settings(max_examples=120)
@given(st.lists(st.tuples(whole, whole, whole, whole), min_size=1, max_size=25), st.integers(0, 99))
def test_sight_on_a_lattice_of_walls_that_cross_touch_and_overlap(rows, seed):
    rng = np.random.default_rng(seed)
    origin = tuple((rng.integers(-8, 9, 2) / 2).tolist())
    ends = np.array(rows, float)
    ends = ends[(distances(ends, origin) > 1e-9) & (ends[:, :2] != ends[:, 2:]).any(axis=1)]
    assert_agrees(random_walls(ends, rng), origin, 12)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("maze", [dungeon, cave, pillars, "jackstraws"])
def test_sight_in_large_mazes(maze, seed):
    rng = np.random.default_rng(seed)
    if maze == "jackstraws":
        starts = rng.uniform(0, 40, (700, 2))
        ends, side = np.hstack([starts, starts + rng.normal(0, 1, (700, 2))]), 40
    else:
        ends, side = maze(900, rng)
    origin = tuple(np.floor(rng.uniform(0.3, 0.7, 2) * side) + 0.5)
    assert assert_agrees(random_walls(ends, rng), origin, 12).any()


@pytest.mark.parametrize("seed", range(4))
def test_sight_that_follows_edits_is_as_if_worked_out_afresh(campaign, scene, seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(2, 14, (25, 2)) * 100.0
    ends = np.hstack([starts, starts + rng.integers(-3, 4, (25, 2)) * 100 + 4])
    pool = (
        random_walls(ends, rng) + random_walls(ends, rng) + random_walls(ends[:, [2, 3, 0, 1]], rng)
    )
    points = rng.uniform(0, 1600, (2000, 2))
    following = SceneSight(scene)
    now = pool[:20]
    for _ in range(40):
        now = list(now)
        for _ in range(rng.integers(3)):
            now.pop(rng.integers(len(now)))
        now += [pool[each] for each in rng.integers(len(pool), size=rng.integers(1, 3))]
        afresh = SceneSight(scene)
        seen = []
        for sight in (following, afresh):
            sight.follow(now)
            seen.append(sight.area((777, 733), None).outline.holds(points))
        assert (seen[0] == seen[1]).all()


@pytest.fixture
def house(campaign, scene):
    return House(campaign, scene)


def barriers(house):
    """From Mara to the ghoul, and back."""
    board = house.campaign.board(house.id)
    mara, ghoul = (house.campaign.get(Token, each.id) for each in (house.mara, house.ghoul))
    return board.barrier(mara, ghoul), board.barrier(ghoul, mara)


def can_cross(house):
    """Whether Mara's step into the other room goes through no wall. She is put back."""
    crossed_a_wall = house.move(at(7, 3))
    house.campaign.undo()
    return not crossed_a_wall


def test_a_shut_see_through_door_stops_a_step_and_a_blow_and_not_sight(house):
    walls.set_see_through(house.campaign, [house.door], True)
    assert house.names == ["Mara", "Ghoul"]
    assert barriers(house) == ("window", "window")
    assert not can_cross(house)
    walls.swing_door(house.campaign, house.door)
    assert barriers(house) == ("", "")
    assert can_cross(house)


def test_a_door_that_becomes_wall_is_no_longer_seen_through(house):
    walls.set_see_through(house.campaign, [house.door], True)
    walls.retype_walls(house.campaign, [house.door], "wall")
    assert house.names == ["Mara"]


@pytest.mark.parametrize(
    ("kind", "one", "two", "crossed"),
    [("terrain", "fence", "wall", False), ("foliage", "", "", True)],
)
def test_one_wall_of_terrain_is_seen_past_and_two_are_not(house, kind, one, two, crossed):
    walls.retype_walls(house.campaign, [house.door], kind)
    assert (house.names, barriers(house)) == (["Mara", "Ghoul"], (one, one))
    wall_up(house.campaign, house.scene, (8, 1), (8, 6), kind=kind)
    assert (house.names, barriers(house)) == (["Mara"], (two, two))
    assert house.level((7, 3), (9, 3)) == [255, 0]
    assert can_cross(house) == crossed


def test_a_torch_lights_a_boulder_and_not_what_is_behind_it(house):
    lights.set_ambient(house.campaign, house.id, "dark")
    wall_up(house.campaign, house.scene, (3, 3), (4, 3), (4, 4), (3, 4), (3, 3), kind="terrain")
    house.senses(house.mara, lamp=TORCH)
    forget_explored(house.campaign, house.id)
    assert [each > 0 for each in house.level((3, 3), (4, 3), (3, 2))] == [True, False, True]


def test_a_hairline_gap_in_terrain_counts_as_one_wall(house):
    walls.delete_walls(house.campaign, [house.door])
    for corners in (((4, 1), (4, 3.47)), ((4, 3.53), (4, 6))):
        wall_up(house.campaign, house.scene, *corners, kind="terrain")
    assert house.names == ["Mara", "Ghoul"]
    wall_up(house.campaign, house.scene, (8, 1), (8, 6), kind="terrain")
    assert house.names == ["Mara"]


def test_a_one_way_wall_stops_sight_steps_and_shots_from_one_side_until_it_is_flipped(house):
    walls.retype_walls(house.campaign, [house.door], "wall")
    walls.set_one_way(house.campaign, [house.door], True)  # drawn downwards, so its left is east
    assert (house.names, barriers(house)) == (["Mara", "Ghoul"], ("", "wall"))
    walls.flip_walls(house.campaign, [house.door])
    assert (house.names, barriers(house)) == (["Mara"], ("wall", ""))
    assert not can_cross(house)
    walls.flip_walls(house.campaign, [house.door])
    assert can_cross(house)
    house.move(at(7, 3))
    assert house.move(at(2, 3))


def test_from_its_shut_side_the_players_cannot_tell_a_one_way_wall_from_a_wall(house):
    walls.retype_walls(house.campaign, [house.door], "wall")
    before = house.view.lines, house.levels.tolist()
    walls.add_walls(house.campaign, house.id, [((600, 400), (600, 300))], "wall", one_way=True)
    assert (house.view.lines, house.levels.tolist()) == before


def test_a_see_through_secret_door_is_part_of_the_window_that_it_is_in(house):
    wall_up(house.campaign, house.scene, (6, 2), (6, 5), kind="window")
    before = house.view.lines
    walls.add_walls(house.campaign, house.id, [((600, 300), (600, 400))], "secret_door", True)
    assert house.view.lines == before
    assert {STYLES[int(each)] for each in before.rows[:, 4]} == {"wall", "window"}


def test_a_door_drawn_against_a_one_way_wall_leaves_its_stubs_their_way(campaign, scene):
    walls.add_walls(campaign, scene.id, [((500, 100), (100, 100))], "wall", one_way=True)
    wall_up(campaign, scene, (2, 1), (3, 1), kind="door")
    stubs = {each.ends for each in campaign.find(Wall) if each.one_way}
    assert stubs == {((500, 100), (300, 100)), ((200, 100), (100, 100))}


def test_joined_walls_that_are_made_one_way_get_the_same_side(campaign, scene):
    wall_up(campaign, scene, (1, 1), (2, 1))
    wall_up(campaign, scene, (3, 2), (3, 1), (2, 1))
    ids = [each.id for each in campaign.find(Wall)]
    with pytest.raises(Refusal, match="Select a one-way wall"):
        walls.flip_walls(campaign, ids)
    walls.set_one_way(campaign, ids, True)
    assert sorted(each.ends for each in campaign.find(Wall)) == [
        ((100, 100), (200, 100)),
        ((200, 100), (300, 100)),
        ((300, 100), (300, 200)),
    ]
