"""The processor time of a cross-fade's frames, and of laying out a long handout."""

import time
from dataclasses import replace
from statistics import median

import pytest
from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QApplication

from tests.ui.conftest import themed  # noqa: F401
from tests.ui.players.test_overlays import CELLAR, INN, LONG_NOTE
from ui.players.screen import PlayersScreen
from ui.render.map_pictures import MapArt
from vtt.drawables.players import Exhibit
from vtt.drawables.presentation import PresentationSettings


def milliseconds(work):
    begun = time.process_time()
    work()
    return 1000 * (time.process_time() - begun)


@pytest.mark.parametrize("size", [QSize(1920, 1080), QSize(3840, 2160)])
def test_fade_and_handout(themed, size, capsys):  # noqa: F811
    owner = QObject()
    screen = PlayersScreen(MapArt(bytes, owner), owner)
    screen.resize(size, 0)

    def show(view, scene_id):
        screen.display(view, PresentationSettings(scene_id))
        screen.image()

    show(INN, 1)
    show(CELLAR, 2)
    frames = []
    while screen.fade.running:
        frames.append(milliseconds(screen.image))
        QApplication.processEvents()
    pages = [
        replace(CELLAR, theme="parchment", exhibit=Exhibit(b"", words=LONG_NOTE, page=each))
        for each in range(3)
    ]
    first, *turns = (milliseconds(lambda view=view: show(view, 2)) for view in pages)
    with capsys.disabled():
        print(f"\n{size.height()}p: fade frame {median(frames):.1f} ms, handout {first:.0f} ms,")
        print(f"page turn {median(turns):.0f} ms")
    assert screen.layout.pages >= len(pages)
