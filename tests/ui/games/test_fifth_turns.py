"""A turn of the fifth edition as it is played from the window, with its inputs counted."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QPushButton

from tests.helpers import log_text
from tests.ui.games.fifth_table import Inputs, fight_of
from ui.features.opportunities.offer_bar import OfferBar
from ui.features.sheet.text import TextPart
from vtt.operations import characters, fights, sheets
from vtt.records.log import LogEntry


def chips(widget):
    return [chip.text() for chip in widget.chips]


def picked(gm):
    return gm.card.call.action, *gm.card.call.params["with"]


def test_a_power_is_picked_by_its_name_and_shows_what_is_left(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Wizard", (2, 2)), ("Goblin", (9, 2)))
    under_order = gm.window.initiative.deeds
    with Inputs() as inputs:
        gm.push("Level 3 · 2/2 ▾", under_order)
        gm.choose("Fireball\t2 slots")
    assert (picked(gm), inputs.count) == (("area", "Fireball"), 2)
    assert gm.window.rect().contains(gm.card.geometry())

    gm.push("Ray of Frost", gm.card)
    gm.click((9, 2))
    assert picked(gm) == ("attack", "Ray of Frost")
    assert not gm.card.params.folded.isVisible()
    gm.press("Left")
    assert (picked(gm), gm.card.call.target) == (("attack", "Fire Bolt"), gm.id("Goblin 1"))

    gm.press("Esc")
    sheets.type_value(gm.campaign, gm.id("Wizard"), "slots_3", "0")
    (spent,) = [each for each in under_order.chips.chips if each.property("spent")]
    assert spent.text() == "Level 3 · 0/2 ▾"
    gm.command("magic mis")
    assert picked(gm) == ("area", "Magic Missile")

    gm.press("Esc")
    (block,) = [
        each.body for each in gm.window.findChildren(TextPart) if "Dagger" in each.body.text()
    ]
    gm.click((block, QPoint(12, 7)))
    assert picked(gm) == ("attack", "Fire Bolt")

    gm.press("Esc")
    gm.tab(gm.window.sheet.tabs, "Powers")
    gm.push("Use Ray of Frost", gm.window.sheet)
    assert picked(gm) == ("attack", "Ray of Frost")


def test_a_party_on_paper_is_made_in_one_form_and_calls_its_totals(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Skeleton", (3, 2)), ("Ogre", (13, 2)))
    gm.command("heroes on paper")
    form = gm.dialog()
    for text in ("Mara", "16", "38", "Tam", "14", "many", ""):
        gm.type(text, "Return")
    assert form.problem.text().startswith("Tam: Maximum")
    form.rows[1][2].setText("27")
    gm.push("Add", form)
    gm.come_back()
    mara = gm.id("Mara")
    assert [gm.sheet("Tam").value(key) for key in ("armour_class", "hp")] == [14, 27]

    gm.window.live.play(
        lambda cup: fights.join_fight(gm.campaign, gm.token("Mara").scene_id, {mara: None}, cup)
    )
    gm.type("23", "Return")
    assert gm.order[0] == "Mara"

    # It is not her turn, the ogre is far off, and this is not her last attack.
    gm.window.focus.select_character(mara)
    gm.hover((13, 2))
    with Inputs() as inputs:
        gm.press("T")
        gm.type("20 17", "Return")
    assert (gm.sheet("Ogre 1").value("hp"), inputs.count) == (59 - 17, 7)
    assert "critical" not in log_text(gm.campaign)

    gm.hover((3, 2))
    gm.press("T")
    assert not gm.card.objection.isVisible()
    gm.undoable(lambda: gm.type("n20 5b", "Return"))
    assert gm.sheet("Skeleton 1").value("hp") == 13 - 2 * 5
    assert "A critical hit" in log_text(gm.campaign)

    sheets.add_condition(gm.campaign, [mara], "concentrating")
    gm.press("Shift+D")
    gm.type("24 fire", "Return")
    gm.type("11", "Return")
    assert (gm.sheet("Mara").value("hp"), gm.sheet("Mara").value("concentrating")) == (14, 0)

    gm.command("spell or breath")
    gm.push("Sphere", gm.card)
    for key, text in ("dc", "25"), ("damage", "28"):
        gm.click(gm.card.params.form.editors[key].widget)
        gm.type(text)
    gm.click((13, 2))
    gm.press("Return")
    assert gm.sheet("Ogre 1").value("hp") == 59 - 17 - 28


def test_a_dragon_s_multiattack_its_legendary_actions_and_an_attack_on_one_who_leaves(
    start, tmp_path
):
    cast = ("Adult Red Dragon", (5, 5)), ("Fighter", (3, 5)), ("Cleric", (7, 5))
    gm = fight_of(start, tmp_path, *cast)
    for hero in ("Fighter", "Cleric"):
        sheets.type_value(
            gm.campaign, gm.id(hero), "immunities", "piercing, slashing, bludgeoning, fire"
        )
    bar = gm.window.findChild(OfferBar)
    entries = len(gm.campaign.find(LogEntry))

    def multiattack():
        gm.hover((3, 5))
        with Inputs() as inputs:
            gm.press("T")
            gm.click((7, 5))
            assert chips(gm.card.blows.chips) == [
                "Bite → Fighter",
                "Claw → Fighter",
                "Claw → Cleric",
            ]
            assert not gm.card.objection.isVisible()
            assert gm.window.stage.rect().contains(gm.card.geometry())
            gm.press("Return")
        assert inputs.count == 3

    gm.undoable(multiattack)
    assert len(gm.campaign.find(LogEntry)) == entries + 1
    assert "Claw at Cleric" in log_text(gm.campaign)

    gm.press("N")
    gm.push("More ▾", gm.window.initiative.deeds)
    gm.choose("Dash")
    gm.press("Return")
    assert gm.window.initiative.left.text().endswith("60 ft left")
    gm.drag((3, 5), (3, 13))
    assert "moved" not in gm.message
    assert [each.text() for each in bar.findChildren(QPushButton) if each.isVisible()][-3:] == [
        "Bite",
        "Claw",
        "Tail",
    ]
    gm.undoable(lambda: gm.push("Claw", bar))
    assert log_text(gm.campaign).startswith("Adult Red Dragon 1 attacks Fighter with Claw")
    assert "Overruled" not in log_text(gm.campaign)
    assert not bar.isVisible()

    gm.press("N")
    assert "3 legendary left" in " ".join(each.text() for each in bar.findChildren(QLabel))
    gm.push("Tail Attack", bar)
    gm.click((7, 5))
    assert not gm.card.objection.isVisible()
    gm.press("Return")
    assert (gm.selected, bar.isVisible()) == (["Cleric"], False)
    gm.press("N")
    assert "2 legendary left" in " ".join(each.text() for each in bar.findChildren(QLabel))


def test_a_blow_at_one_who_is_deleted_goes_back_to_the_target(start, tmp_path):
    cast = ("Adult Red Dragon", (5, 5)), ("Fighter", (3, 5)), ("Cleric", (7, 5))
    gm = fight_of(start, tmp_path, *cast)
    gm.hover((3, 5))
    gm.press("T")
    gm.click((7, 5))
    gm.window.live.do(characters.delete_character, gm.id("Cleric"))
    assert chips(gm.card.blows.chips) == ["Bite → Fighter", "Claw → Fighter", "Claw → Fighter"]
    assert not gm.card.objection.isVisible()


def test_shield_is_offered_in_the_same_bar(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Goblin", (3, 2)), ("Wizard", (2, 2)))
    gm.act((2, 2), 10, 3)
    assert gm.sheet("Wizard").value("hp") == 32 - 5
    gm.undoable(lambda: gm.press("Shift+E"))
    assert [gm.sheet("Wizard").value(key) for key in ("hp", "slots_1")] == [32, 3]
