"""The window on a laptop: who gets the room, what the wheel does, and what the palette finds."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from ui.kit.widgets import column, scrolled
from ui.window.palette import Palette, PaletteEntry


def test_the_tray_takes_room_only_while_it_is_used_and_its_buttons_never_move(gm):
    tray = gm.window.tray

    def heights():
        gm.settle()
        return gm.window.sheet.height(), tray.roll_button.mapTo(gm.window, QPoint()).y()

    idle, button_at = heights()
    assert idle > 570
    gm.push("d6")
    in_use, button_now = heights()
    assert (in_use < idle - 100, button_now, tray.odds.isVisible()) == (True, button_at, True)
    gm.press("Return")
    assert (heights()[0], tray.faces.isVisible()) == (in_use, True)
    gm.press("Esc")
    assert heights() == (idle, button_at)

    gm.push("Roll", tray)
    assert heights()[0] == in_use
    gm.click((5, 2))
    assert heights()[0] == idle

    gm.tab(tray.tabs, "Tables")
    assert heights()[0] < idle - 50
    gm.tab(tray.tabs, "Dice")
    assert heights()[0] == idle

    gm.press("D", "Ctrl+P")
    gm.settle()
    gm.press("Esc")
    assert heights()[0] < idle


def choice():
    box = QComboBox()
    box.addItems(["a", "b", "c"])
    return box, box.currentIndex


def tabs():
    bar = QTabBar()
    for title in "abc":
        bar.addTab(title)
    return bar, bar.currentIndex


def valued(widget):
    widget.setValue(5)
    return widget, widget.value


FIELDS = {
    "choice": choice,
    "tabs": tabs,
    "whole number": lambda: valued(QSpinBox()),
    "number": lambda: valued(QDoubleSpinBox()),
    "slider": lambda: valued(QSlider(Qt.Orientation.Horizontal)),
}


@pytest.mark.parametrize("kind", FIELDS)
def test_the_wheel_scrolls_the_pane_and_changes_nothing_that_it_passes_over(themed, qtbot, kind):
    field, read = FIELDS[kind]()
    line = QLineEdit()
    area = scrolled(column(line, field, QWidget(minimumHeight=2000)))
    qtbot.addWidget(area)
    area.show()
    qtbot.waitUntil(line.hasFocus)
    before = read()
    point = QPointF(field.mapTo(area, field.rect().center()))
    QTest.wheelEvent(area.windowHandle(), point, QPoint(0, -120))
    QApplication.processEvents()
    assert (read(), line.hasFocus()) == (before, True)
    assert area.verticalScrollBar().value() > 0


def test_the_palette_lists_the_best_match_first(gm):
    best_first = ["Rest", "Rest…", "Rest the party", "Restore", "Long rest", "Forest", "Inn"]
    entries = [PaletteEntry(name, "", print, "rest") for name in reversed(best_first)]
    palette = Palette(gm.window, entries)
    gm.type("rest")
    assert [each.name for each in palette.found] == best_first


def test_the_palette_finds_a_key_by_its_start_and_not_by_its_middle(gm):
    entries = [PaletteEntry("Next turn", "N", print), PaletteEntry("Roll", "Ctrl+Return", print)]
    for typed, name in (("turn", "Next turn"), ("return", "Roll"), ("ctrl+ret", "Roll")):
        palette = Palette(gm.window, entries)
        gm.type(typed)
        assert [each.name for each in palette.found] == [name]
        palette.close()
