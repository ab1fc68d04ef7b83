"""Traps, other places that act, and chests, under the GM's hands."""

import pytest
from PySide6.QtCore import QPoint, Qt

from tests.helpers import at
from tests.ui.hands import RIGHT, alike, pixels
from tests.vtt.places.pits import Pits
from tests.vtt.zones.webs import box
from ui.features.places.contents_view import ContentsView
from ui.features.places.halt_bar import HaltBar
from vtt.board.zones import footprint_of
from vtt.operations import notes, roll_tables, settings, tokens
from vtt.operations.treasure import belongings
from vtt.records.notes import RollTable
from vtt.records.tripwires import Harm


@pytest.fixture
def table(start, tmp_path):
    """A fighter and a rogue in `TwoRooms`, in the fifth edition, and two hidden goblins."""
    pits = Pits(tmp_path / "pits.campaign", "fifth")
    with pits.campaign as campaign:
        pits.place("Fighter", 1, 9)
        pits.place("Rogue", 1, 10)
        goblins = [pits.token(pits.place("Goblin", 7, row)).id for row in (10, 11)]
        tokens.set_hidden(campaign, goblins, True)
        notes.add_note(campaign, "The den", "It stinks. %%Of goblins.%%")
        roll_tables.save_table(campaign, RollTable(0, "Loot", "1-6 12 gp, a rope"))
        campaign.bookmarks.keep_camera(pits.scene.id, [0, -300, 1600, 1600])
    gm = start(pits.campaign.path)
    gm.pits = pits
    pits.campaign = gm.campaign
    return gm


def enter(gm, entry, text):
    gm.click(entry)
    gm.press("Ctrl+A")
    gm.type(text, "Return")


def pick(gm, box, text):
    """Which must be the next in its list."""
    box.setFocus(Qt.FocusReason.TabFocusReason)
    gm.press("Down")
    assert box.currentText() == text


