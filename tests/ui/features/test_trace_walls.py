"""Tracing walls and filling leaks, with real events."""

import pytest

from tests.helpers import contents
from tests.ui.hands import RIGHT, SHIFT
from tests.vtt.tracing.plans import DOORWAY, HOUSE, SHED, drawn, in_cells, plain
from vtt.operations.scene_turning import turn_scene
from vtt.operations.scenes import add_blank_scene
from vtt.records.scenes import Wall

CELL = 40


@pytest.fixture
def gm(start, vtt, campaign_path, tmp_path):
    (picture := tmp_path / "Plan_14x9.png").write_bytes(drawn(cell=CELL))
    vtt("import", campaign_path, picture)
    gm = start(campaign_path)
    gm.press("Ctrl+Shift+W")
    return gm


def spot(gm, x, y):
    return gm.point((x * CELL, y * CELL))


def drag(gm, start, end, **more):
    gm.drag(spot(gm, *start), spot(gm, *end), **more)


def previewed(gm):
    gm.settle()
    return in_cells(gm.canvas.tool.preview.walls, CELL)


def leaks(gm):
    gm.settle()
    return in_cells(gm.canvas.tool.preview.leaks, CELL)


def standing(gm, kind="wall"):
    return in_cells([each.ends for each in gm.campaign.find(Wall) if each.kind == kind], CELL)


def test_a_preview_is_added_to_corrected_and_undone_and_saves_nothing(gm):
    before = contents(gm.campaign)
    drag(gm, (2.2, 3.5), (3.8, 3.5))
    assert previewed(gm) == []
    assert "Nothing along that drag stands out" in gm.message
    drag(gm, (2, 7), (3.5, 7))
    assert previewed(gm) == plain(HOUSE)
    assert leaks(gm) == plain([DOORWAY])
    drag(gm, (11.3, 3), (12.7, 3))
    assert previewed(gm) == plain(HOUSE + SHED)
    gm.push("Tighter")
    gm.press("9", "0")
    gm.settle()
    assert gm.canvas.tool.options.status.text() == "10 walls from 2 drags, the last tighter by 1"
    gm.push("Looser")
    gm.click(spot(gm, 5, 6), RIGHT)
    assert previewed(gm) == plain(HOUSE[:5] + SHED)
    drag(gm, (10.5, 2.5), (13.5, 5.5), keys=SHIFT)
    assert previewed(gm) == plain(HOUSE[:5])
    gm.press("Ctrl+Z")
    gm.push("Undo")
    assert previewed(gm) == plain(HOUSE + SHED)
    gm.press("Ctrl+Y", "V", "Ctrl+Shift+W")
    assert previewed(gm) == plain(HOUSE[:5] + SHED)
    gm.press("Esc")
    assert previewed(gm) == []
    assert contents(gm.campaign) == before


def test_accepting_is_one_step_and_so_is_each_door(gm):
    drag(gm, (2, 7), (3.5, 7))
    gm.undoable(lambda: gm.press("Return"))  # before the trace is ready
    assert standing(gm) == plain(HOUSE)
    assert gm.window.focus.scene.sight
    drag(gm, (9, 3), (9, 4.5))
    assert previewed(gm) == []
    assert "adds no wall" in gm.message

    gm.undoable(lambda: gm.click(spot(gm, 5, 3.5)))
    assert standing(gm, "door") == plain([DOORWAY])
    assert leaks(gm) == []
    gm.press("4")
    gm.undoable(lambda: gm.click(spot(gm, 9, 4.3)))
    assert standing(gm, "window") == plain([((9, 4), (9, 5))])
    gm.push("Wall")
    gm.undoable(lambda: gm.click(spot(gm, 5, 3.4)))
    assert standing(gm, "door") == []

    drag(gm, (11.3, 3), (12.7, 3))
    gm.undoable(lambda: gm.push("Accept", gm.canvas.tool.options))
    assert set(plain(SHED)) <= set(standing(gm))


def test_a_preview_waits_with_its_scene_and_one_with_no_picture_says_so(gm):
    drag(gm, (2, 7), (3.5, 7))
    plan = gm.window.focus.scene_id
    blank = gm.window.live.do(add_blank_scene)
    gm.window.focus.show_scene(blank.id)
    gm.press("Return")
    assert previewed(gm) == standing(gm) == []
    gm.drag((8, 8), (10, 8))
    assert "has no picture to trace" in gm.message
    gm.window.focus.show_scene(plan)
    assert (previewed(gm), standing(gm)) == (plain(HOUSE), [])
    gm.window.live.do(turn_scene, plan, 1)
    assert previewed(gm) == []
