from PySide6.QtWidgets import QApplication, QTabBar

from tests.helpers import at, contents, log_text
from ui.features.sheet.creation import CreationGuide
from vtt.operations import settings, sheets
from vtt.records.characters import Character


def test_a_turn_of_three_actions_is_counted_and_copied_as_a_post(table_of):
    gm = table_of("outbreak", Shambler=[(3, 4)], Firefighter=[(1, 1)])
    gm.press("I")
    left = gm.window.initiative.left
    assert (gm.order, left.text()) == (["*Firefighter", "Shambler 1"], "3 actions · 8 cells left")
    gm.drag((1, 1), (2, 2))
    gm.press("Down")
    assert (left.text(), max(gm.canvas.guides.reach.walk.costs.values())) == (
        "2 actions · 6 cells left",
        6,
    )
    gm.press("S")
    gm.type("She *swings*.", "Return")
    gm.act((3, 4), 55)
    assert (gm.sheet("Shambler 1").out, gm.sheet("Firefighter").value("kills")) == (True, 1)
    gm.drag((2, 3), (9, 3))
    assert gm.message.startswith("Firefighter had 6 cells left, and moved 7 cells.")
    gm.press("Ctrl+Z")
    gm.click(gm.row(gm.window.log.view, 0))
    gm.press("Ctrl+A")
    gm.command("as markdown")
    assert QApplication.clipboard().text().split("\n\n") == [
        "**Round 1**",
        "**Firefighter moves 2 cells down, 1 cell right**",
        "She \\*swings\\*.",
        "**Firefighter strikes Shambler**\n"
        "- Firefighter: d100 \\[55\\] ≤ 25 Perception + 30 = 55: success\n"
        "- Damage: 35 Strength + 12 Fire axe = 47\n"
        "- Hit for 47 damage\n"
        "- Firefighter: kills 0 → 1\n"
        "- Shambler: Dead",
    ]


def test_a_search_a_bite_and_what_falls_due(table_of):
    gm = table_of("outbreak", Deputy=[(1, 1)], Shambler=[(2, 1)])
    gm.press("I")
    gm.from_sheet("Search", 5)
    gm.press("N")
    gm.act((1, 1), 1, 5)
    assert (gm.sheet("Deputy").value("hp"), gm.sheet("Deputy").value("infected")) == (50, 1)
    gm.press("N")
    due = gm.window.initiative.due
    assert [each.title for each in due.dues] == ["Deputy gets the find"]
    gm.push("Apply", due)
    gm.push("Crowbar", gm.window.stage.prompt)
    assert gm.sheet("Deputy").items("items")[-1].value("attack") == 8
    gm.press(*"NNNNN")
    assert due.dues == []
    gm.press("N")
    gm.push("Apply all")
    gm.press("Tab", "Return")
    assert (gm.sheet("Deputy").value("kind"), gm.window.initiative.order.rows[0].look.side) == (
        "zombie",
        "enemy",
    )


def test_a_thrown_thing_lies_on_the_map_and_is_looted_from_its_cell(table_of):
    gm = table_of("outbreak", Shambler=[(4, 1)], Nurse=[(1, 1)])
    sheets.type_value(gm.campaign, gm.id("Shambler 1"), "hp", "1")
    gm.act((4, 1), 2, action="Throw")
    assert gm.token("Bat 1").at == at(4, 1)
    gm.press("E")
    gm.type("3", "Return")
    assert len(gm.window.focus.tokens) == 3
    gm.drag((1, 1), (4, 1))
    gm.act((4, 1))
    assert gm.card.title.text() == "Nurse loots Bat 1"
    gm.press("Return")
    assert gm.sheet("Nurse").items("items")[-1].name == "Bat"


def test_an_encounter_appears_in_secret_as_one_undo_step(table_of):
    gm = table_of("outbreak", Nurse=[(1, 1)])
    before = contents(gm.campaign)
    gm.from_sheet("Encounter", 5, 3, 3, 1)
    assert [gm.token(f"Runner {n}").at for n in (1, 2)] == [at(6, 1), at(7, 1)]
    assert log_text(gm.campaign).endswith("3 × Runner, 5 cells right\nPlaced 5 cells right")
    assert not gm.window.log.model.entries[0].public
    gm.press("Ctrl+Z")
    assert contents(gm.campaign) == before
    gm.from_sheet("Encounter", 5, 3, 7, 1)
    assert log_text(gm.campaign).endswith("5 cells left\nPlaced 5 cells right")


