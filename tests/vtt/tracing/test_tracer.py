"""Tracing drawn pictures, against the walls that they were drawn from."""

from dataclasses import replace

import numpy as np
import pytest

from rules.errors import Cancelled, Refusal
from tests.benchmarks.simulated_gm import TrueWalls
from tests.vtt.tracing.plans import (
    DOORWAY,
    HOUSE,
    SHED,
    SQUARES,
    chain,
    drawn,
    in_cells,
    plain,
    scene_of,
)
from vtt.geometry.grid import Grid
from vtt.media.pictures import vips
from vtt.media.turned import with_turns
from vtt.sight.openings import find_openings
from vtt.tracing.instructions import NotHere, NotThis, Sample
from vtt.tracing.tracer import Tracer

NO_WALLS = np.empty((0, 4))
ON_THE_HOUSE = Sample((204, 694), (355, 707))
ON_THE_SHED = Sample((1130, 303), (1270, 296))


def tracer_of(picture, grid=SQUARES, **more):
    return Tracer(scene_of(picture, grid, **more), lambda key: picture)


def measured(segments, walls, cell=100):
    true = np.reshape(walls, (-1, 2, 2)) @ (1, 1j)
    traced = np.reshape(segments, (-1, 2, 2)) @ (1, 1j) / cell
    return TrueWalls(true, np.ones(len(true), bool), 99, 99).measure(traced)


def leaks(segments):
    return find_openings(np.reshape(segments, (-1, 4)), 100)


@pytest.fixture(scope="module")
def tracer():
    return tracer_of(drawn())


def test_a_shaky_drag_gives_the_walls_that_join_it_exactly_and_leaves_the_doorway(tracer):
    trace = tracer.trace([ON_THE_HOUSE], NO_WALLS)
    assert in_cells(trace.segments) == plain(HOUSE)
    assert in_cells(leaks(trace.segments)) == plain([DOORWAY])


def test_further_drags_add_and_double_nothing(tracer):
    again = Sample((905, 250), (896, 400))
    trace = tracer.trace([ON_THE_HOUSE, ON_THE_SHED, again], NO_WALLS)
    assert in_cells(trace.segments) == plain(HOUSE + SHED)


def test_walls_and_doors_that_exist_are_met_and_not_doubled(tracer):
    there = [((1, 1), (9, 1)), ((3, 7), (4, 7)), ((9.1, 1), (9.1, 7))]
    trace = tracer.trace([ON_THE_HOUSE], np.reshape(there, (-1, 4)) * 100.0)
    expected = [((1, 1), (1, 7)), ((1, 7), (3, 7)), ((4, 7), (9.1, 7)), *HOUSE[4:]]
    assert in_cells(trace.segments) == plain(expected)
    assert tracer.trace([ON_THE_HOUSE], np.reshape(HOUSE, (-1, 4)) * 100.0).segments == ()


def test_what_is_struck_out_stays_out_until_it_is_dragged_along(tracer):
    struck = [ON_THE_HOUSE, NotThis(((500, 400), (500, 700))), NotHere((200, 50), (300, 150))]
    rest = [((1, 1), (2, 1)), ((3, 1), (9, 1)), *HOUSE[1:5]]
    assert in_cells(tracer.trace(struck, NO_WALLS).segments) == plain(rest)
    beside = Sample((350, 100), (480, 100))
    assert in_cells(tracer.trace([*struck, beside], NO_WALLS).segments) == plain(rest)
    along = Sample((500, 450), (500, 600))
    assert in_cells(tracer.trace([*struck, along], NO_WALLS).segments) == plain([*rest, HOUSE[5]])


@pytest.mark.parametrize(
    "sample", [Sample((220, 350), (380, 350)), Sample((300, 250), (300, 450))], ids=["bare", "grid"]
)
def test_a_drag_on_the_floor_finds_nothing(tracer, sample):
    trace = tracer.trace([sample], NO_WALLS)
    assert (trace.segments, trace.fruitless) == ((), (sample,))


def test_tightness_decides_whether_a_wall_of_another_shade_is_taken():
    fence = '<path d="M9.15 4H13" stroke="{}" stroke-width="{}"/>'
    tracer = tracer_of(
        drawn(HOUSE, more=fence.format("#111", 0.28) + fence.format("#7d7468", 0.18))
    )
    loose, tight = (
        tracer.trace([replace(ON_THE_HOUSE, tightness=each)], NO_WALLS).segments for each in (-3, 3)
    )
    assert in_cells(loose) == plain([*HOUSE, ((9, 4), (13, 4))])
    assert measured(tight, HOUSE) == pytest.approx((1, 1), abs=0.01)


def test_a_round_room_is_a_few_segments_and_is_closed():
    turns = np.linspace(0, 2 * np.pi, 90)
    ring = chain(*zip(9 + 3 * np.cos(turns), 5.5 + 3 * np.sin(turns), strict=True))
    segments = tracer_of(drawn(ring)).trace([Sample((840, 845), (960, 845))], NO_WALLS).segments
    assert measured(segments, ring) == (1, 1)
    assert len(segments) <= 16
    ends = [point for each in segments for point in each]
    assert all(ends.count(point) == 2 for point in ends)


@pytest.mark.parametrize("cell", [60, 250])
def test_without_a_grid_the_walls_stay_where_they_are_drawn(cell):
    moved = [((x1 + 0.12, y1 + 0.12), (x2 + 0.12, y2 + 0.12)) for (x1, y1), (x2, y2) in HOUSE]
    tracer = tracer_of(drawn(moved), Grid(100, kind="none"), size=(14 * cell, 9 * cell))
    sample = Sample((2 * cell, 7.1 * cell), (3.5 * cell, 7.15 * cell))
    found = in_cells(tracer.trace([sample], NO_WALLS).segments, cell)
    assert measured(found, moved, cell=1) == pytest.approx((1, 1), abs=0.02)
    assert len(found) <= len(HOUSE) + 3
    assert max(y for each in found for _, y in each) == pytest.approx(7.12, abs=0.04)


def test_a_turned_and_stretched_jpeg_is_traced_as_the_scene_shows_it():
    squashed = vips().Image.new_from_buffer(drawn(cell=90), "").resize(1, vscale=0.6)
    tracer = tracer_of(with_turns(squashed.jpegsave_buffer(Q=70), 1), size=(900, 1400))
    trace = tracer.trace([Sample((200, 200), (200, 350))], NO_WALLS)
    turned = [((9 - y1, x1), (9 - y2, x2)) for (x1, y1), (x2, y2) in HOUSE]
    assert in_cells(trace.segments) == plain(turned)


def test_a_cancelled_trace_stops_and_spoils_no_later_one(tracer):
    with pytest.raises(Cancelled):
        tracer.trace([ON_THE_SHED], NO_WALLS, lambda share: False)
    assert in_cells(tracer.trace([ON_THE_SHED], NO_WALLS).segments) == plain(SHED)


def test_a_damaged_picture_is_refused():
    with pytest.raises(Refusal, match="Nothing can be traced: the picture is damaged"):
        tracer_of(drawn()[:900]).trace([ON_THE_HOUSE], NO_WALLS)
