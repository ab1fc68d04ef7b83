"""What a tripwire does once it is sprung."""

import re
from itertools import product

import pytest

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.loading.system_files import read_system, shipped_ids, system_text
from tests.helpers import at, contents, dice
from tests.vtt.zones.webs import box
from vtt.operations import (
    actions,
    copy_records,
    corrections,
    notes,
    roll_tables,
    springing,
    tokens,
    tripwires,
)
from vtt.queries.corrections import can_correct, corrected_answers
from vtt.queries.situations import call_on_map
from vtt.queries.trap_odds import harm_in_words, peril_of
from vtt.queries.tripwires import effects_in_words, trap_actions
from vtt.records.log import ActionCall, LogEntry
from vtt.records.notes import RollTable
from vtt.records.tripwires import Harm
from vtt.records.zones import Zone


@pytest.mark.parametrize(
    ("half", "faces", "lost"),
    [(True, (8, 3, 4), 7), (True, (9, 3, 4), 3), (False, (9,), 0)],
)
def test_any_save_of_a_game_can_stand_before_plain_damage(pits, half, faces, lost):
    hero = pits.place("Fighter", 1, 2)  # +3, so 9 or more saves
    hp = pits.hp(hero)
    harm = Harm("save", {"bonus": "strength_bonus", "difficulty": 12}, "2d6", half)
    pit = pits.lay(box(3, 2, 3, 2), harm=harm)
    pits.move(hero, 6, 2)
    # 2d6 has the mean 7, and its half, rounded down, 3.25.
    assert pits.odds(pit, hero).startswith("Fighter: success 60% · mean damage")
    assert float(pits.odds(pit, hero).split()[-1]) == pytest.approx(
        0.4 * 7 + 0.6 * 3.25 * half, abs=0.051
    )
    pits.spring(*faces)
    assert hp - pits.hp(hero) == lost
    assert "save" in pits.told and not re.search(
        "Place|Difficulty|>= 12|≥ 12|against 12", pits.told
    )


@pytest.mark.parametrize("game", shipped_ids())
def test_a_new_trap_and_each_save_that_it_offers_work_in_every_game(make_pits, game):
    pits = make_pits(game)
    campaign, system = pits.campaign, pits.campaign.game.system
    hero = pits.place(pits.first("hero"), 1, 2)
    trap = tripwires.add_trap(campaign, pits.scene.id, (333, 222)).id
    pits.move(hero, 6, 2)
    assert "mean damage" in pits.odds(trap, hero)
    for action in ("", *trap_actions(system)):
        tripwires.change_harm(campaign, trap, action=action)
        if not (action and action == system.trap):
            tripwires.change_harm(campaign, trap, damage="2", half=True)
        hp = pits.hp(hero)
        assert "mean damage" in pits.odds(trap, hero)
        springing.spring_tripwire(campaign, pits.halts[0].id, Cup())
        assert pits.hp(hero) < hp, action
        campaign.undo()


def test_what_is_no_damage_is_refused_and_changes_nothing(pits):
    trap = tripwires.add_trap(pits.campaign, pits.scene.id, at(3, 2)).id
    before = contents(pits.campaign)
    for changes in {"damage": "lots"}, {"damage": "2d"}, {"action": "attack"}:
        with pytest.raises(Refusal):
            tripwires.change_harm(pits.campaign, trap, **changes)
    assert contents(pits.campaign) == before


