import re

from tests.helpers import contents, log_text
from ui.features.sheet.lists import ListPart
from vtt.operations.sheets import add_condition, type_value
from vtt.records.log import LogEntry
from vtt.records.scenes import Scene
from vtt.text.durations import show_clock


def marks(gm, name):
    (row,) = [each for each in gm.window.initiative.order.rows if each.look.name == name]
    return row.track.words


def acting(gm):
    pane = gm.window.initiative
    return pane.heading.text(), pane.scale.count.now, *gm.selected


def luck_buttons(gm):
    log = gm.window.log
    gm.settle()
    found = log.painter.offers(log.model.index(0))
    return {known[-1].text: (log.view.viewport(), box.center()) for box, known in found}


def pick(gm, key, text):
    gm.card.params.form.editors[key].widget.setFocus()
    gm.type(text)


def scroll_to(gm, widget):
    gm.window.sheet.pages.currentWidget().ensureWidgetVisible(widget)
    return widget


def open_card(gm, label):
    buttons = gm.window.sheet.pages.findChildren(type(gm.card.roll_button))
    gm.click(scroll_to(gm, next(each for each in buttons if each.text() == label)))


def test_two_rounds_with_a_parry_a_daze_and_a_point_of_luck(table_of):
    gm = table_of("abde", Knight=[(1, 1)], Bandit=[(2, 1)])
    gm.press("I")
    assert (marks(gm, "Knight"), marks(gm, "Bandit 1")) == ("phases 12, 6", "phases 9, 5")
    gm.act((2, 1))
    gm.settle()
    assert gm.card.forecast.bands.chances == ["0%", "15%", "25%", "50%", "10%"]
    assert gm.card.forecast.chart.isVisible()
    gm.throw(13)
    assert "Bandit 1 parries" in log_text(gm.campaign)
    gm.click(luck_buttons(gm)["Use Knight’s luck: hit"])
    gm.throw(30, "2 2 2 2 2 2")
    assert gm.sheet("Knight").value("luck") == 2
    assert gm.sheet("Bandit 1").value("hp") == 20
    assert "Use Knight’s luck: hit" not in luck_buttons(gm)
    gm.press("Ctrl+Z", "N")
    assert (acting(gm), gm.sheet("Knight").value("luck")) == (("Round 1", 9, "Bandit 1"), 3)

    gm.act((1, 1), 4, 30, "1")
    assert "1 damage to the chest" in log_text(gm.campaign)
    gm.press("K", "Return")
    assert [gm.sheet("Knight").value(key) for key in ("hp", "luck")] == [46, 2]
    gm.press("N")
    gm.act((2, 1), 2, 11, 30, "1 1 1 1 1 1")
    assert log_text(gm.campaign).splitlines()[1:] == [
        "Knight: d20 [2] to hit, needs 12",
        "Margin: 17 BCS − 5 OCD (1 CDA + 3 CPS + 1 PDB) − 2 = 10",
        "Heavy hit",
        "Bandit 1: d20 [11] Health, needs 10",
        "Bandit 1 fails the Health test",
        "Knight: d100 [30] location",
        "Dice: 4 BCD + 1 slash against leather + 1 BCS over 16 = 6d6",
        "Knight, damage: 6d6 [1, 1, 1, 1, 1, 1] = 6",
        "6 damage to the chest",
        "Bandit 1: hit points 32 → 26",
        "Bandit 1: Dazed",
    ]
    assert marks(gm, "Bandit 1") == "phases 9, 5 (dazed)"
    gm.press("N")
    assert (acting(gm), marks(gm, "Bandit 1")) == (("Round 2", 12, "Knight"), "phases 9, 5")
    gm.from_sheet("Defend")
    gm.press("Return", "N")
    gm.act((1, 1), 2)
    assert "Knight parries" in log_text(gm.campaign)
    gm.press("N", "N", "N")
    assert (acting(gm), gm.campaign.settings.clock) == (("Round 3", 12, "Knight"), 30)


def test_the_players_see_each_combatant_once_and_no_enemy_s_defence(table_of):
    gm = table_of("abde", Knight=[(1, 1)], Bandit=[(2, 1)])
    players = gm.open_players()
    gm.press("I")
    gm.act((2, 1), 12, 30, "1 1 1 1 1 1")
    assert [row.look.name for row in players.picture.view.turns.rows] == ["Knight", "Bandit"]
    assert not {"OCD", "needs", "leather"} & set(
        re.findall(r"\w+", repr(players.picture.view.roll))
    )


