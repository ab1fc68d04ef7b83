"""One awkward name on everything, looked for wherever the window can show it."""

import re
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLabel,
    QMenu,
    QTabBar,
)

from tests.helpers import at, picture
from tests.ui.features.test_print import printed
from tests.ui.hands import RIGHT
from vtt.operations import characters, handouts, log, notes, roll_tables, scenes, settings, sheets
from vtt.records.notes import RollTable

NAME = '<b>&"; DROP'
COMMANDS = "scenes party lab restore palette alias send correct_last rename_scene harm"


def as_rich(text):
    rich = GuiQt.mightBeRichText(text)
    return QTextDocumentFragment.fromHtml(text).toPlainText() if rich else text


def as_button(text):
    return re.sub("&(.)", r"\1", text)


def cells(model, parent):
    for row in range(model.rowCount(parent)):
        for column in range(9):
            if (index := model.index(row, column, parent)).isValid():
                yield index
                yield from cells(model, index) if model.inherits("QTreeModel") else ()


def on_screen():
    """Each text as Qt would draw it, with the kind of place that it is in."""
    for menu in (each for each in QApplication.allWidgets() if isinstance(each, QMenu)):
        menu.aboutToShow.emit()
    for widget in QApplication.allWidgets():
        yield "tooltip", as_rich(widget.toolTip())
        yield "title", widget.windowTitle()
        yield from (("menu", as_button(each.text())) for each in widget.actions())
        if isinstance(widget, QLabel):
            plain = widget.textFormat() == Qt.TextFormat.PlainText
            yield "label", widget.text() if plain else as_rich(widget.text())
        elif isinstance(widget, QAbstractButton):
            yield "button", as_button(widget.text())
        elif isinstance(widget, QTabBar):
            for place in range(widget.count()):
                yield "tab", as_button(widget.tabText(place))
                yield "tooltip", as_rich(widget.tabToolTip(place))
        elif isinstance(widget, QAbstractItemView) and widget.model():
            for index in cells(widget.model(), widget.rootIndex()):
                yield "list", str(index.data())
                yield "tooltip", as_rich(index.data(Qt.ItemDataRole.ToolTipRole) or "")


@pytest.fixture
def awkward(gm):
    campaign, scene = gm.campaign, gm.window.focus.scene
    hero, foe = gm.id("Mara"), gm.id("Ghoul 1")
    for each, name in ((hero, NAME), (gm.id("Ghoul"), f"{NAME}s"), (foe, f"{NAME} 1")):
        characters.rename_character(campaign, each, name)
    sheets.add_condition(campaign, [hero], NAME, 2)
    scenes.rename_scene(campaign, scene.id, NAME)
    scenes.rename_scene(campaign, other := scenes.add_blank_scene(campaign).id, f"{NAME} 2")
    scenes.file_scenes(campaign, [other], NAME)
    notes.pin_note(campaign, notes.add_note(campaign, NAME, NAME).id, scene.id, at(7, 7))
    roll_tables.save_table(campaign, RollTable(0, f"{NAME} 3", NAME))
    handouts.add_handout(campaign, NAME, picture())
    settings.save_favourite(campaign, NAME, "d6")
    log.write_story(campaign, NAME)
    gm.window.focus.show_scene(scene.id)
    return gm


def test_it_shows_as_typed_everywhere_in_the_window_and_nothing_goes_online(awkward):
    gm, seen, sockets = awkward, set(), []
    sys.addaudithook(lambda event, _: event.startswith("socket.") and sockets.append(event))

    def look():
        gm.settle()
        seen.update(each for each in on_screen() if "DROP" in each[1])

    gm.open_players()
    gm.click((2, 2))
    look()
    gm.press("I")
    gm.act((5, 2))
    look()
    gm.press("Return")
    gm.click((5, 2), RIGHT)
    look()
    gm.press("Esc")
    gm.click((2, 2))
    for page in (gm.window.notes, gm.window.tables, gm.window.library):
        page.wanted.emit()
        look()
    for name in COMMANDS.split():
        assert gm.window.commands[name].isEnabled(), name
        gm.window.commands[name].trigger()
        look()
        if popup := QApplication.activePopupWidget():
            popup.close()
    assert [each for each in seen if each[1].count("DROP") != each[1].count(NAME)] == []
    assert {kind for kind, _ in seen} >= {"tooltip", "menu", "label", "button", "tab", "list"}
    assert sockets == []
    # These bring it along, if an earlier test has played a sound or shared.
    bringers = {"PySide6.QtMultimedia", "ui.features.phones.networks"}
    assert "PySide6.QtNetwork" not in sys.modules or bringers & sys.modules.keys()


def test_it_is_printed_and_exported_as_typed(awkward, vtt, tmp_path):
    campaign = awkward.campaign
    for flags, least in ((["--sheets"], 2), (["--scene", NAME], 3)):
        words = " ".join(text for _, text in printed(campaign, *flags))
        assert words.count("DROP") == words.count(NAME) >= least
    vtt("export", campaign.path, roster := tmp_path / "out.csv")
    assert '"<b>&""; DROP"' in roster.read_text(encoding="utf-8-sig")
    vtt("export", campaign.path, diary := tmp_path / "out.md")
    markdown = QTextDocumentFragment.fromMarkdown(diary.read_text(encoding="utf-8"))
    assert NAME in markdown.toPlainText()
