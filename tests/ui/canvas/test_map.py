import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.helpers import at, picture
from tests.platforms import WINDOWS
from tests.ui.hands import ALT, RIGHT, SHIFT, pixels
from vtt.disk import folders
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import in_view


def steps(gm):
    return gm.campaign.history.next(undone=False)


def revealed(gm, *cells):
    scene = gm.window.focus.scene
    return in_view(gm.campaign, scene.id, np.array([at(*cell) for cell in cells])).tolist()


def test_a_drag_snaps_and_is_only_a_preview_until_it_ends(gm):
    def midway():
        assert gm.token("Mara").at == at(2, 2)

    gm.drag((2, 2), (3, 3), (6.3, 4.8), midway=midway)
    assert gm.token("Mara").at == at(6, 5)
    gm.press("Ctrl+Z")
    assert gm.canvas.pieces[gm.token("Mara").id].at == at(2, 2)


def test_alt_ignores_the_grid(gm):
    gm.drag((2, 2), (6.3, 4.8), keys=ALT)
    assert gm.token("Mara").at == pytest.approx(at(6.3, 4.8), abs=4)


def test_a_cancelled_drag_or_one_that_ends_where_it_began_is_no_step(gm):
    gm.click((2, 2))
    before, shown = steps(gm), pixels(gm.canvas)
    gm.drag((2, 2), (6, 6), midway=lambda: gm.press("Esc"))
    gm.drag((2, 2), (6, 6), (2.2, 2.1))
    assert steps(gm) == before
    assert (pixels(gm.canvas) == shown).all()


def test_selecting_by_click_shift_box_tab_and_all(gm):
    gm.click((2, 2))
    gm.click((5, 2), keys=SHIFT)
    assert gm.selected == ["Mara", "Ghoul 1"]
    gm.click((8, 8))
    assert gm.selected == []
    gm.drag((4, 1), (7, 4))
    assert gm.selected == ["Ghoul 1"]
    gm.press("Tab")
    assert gm.selected == ["Mara"]
    gm.press("Ctrl+A", "Down")
    gm.drag((5, 3), (6, 3))
    assert (gm.token("Mara").at, gm.token("Ghoul 1").at) == (at(3, 3), at(6, 3))


def test_duplicate_hide_and_delete(gm):
    gm.click((5, 2))
    gm.press("Ctrl+D", "H")
    assert (gm.selected, gm.token("Ghoul 2").hidden) == (["Ghoul 2"], True)
    gm.press("Del")
    assert (len(gm.window.focus.tokens), gm.window.focus.character_id) == (2, None)
    gm.press("Ctrl+Z")
    assert gm.canvas.pieces[gm.token("Ghoul 2").id].hidden


def test_the_wheel_zooms_at_the_pointer_and_three_drags_pan(gm):
    viewport, point = gm.point(at(9, 3))
    zoom = gm.canvas.zoom
    turn = QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(
        viewport, QWheelEvent(QPointF(point), QPointF(), *turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    assert gm.canvas.zoom > 1.5 * zoom
    assert (gm.canvas.on_screen(at(9, 3)) - point).manhattanLength() <= 3
    way = (viewport, QPoint(300, 300)), (viewport, QPoint(260, 280))
    gm.drag(*way, button=RIGHT)
    gm.drag(*way, button=Qt.MouseButton.MiddleButton)
    QTest.keyPress(gm.canvas, Qt.Key.Key_Space)
    gm.drag(*way)
    assert (gm.canvas.on_screen(at(9, 3)) - point + QPoint(120, 60)).manhattanLength() <= 4
    assert QApplication.activePopupWidget() is None


def test_each_fog_tool_reveals_and_hides_as_one_step(gm):
    gm.press("G")
    gm.drag((11, 1), (13, 1), (13, 5))
    assert revealed(gm, (12, 1), (13, 4), (11, 4)) == [True, True, False]
    gm.press("P")
    for corner in ((1, 11), (7, 11), (1, 13.3)):
        gm.click(corner)
    gm.press("Return")
    assert revealed(gm, (2, 12), (6, 13)) == [True, False]
    gm.press("R", "X")
    gm.drag((0.6, 0.6), (3.4, 3.4))
    assert revealed(gm, (2, 2), (5, 2)) == [False, True]
    gm.press("Ctrl+Z", "Ctrl+Z")
    assert revealed(gm, (2, 2), (2, 12), (12, 1)) == [True, False, True]


def test_the_gm_sees_through_the_fog(gm):
    shown = pixels(gm.canvas)
    clear, fogged = (
        shown[p.y(), p.x()].sum() for p in map(gm.canvas.on_screen, (at(8, 8), at(12, 8)))
    )
    assert 0.55 * clear < fogged < 0.75 * clear


def test_dropped_files_become_scenes_and_a_bad_one_is_named(gm, tmp_path):
    name = "Cave & Co" if WINDOWS else "Cave & <b>"  # Windows allows no < in a file's name
    (tmp_path / f"{name}.png").write_bytes(picture(4096, 700))
    (tmp_path / "notes.png").write_text("not a picture")
    gm.drop_files(tmp_path / "notes.png", tmp_path / f"{name}.png")
    assert [scene.name for scene in gm.campaign.find(Scene)] == ["Blank scene", name]
    assert "notes.png was not imported" in gm.read_dialog("Close")
    assert gm.window.focus.tokens == ()
    gm.command("grid")
    gm.type("59", "Return")
    assert gm.window.focus.scene.grid.cell == 4096 / 59
    gm.command("delete scene")
    assert gm.window.focus.scene.name == "Blank scene"
    gm.press("Ctrl+Z")
    assert gm.window.focus.scene.name == name
    gm.tab(gm.window.scene_tabs, "Blank scene")
    assert len(gm.window.focus.tokens) == 2


def test_tiles_come_back_when_the_cache_is_cleaned(gm, tmp_path):
    (tmp_path / "red.png").write_bytes(picture(3000, 3000, (250, 0, 0)))
    gm.drop_files(tmp_path / "red.png")
    gm.command("reveal the whole")
    gm.settle()
    tiles = folders.cache() / "tiles"
    for cleaned in (next(tiles.glob("*/map_files")), tiles):
        shutil.rmtree(cleaned)
        gm.press(*"+++")  # to tiles that are not in memory
        pixels(gm.canvas)
        gm.settle()
        assert any(tiles.rglob("*.tif"))
    assert (pixels(gm.canvas)[:500, :, 0] > 200).mean() > 0.9


def test_delete_after_placing_from_the_library_takes_only_the_token(gm):
    gm.tab(gm.window.cast.tabs, "Library")
    gm.click(gm.row(gm.window.library.shelf, 0), times=2)
    assert gm.token("Mara").at != at(2, 2)
    gm.press("Del")
    assert (gm.token("Mara"), gm.window.library.shelf.count()) == (None, 2)
