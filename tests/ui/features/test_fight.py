import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from tests.helpers import contents, log_text
from tests.ui.hands import RIGHT
from ui.features.log.entries import footnote
from vtt.operations import sheets
from vtt.records.log import LogEntry


@pytest.fixture
def fighting(gm):
    rows = gm.window.initiative.start_form.fighters.rows
    gm.click(rows[gm.id("Mara")][1])
    gm.type("25", "Tab")
    gm.type("-4", "Return")
    return gm


def target(gm, cell=(5, 2)):
    gm.hover(cell)
    gm.press("T")
    gm.settle()


def note(gm):
    return footnote(gm.campaign.newest(LogEntry, 1)[0])


def test_joining_reordering_retyping_leaving_and_ending(fighting):
    gm, order = fighting, fighting.window.initiative.order
    gm.click((5, 2))
    gm.press("Ctrl+D", "J")
    assert gm.order == ["*Mara", "Ghoul 2", "Ghoul 1"]
    gm.drag(gm.row(order, 2), (order.viewport(), QPoint(60, 3)))
    assert gm.order == ["Ghoul 1", "*Mara", "Ghoul 2"]
    gm.click(gm.row(order, 0), times=2)
    gm.type("-9", "Return")
    gm.press("N", "N", "N")
    assert (gm.order, gm.window.initiative.clock.text()) == (
        ["*Mara", "Ghoul 2", "Ghoul 1"],
        "Day 1, 00:00:06",
    )
    gm.press("Shift+N")
    assert gm.canvas.pieces[gm.token("Ghoul 1").id].acting
    gm.press("Shift+J")
    assert gm.order == ["*Mara", "Ghoul 2"]
    gm.push("End")
    assert (gm.order, gm.window.initiative.heading.text()) == ([], "No fight")


def test_a_timed_condition_of_any_text_counts_down_in_its_row(fighting):
    gm = fighting
    gm.click((5, 2))
    gm.press("C")
    gm.type("On fire", "Tab")
    gm.type("2", "Return")
    gm.press("N", "N")
    assert gm.window.initiative.order.rows[1].status == "on fire 1"
    gm.press("N", "N")
    assert gm.sheet("Ghoul 1").conditions == []


def test_the_card_shows_the_chance_and_follows_modifier_and_abilities(fighting):
    gm = fighting
    sheets.type_value(gm.campaign, gm.id("Mara"), "abilities", "Heavy blow")
    target(gm)
    assert (gm.card.title.text(), gm.card.forecast.chance.text().split()[:2]) == (
        "Mara attacks Ghoul 1",
        ["Hit", "70%"],
    )
    gm.push("Heavy blow", gm.card)
    gm.settle()
    assert gm.card.forecast.chance.text().startswith("Hit 62%")
    gm.push("Heavy blow", gm.card)
    gm.click(gm.card.params.form.editors["modifier"].widget)
    gm.type("-4")
    gm.settle()
    assert gm.card.forecast.chance.text().startswith("Hit 5")
    gm.push("Type real dice", gm.card)
    gm.push("Type the GM’s dice too", gm.card)
    gm.type("12", "Return")
    gm.type("9", "Return")
    assert "d20 [12] + 5 Attack + 2 abilities − 4 modifier = 15" in log_text(gm.campaign)
    assert (gm.sheet("Ghoul 1").value("hp"), note(gm), gm.card.isVisible()) == (
        9,
        "real dice",
        False,
    )


def test_an_attack_is_three_clicks_and_one_undo_step(fighting):
    gm, before = fighting, contents(fighting.campaign)
    gm.click((5, 2), RIGHT)
    gm.choose("Mara: Attack")
    gm.push("Roll", gm.card)
    assert (log_text(gm.campaign).splitlines()[0], note(gm)) == (
        "Mara attacks Ghoul 1",
        "rolled here",
    )
    target(gm)
    assert (gm.card.objection.text(), gm.card.roll_button.text()) == (
        "Mara has no attack left this turn.",
        "Roll anyway",
    )
    gm.press("Return")
    assert log_text(gm.campaign).endswith("Overruled: Mara has no attack left this turn.")
    gm.press("Ctrl+Z", "Ctrl+Z")
    assert contents(gm.campaign) == before


def test_an_action_from_the_sheet_waits_for_a_click_on_its_target(gm):
    gm.click((2, 2))
    gm.push("Cast", gm.window.sheet)
    assert not gm.card.roll_button.isEnabled()
    gm.click((5, 2))
    gm.press("Return")
    assert log_text(gm.campaign).startswith("Mara casts at Ghoul 1")


def test_players_real_dice_are_asked_for_at_once_and_the_map_gets_the_keyboard_back(gm):
    gm.command("players roll real")
    gm.click((9, 9))
    gm.press("I")
    assert (gm.window.stage.prompt.entry.hasFocus(), gm.order) == (True, [])
    gm.type("=22", "Return")
    assert (gm.order, gm.canvas.hasFocus()) == (["*Mara", "Ghoul 1"], True)
    target(gm)
    assert gm.card.prompt.entry.hasFocus()
    gm.type("21", "Return")
    assert gm.card.prompt.echo.text() == "A d20 cannot show 21. For the total, type =21."
    gm.type("20", "Return")
    assert (note(gm), gm.canvas.hasFocus()) == ("real dice · rolled here", True)
    assert gm.sheet("Ghoul 1").value("hp") < 12


