import threading

import pytest

from tests.helpers import log_text
from ui.features.dice import tray as tray_module
from ui.features.log.entries import footnote
from vtt.operations.settings import save_favourite
from vtt.records.log import LogEntry


@pytest.fixture
def tray(gm):
    gm.press("D")
    return gm.window.tray


def test_buttons_build_a_roll_whose_faces_and_log_survive_a_restart(gm, tray, start):
    for die in ("d6", "d6", "d8"):
        gm.push(die)
    gm.type("+3")
    gm.push("Roll", tray)
    faces = [die.face for die in tray.faces.dice]
    assert [die.sides for die in tray.faces.dice] == [6, 6, 8]
    assert tray.faces.total == str(sum(faces) + 3)
    gm.push("d20")
    assert tray.entry.text() == "d20"
    gm.window.close()
    gm = start()
    assert [die.face for die in gm.window.tray.faces.dice] == faces
    assert gm.window.log.model.entries[0].title == f"2d6+d8+3: {sum(faces) + 3}"
    gm.press("D", "Up")
    assert gm.window.tray.entry.text() == "2d6+d8+3"


def test_the_arrows_go_through_earlier_rolls_and_back_to_the_draft(gm, tray):
    for text in ("d4", "d6"):
        gm.type(text, "Return")
    gm.type("2d")
    seen = []
    for key in ("Up", "Up", "Up", "Down", "Down"):
        gm.press(key)
        seen.append(tray.entry.text())
    assert seen == ["d6", "d4", "d4", "d6", "2d"]


def test_the_reading_the_chart_and_the_pointer(gm, tray):
    gm.type("4d6kh3")
    gm.settle()
    assert tray.reading.text() == "Four d6, keep the highest three · mean 12.24 ± 2.85"
    chart = tray.odds.chart
    assert [bar.low for bar in chart.bars] == list(range(3, 19))
    gm.hover((chart, chart.point_of(15, 0.05).toPoint()))
    assert tray.odds.readout.text() == "At least 15: 23% · at most 15: 87%"
    gm.press("Return")
    assert str(chart.last) == tray.faces.total


def test_an_error_marks_its_character_and_rolls_nothing(gm, tray):
    before = gm.campaign.find(LogEntry)
    gm.type("2d6?3", "Return")
    assert (tray.entry.error_at, tray.reading.text()) == (
        3,
        "“?” has no meaning here: remove it.",
    )
    assert gm.campaign.find(LogEntry) == before


def test_fields_follow_the_selected_character(gm, tray):
    gm.type("d20+@attack")
    assert "select one" in tray.reading.text()
    gm.click((2, 2))
    assert tray.reading.text().startswith("One d20 plus 5 Attack")


def test_four_pins_at_most(gm, tray):
    for sides in (4, 6, 8, 10, 12):
        gm.press("Ctrl+A")
        gm.type(f"d{sides}", "Ctrl+P")
        gm.settle()
    assert [pin.text for pin in tray.odds.pins] == ["d6", "d8", "d10", "d12"]
    assert len({pin.color for pin in tray.odds.pins}) == 4
    gm.click(tray.odds.chips[0])
    assert len(tray.odds.pins) == 3


def test_the_window_works_on_while_odds_are_computed_and_shows_only_the_latest(
    gm, tray, monkeypatch
):
    go_on, real = threading.Event(), tray_module.distribution
    monkeypatch.setattr(tray_module, "distribution", lambda *args: go_on.wait(30) and real(*args))
    gm.type("3d6", "Return")
    gm.type("d4")
    assert (len(tray.faces.dice), tray.odds.odds) == (3, None)
    go_on.set()
    gm.settle()
    assert tray.odds.odds.values == [1, 2, 3, 4]


def test_a_favourite_belongs_to_the_campaign_and_rolls_at_a_click(gm, tray):
    gm.type("8d6")
    gm.push("Save as a favourite…")
    gm.type("Fire & ice", "Return")
    gm.click(tray.favourites.chips[0])
    assert log_text(gm.campaign).startswith("Fire & ice: ")
    assert gm.campaign.settings.favourites[0].roll == "8d6"


