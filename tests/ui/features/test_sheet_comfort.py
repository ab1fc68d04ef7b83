"""The sheet on a laptop's screen: whole texts, actions in view, the wheel, and what is in hand."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from rules.loading.system_files import shipped_ids
from tests.helpers import log_text
from ui.features.sheet.actions import ActionsPart
from ui.features.sheet.lists import ListPart
from ui.kit.fitted_rows import FittedRows
from ui.kit.widgets import column, scrolled
from vtt.operations import sheets
from vtt.records.characters import Character


def each_ready_made(gm):
    """Show each character's sheet in turn, in panes of the size that a laptop starts with."""
    gm.window.context.docks.reset_layout()
    for character in gm.campaign.find(Character):
        gm.window.focus.select_character(character.id)
        gm.settle()
        yield character.name


def is_cut(widget):
    if isinstance(widget, QLineEdit):
        return widget.fontMetrics().horizontalAdvance(widget.text()) > widget.width() - 6
    return isinstance(widget, QLabel | QPushButton) and widget.sizeHint().width() > widget.width()


def turn_wheel(widget):
    window = widget.window()
    point = QPointF(widget.mapTo(window, widget.rect().center()))
    QTest.wheelEvent(window.windowHandle(), point, QPoint(0, -120))
    QApplication.processEvents()


@pytest.mark.parametrize("game", shipped_ids())
def test_no_tile_or_button_cuts_its_text_and_the_first_tab_s_actions_are_in_view(table_of, game):
    gm = table_of(game)
    pane = gm.window.sheet
    for name in each_ready_made(gm):
        for tab in reversed(range(pane.tabs.count())):
            pane.tabs.setCurrentIndex(tab)
            gm.settle()
            page = pane.pages.currentWidget()
            rows = page.findChildren(FittedRows)
            shown = [w for each in rows for w in each.findChildren(QWidget) if w.isVisible()]
            assert [each.text() for each in shown if is_cut(each)] == [], name
        for part in page.findChildren(ActionsPart):
            assert part.geometry().bottom() < page.viewport().height(), name


def test_a_long_value_widens_its_tile(table_of):
    gm = table_of("abde", Duellist=[(1, 1)])
    gm.click((1, 1))
    gm.tab(gm.window.sheet.tabs, "Stats")
    sheets.type_value(gm.campaign, gm.id("Duellist"), "speed", "30")
    gm.settle()
    assert gm.field("phases").text().count(",") >= 2
    assert not is_cut(gm.field("phases"))


def test_the_wheel_scrolls_the_sheet_past_a_drop_down_and_leaves_the_keyboard_on_the_map(table_of):
    gm = table_of("abde", Knight=[(1, 1)])
    gm.click((1, 1))
    gm.tab(gm.window.sheet.tabs, "Gear")
    page = gm.window.sheet.pages.currentWidget()
    page.ensureWidgetVisible(gm.field("armour"), 0, 0)
    before = gm.sheet("Knight").stored
    scrolled_to = page.verticalScrollBar().value()
    turn_wheel(gm.field("armour"))
    assert page.verticalScrollBar().value() > scrolled_to
    assert (gm.canvas.hasFocus(), gm.sheet("Knight").stored) == (True, before)


def test_the_wheel_changes_no_drop_down_or_number_box_anywhere(themed, qtbot):
    line = QLineEdit()
    choice = QComboBox()
    choice.addItems(["a", "b", "c"])
    number = QSpinBox(value=5)
    area = scrolled(column(line, choice, number))
    area.show()
    qtbot.waitUntil(line.hasFocus)
    for widget in area.findChildren(QComboBox) + area.findChildren(QAbstractSpinBox):
        assert widget.focusPolicy() == Qt.FocusPolicy.StrongFocus
        turn_wheel(widget)
    assert (choice.currentIndex(), number.value(), line.hasFocus()) == (0, 5, True)
    area.close()


def test_after_a_choice_is_clicked_letters_are_the_map_s_again(table_of):
    gm = table_of("abde", Knight=[(1, 1)])
    gm.click((1, 1))
    gm.tab(gm.window.sheet.tabs, "Gear")
    choice = gm.field("armour")
    gm.window.sheet.pages.currentWidget().ensureWidgetVisible(choice)
    gm.click(choice)
    options = choice.view()
    QTest.keyClick(options, Qt.Key.Key_Home)
    QTest.keyClick(options, Qt.Key.Key_Return)
    assert (gm.sheet("Knight").value("armour"), gm.canvas.hasFocus()) == ("none", True)


def in_hand(gm, name):
    return [each.name for each in gm.sheet(name).items("weapons") if each.value("in_hand")]


def weapons_of(gm):
    gm.tab(gm.window.sheet.tabs, "Gear")
    parts = gm.window.sheet.parts
    return next(each for each in parts if isinstance(each, ListPart) and each.key == "weapons")


def test_a_weapon_that_is_added_stays_in_the_pack_and_a_change_of_hand_is_logged(table_of):
    gm = table_of("abde", Duellist=[(1, 1)], Knight=[(3, 1)])
    gm.click((1, 1))
    weapons = weapons_of(gm)
    gm.click(weapons.adder)
    gm.choose("Maul")
    assert in_hand(gm, "Duellist") == ["Foil"]
    gm.undoable(lambda: gm.click(weapons.cards[3].holder))
    assert log_text(gm.campaign).endswith("Duellist: in hand Foil → Maul")

    knight_s = in_hand(gm, "Knight")
    sheets.give_item(gm.campaign, gm.id("Duellist"), "weapons", 3, gm.id("Knight"))
    assert log_text(gm.campaign).endswith("Duellist: in hand Maul → nothing")
    assert in_hand(gm, "Knight") == knight_s


def test_a_new_hero_s_first_weapon_goes_into_the_hand(table_of):
    gm = table_of("abde")
    gm.push("+ Hero")
    gm.click(weapons_of(gm).adder)
    gm.choose("Maul")
    assert in_hand(gm, "New hero") == ["Maul"]
    assert log_text(gm.campaign).endswith("New hero: in hand Fists → Maul")
