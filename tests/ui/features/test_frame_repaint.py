"""The players' frame on the GM's map is repainted only along its outline, and leaves no trace."""

from random import Random

import numpy as np
from PySide6.QtCore import QRectF

from tests.benchmarks.compare.inside.screens import on_screen
from tests.ui.hands import alike


def test_wherever_the_frame_goes_the_map_is_as_if_painted_whole(gm):
    rng = Random(1)
    gm.open_players()
    viewport, projector = gm.canvas.viewport(), gm.window.projector
    gm.settle()
    first = on_screen(viewport)
    for _ in range(8):
        width = rng.uniform(200, 2000)
        box = QRectF(rng.uniform(-300, 900), rng.uniform(-300, 600), width, width / 2)
        projector.change(locked=False)
        projector.aim("held", box, clear=False)
        projector.change(locked=rng.random() < 0.3)
        gm.settle()
        in_parts = on_screen(viewport)
        viewport.repaint()
        assert alike(in_parts, on_screen(viewport))
    assert not np.array_equal(first, in_parts)
