"""A player's step leaves alone whatever the GM is in the middle of."""

from PySide6.QtWidgets import QApplication

from tests.helpers import at
from tests.ui.games.fifth_table import fight_of
from ui.features.log.pane import LogPane
from ui.features.sheet.lists import ListPart
from vtt.operations import sheets
from vtt.operations.deliveries import deliver_line
from vtt.operations.log import write_story

DONE = {"value": None}


def test_the_gms_typing_reading_and_dragging_outlast_a_players_steps(start, tmp_path, share):
    gm = fight_of(start, tmp_path, ("Fighter", (6, 5)), ("Rogue", (8, 5)))
    campaign, hero = gm.campaign, gm.id("Fighter")
    names = "Torch", "Chalk", "Key", "Rope", "Lamp"
    with campaign.step("Set up"):
        sheets.set_list(campaign, hero, "gear", [{"name": each} for each in names])
        for number in range(60):
            write_story(campaign, f"Story {number}")
    phone = share(gm).device("Fighter")

    def remove_first():
        item = {"list": "gear", "place": 0, "name": carried()[0]}
        assert phone.ask("RemoveItem", item=item) == DONE

    def carried():
        return [item.name for item in campaign.sheet(hero).items("gear")]

    # The name that is being typed stays with its item.
    gm.window.focus.select_character(hero)
    parts = gm.window.sheet.parts
    (gear,) = [each for each in parts if isinstance(each, ListPart) and each.key == "gear"]
    gm.window.sheet._reveal_part(gear)
    gear.cards[2].set_open(True)
    entry = gear.cards[2].form.editors["name"].widget
    entry.setFocus()
    entry.selectAll()
    gm.type("Gold key")
    remove_first()
    assert QApplication.focusWidget() is entry
    gm.press("Return")
    assert carried() == ["Chalk", "Gold key", "Rope", "Lamp"]

    dragged = gear.dragged(1)
    remove_first()
    gm.drop(dragged, gm.point(at(8, 5)))
    assert carried() == ["Gold key", "Rope", "Lamp"]
    assert "Gold key was not handed over" in gm.message

    # The log keeps its search, its selection and its place.
    log = gm.window.findChild(LogPane)
    gm.canvas.setFocus()
    gm.press("Ctrl+Shift+F")
    gm.type("r")
    gm.settle()
    log.view.setCurrentIndex(log.model.index(39, 0))
    selected = log.model.entries[39]
    place = log.view.visualRect(log.view.currentIndex())
    assert phone.ask("RollFreely", text="d6") == DONE
    gm.settle()
    assert (QApplication.focusWidget(), log.search.entry.text()) == (log.search.entry, "r")
    assert log.model.entries[0].title.startswith("Fighter: ")
    assert log.model.entries[log.view.currentIndex().row()] == selected
    assert log.view.visualRect(log.view.currentIndex()) == place


def test_a_delivery_is_no_change_to_the_panes(gm):
    notices = []
    gm.window.live.changed.connect(notices.append)
    deliver_line(gm.campaign, gm.id("Mara"), "You hear a click")
    assert notices == []
