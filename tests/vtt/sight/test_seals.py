"""Hairline gaps between walls let nothing through, and real openings stay open."""

import numpy as np
import pytest
import shapely

from rules.errors import Refusal
from tests.helpers import at, levels, points, put, read_map, save, universal, wall_up
from vtt.importers.sources import Source
from vtt.operations import lights, moves, walls
from vtt.operations.imports import Batch
from vtt.records.scenes import Wall
from vtt.secrecy.visibility import in_view
from vtt.sight.seals import HAIRLINE, find_seals
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder

ROOMS = [(5, 1), (6, 1), (6, 6), (10, 6), (10, 17), (2, 17), (2, 6), (5, 6), (5, 1)]


def corridor_and_hall(campaign, tmp_path, shift):
    """Import a corridor whose door, at row 6, is so many cells off to the right."""
    document = universal(
        12,
        18,
        70,
        line_of_sight=[points(*ROOMS)],
        portals=[{"bounds": points((5 + shift, 6), (6 + shift, 6))}],
    )
    path = save(tmp_path / "hall.dd2vtt", document)
    return Batch(campaign, []).store(Source(path), read_map(path))


def sees(campaign, scene, *places):
    return in_view(campaign, scene.id, np.array(places) * scene.grid.cell).tolist()


@pytest.mark.parametrize("shift", [0.001, 0.04, 0.09, -0.04])
def test_nothing_is_seen_past_a_shut_door_that_is_a_little_off(campaign, tmp_path, shift):
    outcome = corridor_and_hall(campaign, tmp_path, shift)
    scene = outcome.scene
    put(campaign, scene, "Mara", (5.5 * 70, 1.5 * 70))
    rows, _ = np.nonzero(levels(PlayersViewBuilder(GmViewBuilder(campaign)).view(scene.id)))
    assert rows.max() * scene.fog_step / 70 == pytest.approx(6.1, abs=0.15)
    assert not any(sees(campaign, scene, *((x, 16) for x in np.arange(2, 10, 0.002))))
    assert outcome.remarks == []


def test_an_opened_door_leaves_no_stub_and_seals_again_when_shut(campaign, tmp_path):
    scene = corridor_and_hall(campaign, tmp_path, 0.08).scene
    put(campaign, scene, "Mara", (5.5 * 70, 1.5 * 70))
    (door,) = campaign.find(Wall, kind="door")
    through_the_gap = (4.58, 10.5)
    for is_open in (False, True, False):
        assert sees(campaign, scene, through_the_gap) == [is_open]
        walls.swing_door(campaign, door.id)


def test_the_report_counts_the_gaps_that_remain(campaign, tmp_path):
    (remark,) = corridor_and_hall(campaign, tmp_path, 0.2).remarks
    assert remark.startswith("its walls have 1 gap ")


@pytest.mark.parametrize(
    ("width", "is_open"), [(0.02, False), (0.09, False), (0.1, True), (0.25, True), (1, True)]
)
@pytest.mark.parametrize("are_pillars", [False, True])
def test_a_crack_is_shut_and_an_arrow_slit_is_open(campaign, scene, width, is_open, are_pillars):
    for y, away in ((3.5 - width / 2, -1), (3.5 + width / 2, 1)):
        if are_pillars:
            wall_up(campaign, scene, (5, y), (6, y + away), (4, y + away), (5, y))
        else:
            wall_up(campaign, scene, (5, y), (5, y + 3 * away))
    lights.set_sight(campaign, scene.id, True)
    put(campaign, scene, "Mara", at(2, 3))
    assert sees(campaign, scene, (9, 3.5)) == [is_open]


def test_a_hairline_window_stays_open_to_sight(campaign, scene):
    wall_up(campaign, scene, (5, 0), (5, 3.47))
    wall_up(campaign, scene, (5, 3.53), (5, 9))
    lights.set_sight(campaign, scene.id, True)
    put(campaign, scene, "Mara", at(2, 3))
    assert sees(campaign, scene, (9, 3.5)) == [False]
    wall_up(campaign, scene, (5, 3.47), (5, 3.53), kind="window")
    assert sees(campaign, scene, (9, 3.5)) == [True]


def test_a_hairline_gap_lets_no_token_and_no_click_through(campaign, scene):
    wall_up(campaign, scene, (5, 3.46), (5, 1), (1, 1), (1, 6), (5, 6), (5, 3.55))
    mara = put(campaign, scene, "Mara", at(4, 3))
    with pytest.raises(Refusal, match="in the way"):
        moves.step_tokens(campaign, [mara.id], 1, 0)
    room = campaign.sight(scene.id).rooms.at(at(2, 2))
    assert room.contains(np.array([250.0, 800.0]), np.array([350.0])).tolist() == [[True, False]]


def test_the_short_steps_of_a_curve_need_no_seals():
    turns = np.linspace(0, 2 * np.pi, 1000, endpoint=False)
    ring = np.column_stack([np.cos(turns), np.sin(turns)]) * 2
    lines = np.hstack([ring, np.roll(ring, -1, axis=0)])
    assert len(find_seals(lines, np.ones(1000, bool), 1).ends) == 0


def pieces(lines, reach):
    """Return, for each line, which of the others it is joined to by steps of less than `reach`."""
    shapes = shapely.linestrings(lines.reshape(-1, 2, 2))
    joined = shapely.distance(shapes[:, None], shapes) < reach
    for _ in range(9):
        joined = joined.astype(float) @ joined > 0
    return joined


@pytest.mark.parametrize("seed", range(20))
def test_seals_join_just_the_walls_that_shapely_finds_within_a_hairline(seed):
    rng = np.random.default_rng(seed)
    cell = rng.uniform(10, 200)
    steps = rng.normal(0, 1, (30, 3, 2)) * rng.choice([0.05, 0.3, 0.8], (30, 1, 1))
    chains = rng.uniform(-3, 3, (30, 1, 2)) + steps.cumsum(axis=1)
    lines = np.concatenate([chains[:, :-1], chains[:, 1:]], axis=2).reshape(-1, 4) * cell
    seals = find_seals(lines, np.ones(len(lines), bool), cell).ends
    sealed = pieces(np.vstack([lines, seals]), 1e-6)[: len(lines), : len(lines)]
    assert (sealed == pieces(lines, HAIRLINE * cell)).all()
