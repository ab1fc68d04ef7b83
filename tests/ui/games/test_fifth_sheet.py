"""The fifth edition's sheet in the window: its stat block, and the editing of a power."""

from PySide6.QtGui import QTextDocument

from tests.ui.games.fifth_table import fight_of
from ui.features.sheet.lists import ListPart
from ui.features.sheet.text import TextPart


def stat_block(gm):
    """It looks at the first tab, and goes back to the one that was in front."""
    tabs = gm.window.sheet.tabs
    in_front = tabs.currentIndex()
    tabs.setCurrentIndex(0)
    tabs.setCurrentIndex(in_front)
    gm.settle()
    document = QTextDocument()
    parts = (each for each in gm.window.sheet.parts if isinstance(each, TextPart))
    document.setHtml("".join(each.body.text() for each in parts))
    return document.toPlainText().splitlines()


def retype(gm, widget, text):
    gm.window.sheet.pages.currentWidget().ensureWidgetVisible(widget)
    gm.click(widget)
    gm.press("Ctrl+A", "Delete")
    gm.type(text, "Return")


def test_a_monster_reads_as_a_stat_block_and_its_powers_are_edited(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Wolf", (2, 2)))
    pane = gm.window.sheet
    gm.click((2, 2))
    assert stat_block(gm)[:2] == ["Challenge 1/4 · medium beast", "Speed 40 ft"]
    assert "Bite +4 to hit · 2d4+2 piercing · DC 11 strength or prone" in stat_block(gm)

    gm.tab(pane.tabs, "Stats")
    box = gm.field("languages")
    one_line = box.height()
    words = "<i>Howls</i>, growls, whines, yelps, snarls and barks"
    gm.undoable(lambda: retype(gm, box, words))
    assert f"Languages {words}" in stat_block(gm)
    assert box.height() > one_line and not box.verticalScrollBar().maximum()

    gm.tab(pane.tabs, "Powers")
    powers = next(each for each in pane.parts if isinstance(each, ListPart))
    gm.click(powers.adder)
    gm.choose("Spells of level 3")
    gm.choose("Fireball")
    shown = []
    for card in powers.cards:
        gm.click(card.opener)
        shown.append({key for key, each in card.form.editors.items() if each.widget.isVisible()})
        gm.click(card.opener)
    assert {"bonus", "reach", "save_damage"} <= shown[0] - shown[1]
    assert {"level", "upcast", "shape", "size"} <= shown[1] - shown[0]

    gm.click(powers.cards[0].opener)
    gm.undoable(lambda: retype(gm, powers.cards[0].form.editors["bonus"].widget, ""))
    assert gm.sheet("Wolf 1").items("powers")[0].value("bonus") == 3  # from its Strength