def test_a_secret_roll_never_reaches_the_players(gm, tray):
    players = gm.open_players()
    gm.type("d4", "Return", "Ctrl+Shift+S")
    gm.type("d20", "Return")
    assert players.picture.view.roll.throws[0].dice[0].sides == 4
    assert "secret" in footnote(gm.window.log.model.entries[0])


def test_real_dice_by_keyboard_alone(gm, tray):
    gm.type("3d6", "Ctrl+Return")
    gm.type("6, 1, 7", "Return")
    assert tray.prompt.echo.text() == "A d6 cannot show 7."
    gm.type("6, 1, 3", "Return")
    assert (log_text(gm.campaign), footnote(gm.window.log.model.entries[0])) == (
        "3d6: 10\n3d6 [6, 1, 3] = 10",
        "real dice",
    )
    assert gm.canvas.hasFocus()
    gm.press("D")
    gm.type("d100<=65", "Ctrl+Return")
    gm.type("hit", "Return")
    assert log_text(gm.campaign).endswith("d100 ≤ 65: hit")


def test_roll_the_rest_keeps_the_dice_already_typed(gm, tray):
    gm.type("3d6", "Ctrl+Return")
    gm.type("6")
    gm.push("Roll the rest")
    assert (len(tray.faces.dice), tray.faces.dice[0].face) == (3, 6)
    assert footnote(gm.window.log.model.entries[0]) == "partly real dice"


def test_a_test_is_told_as_success_or_failure(gm, tray):
    gm.type("d20+5>=15", "Ctrl+Return")
    gm.type("10", "Return")
    gm.settle()
    assert (tray.faces.total, tray.odds.readout.text()) == ("Success", "Success 55%")


def test_many_favourites_pins_and_a_prompt_take_no_room_from_the_sheet(gm, tray):
    save_favourite(gm.campaign, "Fireball 0", "8d6")
    gm.settle()
    height = tray.height()
    for number in range(1, 12):
        save_favourite(gm.campaign, f"Fireball {number}", f"{number}d6")
        gm.press("Ctrl+A")
        gm.type(f"fireball {number}", "Ctrl+P")
    gm.settle()
    assert tray.favourites.more.isVisible()
    assert not any(
        chip.geometry().intersects(tray.odds.chart.geometry()) for chip in tray.odds.chips
    )
    gm.press("Ctrl+Return")
    gm.type("40", "Return")
    gm.settle()
    assert (log_text(gm.campaign), tray.height()) == ("Fireball 11: 40\n11d6 [sum 40] = 40", height)


def test_secrecy_covers_actions_and_outlasts_a_restart(gm, start):
    gm.press("Ctrl+Shift+S")
    gm.window.close()
    gm = start()
    players = gm.open_players()
    gm.click((2, 2))
    gm.hover((5, 2))
    gm.press("T", "Return")
    assert (log_text(gm.campaign).splitlines()[0], players.picture.view.roll) == (
        "Mara attacks Ghoul 1",
        None,
    )


def test_words_after_a_roll_are_its_label_in_the_log(gm, tray):
    gm.type("/r d1 x 10 Con save")
    assert tray.reading.text().startswith("One d1 times 10 · labelled “Con save”")
    gm.press("Return")
    entry = gm.window.log.model.entries[0]
    assert (entry.title, entry.public) == ("Con save: 10", True)


def test_a_secret_command_rolls_in_secret(gm, tray):
    gm.type("/gmroll d1 # ambush", "Return")
    entry = gm.window.log.model.entries[0]
    assert (entry.title, entry.public) == ("ambush: 1", False)


def test_a_labelled_roll_is_saved_as_a_favourite_of_that_name(gm, tray):
    gm.type("2d6 x 1,000 Hoard")
    gm.window.context.commands["favourite"].trigger()
    gm.press("Return")
    (favourite,) = gm.campaign.settings.favourites
    assert (favourite.name, favourite.roll) == ("Hoard", "2d6 * 1000")