def tick(gm, box):
    gm.click((box, QPoint(8, box.height() // 2)))


def test_a_trap_is_placed_set_up_passed_sprung_with_a_real_die_and_armed_again(table):
    gm, pits, players = table, table.pits, table.open_players()
    prompt, fighter = gm.window.findChild(HaltBar), gm.id("Fighter")
    settings.set_real_dice(gm.campaign, "heroes")
    before = pixels(players)
    gm.click((4, 9), RIGHT)
    gm.choose("Add a prop or marker")
    gm.choose("Trap")
    form = gm.canvas.tool.bar.tripwire
    field = {key: each.widget for key, each in form.harm.editors.items()}
    gm.undoable(lambda: enter(gm, field["dc"], "15"))
    gm.undoable(lambda: enter(gm, field["dice"], "7"))
    gm.undoable(lambda: pick(gm, field["condition"], "Blinded"))
    enter(gm, field["dice"], "lots")
    assert "lots" in gm.message and field["dice"].text() == "7"
    field["type"].setFocus(Qt.FocusReason.TabFocusReason)
    gm.press("Escape")
    assert not form.isVisible()
    assert alike(pixels(players), before)

    hp, told = pits.hp(fighter), pits.told
    gm.undoable(lambda: gm.drag((1, 9), (6, 9)))
    gm.settle()
    saved = (6 + gm.sheet("Fighter").value("dexterity_save")) / 20
    assert prompt.isVisible() and prompt.heading.text() == "Fighter enters Trap"
    assert prompt.harm.text() == "Trap: dexterity, DC 15, 7, piercing, blinded, half"
    mean = 3 * saved + 7 * (1 - saved)
    assert prompt.odds.text() == f"Fighter: saved {saved:.0%} · mean damage {mean:.1f}"
    gm.press("Right")
    assert "waits at Trap" in gm.message and pits.cell(fighter) == (4, 9)
    gm.undoable(lambda: gm.push("Let them pass"))
    assert (pits.cell(fighter), pits.told, prompt.isVisible()) == ((6, 9), told, False)

    gm.press("Left", "Left")
    view = players.picture.view
    assert prompt.isVisible() and not (view.ask or view.lines.zones)

    def spring():
        gm.press("Shift+X")
        assert "Fighter" in players.picture.view.ask and "15" not in players.picture.view.ask
        gm.throw(2)

    gm.undoable(spring)
    assert (pits.hp(fighter), pits.conditions(fighter)) == (hp - 7, {"blinded"})
    assert players.picture.view.lines.zones and "sets off a trap" in pits.told

    gm.press("Z")
    gm.undoable(lambda: tick(gm, form.ticks["armed"]))
    gm.undoable(lambda: gm.press("H"))
    gm.undoable(lambda: gm.press("Down"))
    gm.drag((1, 10), (6, 10))
    assert prompt.heading.text() == "Rogue enters Trap"
    gm.press("Z")
    gm.undoable(lambda: gm.press("Del"))
    assert not (prompt.isVisible() or pits.zones)


def test_the_form_keeps_clear_of_its_place(table):
    gm = table
    for cell in (1, 0), (14, 0), (1, 11):
        table.pits.lay(box(*cell, *cell), harm=Harm("trap"))
        gm.canvas.setFocus()
        gm.press("Z")
        gm.settle()
        bar = gm.canvas.tool.bar
        spot = gm.canvas.mapToGlobal(gm.canvas.on_screen(at(*cell)))
        assert bar.isVisible() and not bar.rect().contains(bar.mapFromGlobal(spot))
        gm.press("Del")


def test_places_are_drawn_in_each_shape_and_one_shows_a_note_and_springs_an_ambush(table):
    gm, pits = table, table.pits

    def drawn(kind, gesture):
        gm.press("Shift+Z")
        gm.push(kind)
        gm.undoable(gesture)
        zone = pits.zones[-1]
        assert zone.hidden
        cells = footprint_of(pits.board, zone).cells
        gm.press("Ctrl+Z")
        return cells

    def polygon():
        for corner in (200, 600), (510, 600), (200, 910), (200, 600):
            gm.click(gm.point(corner))

    def block(columns, rows):
        return {(i, j) for i in columns for j in rows}

    assert drawn("Circle", lambda: gm.drag((7, 7), (6, 7))) == block((6, 7), (6, 7, 8))
    assert drawn("Polygon", polygon) >= {(2, 6), (3, 6), (2, 7)}
    assert drawn("Room", lambda: gm.click((3, 7))) == block(
        range(16), range(12)
    )  # a fence parts none
    assert drawn("Box", lambda: gm.drag((4, 11), (3, 8))) == block((3, 4), range(8, 12))
    gm.press("Ctrl+Y", "Z")
    form = gm.canvas.tool.bar.tripwire
    gm.undoable(lambda: pick(gm, form.note, "The den"))
    gm.undoable(lambda: pick(gm, form.ambush, "2 Goblins"))
    gm.undoable(lambda: pick(gm, form.how_often, "each time"))
    gm.undoable(lambda: tick(gm, form.ticks["slows"]))
    gm.press("Escape")

    players, prompt = gm.open_players(), gm.window.findChild(HaltBar)
    gm.drag((0, 8), (2, 11))
    gm.drag((1, 9), (6, 9))
    assert prompt.heading.text() == "Fighter and Rogue enter Place"
    assert "shows “The den”, brings in 2 Goblins" in prompt.effects.text()
    assert len(players.picture.view.pieces) == 2 and not players.picture.view.exhibit
    gm.push("Spring it")
    view = players.picture.view
    assert (len(view.pieces), len(pits.order.members), view.exhibit.words) == (4, 4, "It stinks.")
    gm.press("Ctrl+Z")
    gm.settle()
    assert prompt.isVisible() and not (players.picture.view.exhibit or gm.window.focus.fight)


def test_a_chest_is_filled_in_secret_and_emptied_by_a_drag_a_menu_and_a_split(table):
    gm, pits, players = table, table.pits, table.open_players()
    view = gm.window.findChild(ContentsView)

    def held(name):
        return [str(each) for each in belongings(gm.sheet(name))]

    def gained(name):
        return [each for each in held(name) if each not in had[name]]

    gm.click((3, 9), RIGHT)
    gm.choose("Add a prop or marker")
    gm.choose("Chest")
    gm.settle()
    had = {name: held(name) for name in ("Fighter", "Rogue")}
    before, told = pixels(players), pits.told
    gm.undoable(lambda: enter(gm, view.entry, "2 <b>rubies, a crown"))
    gm.undoable(lambda: enter(gm, view.entry, "[[Loot]]"))
    assert [view.finds.item(row).text() for row in range(4)] == held("Chest")
    assert held("Chest")[:3] == ["12 gp", "2 × <b>rubies", "Crown"]
    assert pits.told == told and alike(pixels(players), before)

    gm.undoable(lambda: gm.drop(view.finds.mimeData([view.finds.item(2)]), gm.point(at(1, 9))))
    assert gained("Fighter") == ["Crown"] and "Crown" in pits.told
    assert not [each for each in ("12", "rubies", "Rope") if each in pits.told.replace(told, "")]
    gm.click(gm.row(view.finds, 2))
    view.finds.customContextMenuRequested.emit(QPoint(5, 5))
    gm.undoable(lambda: gm.choose("Remove"))
    assert pits.told.count("Rope") == 0
    gm.undoable(lambda: gm.push("Split"))
    assert held("Chest") == [] and "<b>rubies" in gained("Rogue")
    assert view.heading.text() == "Chest holds nothing"

    gm.click((1, 10))
    assert not view.isVisible()
    pits.type(goblin := gm.id("Goblin 1"), gold=3, hp="=0")
    gm.click((7, 10))
    view._all.menu().popup(gm.window.pos())
    gm.undoable(lambda: gm.choose("Rogue"))
    assert belongings(pits.sheet(goblin)) == []
