"""The window on a laptop of 1366x768 at 125%, which leaves it 1093x540 inside its frame."""

import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from tests.helpers import at
from tests.ui.cut_texts import cut_texts
from ui.state.focus import Aim
from vtt.operations.tokens import place_character
from vtt.records.characters import Character

ABOVE_TASK_BAR = QSize(1093, 566)
INSIDE_FRAME = QSize(1093, 540)
DIALOGS = "keys", "house_rules", "scenes", "lab", "new_table", "treasure", "own_game"


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: ABOVE_TASK_BAR)

    def shrink(gm):
        gm.window.resize(INSIDE_FRAME)
        gm.settle()
        return gm

    return shrink


def assert_all_fits(gm):
    gm.settle()
    window = gm.window
    assert window.size() == INSIDE_FRAME
    for overlay in window.stage._placements:
        if overlay.isVisible():
            box = QRect(overlay.mapTo(window, QPoint()), overlay.size())
            assert window.rect().contains(box)
            assert overlay.parentWidget().rect().contains(overlay.geometry())
            assert cut_texts(overlay) == set()


def test_every_page_tool_and_dialog_fits(gm, small):
    window = small(gm).window
    gm.open_players()
    for pane in window.context.docks.panes:
        for place in reversed(range(pane.tabs.count())):
            pane.tabs.setCurrentIndex(place)
            assert_all_fits(gm)
    for button in window.toolbox.findChildren(QAbstractButton):
        if button.isCheckable():
            gm.click(button)
            assert button.isChecked()
            assert_all_fits(gm)
    for command in DIALOGS:
        window.commands[command].trigger()
        (dialog,) = [each for each in window.findChildren(QDialog) if each.isVisible()]
        QApplication.processEvents()
        assert dialog.size().boundedTo(INSIDE_FRAME) == dialog.size(), command
        dialog.close()


def test_a_tall_card_scrolls_and_keeps_its_buttons_in_view(table_of, small):
    gm = small(table_of("fifth"))
    focus = gm.window.focus
    with gm.campaign.step("Set up"):
        for place, each in enumerate(gm.campaign.find(Character)[:2]):
            place_character(gm.campaign, focus.scene_id, each.id, at(2 + place, 2))
    actor, target = (each.character_id for each in focus.tokens)
    focus.take_aim(Aim(actor, target, "area"))
    gm.push("Adjust…", gm.card)
    assert_all_fits(gm)
    assert gm.card.body.verticalScrollBar().maximum() > 0
    assert gm.card.roll_button.visibleRegion().boundingRect() == gm.card.roll_button.rect()


def test_panes_come_back_from_a_squeeze_at_the_widths_that_they_had(gm, start):
    window = gm.window
    gap = QPoint(window.cast.geometry().right() + 1, 200)
    was = window.cast.width()
    gm.drag((window, gap), (window, gap + QPoint(60, 0)), midway=gm.settle)
    widths = window.cast.width(), window.sheet.width()
    assert widths[0] == pytest.approx(was + 60, abs=2)
    for size in (QSize(300, 300), QSize(1366, 768), QSize(300, 300)):
        window.resize(size)
        gm.settle()
        is_whole = (window.cast.width(), window.sheet.width()) == widths
        assert is_whole == (size.width() == 1366)
    window.close()
    again = start().window
    assert (again.cast.width(), again.sheet.width()) == widths
