"""Run by test_window.py, each in a Qt of its own."""

from PySide6.QtWidgets import QLabel, QPushButton

from tests.helpers import at
from tests.ui.hands import pixels


def test_scaled(gm):
    ratio = gm.window.devicePixelRatioF()
    assert ratio > 1
    gm.drag((2, 2), (7, 6))
    assert gm.token("Mara").at == at(7, 6)
    shown, edge = pixels(gm.canvas), gm.canvas.on_screen((1000, 850))
    inside, outside = (
        shown[round(edge.y() * ratio), round((edge.x() + by) * ratio)].sum() for by in (-12, 2)
    )
    assert inside > 1.5 * outside
    for widget in gm.window.findChildren(QLabel) + gm.window.findChildren(QPushButton):
        if widget.isVisible() and widget.text():
            assert widget.height() >= widget.fontMetrics().height(), widget.text()
            if isinstance(widget, QPushButton):
                assert widget.width() >= widget.fontMetrics().size(0, widget.text()).width(), (
                    widget.text()
                )


def test_second_display(gm):
    players = gm.open_players()
    assert (gm.window.screen().name(), players.screen().name()) == ("laptop", "projector")
    assert players.isFullScreen()
    assert "Players" in players.windowTitle()
