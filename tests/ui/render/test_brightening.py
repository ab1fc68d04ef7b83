"""A dark map is bright enough for the GM to prepare on, and the players see it as it is."""

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QTransform

from tests.helpers import encode, reveal
from tests.ui.hands import pixels
from ui.render.backdrop import Backdrop
from ui.render.brightening import brightened
from ui.render.layers import MapContent
from ui.render.map_layers import PLAYERS_LAYERS


@pytest.mark.parametrize(("painted", "for_the_gm"), [(30, 110), (140, 140)])
def test_only_a_dark_map_is_brightened_and_only_for_the_gm(gm, tmp_path, painted, for_the_gm):
    floor = np.full((400, 600, 3), painted, np.uint8)
    floor[:, 500:] = 0  # the void around a dungeon
    (path := tmp_path / "floor.png").write_bytes(encode(floor))
    gm.drop_files(path)
    gm.push("Accept")
    reveal(gm.campaign, gm.window.focus.scene, (0, 0), (250, 400))
    gm.settle()

    def seen_at(x):
        point = gm.canvas.on_screen((x, 210))
        return pixels(gm.canvas.viewport())[point.y(), point.x()].astype(int)

    assert seen_at(110) == pytest.approx([for_the_gm] * 3, abs=1)
    red, _, blue = covered = seen_at(390)
    assert 60 < covered.mean() < 0.75 * for_the_gm
    assert blue > red + 15

    backdrop = gm.canvas.backdrop
    players = Backdrop(backdrop.art, PLAYERS_LAYERS, MapContent(backdrop.ground, backdrop.cover))
    image = QImage(600, 400, QImage.Format.Format_RGB32)
    players.paint(image, QRect(0, 0, 600, 400), QTransform())
    assert [image.pixelColor(x, 210).blue() for x in (110, 390)] == [painted, 0]


def test_brightening_keeps_black_white_and_the_order_of_all_tones():
    tones = list(brightened(bytes(range(256)), 4))
    assert (tones[0], tones[51], tones[255]) == (0, 128, 255)
    assert tones == sorted(tones)