def test_an_ambush_of_lurkers_and_an_encounter_starts_a_fight_and_is_copied_whole(pits, make_pits):
    campaign, hero = pits.campaign, pits.place("Fighter", 1, 2)
    lurkers = [pits.token(pits.place("Brigand", 6, row)).id for row in (6, 7)]
    tokens.set_hidden(campaign, lurkers, True)
    pack = roll_tables.save_table(campaign, RollTable(0, "Pack", "3 [[Wolf]]", encounter=True))
    note = notes.add_note(campaign, "The den", "It stinks.")
    pits.lay(box(3, 0, 7, 4), lurkers=tuple(lurkers), encounter=pack.id, note=note.id)
    effects = ["ends the move", "shows “The den”", "brings in 2 Brigands", "brings in “Pack”"]
    for goal in campaign, make_pits("d20").campaign:
        (copy,) = copy_records.copy_records(goal, campaign, [pits.scene])
        assert effects_in_words(goal, goal.find(Zone, scene_id=copy.id)[0]) == effects

    pits.move(hero, 6, 2)
    before = contents(campaign)
    springing.spring_tripwire(campaign, pits.halts[0].id, Cup())
    here = campaign.tokens(pits.scene.id)
    assert len(here) == len(pits.order.members) == 6 and not any(each.hidden for each in here)
    assert all(each.x < 800 for each in here) and len({each.at for each in here}) == 6
    campaign.undo()
    assert contents(campaign) == before


