"""The GM always knows what a player has done, and what one is in the middle of."""

from PySide6.QtWidgets import QApplication, QLabel

from tests.helpers import at, dice
from tests.ui.games.fifth_table import fight_of
from tests.ui.phones.test_map import drop, lead, show_scene
from tests.ui.phones.test_rolling import show_with_real_dice, throw
from vtt.operations import fights, scenes
from vtt.records.log import LogEntry


def words_in(widget):
    return [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]


def test_a_players_step_is_named_in_the_log_and_at_undo(house, share):
    gm, campaign, scene = house, house.campaign, house.window.focus.scene
    phone = share(gm).device("Mara")
    show_scene(gm)
    logged = campaign.newest(LogEntry, 9)
    gm.drag((2, 2), (1, 1))
    assert drop(phone, lead(phone, (3, 1))) is None
    assert campaign.newest(LogEntry, 9) == logged  # exploring stays out of the log
    status = gm.window.history
    assert "undoes “Mara’s phone: Move Mara”" in status.text()
    assert status.property("role") == "accent"
    gm.press("Ctrl+Z")
    assert "“Mara’s phone: Move Mara”" in gm.message and "puts it back" in gm.message
    assert (gm.token("Mara").at, status.property("role")) == (at(1, 1), "muted")
    gm.press("Ctrl+Z")
    assert gm.message == "Undid “Move Mara”"

    fights.join_fight(campaign, scene.id, {gm.id("Mara"): 20}, dice())
    gm.window.focus.show_scene(scenes.add_blank_scene(campaign).id)
    assert drop(phone, lead(phone, (2, 4))) is None
    assert gm.message == f"Mara moves on {scene.name}."

    def check_marked(title):
        (entry,) = campaign.newest(LogEntry, 1)
        (mark,) = (line for line in entry.lines if "phone" in line.text)
        assert title in entry.title
        assert (mark.text, bool(mark.public)) == ("From Mara’s phone", False)
        assert status.text().count("Mara’s phone") == 1

    check_marked("Mara moves 2 cells")
    phone.ask("RollFreely", text="d6")
    check_marked("Mara: ")
    phone.ask("TakeHarm", amount=1, heals=False)
    check_marked("for Mara")


def test_the_gm_sees_a_roll_under_way_and_can_take_a_die_said_aloud(start, tmp_path, share):
    gm = fight_of(start, tmp_path, ("Fighter", (6, 5)), ("Ogre", (7.5, 5.5)))
    table = share(gm)
    phone = table.device("Fighter")
    show_with_real_dice(gm)
    rolling = table.wiring.rolling
    focus = QApplication.focusWidget()
    phone.ask("RollFreely", text="d8")
    table.wait_until(rolling.under_way.isVisible)
    assert words_in(rolling.under_way) == ["Fighter rolls", "Waiting for Fighter’s phone"]
    assert QApplication.focusWidget() is focus
    throw(phone, 3)
    table.wait_until(rolling.under_way.isHidden)

    form = phone.ask("PrepareRoll", action="attack", params={})["value"]
    ogre = next(each for each in form["targets"] if "Ogre" in each["name"])
    phone.ask("MakeRoll", action="attack", params={}, target=ogre["key"])
    table.wait_until(rolling.under_way.isVisible)
    title = words_in(rolling.under_way)[0]
    assert "Fighter" in title and "Ogre" in title
    gm.push("Answer here", rolling.under_way)
    assert rolling.under_way.isHidden() and title in words_in(rolling.prompt)
    gm.type("15", "Return")
    phone.wait_for("question", lambda question: question and question["dice"] == [8])
    throw(phone, 3)
    phone.wait_for("result", lambda result: result["verdict"] == "Hit, for 7")
    assert f"Fighter’s phone: {title}" in gm.window.history.text()

    # A key brings a roll to the GM, and a click anywhere on it takes the keyboard back there.
    phone.ask("RollFreely", text="d12")
    table.wait_until(rolling.under_way.isVisible)
    gm.press("Ctrl+Shift+D")
    assert QApplication.focusWidget() is rolling.prompt.entry
    gm.click(gm.window.tray.entry)
    gm.click(rolling.prompt.echo)
    gm.type("11", "Return")
    phone.wait_for("result", lambda result: result["verdict"] == "11")
