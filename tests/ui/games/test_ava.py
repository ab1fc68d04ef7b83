from tests.helpers import log_text
from vtt.operations import sheets


def ticked(gm):
    rows = gm.window.initiative.start_form.fighters.rows
    return [gm.campaign.sheet(key).name for key, (tick, _) in rows.items() if tick.isChecked()]


def test_t_on_a_dying_ally_opens_mend_for_one_who_has_it(table_of):
    gm = table_of("ava", Warden=[(1, 1)], Artificer=[(3, 1)], Mender=[(2, 1)])
    sheets.type_value(gm.campaign, gm.id("Mender"), "abilities", "Tinker, Mend")
    sheets.type_value(gm.campaign, gm.id("Warden"), "hp", "=-3")
    gm.act((1, 1))
    assert gm.card.title.text() == "Mender uses Mend"
    gm.throw(4)
    assert gm.sheet("Warden").value("hp") == 3
    gm.click((3, 1))
    gm.act((1, 1))
    assert gm.card.title.text() == "Artificer heals Warden"


def test_a_beaten_monster_is_not_ticked_for_the_next_fight(table_of):
    gm = table_of("ava", Warden=[(1, 1)], Troll=[(2, 1)], Hexer=[(5, 1)])
    gm.press("I")
    sheets.type_value(gm.campaign, gm.id("Troll 1"), "hp", "=-3")
    gm.push("End", gm.window.initiative)
    gm.settle()
    assert ticked(gm) == ["Warden", "Hexer 1"]
    sheets.remove_condition(gm.campaign, [gm.id("Troll 1")], "Beaten")
    gm.settle()
    assert ticked(gm) == ["Warden", "Troll 1", "Hexer 1"]


def test_an_opposed_check_shows_its_pair_and_follows_the_attribute(table_of):
    gm = table_of("ava", Troll=[(2, 1)], Warden=[(1, 1)])
    gm.act((2, 1), action="Check")
    gm.settle()
    editors = gm.card.params.form.editors
    assert editors["against"].widget.currentText() == "Defense"
    assert "69%" in gm.card.forecast.chance.text()
    editors["attribute"].widget.setFocus()
    gm.press("Down", "Down", "Down")
    assert editors["against"].widget.currentText() == "Resistance"
    gm.throw(10, 9)
    assert "Warden fails" in log_text(gm.campaign)
