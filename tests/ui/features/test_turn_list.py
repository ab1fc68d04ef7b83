"""What the turn order tells of each combatant, and the acting monster's actions."""

from random import Random

from tests.helpers import at
from tests.ui.cut_texts import cut_texts
from vtt.operations import sheets
from vtt.operations.hordes import scatter


def row_of(gm, name):
    return next(row for row in gm.window.initiative.order.rows if row.look.name.startswith(name))


def go_to_turn(gm, name):
    for _ in gm.order:
        if not row_of(gm, name).acting:
            gm.press("N")
    gm.settle()


def test_a_monster_s_weapon_is_one_click_from_its_card_whoever_is_selected(table_of):
    gm = table_of("d20", Fighter=[(1, 1)], Brigand=[(2, 1)])
    sheets.add_item(gm.campaign, gm.id("Brigand 1"), "weapons", {"name": "Whip", "dice": "d4"})
    gm.canvas.setFocus()
    gm.press("I")
    actions = gm.window.initiative.deeds
    go_to_turn(gm, "Fighter")
    assert actions.chips.chips[0].text() == "Sword · d8"

    go_to_turn(gm, "Brigand")
    gm.click((1, 1))
    assert [chip.text() for chip in actions.chips.chips] == [
        "Sword · d8",
        "Whip · d4",
        "Save",
        "Heal",
    ]
    gm.push("Whip · d4", actions)
    assert gm.card.isVisible()
    gm.click((1, 1))
    call = gm.card.call
    assert (call.action, call.actor, call.target) == (
        "attack",
        gm.id("Brigand 1"),
        gm.id("Fighter"),
    )
    assert call.params["weapon"] == ["Whip"]

    gm.push("Sword · d8", actions)
    assert (gm.card.call.target, gm.card.call.params["weapon"]) == (gm.id("Fighter"), ["Sword"])

    gm.press("Esc")
    gm.push("Whip · d4", actions)
    gm.hover((1, 1))
    gm.press("T")
    assert (gm.card.call.target, gm.card.call.params["weapon"]) == (gm.id("Fighter"), ["Whip"])


def test_rows_follow_hit_points_and_defence_and_grow_for_many_conditions(table_of):
    gm = table_of("d20", Fighter=[(1, 1)], Brigand=[(2, 1)])
    gm.canvas.setFocus()
    gm.press("I")
    brigand = gm.id("Brigand 1")
    sheets.type_value(gm.campaign, brigand, "hp", "-4")
    sheets.type_value(gm.campaign, brigand, "armour_class", "15")
    for condition in ("Stunned", "Slowed", "Covered in burning oil"):
        sheets.add_condition(gm.campaign, [brigand], condition, 3, False)
    gm.settle()
    row = row_of(gm, "Brigand")
    assert (row.hit_points, row.defences) == ("7/11", "AC 15")
    order = gm.window.initiative.order
    heights = {each.look.name: order.sizeHintForRow(i) for i, each in enumerate(order.rows)}
    assert heights["Brigand 1"] > heights["Fighter"]
    assert cut_texts(order) == set()


def test_a_horde_s_row_has_what_its_standing_members_have_left(table_of):
    gm = table_of("d20", Fighter=[(1, 1)])
    scene = gm.window.focus.scene_id
    scatter(gm.campaign, scene, gm.id("Brigand"), at(4, 4), "3", False, Random(0))
    gm.canvas.setFocus()
    gm.press("I")
    horde = row_of(gm, "Brigand")
    assert (horde.hit_points, horde.defences) == ("11 each", "AC 12")
    first, second, third = horde.members
    sheets.type_value(gm.campaign, first, "hp", "0")
    sheets.type_value(gm.campaign, second, "hp", "3")
    sheets.type_value(gm.campaign, third, "armour_class", "18")
    gm.settle()
    horde = row_of(gm, "Brigand")
    assert (horde.hit_points, horde.defences) == ("3 to 11", "")
