"""Run by test_window.py, each in a Qt of its own."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QLabel, QPushButton

from tests.helpers import at
from tests.ui.features.test_displays import edges, set_up, show, stripes
from tests.ui.hands import alike, pixels
from ui.features.projector.curtain import Curtain


def test_scaled(gm):
    ratio = gm.window.devicePixelRatioF()
    assert ratio > 1
    gm.drag((2, 2), (7, 6))
    assert gm.token("Mara").at == at(7, 6)
    shown, edge = pixels(gm.canvas), gm.canvas.on_screen((1000, 850))
    inside, outside = (
        shown[round(edge.y() * ratio), round((edge.x() + by) * ratio)].sum() for by in (-12, 2)
    )
    assert inside > 1.25 * outside
    for widget in gm.window.findChildren(QLabel) + gm.window.findChildren(QPushButton):
        if widget.isVisible() and widget.text():
            assert widget.height() >= widget.fontMetrics().height(), widget.text()
            if isinstance(widget, QPushButton):
                assert widget.width() >= widget.fontMetrics().size(0, widget.text()).width(), (
                    widget.text()
                )


def test_second_display(gm, qapp, monkeypatch):
    players = gm.open_players()
    assert (gm.window.screen().name(), players.screen().name()) == ("laptop", "projector")
    assert players.isFullScreen()
    assert "Players" in players.windowTitle()

    laptop, projector = qapp.screens()
    displays = gm.window.projector.displays
    players.windowHandle().setScreen(laptop)  # as a Wayland compositor may, at first
    assert displays.window is players and players.screen() is laptop
    gm.qtbot.waitUntil(lambda: players.screen() is projector)
    assert players.isFullScreen() and players.isVisible()

    with monkeypatch.context() as patch:  # as X11 reports that it has become a clone
        patch.setattr(QScreen, "geometry", lambda _: QRect(0, 0, 3840, 2160))
        projector.geometryChanged.emit(projector.geometry())
        assert displays.window is None and gm.window.findChild(Curtain).isVisible()
    projector.geometryChanged.emit(projector.geometry())
    gm.settle()
    assert displays.window.screen().name() == "projector"
    assert gm.window.findChild(Curtain) is None

    displays.close()
    laptop, projector = qapp.screens()
    with monkeypatch.context() as patch:  # the clone goes, and then comes back beside the laptop
        patch.setattr(QScreen, "geometry", lambda _: QRect(0, 0, 3840, 2160))
        displays.rearranged.emit()
        patch.setattr(QGuiApplication, "screens", lambda: [laptop])
        displays.rearranged.emit()
    assert displays.window is None
    qapp.screenAdded.emit(projector)
    assert gm.window.players_controls.status.text() == "Players: blackout"


@pytest.mark.parametrize("cell", [70, 140])
def test_true_scale(gm, cell):
    players = show(gm, stripes(cell), cell)
    assert players.pixels.width() == 3840
    dialog = set_up(gm)
    gm.click(dialog.bar)
    gm.type("476", "Return")  # half of 952 mm
    gm.push("Done", dialog)
    gm.come_back()
    gm.command("true scale")
    found = edges(players)
    assert (found[-1] - found[0]) / (len(found) - 1) / 2 == pytest.approx(102.45, abs=0.03)


def test_unplugging(gm, qapp, monkeypatch):
    """Qt cannot remove a simulated screen, so this says what it would say."""
    before, projector = pixels(gm.open_players()), gm.window.projector
    laptop, other = qapp.screens()
    with monkeypatch.context() as patch:
        patch.setattr(QGuiApplication, "screens", lambda: [laptop])
        qapp.screenRemoved.emit(other)
        gm.settle()
        assert [each for each in qapp.topLevelWidgets() if each.isVisible()] == [gm.window]
        assert gm.window.players_controls.status.text() == "Players: unplugged"
        gm.press("Shift+F5")
        assert [each for each in qapp.topLevelWidgets() if each.isVisible()] == [gm.window]
    qapp.screenAdded.emit(other)
    gm.come_back()
    assert projector.displays.window.screen() is other
    assert alike(pixels(projector.displays.window), before)
