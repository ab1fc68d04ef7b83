"""No label is cut, anywhere in the window at 1366x768, in any game."""

import pytest
from PySide6.QtWidgets import QPushButton, QTabBar, QToolButton

from rules.loading.system_files import shipped_ids
from tests.helpers import at
from tests.ui.cut_texts import cut_texts
from ui.kit.widgets import Label, framed, row
from ui.state.focus import Aim
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.operations.scenes import add_scene
from vtt.operations.tokens import place_character
from vtt.records.characters import Character


def test_the_walk_finds_a_label_a_button_and_tabs_that_are_cut(themed, qtbot):
    tabs = QTabBar()
    tabs.addTab("A long title")
    parts = Label("A long label"), QPushButton("A long button"), tabs
    for part in parts:
        part.setFixedWidth(40)
    frame = framed(row(*parts, Label("Whole")))
    qtbot.addWidget(frame)
    frame.show()
    assert cut_texts(frame) == {"A long label", "A long button", "A long title"}


@pytest.mark.parametrize("game", shipped_ids())
def test_no_label_is_cut_before_or_during_a_fight(table_of, game):
    gm = table_of(game)
    window = gm.window
    cut = set()

    def look():
        gm.settle()
        cut.update(cut_texts(window))

    def turn_pages(pane):
        for place in reversed(range(pane.tabs.count())):
            pane.tabs.setCurrentIndex(place)
            look()

    library = gm.campaign.find(Character)
    with gm.campaign.step("Set up"):
        for place, each in enumerate(library):
            spot = at(1 + place % 5, 1 + place // 5)
            place_character(gm.campaign, window.focus.scene_id, each.id, spot)
    window.focus.select_character(next(each.id for each in library if each.role == "monster"))
    for pane in window.context.docks.panes:
        turn_pages(pane)

    gm.canvas.setFocus()
    gm.press("I")
    hero = window.focus.tokens[0].character_id
    monster = window.focus.tokens[-1].character_id
    window.focus.select_character(hero)
    turn_pages(window.sheet)
    for action in gm.campaign.sheet(monster).actions():
        window.focus.take_aim(Aim(monster, hero, action))
        look()
    assert cut == set()


def test_no_tool_s_hint_or_options_are_cut(gm):
    cut = set()
    for button in window_tools(gm):
        gm.click(button)
        gm.settle()
        cut |= cut_texts(gm.window)
    assert cut == set()


def window_tools(gm):
    buttons = gm.window.toolbox.findChildren(QToolButton)
    assert len(buttons) > 8
    return [each for each in buttons if each.isCheckable()]


def test_scene_tabs_stay_whole_beside_the_players_controls(gm):
    gm.open_players()
    for name in ("The lich’s tomb", "Tavern, upstairs", "Goblin warrens"):
        gm.window.focus.show_scene(add_scene(gm.campaign, Draft(name, 900, 900, Grid(100))).id)
    gm.settle()
    assert gm.window.scene_tabs.count() == 4
    assert cut_texts(gm.window) == set()


def test_a_narrow_status_still_says_what_the_players_see(gm):
    gm.open_players()
    gm.press("B")
    status = gm.window.players_controls.status
    status.setMaximumWidth(110)
    gm.settle()
    assert status.text() == "blackout"
    status.setMaximumWidth(240)
    gm.settle()
    assert status.text() == "Players: blackout"
