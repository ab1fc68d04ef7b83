"""Areas of the fifth edition, aimed and rolled from the window."""

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from tests.helpers import log_text, wall_up
from tests.ui.games.fifth_table import Inputs, fight_of
from tests.ui.hands import ALT
from ui.render.mark_art import paint_mark
from ui.state.focus import Aim
from vtt.operations import settings, sheets, stages
from vtt.records.log import LogEntry

PACK = [(8, 4), (9, 4), (10, 4), (8, 5), (10, 5), (8, 6), (9, 6), (11, 6)]


def struck(gm):
    return [chip.text() for chip in gm.card.victims.chips if chip.isChecked()]


def test_a_fireball_on_eight_goblins_takes_four_inputs_and_is_one_entry(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Wizard", (2, 2)), *(("Goblin", each) for each in PACK))
    entries = len(gm.campaign.find(LogEntry))

    def cast():
        with Inputs() as inputs:
            gm.push("Level 3 · 2/2 ▾", gm.window.initiative.deeds)
            gm.choose("Fireball\t2 slots")
            gm.click((9.4, 5.4))
            gm.settle()
            # Dexterity +2 against DC 15 fails on 12 of 20. 8d6 has a mean of 28, and half 13.75.
            assert [chip.figures[:2] for chip in gm.card.victims.chips] == [("60%", "22.3")] * 8
            gm.press("Return")
        assert inputs.count == 4

    gm.undoable(cast)
    (entry,) = gm.campaign.find(LogEntry)[entries:]
    assert [line.fate.name for line in entry.lines if line.fate] == [
        f"Goblin {n}" for n in range(1, 9)
    ]
    assert all(gm.sheet(f"Goblin {n}").value("hp") < 7 for n in range(1, 9))
    assert (gm.sheet("Wizard").value("slots_3"), gm.window.focus.marks.shown) == (1, {})


def test_a_shape_follows_the_pointer_is_placed_moved_and_spares_whom_the_gm_says(start, tmp_path):
    cast = ("Wizard", (2, 2)), ("Fighter", (7, 5)), ("Goblin", (9, 5)), ("Orc", (12, 9))
    gm = fight_of(start, tmp_path, *cast)
    wall_up(gm.campaign, gm.window.focus.scene, (11, 7), (11, 14))
    marks = gm.window.focus.marks.shown
    gm.command("fireball")
    assert struck(gm) == ["Goblin 1"]  # until the pointer comes, it is where it does most good
    gm.hover((8.4, 5.4))
    assert (marks["aim"].start, marks["aim"].public) == ((900, 600), False)
    assert struck(gm) == ["Fighter", "Goblin 1"]
    assert gm.card.victims.summary.text().startswith("2 caught · 1 friend")

    gm.hover((10.3, 9.4))
    assert struck(gm) == []  # the orc is behind the wall
    gm.click((10.7, 9.4))
    assert (struck(gm), marks["aim"].public) == (["Orc 1"], True)
    assert gm.card.objection.text() == "A wall is between Wizard and that place."
    gm.hover((3, 9))
    assert struck(gm) == ["Orc 1"]

    gm.click((8.2, 5.2), keys=ALT)
    assert marks["aim"].start == pytest.approx((870, 570), abs=3)
    gm.click((8.4, 5.4))
    gm.press("Left", "Up")
    assert marks["aim"].start == (800, 500)
    gm.push("Fighter", gm.card.victims)
    assert struck(gm) == ["Goblin 1"]
    gm.press("Return")
    assert "Goblin 1" in log_text(gm.campaign)
    assert "Fighter" not in log_text(gm.campaign)

    gm.command("lightning bolt")
    gm.click((2, 9))
    assert (marks["aim"].start, struck(gm)) == (pytest.approx((250, 300)), [])
    gm.press("Left", "Left", "Left", "Left")
    assert struck(gm) == ["Fighter"]
    gm.press("Esc")
    assert (marks, gm.card.isVisible(), gm.canvas.hasFocus()) == ({}, False, True)


def test_the_heroes_saves_are_typed_as_totals_in_any_order(start, tmp_path):
    heroes = ("Fighter", (6, 5)), ("Rogue", (7, 6)), ("Cleric", (7, 5))
    gm = fight_of(start, tmp_path, ("Hell Hound", (4, 5)), ("Orc", (5, 5)), *heroes)
    settings.set_real_dice(gm.campaign, "heroes")
    gm.command("fire breath")
    gm.click((7, 5))
    assert struck(gm) == ["Orc 1", "Fighter", "Rogue", "Cleric"]
    gm.press("Return", "Up")
    gm.type("many", "Return")
    assert gm.card.prompt.line.selectedText() == "many"
    gm.type("21", "Return")
    gm.type("9", "Return")
    gm.undoable(lambda: gm.press("Return"))
    lines = {line.fate.name: line for line in gm.campaign.newest(LogEntry, 1)[0].lines if line.fate}
    assert [line.by for line in lines.values()] == ["program", "table", "program", "table"]
    assert (lines["Fighter"].fate.verdict, lines["Cleric"].fate.verdict) == ("fails", "saves")
    assert lines["Cleric"].fate.damage == lines["Fighter"].fate.damage // 2


def test_a_wall_is_turned_and_on_a_stage_the_victims_are_picked(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Wizard", (2, 5)), ("Orc", (7, 5)), ("Ogre", (12.5, 9.5)))
    focus = gm.window.focus
    wall = {"name": "Wall", "kind": "save", "shape": "line", "size": 30, "range": 60, "damage": "1"}
    sheets.set_list(gm.campaign, gm.id("Wizard"), "powers", [wall])
    focus.take_aim(Aim(gm.id("Wizard"), None, "area"))
    gm.click((9, 5))
    assert (focus.marks.shown["aim"].start[0], struck(gm)) == (pytest.approx(950), [])
    gm.drag((9, 5), (11, 5))
    assert struck(gm) == ["Orc 1"]
    gm.press("R", "R", "R")
    assert struck(gm) == []
    gm.press("Esc")

    stage = stages.add_stage(gm.campaign)
    orc = stages.bring_on_stage(gm.campaign, stage.id, gm.id("Orc"))
    focus.show_scene(stage.id)
    focus.take_aim(Aim(gm.id("Wizard"), None, "area"))
    assert struck(gm) == []
    gm.click(gm.point(focus.token_of(orc.character_id).at))
    gm.undoable(lambda: gm.press("Return"))
    assert gm.campaign.sheet(orc.character_id).value("hp") == 14


def test_after_a_breath_pointing_at_a_hero_opens_the_multiattack_again(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Adult Red Dragon", (4, 5)), ("Fighter", (6, 5)))
    sheets.type_value(gm.campaign, gm.id("Fighter"), "max_hp", "500")
    sheets.type_value(gm.campaign, gm.id("Fighter"), "hp", "500")
    gm.command("fire breath")
    gm.click((6, 5))
    assert gm.card.typing_hint.text() == "A typed number goes to the damage dice."
    gm.press("Return", "N", "N")
    gm.hover((6, 5))
    gm.press("T")
    assert gm.card.call.action == "multiattack"


def test_a_hero_on_paper_casts_a_fireball_by_its_name(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Fighter", (2, 2)), *(("Goblin", each) for each in PACK))
    sheets.type_value(gm.campaign, gm.id("Fighter"), "on_paper", "yes")
    gm.command("fireb")
    gm.click((9.4, 5.4))
    assert gm.card.params.form.editors["dc"].widget.text() == ""
    assert not gm.card.roll_button.isEnabled()
    gm.type("15", "Return")
    assert len(struck(gm)) == 8
    gm.type("27", "Return")
    assert gm.sheet("Fighter").value("called_dc") == 15
    fates = [line.fate for line in gm.campaign.newest(LogEntry, 1)[0].lines if line.fate]
    assert len(fates) == 8
    assert all(each.damage == (13 if each.escapes else 27) for each in fates)
    gm.command("spell or breath")
    assert gm.card.call.params.get("with") != ["Fireball"]
    gm.press("Escape")
    gm.command("fireb")
    assert gm.card.params.form.editors["dc"].widget.text() == "15"
    assert gm.card.roll_button.isEnabled()


def test_spirit_guardians_list_no_friend_and_their_outline_crosses_no_name(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Cleric", (5, 5)), ("Fighter", (6, 5)), ("Orc", (5, 7)))
    gm.command("spirit guardians")
    gm.settle()
    assert [chip.name for chip in gm.card.victims.chips] == ["Orc 1"]

    (mark,) = gm.window.focus.marks.shown.values()
    to_screen = gm.canvas.viewportTransform()
    size = gm.canvas.viewport().size()
    rim = to_screen.map(QPointF(*mark.fill.outline[0]))
    plate = QRectF(rim - QPointF(20, 20), rim + QPointF(20, 20))

    def is_crossed(plates):
        image = QImage(size, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            paint_mark(painter, mark, to_screen, 14, size, lambda *_: plates)
        part = image.copy(plate.toRect())
        return any(bytes(part.constBits()))

    assert (is_crossed([]), is_crossed([plate])) == (True, False)
    under_orc = to_screen.map(QPointF(*gm.token("Orc 1").at))
    assert any(
        abs(each.center().x() - under_orc.x()) < 1 and each.top() > under_orc.y()
        for each in gm.canvas.pieces.name_plates(to_screen, QRectF(gm.canvas.rect()))
    )
