import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import levels, reveal
from vtt.geometry.grid import Grid
from vtt.operations import scenes
from vtt.operations.fog import paint_all_fog, paint_fog
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import in_view
from vtt.sight import fog
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

POINTS = st.tuples(st.integers(-20, 120), st.integers(-20, 120))
XS, YS = np.arange(0, 100, 2) + 0.513, np.arange(0, 100, 2) + 0.271


def covered(campaign, scene):
    return levels(PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)) == 0


@settings(max_examples=60)
@given(st.lists(POINTS, min_size=1, max_size=5), st.integers(1, 30))
def test_a_stroke_is_all_within_its_radius(points, radius):
    distances = shapely.distance(
        shapely.LineString([points[0], *points]), shapely.points(*np.meshgrid(XS, YS))
    )
    assert (fog.Stroke(tuple(points), radius).contains(XS, YS) == (distances <= radius)).all()


@settings(max_examples=60)
@given(st.lists(POINTS, min_size=3, max_size=7).filter(lambda p: shapely.Polygon(p).is_valid))
def test_a_polygon_agrees_with_shapely(points):
    expected = shapely.contains_xy(shapely.Polygon(points), *np.meshgrid(XS, YS))
    assert (fog.Polygon(tuple(points)).contains(XS, YS) == expected).all()


def test_a_new_scene_is_covered_and_painting_crosses_tiles(campaign, scene):
    assert covered(campaign, scene).all()
    reveal(campaign, scene, (600, 600), (1800, 900))
    paint_fog(campaign, scene.id, fog.Polygon.box((900, -50), (1200, 5000)), state=fog.HIDDEN)
    assert (~covered(campaign, scene)).sum() * scene.fog_step**2 == 900 * 300
    assert in_view(
        campaign, scene.id, np.array([(x, 700) for x in (599, 601, 1000, 1700)])
    ).tolist() == [
        False,
        True,
        False,
        True,
    ]
    paint_all_fog(campaign, scene.id, state=fog.REVEALED)
    assert not covered(campaign, scene).any()


def test_a_new_grid_leaves_the_fog_on_the_artwork(campaign, scene):
    reveal(campaign, scene, (600, 600), (1800, 900))
    before = covered(campaign, scene)
    scenes.set_grid(campaign, scene.id, Grid(50))
    assert (covered(campaign, campaign.get(Scene, scene.id)) == before).all()


def test_the_last_line_of_a_fractional_grid_is_on_the_edge():
    uprights = [a[0] for a, b in Grid(4096 / 59).lines(0, 0, 4096, 100) if a[0] == b[0]]
    assert (len(uprights), uprights[1], uprights[-1]) == pytest.approx((60, 69.424, 4096), abs=1e-3)


def test_snapping_follows_the_offset_and_the_size():
    grid = Grid(50, 10, 20)
    assert (grid.snap((59, 71)), grid.snap((59, 71), size=2)) == ((35, 95), (60, 70))
