"""A stat block from the clipboard to the map, and a bestiary from a file to the Library."""

import json

from PySide6.QtWidgets import QApplication, QSpinBox, QToolButton

from tests.helpers import at
from tests.ui.games.fifth_table import Inputs
from tests.vtt.stat_blocks import CLOUD_OF_MIDGES, DITCH_REEVE, LAMP_WITCH, MIRE_DRAKE, bestiary
from ui.features.lab.library_sides import LibrarySides
from ui.kit.widgets import Label
from vtt.operations import scenes
from vtt.operations.sheets import type_value
from vtt.records.characters import Token
from vtt.session.opening import create_campaign


def test_pasting_dropping_and_finding(start, tmp_path):
    with create_campaign(tmp_path / "c.campaign", "fifth") as campaign:
        scene = scenes.add_blank_scene(campaign)
        campaign.bookmarks.keep_camera(scene.id, [0, 0, 1500, 1400])
    gm = start(campaign.path)
    pane = gm.window.library

    def listed():
        return [pane.shelf.item(row).text() for row in range(pane.shelf.count())]

    def paste_on_the_map():
        with Inputs() as inputs:
            gm.click((6, 6))
            gm.press("Ctrl+V")
        assert inputs.count <= 5
        gm.settle()
        assert "Text only: Reed Walker and Sink." in gm.message

    QApplication.clipboard().setText(MIRE_DRAKE)
    gm.undoable(paste_on_the_map)
    token = gm.token("Mire Drake 1")
    assert (listed(), token.size) == (["Mire Drake"], 2)
    assert all(abs(a - b) <= 100 for a, b in zip(token.at, at(6, 6), strict=True))

    QApplication.clipboard().setText(LAMP_WITCH)
    gm.click(pane.search)
    gm.press("Ctrl+V")
    gm.settle()
    assert (listed(), pane.search.text()) == (["Lamp Witch", "Mire Drake"], "")
    assert len(gm.campaign.find(Token)) == 1

    (path := tmp_path / "mixed.json").write_text(json.dumps([DITCH_REEVE, CLOUD_OF_MIDGES]))
    for _ in range(2):
        gm.drop_files(path)
        assert listed() == ["Cloud of Midges", "Ditch Reeve", "Lamp Witch", "Mire Drake"]

    gm.click(pane.search)
    gm.type("cr<=1")
    gm.click(next(each for each in pane.search.findChildren(QToolButton) if each.isVisible()))
    gm.choose("Challenge")
    gm.qtbot.waitUntil(lambda: QApplication.activePopupWidget().title() == "Challenge")
    gm.choose("Sort down")
    assert pane.search.text() == "cr<=1 sort:-challenge"
    assert listed() == ["Ditch Reeve", "Lamp Witch", "Cloud of Midges"]
    type_value(gm.campaign, gm.id("Lamp Witch"), "challenge", "3")
    assert listed() == ["Ditch Reeve", "Cloud of Midges"]

    (path := tmp_path / "many.txt").write_text(bestiary(40), encoding="utf-8")
    gm.drop_files(path)
    sides = LibrarySides(gm.campaign)
    gm.qtbot.addWidget(sides)
    assert "14 more. Type to find them." in [each.text() for each in sides.findChildren(Label)]
    sides.finder.setText("witch")
    boxes = {each.accessibleName(): each for each in sides.findChildren(QSpinBox)}
    boxes["Lamp Witch, enemy"].setValue(2)
    sides.finder.setText("undead")
    assert sides.enemy_names == ["Lamp Witch"] * 2
