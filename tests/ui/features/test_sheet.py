import pytest
from PySide6.QtWidgets import QApplication

from tests.helpers import picture
from tests.ui.hands import pixels
from ui.features.sheet.lists import ListPart
from ui.window.house_rules import HouseRules


@pytest.fixture
def gm(gm):
    gm.click((2, 2))
    return gm


def test_derived_values_follow_the_typing_explain_themselves_and_can_be_typed_over(gm):
    gm.click(gm.field("endurance"))
    gm.type("8")
    assert (gm.field("max_hp").text(), gm.sheet("Mara").value("max_hp")) == ("20", 12)
    gm.press("Esc")
    assert gm.field("max_hp").text() == "12"
    gm.click(gm.field("max_hp"))
    assert (
        gm.window.sheet.explanation.text()
        == "2 × Endurance 5 + floor(Endurance 5 × Level 1 / 2) = 12"
    )
    gm.type("40", "Return")
    assert gm.field("hp").text() == "40"
    gm.push("Back to the formula")
    assert gm.field("max_hp").text() == "12"


def test_enter_on_a_token_then_minus_seven_and_undo_works_straight_after(gm):
    gm.press("Return")
    gm.type("-7", "Return")
    assert gm.field("hp").text() == "5"
    assert gm.canvas.pieces[gm.token("Mara").id].look.health == 5 / 12
    gm.fill(hp="+3")
    gm.click(gm.field("hp"))
    gm.press("Ctrl+Z")
    assert gm.field("hp").text() == "5"


def test_a_negative_value_that_is_only_looked_at_is_not_subtracted(gm):
    gm.fill(hp="=-3")
    gm.click(gm.field("hp"))
    gm.press("Return")
    assert gm.sheet("Mara").value("hp") == -3


def test_problems_show_at_the_field_and_block_nothing(gm):
    gm.fill(magic=20)
    part = gm.values_with("magic")
    assert (gm.sheet("Mara").value("magic"), part.budgets["points"].text()) == (
        20,
        "Points: 32 of 30",
    )
    assert "2 over" in part.problems.text()
    gm.fill(magic="lots")
    assert (gm.field("magic").text(), "not “lots”" in part.problems.text()) == ("20", True)


def test_a_half_typed_value_goes_to_its_own_character(gm):
    gm.click(gm.field("attack"))
    gm.type("9")
    gm.click((5, 2))
    assert [gm.sheet(name).value("attack") for name in ("Mara", "Ghoul 1")] == [9, 0]
    assert gm.field("attack").text() == "0"


def test_notes_that_are_being_typed_survive_closing(gm, start):
    gm.tab(gm.window.sheet.tabs, "Notes")
    gm.click(gm.field("notes"))
    gm.type("owes the baron")
    gm.window.close()
    assert start().sheet("Mara").value("notes") == "owes the baron"


def test_abilities_and_gear_are_added_edited_and_removed(gm):
    abilities, gear = (part for part in gm.window.sheet.parts if isinstance(part, ListPart))
    gm.tab(gm.window.sheet.tabs, "Abilities")
    gm.push("Add", abilities)
    gm.choose("Quick feint")
    assert "needs swiftness 5" in abilities.cards[0].problem.text()
    gm.push("Edit", abilities)
    gm.click(abilities.cards[0].form.editors["needs"].widget)
    gm.type("2", "Return")
    assert gm.sheet("Mara").problems() == []
    gm.tab(gm.window.sheet.tabs, "Gear")
    gm.push("Add", gear)
    gm.type("Rope", "Tab")
    gm.type("3", "Return")
    assert gm.sheet("Mara").stored["gear"] == [{"name": "Rope", "quantity": 3}]
    gm.push("Remove", gear)
    assert gear.cards == []


def test_a_dropped_portrait_shows_on_the_token(gm, tmp_path):
    (tmp_path / "face.jpg").write_bytes(picture(300, 500, (0, 250, 0), ".jpg"))
    gm.drop_files(tmp_path / "face.jpg", onto=gm.window.sheet.header)
    middle = gm.canvas.on_screen(gm.token("Mara").at)
    assert pixels(gm.canvas)[middle.y(), middle.x()].tolist() == pytest.approx([0, 250, 0], abs=6)


def test_a_house_rule_changes_the_open_sheet(gm):
    gm.fill(level=3)
    gm.command("house rules")
    dialog = gm.window.findChild(HouseRules)
    gm.qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)
    assert gm.field("max_hp").text() == "17"
    gm.press("Down")
    assert gm.field("max_hp").text() == "15"