def test_a_standard_test_and_a_skill_roll_at_a_click(table_of):
    gm = table_of("abde", Burglar=[(1, 1)])
    gm.command("players roll real")
    gm.click(gm.values_with("dodge").rollers["dodge"])
    gm.throw(5)
    assert log_text(gm.campaign).splitlines() == [
        "Burglar takes a test",
        "Burglar: d20 [5] Dodge, needs 15",
        "Critical success",
    ]
    gm.tab(gm.window.sheet.tabs, "Skills")
    (skills,) = [p for p in gm.window.sheet.parts if isinstance(p, ListPart) and p.key == "skills"]
    gm.click(skills.cards[0].roller)
    gm.throw(15)
    assert "Lockpicking, needs 14\nFailure" in log_text(gm.campaign)
    skills.cards[1].roller.customContextMenuRequested.emit(skills.pos())
    gm.settle()
    assert (gm.card.title.text(), gm.card.forecast.chance.text()) == (
        "Burglar takes a test",
        "Success 75%",
    )


def test_the_planner_shows_cost_and_curve_and_is_one_step_that_moves_the_clock(table_of):
    gm = table_of("abde", Duellist=[(1, 0)], Knight=[(1, 1)])
    before = contents(gm.campaign)
    gm.tab(gm.window.sheet.tabs, "Skills")
    gm.from_sheet("Train")
    pick(gm, "skill", "Foil")
    gm.click((1, 0))
    pick(gm, "skill_2", "Music")
    gm.settle()
    assert gm.card.forecast.detail.text().startswith(
        "12 weeks, for 36gc, with Duellist\nFoil: 0 → 24, BCS 4"
    )
    curves = gm.card.forecast.lines.getPlotItem().listDataItems()
    assert [(each.name(), each.yData[-1]) for each in curves] == [("Foil", 24), ("Music", 14)]
    gm.push("Apply", gm.card)
    assert show_clock(gm.campaign.settings.clock) == "Day 85, 00:00:00"
    gm.press("Ctrl+Z")
    assert contents(gm.campaign) == before


def test_a_new_hero_is_led_through_points_race_and_starting_weeks(table_of):
    gm = table_of("abde")
    gm.push("+ Hero")
    gm.push("Go")
    gm.type("A tinker", "Return")
    gm.push("Go")
    gm.type("19")
    attributes = gm.values_with("strength")
    assert attributes.budgets["points"].text() == "Points: 149 of 170 · 21 left"
    assert attributes.problems.text() == "Strength can be at most 18."
    gm.press("Esc")
    gm.fill(strength=18, deftness=18, speed=14, health=18, wit=12)
    gm.push("Go")
    gm.push("Dwarf", gm.card)
    gm.push("Go")
    for _ in range(10):
        gm.press("Return", "Down")
    hero = gm.sheet("New hero")
    assert (hero.value("etw"), hero.problems(), gm.card.isVisible()) == (0, [], False)
    assert gm.window.sheet.guide.step.text().startswith("5 of 5")
    gm.push("Go")
    gm.choose("Broadsword")
    (weapons,) = [
        p for p in gm.window.sheet.parts if isinstance(p, ListPart) and p.key == "weapons"
    ]
    assert [card.holder.isChecked() for card in weapons.cards] == [False, True]
    gm.click(weapons.cards[0].holder)
    assert [each.value("in_hand") for each in gm.sheet("New hero").items("weapons")] == [1, 0]


def test_a_far_target_is_offered_the_weapon_that_reaches(table_of):
    gm = table_of("abde", Knight=[(7, 1)], Guard=[(1, 1)])
    gm.act((7, 1))
    assert (gm.card.params.values["weapon"], gm.card.objection.text()) == (["Crossbow"], "")


def test_hero_points_are_awarded_to_the_party_and_spent(table_of):
    gm = table_of("abde", Knight=[(1, 1)])
    gm.tab(gm.window.sheet.tabs, "Hero")
    gm.from_sheet("Award")
    gm.click(gm.card.params.form.editors["points"].widget)
    gm.type("70")
    gm.card.params.form.editors["party"].widget.click()
    gm.push("Apply", gm.card)
    assert gm.sheet("Ranger").value("hero_points") == 73
    gm.from_sheet("Attribute")
    gm.press("Return")
    knight = gm.sheet("Knight")
    assert (knight.value("strength"), knight.value("hero_points"), knight.problems()) == (17, 9, [])


