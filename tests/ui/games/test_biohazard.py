from PySide6.QtWidgets import QApplication

from tests.helpers import at, log_text
from tests.ui.hands import SHIFT
from ui.features.sheet.lists import ListPart
from vtt.operations import sheets


def answer(gm, *faces):
    for face in faces:
        gm.type(str(face), "Return")


def test_a_gunfight(table_of):
    gm = table_of("biohazard", Officer=[(1, 1)], Looter=[(4, 1)], Walker=[(1, 4)])
    gm.press("I")
    assert gm.order == ["*Officer", "Looter 1", "Walker 1"]
    gm.hover((4, 1))
    gm.press("T")
    gm.settle()
    assert gm.card.forecast.chance.text().startswith("Hit 78%")
    assert "Level 3, Dexterity 13: hits on 1-8" in gm.card.forecast.detail.text()
    assert gm.card.forecast.chart.bars[0].low == 10.5
    answer(gm, 9, 8, 81, "hit", 51)
    looter = gm.sheet("Looter 1")
    assert [looter.value(key) for key in ("hp", "speed", "incapacitated")] == [8, 3, 1]
    assert "Officer, Pistol: loaded 15 → 12" in log_text(gm.campaign)

    gm.press("N")  # the Looter can do nothing, and is skipped
    assert max(gm.canvas.guides.reach.walk.costs.values()) == 3
    gm.hover((1, 1))
    gm.press("T")
    assert (gm.card.title.text(), gm.card.objection.text()) == (
        "Walker 1 strikes Officer",
        "Officer is 3 cells away, out of reach.",
    )
    gm.press("Esc")

    due = gm.window.initiative.due
    gm.click(gm.window.initiative.clock)
    gm.type("9 rounds", "Return")
    assert not due.isVisible()
    gm.press("N")
    assert [each.title for each in due.dues] == ["Looter 1 bleeds to death"]
    gm.push("Postpone", due)
    gm.press("Return")
    assert not due.isVisible()
    gm.press("N", "N", "N")
    gm.push("Apply all")
    assert (gm.sheet("Looter 1").out, due.isVisible()) == (True, False)

    gm.click((4, 1))
    gm.tab(gm.window.sheet.tabs, "Gear")
    boxes = next(
        part
        for part in gm.window.sheet.parts
        if isinstance(part, ListPart) and part.key == "ammunition"
    )
    gm.drop(boxes.dragged(0), gm.point(at(1, 1)))
    assert [len(gm.sheet(name).items("ammunition")) for name in ("Officer", "Looter 1")] == [3, 0]


def test_a_new_hero_is_led_through_creation(table_of):
    gm = table_of("biohazard")
    gm.push("+ Hero")
    guide = gm.window.sheet.guide
    gm.push("Go")
    gm.type("14", "Return")
    for key, preset in (
        ("firearms", "Shotgun"),
        ("training", "Shotgun"),
        ("ammunition", "12 gauge"),
    ):
        assert guide.isVisible()
        gm.push("Go")
        gm.choose(preset)
        if key == "training":
            gm.type("4", "Return")
    assert not guide.isVisible()
    assert gm.sheet("New hero").stored["training"] == [{"name": "Shotgun", "level": 4}]


def test_a_stretch_of_the_log_copies_for_a_forum(table_of):
    gm = table_of("biohazard")
    gm.press("D")
    for roll in ("2 [b]", "3"):
        gm.type(roll, "Return")
    gm.click(gm.row(gm.window.log.view, 0))
    gm.click(gm.row(gm.window.log.view, 1), keys=SHIFT)
    gm.command("as bbcode")
    assert QApplication.clipboard().text() == "[b]2 [\u200bb]: 2[/b]\n\n[b]3: 3[/b]"
    gm.command("as markdown")
    assert QApplication.clipboard().text().startswith("**2 \\[b\\]: 2**")


def test_a_die_typed_after_choosing_the_aim_is_still_a_real_die(table_of):
    gm = table_of("biohazard", Hunter=[(1, 1)], Brute=[(4, 1)])
    gm.click((1, 1))
    gm.hover((4, 1))
    gm.press("T")
    gm.push("Torso", gm.card)
    answer(gm, 14, 11)
    assert gm.sheet("Brute 1").value("hp") == 180 - 45


def test_treating_an_ally_ends_the_worst_wound_and_its_timer(table_of):
    gm = table_of("biohazard", Officer=[(1, 1)], Medic=[(2, 1)])
    for wound in ("Leg wound", "Incapacitated"):
        sheets.add_condition(gm.campaign, [gm.id("Officer")], wound)
    gm.act((1, 1))
    gm.press("Return")
    assert [each.name for each in gm.sheet("Officer").conditions] == ["leg_wound"]


def test_the_start_list_asks_for_no_totals(table_of):
    gm = table_of("biohazard", Officer=[(1, 1)], Walker=[(4, 1)])
    gm.tab(gm.window.cast.tabs, "Initiative")
    rows = gm.window.initiative.start_form.fighters.rows.values()
    assert [(tick.isVisible(), total.isVisible()) for tick, total in rows] == [(True, False)] * 2