def test_moving_the_clock_brings_hunger_and_infection_on(table_of):
    gm = table_of("outbreak", Deputy=[(1, 1)], Farmer=[(2, 1)])
    sheets.add_condition(gm.campaign, [gm.id("Deputy")], "Infected")
    gm.command("move the clock")
    gm.type("8 h", "Return")
    gm.push("The player plays on", gm.window.stage.prompt)
    assert gm.sheet("Deputy").value("kind") == "zombie"
    assert gm.campaign.get(Character, gm.id("Deputy")).side == "enemy"
    assert (gm.sheet("Farmer").value("rations"), gm.sheet("Farmer").value("since_meal")) == (1, 0)
    assert gm.sheet("Nurse").value("rations") == 1  # she is on no map
    assert not gm.window.initiative.due.isVisible()


def test_next_turn_passes_an_hour_outside_a_fight_and_gives_back_the_actions(table_of):
    gm = table_of("outbreak", Nurse=[(1, 1)])
    pane = gm.window.initiative
    gm.from_sheet("Search", 100)
    tabs = next(each for each in gm.window.findChildren(QTabBar) if each.tabText(0) == "Initiative")
    gm.tab(tabs, "Initiative")
    assert pane.left.text() == "Nurse: 2 actions left this turn"
    gm.undoable(lambda: gm.push("Next turn  (N)", pane))
    assert (pane.clock.text(), pane.left.text()) == (
        "Day 1, 01:00:00",
        "Nurse: 3 actions left this turn",
    )
    gm.press("N")
    assert gm.sheet("Nurse").value("since_meal") == 2
    gm.press("I")
    assert not pane.idle_turn_button.isVisible()


def test_a_clock_that_has_stopped_can_go_on_or_stay(table_of):
    gm = table_of("outbreak", Nurse=[(1, 1)])
    due = gm.window.initiative.due
    for button, clock in (("Stop here", 0), ("Go on", 7200)):
        settings.add_wait(gm.campaign, 7200)
        assert due.stopped.text() == "The clock has stopped, with 2 h to go."
        gm.push(button, due)
        assert (gm.campaign.settings.clock, gm.campaign.settings.wait) == (clock, 0)
        assert not due.isVisible()
    assert gm.sheet("Nurse").value("since_meal") == 2


def test_a_meal_stays_due_in_a_fight_and_the_last_ration_brings_no_creation_banner(table_of):
    gm = table_of("outbreak", Shambler=[(9, 1)], Deputy=[(1, 1)])
    sheets.type_value(gm.campaign, gm.id("Deputy"), "since_meal", "7")
    gm.press("I")
    due = gm.window.initiative.due
    gm.push("Apply", due)
    assert [each.title for each in due.dues] == ["Deputy must eat, or starve"]
    gm.push("Postpone", due)
    gm.type("1 turn", "Return")
    assert due.dues == []
    gm.press("N", "N")
    assert len(due.dues) == 1
    gm.from_sheet("Eat")
    gm.press("Return")
    assert (due.dues, gm.sheet("Deputy").value("rations")) == ([], 0)
    assert not gm.window.findChild(CreationGuide).isVisible()


def test_eating_first_aid_an_order_and_a_trapped_stash(table_of):
    gm = table_of("outbreak", Stash=[(2, 1)], Nurse=[(1, 1)])
    sheets.type_value(gm.campaign, gm.id("Stash 1"), "protection", "trapped")
    sheets.type_value(gm.campaign, gm.id("Nurse"), "since_meal", "9")
    gm.from_sheet("Eat")
    gm.settle()
    assert (gm.card.forecast.chance.text(), list(gm.card.params.form.editors)) == ("", [])
    gm.press("Return")
    assert (gm.sheet("Nurse").value("empathy"), gm.sheet("Nurse").items("items")[-1].name) == (
        35,
        "Bandage",
    )
    gm.from_sheet("Order", 50)
    assert "It is obeyed" in log_text(gm.campaign)
    gm.drag((1, 1), (2, 1))
    gm.act((2, 1), 49, "6 5")
    assert (gm.sheet("Nurse").value("hp"), gm.sheet("Stash 1").items("items")) == (49, [])
    gm.from_sheet("First aid")
    gm.push("Bandage", gm.card)
    gm.press("Return")
    assert gm.sheet("Nurse").value("hp") == 59


def test_a_zombie_is_offered_only_what_it_can_do(table_of):
    gm = table_of("outbreak", Nurse=[(1, 1)], Shambler=[(2, 1)])
    gm.act((1, 1))
    assert [chip.text() for chip in gm.card.choices.actions_offered.chips] == [
        "Melee",
        "Other",
        "Encounter",
        "More",
    ]


def test_moving_the_clock_runs_rounds_down(table_of):
    gm = table_of("outbreak", Deputy=[(1, 1)])
    for name, rounds in (("Winded", 2), ("Lame", 5)):
        sheets.add_condition(gm.campaign, [gm.id("Deputy")], name, rounds)
    gm.command("move the clock")
    gm.type("3 rounds", "Return")
    assert [(each.name, each.rounds) for each in gm.sheet("Deputy").applied] == [("Lame", 2)]
