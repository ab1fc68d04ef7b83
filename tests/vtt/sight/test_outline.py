import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vtt.mazes import by_shadows, cave, dungeon, pillars
from vtt.geometry.rasters import TILE, blurred, grown, shrunk
from vtt.sight.looking import Lookout, Viewpoint, outline_of
from vtt.sight.outline import distances
from vtt.sight.runs import Raster, SeenArea, painted


def look(*given):
    return outline_of(Viewpoint(*given))


def assert_agrees(walls, origin, radius):
    outline = look(walls, origin, radius)
    disc = shapely.Point(origin).buffer(radius * 0.999)
    ours = shapely.make_valid(shapely.Polygon(outline.corners)).intersection(disc)
    theirs = by_shadows(walls, origin, radius).intersection(disc)
    assert ours.area == pytest.approx(theirs.area, rel=1e-6, abs=1e-6)
    # Point by point, with no shadows: a straight line to it meets no wall.
    points = origin + np.random.default_rng(0).uniform(-radius, radius, (300, 2)) * 0.7
    rays = shapely.linestrings([(origin, point) for point in points])
    blocked = shapely.intersects(rays, shapely.multilinestrings(walls.reshape(-1, 2, 2)))
    assert (outline.holds(points) == ~blocked).all()


whole = st.integers(-6, 6)


@settings(max_examples=250)
@given(
    st.lists(st.tuples(whole, whole, whole, whole), min_size=1, max_size=25),
    st.tuples(st.integers(-8, 8), st.integers(-8, 8)),
)
def test_walls_on_a_lattice_that_cross_touch_overlap_and_line_up_with_the_viewer(walls, halves):
    walls, origin = np.array(walls, float), (halves[0] / 2, halves[1] / 2)
    walls = walls[(distances(walls, origin) > 1e-9) & (walls[:, :2] != walls[:, 2:]).any(axis=1)]
    assert_agrees(np.vstack([walls, (20, 20, 21, 20)]), origin, 12)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("maze", [dungeon, cave, pillars, "jackstraws"])
def test_large_mazes(maze, seed):
    rng = np.random.default_rng(seed)
    if maze == "jackstraws":
        starts = rng.uniform(0, 40, (600, 2))
        walls, side = np.hstack([starts, starts + rng.normal(0, 1.5, (600, 2))]), 40
    else:
        walls, side = maze(900, rng)
    assert_agrees(walls, tuple(np.floor(rng.uniform(0.3, 0.7, 2) * side) + 0.5), 16)


@pytest.mark.parametrize("seed", range(6))
def test_an_outline_is_the_same_to_the_last_bit_whichever_others_are_found_with_it(seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(0, 40, (900, 2))
    straws = np.hstack([starts, starts + rng.integers(-2, 3, (900, 2))]).astype(float)
    lines = [dungeon(900, rng)[0], cave(900, rng)[0], straws][seed % 3]
    viewpoints = []
    for _ in range(20):
        is_terrain = rng.random(len(lines)) < rng.choice([0, 0, 0.3])
        origin = tuple(rng.integers(0, 70, 2) / 2)
        viewpoints.append(
            Viewpoint(lines[~is_terrain], origin, rng.choice([2, 9, 60]), lines[is_terrain])
        )
    lookout = Lookout()
    planned = [lookout.plan(each) for each in viewpoints]
    for each, find_outline in zip(viewpoints, planned, strict=True):
        assert np.array_equal(find_outline().corners, outline_of(each).corners)


ROOM = [(0, 0, 5, 0), (5, 0, 5, 5), (5, 5, 0, 5), (0, 5, 0, 0)]


def test_a_closed_room_with_a_wall_leading_off_its_corner():
    outline = look(np.array([*ROOM, (5, 0, 10, 0)], float), (2, 3), 30)
    assert shapely.Polygon(outline.corners).area == pytest.approx(25)
    assert not outline.holds(np.array([(6.0, -1.0)])).any()


@pytest.mark.parametrize("origin", [(5, 2), (5, 5), (0, 0), (2.5, 5)])
def test_from_on_a_wall_only_one_side_is_seen(origin):
    seen = look(np.array(ROOM, float), origin, 30).holds(
        np.array([(2.5, 2.5), (2 * origin[0] - 2.5, 2 * origin[1] - 2.5)], float)
    )
    assert not seen.all()


@pytest.mark.parametrize("seed", range(4))
def test_the_raster_holds_exactly_the_points_that_are_seen(seed):
    rng = np.random.default_rng(seed)
    walls, raster = cave(400, rng)[0] * 50, Raster(2, 600, 600, 9)
    lookout = Lookout()
    origins = [tuple(rng.uniform(0, 1200, 2)) for _ in range(3)]
    areas = [SeenArea(at, lookout.plan(Viewpoint(walls, at, 700)), 500, raster) for at in origins]
    areas[0] = SeenArea(origins[0], areas[0].find_outline, 650, raster).within(500)
    for tile in np.ndindex(3, 3):
        points = np.stack(np.meshgrid(*raster.centres(tile)), axis=2).reshape(-1, 2)
        each = [area.outline.holds(points, 500) for area in areas]
        assert (
            painted([a.parts.get(tile, b"") for a in areas], raster).ravel()
            == 255 * np.any(each, axis=0)
        ).all()
        for area, held in zip(areas, each, strict=True):
            assert (tile in area.parts, area.parts.get(tile) == raster.whole) == (
                held.any(),
                held.all(),
            )
    assert raster.size == TILE + 18


@pytest.mark.parametrize("by", [1, 2, 5])
def test_filters_agree_with_sliding_windows(by):
    levels = np.random.default_rng(by).integers(0, 256, (30, 41), np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(levels, (2 * by + 1,) * 2)
    assert (grown(levels, by) == windows.max(axis=(2, 3))).all()
    assert (shrunk(levels, by) == windows.min(axis=(2, 3))).all()
    assert (blurred(levels, by) == windows.sum(axis=(2, 3)) // (2 * by + 1) ** 2).all()


@pytest.mark.parametrize("seed", range(8))
def test_an_outline_meets_the_walls_that_touch_its_polygon_and_no_others(seed):
    rng = np.random.default_rng(seed)
    walls = rng.integers(-6, 7, (120, 4)).astype(float)
    walls[:, 2:] = walls[:, :2] + rng.integers(-2, 3, (120, 2))
    walls = walls[(walls[:, :2] != walls[:, 2:]).any(axis=1)]
    origin = tuple((rng.integers(-4, 5, 2) + np.array([0.5, 0.5 * (seed % 2)])).tolist())
    outline = look(walls[:25], origin, 30)
    edge = shapely.LinearRing(outline.corners)
    seen = shapely.make_valid(shapely.Polygon(edge))
    lines = shapely.linestrings(walls.reshape(-1, 2, 2))
    gaps = np.minimum(shapely.distance(seen, lines), shapely.distance(edge, lines))
    met = np.array([outline.meets(wall) for wall in walls])
    assert met[gaps < 1e-5].all()
    assert not met[gaps > 0.01].any()
