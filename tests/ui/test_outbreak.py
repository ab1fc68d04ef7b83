from PySide6.QtWidgets import QApplication

from tests.helpers import at, contents, log_text
from vtt.operations import sheets


def act(gm, cell, *faces, action=None):
    gm.hover(cell)
    gm.press("T")
    if action:
        gm.push(action, gm.card)
    for face in faces:
        gm.type(str(face), "Return")


def from_sheet(gm, action, *faces):
    gm.push(action, gm.window.sheet.pages)
    for face in faces:
        gm.type(str(face), "Return")


def test_a_turn_of_three_actions_is_counted_and_copied_as_a_post(table_of):
    gm = table_of("outbreak", Shambler=[(3, 4)], Firefighter=[(1, 1)])
    gm.press("I")
    left = gm.window.initiative.left
    assert (gm.order, left.text()) == (["*Firefighter", "Shambler 1"], "3 actions · 8 cells left")
    gm.drag((1, 1), (2, 2))
    gm.press("Down")
    assert (left.text(), gm.canvas.reach.width()) == ("2 actions · 6 cells left", 1300)
    gm.press("S")
    gm.type("She *swings*.", "Return")
    act(gm, (3, 4), 55)
    assert (gm.sheet("Shambler 1").out, gm.sheet("Firefighter").value("kills")) == (True, 1)
    gm.drag((2, 3), (9, 3))
    assert gm.message.startswith("Firefighter had 6 cells left, and moved 7.")
    gm.press("Ctrl+Z")
    gm.click(gm.row(gm.window.log.view, 0))
    gm.press("Ctrl+A")
    gm.command("as markdown")
    assert QApplication.clipboard().text().split("\n\n") == [
        "**Firefighter: pre-turn checks**\n- Firefighter: turns since a meal 0 → 1",
        "**Firefighter moves 1 cell down, 1 cell right**",
        "**Firefighter moves 1 cell down**",
        "She \\*swings\\*.",
        "**Firefighter strikes Shambler 1**\n"
        "- Firefighter: d100 \\[55\\] ≤ 25 Perception + 30 = 55: success\n"
        "- Damage: 35 Strength + 12 Fire axe = 47\n"
        "- Hit for 47 damage\n"
        "- Firefighter: kills 0 → 1\n"
        "- Shambler 1: Dead",
    ]


def test_a_search_a_bite_and_what_falls_due(table_of):
    gm = table_of("outbreak", Deputy=[(1, 1)], Shambler=[(2, 1)])
    gm.press("I")
    from_sheet(gm, "Search", 5)
    gm.press("N")
    act(gm, (1, 1), 1, 5)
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
    act(gm, (4, 1), 2, action="Throw")
    assert gm.token("Bat 1").at == at(4, 1)
    gm.press("E")
    gm.type("3", "Return")
    assert len(gm.window.focus.tokens) == 3
    gm.drag((1, 1), (4, 1))
    act(gm, (4, 1))
    assert gm.card.title.text() == "Nurse loots Bat 1"
    gm.press("Return")
    assert gm.sheet("Nurse").items("items")[-1].name == "Bat"


def test_an_encounter_appears_in_secret_as_one_undo_step(table_of):
    gm = table_of("outbreak", Nurse=[(1, 1)])
    before = contents(gm.campaign)
    from_sheet(gm, "Encounter", 5, 3, 3, 1)
    assert [gm.token(f"Runner {n}").at for n in (1, 2)] == [at(6, 1), at(7, 1)]
    assert log_text(gm.campaign).endswith("3 × Runner, 5 cells right\nPlaced 5 cells right")
    assert not gm.window.log.model.entries[0].public
    gm.press("Ctrl+Z")
    assert contents(gm.campaign) == before
    from_sheet(gm, "Encounter", 5, 3, 7, 1)
    assert log_text(gm.campaign).endswith("5 cells left\nPlaced 5 cells right")


def test_moving_the_clock_brings_hunger_and_infection_on(table_of):
    gm = table_of("outbreak", Deputy=[(1, 1)])
    sheets.add_condition(gm.campaign, [gm.id("Deputy")], "Infected")
    gm.command("move the clock")
    gm.type("9 turns", "Return")
    assert gm.sheet("Deputy").value("perception") == 30
    assert [each.title for each in gm.window.initiative.due.dues] == ["Deputy turns into a zombie"]