def test_a_scene_measures_in_metres(table_of):
    gm = table_of("abde", Goblin=[(5, 1)], Knight=[(1, 1)])
    gm.command("grid")
    gm.press(*["Tab"] * 7)
    gm.type("1,5", "Return")
    assert gm.campaign.find(Scene)[0].grid.span == 1.5
    gm.press("I")
    assert gm.window.initiative.left.text() == "1 action · 4.5 m left"
    gm.act((5, 1))
    assert gm.card.objection.text() == "Goblin 1 is 6 m away. The Broadsword reaches 1 m."


def test_a_fall_a_fire_and_a_rest(table_of):
    gm = table_of("abde", Knight=[(1, 1)])
    gm.command("players roll real")
    open_card(gm, "Fall")
    gm.press("Return")
    gm.throw(13, "6 6")
    open_card(gm, "Affliction")
    gm.press("Return")
    gm.command("move the clock")
    gm.type("1 round", "Return")
    gm.throw("2 2", 12)
    assert (gm.sheet("Knight").value("hp"), gm.sheet("Knight").conditions) == (30, [])
    open_card(gm, "Rest")
    gm.press("Return")
    assert gm.sheet("Knight").value("hp") == 33


def test_a_poisoned_rest_stops_for_luck_and_then_goes_on(table_of):
    gm = table_of("abde", Knight=[(1, 1)])
    gm.command("players roll real")
    gm.fill(hp=7)
    add_condition(gm.campaign, [gm.id("Knight")], "Poisoned")
    open_card(gm, "Rest")
    gm.throw(10, 2, 16)
    assert gm.campaign.settings.clock == 60
    gm.push("Go on")
    gm.throw(1, 17)
    gm.click(luck_buttons(gm)["Use Knight’s luck: the poison ends"])
    assert [gm.sheet("Knight").value(key) for key in ("hp", "luck", "poisoned")] == [4, 2, 0]
    gm.push("Go on")
    assert show_clock(gm.campaign.settings.clock) == "Day 11, 00:00:00"
    assert (gm.sheet("Knight").value("hp"), gm.sheet("Knight").conditions) == (34, [])


def test_apply_all_in_a_fight_stops_at_a_roll_that_luck_could_change(table_of):
    gm = table_of("abde", Knight=[(1, 1)])
    gm.command("players roll real")
    gm.press("I")
    type_value(gm.campaign, gm.id("Knight"), "fire_seconds", "5")
    add_condition(gm.campaign, [gm.id("Knight")], "Burning")
    gm.press("N", "N")
    gm.push("Apply all")
    gm.throw("1 1", 13)
    gm.click(luck_buttons(gm)["Use Knight’s luck: the fire ends"])
    assert (gm.sheet("Knight").value("hp"), gm.sheet("Knight").conditions) == (44, [])


def test_a_wizard_is_offered_the_spell_that_suits_a_far_foe_or_a_friend(table_of):
    gm = table_of("abde", Guard=[(13, 12)], Knight=[(3, 1)], **{"Hedge Wizard": [(1, 1)]})
    gm.act((13, 12))
    assert gm.card.title.text() == "Hedge Wizard casts Fire Bolt at Guard 1"
    assert gm.card.objection.text() == ""
    gm.press("Esc")
    gm.act((3, 1))
    assert gm.card.title.text() == "Hedge Wizard casts Mend Flesh on Knight"


def test_the_players_are_not_asked_for_a_monster_s_tests(table_of):
    gm = table_of("abde", Goblin=[(2, 1)], Knight=[(1, 1)])
    gm.command("players roll real")
    gm.act((2, 1))
    gm.type("1 30 2 2 2 2 2 2", "Return")
    assert not gm.card.prompt.waiting
    answers = gm.campaign.newest(LogEntry, 1)[0].replay.answers
    rolled_for_them = [each.label for each in answers if each.by == "program"]
    assert rolled_for_them == ["Goblin 1, Health", "Goblin 1, System shock"]


def test_a_horde_s_turn_goes_to_a_member_who_can_act_and_the_hidden_stay_out(table_of):
    gm = table_of("abde", Knight=[(1, 1)], Goblin=[(6, 1), (7, 1)], Wolf=[(9, 9)])
    gm.click((9, 9))
    gm.press("H")
    type_value(gm.campaign, gm.id("Goblin 1"), "hp", "0")
    gm.press("I")
    assert not any("Wolf" in name for name in gm.order)
    gm.drag((5, 0), (8, 2))
    gm.press("Shift+I")
    for _ in range(6):
        if gm.window.focus.acting == gm.id("Knight"):
            gm.press("N")
    assert gm.window.focus.acting == gm.id("Goblin 2")
