"""Tokens that have been painted under other cameras, against ones painted for the first time."""

from dataclasses import replace
from random import Random

import numpy as np
from PySide6.QtGui import QRegion, QTransform

from tests.ui.render.test_shown_tokens import Screen, any_piece


def painted(pieces, screen, to_screen):
    screen.look(0.5, (0, 0, 900, 700))
    screen.tokens.show_only(pieces)
    screen.to_screen = to_screen
    screen.stale = QRegion(screen.image.rect())
    return screen.painted().reshape(360, 480).copy()


def test_tokens_keep_up_with_a_camera_that_pans_and_zooms(themed):
    rng = Random(0)
    screen = Screen()
    pieces = [any_piece(rng, key) for key in range(20)]
    for _ in range(30):
        if rng.random() < 0.3:
            pieces[0] = replace(pieces[0], at=any_piece(rng, 0).at)
        scale = rng.choice([0.5, 0.5, 0.5, 0.6])
        dx, dy = (rng.randrange(-60, 60) + rng.choice([0, 0, 0, 0.7]) for _ in "xy")
        camera = QTransform(scale, 0, 0, scale, dx, dy)
        assert np.array_equal(painted(pieces, screen, camera), painted(pieces, Screen(), camera))


def test_a_pan_by_whole_pixels_only_shifts_the_tokens(themed):
    rng = Random(1)
    screen = Screen()
    pieces = [any_piece(rng, key) for key in range(30)]
    before = painted(pieces, screen, QTransform(0.5, 0, 0, 0.5, -10, -5))
    after = painted(pieces, screen, QTransform(0.5, 0, 0, 0.5, 20, 15))
    strays = np.count_nonzero(before[10:-30, 10:-40] != after[30:-10, 40:-10])
    assert strays <= 3  # Qt may round a slanting line the other way where it is clipped