def test_cancelling_halfway_through_real_dice_saves_nothing(fighting):
    gm, before = fighting, (contents(fighting.campaign), fighting.campaign.find(LogEntry))
    target(gm)
    gm.type("12", "Ctrl+Return", "Esc")
    assert (contents(gm.campaign), gm.campaign.find(LogEntry)) == before
    assert (gm.card.isVisible(), gm.canvas.hasFocus()) == (False, True)


def test_a_die_is_corrected_and_a_result_changed_from_the_log(fighting):
    gm, log = fighting, fighting.window.log
    target(gm)
    gm.throw(19, 2)
    gm.click((log.view.viewport(), log.painter.pencil(log.model.index(0)).center()))
    gm.type("91", "Return")
    assert "cannot show 91" in QApplication.activePopupWidget().problem.text()
    gm.press("Ctrl+A")
    gm.type("9", "Return")
    assert gm.sheet("Ghoul 1").value("hp") == 3
    gm.press("E", "Tab", "Tab")
    gm.type("1", "Return")
    assert gm.sheet("Ghoul 1").value("hp") == 11
    assert [footnote(entry).split(" · ")[0] for entry in log.model.entries[1:3]] == ["replaced"] * 2


def test_t_away_from_any_token_picks_the_nearest_opponent(fighting):
    target(fighting, (9, 9))
    assert fighting.card.title.text() == "Mara attacks Ghoul 1"


def test_on_the_card_a_sign_starts_the_modifier_and_a_digit_an_amount_to_heal(fighting):
    gm = fighting
    zoom = gm.canvas.zoom
    target(gm)
    gm.type("+2", "Return")
    assert ("+ 2 modifier" in log_text(gm.campaign), gm.canvas.zoom) == (True, zoom)
    gm.fill(hp=1)
    target(gm, (2, 2))
    gm.type("2d1+3", "Return")
    assert gm.sheet("Mara").value("hp") == 6


def test_t_on_an_enemy_opens_the_last_attack_and_never_an_ability(fighting):
    gm = fighting
    sheets.type_value(gm.campaign, gm.id("Mara"), "abilities", "Shock dart")
    sheets.type_value(gm.campaign, gm.id("Mara"), "magic", "1")
    gm.act((5, 2), 1, 20, action="Cast")
    gm.act((5, 2), 20, 1, action="Ability")
    assert gm.window.initiative.order.rows[1].status.endswith("stunned 1")
    target(gm)
    assert gm.card.title.text() == "Mara casts at Ghoul 1"


def test_a_total_or_a_word_typed_on_the_card_never_reaches_the_map(fighting):
    gm, zoom = fighting, fighting.canvas.zoom
    target(gm)
    gm.type("hit")
    assert (gm.card.prompt.echo.text(), gm.token("Mara").hidden) == (
        "This roll needs a number, not “hit”.",
        False,
    )
    gm.press("Esc")
    target(gm)
    gm.type("=20", "Ctrl+Return")
    assert gm.card.prompt.so_far.text() == "Mara: d20 + 5 Attack = 20"
    gm.type("9", "Return")
    assert (gm.sheet("Ghoul 1").value("hp"), gm.canvas.zoom) == (4, zoom)


def test_with_the_prompt_open_the_rest_of_the_card_is_still_on_the_keyboard(fighting):
    gm = fighting
    sheets.type_value(gm.campaign, gm.id("Mara"), "magic", "1")
    gm.command("players roll real")
    target(gm)
    gm.press("Right")
    gm.settle()
    assert (gm.card.title.text(), gm.card.prompt.entry.hasFocus()) == (
        "Mara casts at Ghoul 1",
        True,
    )
    gm.press("Shift+Tab")
    gm.type("3", "Return")
    gm.type("7", "Return")
    assert "d20 [7] + 1 Magic + 3 modifier = 11" in log_text(gm.campaign)


def test_t_opens_with_the_action_that_its_game_prefers_for_that_character(gm):
    sheets.type_value(gm.campaign, gm.id("Mara"), "magic", "9")
    gm.click((2, 2))
    target(gm)
    assert gm.card.title.text() == "Mara casts at Ghoul 1"


def test_selecting_only_monsters_does_not_leave_the_heroes_out_of_the_fight(gm):
    gm.click((5, 2))
    gm.press("Ctrl+D", "Ctrl+D")
    gm.window.focus.select(gm.token(name).id for name in ("Ghoul 1", "Ghoul 3"))
    gm.press("I")
    assert sorted(name.strip("*") for name in gm.order) == ["Ghoul 1", "Ghoul 3", "Mara"]


@pytest.mark.parametrize("cell", [(7, 6), (13, 12)])
def test_the_card_never_covers_its_target(gm, cell):
    gm.drag((5, 2), cell)
    gm.click((2, 2))
    target(gm, cell)
    gm.type("1")  # its prompt makes it taller
    gm.settle()
    assert gm.card.isVisible()
    assert not gm.card.geometry().contains(gm.canvas.on_screen(gm.token("Ghoul 1").at))


def test_the_order_can_shrink_while_its_last_row_is_marked(fighting):
    gm = fighting
    gm.click((5, 2))
    gm.press("Ctrl+D", "J", "Ctrl+D", "J", "Ctrl+A")
    gm.window.initiative.order.setCurrentRow(3)
    gm.window.initiative.order.scheduleDelayedItemsLayout()
    gm.window.commands["delete"].trigger()
    assert gm.order == []
