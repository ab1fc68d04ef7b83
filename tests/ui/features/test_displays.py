"""The lens and true scale, measured on the window's pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from tests.helpers import encode
from tests.ui.hands import pixels
from ui.features.projector.setup import DisplaySetup
from ui.players.lens import Lens
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.media.pictures import read_picture
from vtt.operations import scenes

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def show(gm, art, cell):
    size = art.shape[1::-1]
    draft = Draft("Art", *size, Grid(cell, drawn=False), read_picture(encode(art.astype(np.uint8))))
    gm.window.focus.show_scene(scenes.add_scene(gm.campaign, draft).id)
    gm.command("reveal the whole")
    return gm.open_players()


def set_up(gm):
    if gm.window.findChild(DisplaySetup) is None:
        gm.command("set up the display")
    dialog = gm.window.findChild(DisplaySetup)
    dialog.activateWindow()
    gm.qtbot.waitUntil(dialog.isActiveWindow)
    return dialog


def stripes(cell):
    return np.tile((np.arange(50 * cell) // cell % 2 * 255)[None, :, None], (6 * cell, 1, 3))


def edges(players):
    """Where each white stripe begins, in device pixels."""
    row = pixels(players)
    return np.flatnonzero(np.diff((row[len(row) // 2, :, 0] > 127).astype(int)) == 1)


@pytest.fixture
def quarters(gm):
    """Red, green, blue and white, clockwise from the top left, filling the window."""
    art = np.array([[RED, GREEN], [WHITE, BLUE]]).repeat(540, 0).repeat(960, 1)
    players = show(gm, art, 60)
    gm.command("view: fit the whole")
    return players


def corner_colors(players):
    shown = pixels(players)
    return [tuple(shown[y, x]) for x, y in ((440, 240), (520, 240), (520, 300), (440, 300))]


@pytest.mark.parametrize(
    ("lens", "colors"),
    [
        (Lens(turns=1), [WHITE, RED, GREEN, BLUE]),
        (Lens(turns=2), [BLUE, WHITE, RED, GREEN]),
        (Lens(mirror=True), [GREEN, RED, WHITE, BLUE]),
        (Lens(brightness=40), [(102, 0, 0), (0, 102, 0), (0, 0, 102), (102, 102, 102)]),
    ],
)
def test_turns_mirror_and_brightness(gm, quarters, lens, colors):
    gm.window.projector.displays.set_lens(lens)
    gm.settle()
    assert corner_colors(quarters) == colors


def test_dragged_corners_warp_the_picture_and_are_remembered(gm, quarters, start):
    dialog, handles = set_up(gm), quarters.handles
    gm.drag((handles, QPoint(2, 2)), (handles, QPoint(194, 56)))
    gm.drag((handles, QPoint(950, 10)), (handles, QPoint(758, 64)))
    gm.push("Done", dialog)
    gm.come_back()
    shown = pixels(quarters)
    lit = shown.any(axis=2)
    top = np.flatnonzero(lit.any(axis=1))[0]
    assert [top, *np.flatnonzero(lit[top + 1])[[0, -1]]] == pytest.approx([54, 192, 768], abs=2)
    # In perspective the middle is where the diagonals cross: 576 / (576 + 960) of the way down.
    assert np.argmax(shown[:, 400, 2] > 127) == pytest.approx(54 + 486 * 0.375, abs=1.5)
    gm.window.close()
    assert start().open_players().lens.corners[0] == pytest.approx((0.2, 0.1))


def test_a_bank_card_calibrates_and_the_view_moves_by_whole_cells_until_locked(gm):
    players = show(gm, stripes(70), 70)
    gm.command("true scale")
    dialog = set_up(gm)
    dialog.card.setValue(1500)
    dialog.card.setValue(1712)  # 2 pixels a millimetre
    gm.click(dialog.cell)
    gm.type("25 mm", "Return")
    gm.push("Done", dialog)
    gm.come_back()
    before, seen = edges(players), players.picture.in_view
    assert set(np.diff(before)) == {100}

    def drag_frame():
        grip = gm.window.frame_handle.tab().center()
        gm.drag((gm.canvas.viewport(), grip), (gm.canvas.viewport(), grip + QPoint(47, 0)))
        return (players.picture.in_view.left() - seen.left()) / 70

    moved = drag_frame()
    assert moved == pytest.approx(round(moved)) != 0
    assert (edges(players)[0] - before[0]) % 50 == 0
    gm.command("lock the view")
    assert drag_frame() == moved
    assert "locked" in gm.message