@pytest.mark.parametrize("half", [True, False])
def test_the_fifth_edition_s_trap_has_the_odds_of_its_dice_and_keeps_its_dc_secret(make_pits, half):
    pits = make_pits("fifth")
    hero = pits.place("Fighter", 1, 2, hp="=6", resistances="fire")
    trap = tripwires.add_trap(pits.campaign, pits.scene.id, at(3, 2)).id
    typed = {"dc": 17, "dice": "3d6", "type": "fire", "condition": "restrained", "half": half}
    for key, value in typed.items():
        tripwires.type_param(pits.campaign, trap, key, str(value))
    pits.move(hero, 6, 2)

    bonus = pits.sheet(hero).value("dexterity_save")
    harms = [
        (sum(dice) if die + bonus < 17 else sum(dice) // 2 * half) // 2
        for die in range(1, 21)
        for dice in product(range(1, 7), repeat=3)
    ]
    mean, down = sum(harms) / len(harms), sum(each >= 6 for each in harms) / len(harms)
    saved, shown_mean, shown_down = map(float, re.findall(r"[\d.]+", pits.odds(trap, hero)))
    assert (saved, shown_mean) == (5 * (4 + bonus), round(mean, 1))
    assert shown_down == pytest.approx(100 * down, abs=0.5)

    pits.spring(2, 1, 2, 3)
    assert (pits.hp(hero), pits.conditions(hero)) == (3, {"restrained"})
    assert "sets off a trap" in pits.told and "17" not in pits.told


def test_a_trap_s_condition_runs_out_on_the_clock(make_pits):
    pits = make_pits("fifth")
    hero = pits.place("Fighter", 1, 2)
    trap = tripwires.add_trap(pits.campaign, pits.scene.id, at(3, 2)).id
    for key, text in {"ability": "none", "dice": "", "condition": "blinded", "rounds": "2"}.items():
        tripwires.type_param(pits.campaign, trap, key, text)
    pits.move(hero, 5, 2)
    pits.spring()
    pits.wait(6)
    assert pits.conditions(hero) == {"blinded"}
    pits.wait(12)
    assert pits.conditions(hero) == set()


def test_the_checker_refuses_a_trap_action_that_is_missing_or_needs_a_target():
    for action, cause in ("snare", "snare"), ("attack", "whoever sets it off"):
        with pytest.raises(Refusal, match=cause):
            read_system(f'trap = "{action}"\n{system_text("d20")}')


def correct(pits, word, text):
    entries = pits.campaign.newest(LogEntry, 9, corrected=False)
    entry = next(each for each in entries if each.replay and each.replay.deed.zone)
    (key,) = [each.key for each in entry.replay.answers if word in each.key.lower()]
    cup = Cup(lambda faces: 1, known=corrected_answers(entry, {key: text}))
    corrections.correct_entry(pits.campaign, entry.id, cup)
    return entry


@pytest.mark.parametrize("game", ["d20", "fifth"])
@pytest.mark.parametrize(("half", "saved"), [(True, 4), (False, 0)])
def test_correcting_a_save_redoes_its_damage_and_the_players_read_only_the_last(
    make_pits, game, half, saved
):
    pits = make_pits(game)
    hero = pits.place("Fighter", 1, 2)
    hp = pits.hp(hero)
    pits.lay(box(3, 2, 3, 2), harm=Harm("save", {}, "2d6", half))
    pits.move(hero, 6, 2)
    pits.spring(2, 4, 5)
    assert hp - pits.hp(hero) == 9 and "Fighter takes 9" in pits.told
    before = contents(pits.campaign)
    correct(pits, "amount", "6 2")
    assert hp - pits.hp(hero) == 8
    correct(pits, "save", "19")
    assert hp - pits.hp(hero) == saved and not re.search("takes [89]", pits.told)
    correct(pits, "save", "3")
    assert hp - pits.hp(hero) == (8 if half else 2)  # a save that took none has kept no dice
    for _ in range(3):
        pits.campaign.undo()
    assert pits.hp(hero) == hp - 9
    assert contents(pits.campaign) == before


def test_a_save_is_not_corrected_against_a_trap_that_has_changed_since(pits):
    hero = pits.place("Fighter", 1, 2)
    pit = pits.lay(box(3, 2, 3, 2), harm=Harm("save", {}, "d6"))
    pits.move(hero, 6, 2)
    pits.spring(2, 4)
    assert can_correct(pits.campaign, pits.entry("save"))
    tripwires.change_harm(pits.campaign, pit, damage="9d6")
    assert not can_correct(pits.campaign, pits.entry("save"))


def test_the_mean_of_plain_damage_counts_resistance(make_pits):
    pits = make_pits("fifth")
    hero = pits.place("Fighter", 1, 2, resistances="fire")
    pit = pits.lay(box(3, 2, 3, 2), harm=Harm("save", {"dc": 15}, "2d6 fire", half=True))
    saved = (6 + pits.sheet(hero).value("dexterity_save")) / 20
    totals = [a + b for a, b in product(range(1, 7), repeat=2)]
    mean = sum(saved * (each // 4) + (1 - saved) * (each // 2) for each in totals) / 36
    assert pits.odds(pit, hero).endswith(f"mean damage {mean:.1f}")
    words = harm_in_words(peril_of(pits.campaign, pits.zone(pit), pits.token(hero)))
    assert "dexterity, DC 15" in words and words.endswith("2d6 damage, or half")


@pytest.mark.parametrize(
    ("harm", "kept"),
    [
        (Harm("trap"), "2d10"),
        (Harm("trap", {"dice": "3d4", "type": "fire"}), "3d4"),
        (Harm("save", {"ability": "wisdom"}, "2d6 fire"), "2d6"),
    ],
)
def test_a_trap_that_is_copied_to_another_game_keeps_its_dice(make_pits, harm, kept):
    source, goal = make_pits("fifth"), make_pits("outbreak").campaign
    source.lay(box(3, 2, 3, 2), harm=harm)
    copy_records.copy_records(goal, source.campaign, [source.scene])
    assert goal.find(Zone)[0].tripwire.harm == Harm(damage=kept)


def test_one_who_is_pushed_into_a_place_sets_it_off(make_pits):
    pits = make_pits("fifth")
    hero, orc = pits.place("Fighter", 1, 2), pits.place("Orc", 2, 2)
    pits.lay(box(3, 2, 3, 2), whom="monsters", harm=Harm(damage="4"))
    hp = pits.hp(orc)
    shove = ActionCall("shove", hero, orc, {"way": "push_away"})
    shove = call_on_map(pits.campaign, pits.scene.id, shove)
    actions.resolve_action(pits.campaign, pits.scene.id, shove, dice(20, 1))
    assert (pits.cell(orc), len(pits.halts), pits.hp(orc)) == ((3, 2), 1, hp)
    pits.spring()
    assert (pits.cell(orc), pits.halts, pits.hp(orc)) == ((3, 2), (), hp - 4)
