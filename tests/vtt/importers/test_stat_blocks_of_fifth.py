"""The fifth edition's readers, on made-up monsters and on the real bestiaries."""

import json
from pathlib import Path

import pytest

from rules.actions.attempt import Attempt
from rules.actions.report import resolve
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import load_system
from rules.sheets.sheet import Identity, Sheet
from tests.helpers import dice
from tests.vtt.importers.monster_oracle import harm, judged, sheets_of
from tests.vtt.stat_blocks import CLOUD_OF_MIDGES, DITCH_REEVE, LAMP_WITCH, MIRE_DRAKE
from vtt.importers.stat_blocks.reading import read_pasted
from vtt.media.pictures import unwatched


def read(text):
    text = text if isinstance(text, str) else json.dumps(text)
    return read_pasted(text, load_system("fifth"), unwatched)


def sheet(text):
    (only,) = sheets_of(read(text), make_game(load_system("fifth"))).values()
    return only


def has(values, **wanted):
    assert {key: str(values.value(key)) for key in wanted} == {k: str(v) for k, v in wanted.items()}


def power(of, name):
    return next(each for each in of.items("powers") if each.name == name)


def routines(of):
    return [each.value("attacks") for each in of.items("routines")]


def played(action, actor, name, *faces, **target):
    victim = Sheet(actor.game, Identity(2, "Target", hero=False), {"max_hp": 99, **target})
    attempt = Attempt(action, actor, victim, {"with": name} if name else {}, distance=1, span=5)
    after = resolve(attempt, dice(*faces)).sheets
    return after.get(1, actor), after.get(2, victim)


def test_the_head_of_an_older_block_from_a_pdf():
    drake = sheet(MIRE_DRAKE)
    assert drake.name == "Mire Drake"
    assert drake.problems() == []
    has(drake, size="large", creature_type="dragon (marsh)", alignment="neutral evil", speed=30)
    has(drake, armour_class=16, max_hp=95, dexterity=8, wisdom=12, charisma=9, challenge=6)
    has(drake, constitution_save=7, charisma_save=-1, sleight_of_hand=2, passive_perception=14)
    has(drake, immunities="poison", condition_immunities="poisoned, prone", darkvision=90)
    has(drake, pack_tactics=1, legendary_resistances=2, legendary_actions=2, dim_light=15)
    has(drake, regeneration=5, regeneration_stopped_by="fire, radiant", senses="blindsight 10 ft.")
    physical = {f"nonmagical {each}" for each in ("bludgeoning", "piercing", "slashing")}
    assert set(drake.value("resistances").split(", ")) == {"cold", *physical}
    walker = next(each for each in drake.items("traits") if each.name == "Reed Walker")
    assert walker.value("text").endswith("Sunken Fen. Nobody knows why.")
    assert read(MIRE_DRAKE).remarks == ["text only: Reed Walker and Sink"]


def test_its_attacks_are_played_as_printed():
    drake = sheet(MIRE_DRAKE)
    assert harm(drake, "attack", "Bite", 10, armour_class=17) == 24 + 6
    assert harm(drake, "attack", "Bite", 10, armour_class=18) == 0
    assert harm(drake, "attack", "Bite", 10, immunities="acid") == 24
    assert harm(drake, "attack", "Claw", 14) == 11 + 12
    assert harm(drake, "attack", "Claw", 15) == 11 + 6
    assert played("attack", drake, "Tail", 15, 1)[1].value("escape_dc") == 17
    assert not played("attack", drake, "Tail", 15, 1, size="large")[1].value("grappled")
    assert harm(drake, "attack", "Lash (Costs 2 Actions)", 15) == 12
    has(power(drake, "Lash"), cost="legendary", legendary_cost=2, reach=15, bonus=7)
    assert routines(drake) == ["Bite, Claw 2", "Bite, Claw, Tail"]


def test_its_breaths_are_spent_and_recharge_together():
    drake = sheet(MIRE_DRAKE)
    has(power(drake, "Tar Breath"), shape="line", size=40, width=10, from_self=1)
    assert [harm(drake, "area", "Tar Breath", face) for face in (13, 14)] == [36, 18]
    has(power(drake, "Fog Breath"), shape="cone", size=20, rounds=10, save_ends=1)
    spent, victim = played("area", drake, "Fog Breath", 12)
    assert victim.value("frightened")
    turn_start = drake.game.system.turns.turn_start
    for face, is_ready in ((4, 0), (5, 1)):
        after, _ = played(turn_start, spent, "", face)
        has(power(after, "Tar Breath"), ready=is_ready)
        has(power(after, "Fog Breath"), ready=is_ready)


def test_a_newer_block_in_markdown():
    witch = sheet(LAMP_WITCH)
    has(witch, size="medium", challenge="1/2", initiative=5, dexterity=16, charisma_save=6)
    has(witch, immunities="radiant", condition_immunities="blinded, charmed", armour_class=14)
    assert routines(witch) == ["Wick 2", "Wick, Spark", "Spark 2"]
    has(power(witch, "Wick"), condition="blinded", rounds=1)
    assert harm(witch, "attack", "Spark", 15) == 4
    has(power(witch, "Flare"), shape="sphere", size=10, range=90, from_self=0, uses=2, per="day")
    has(power(witch, "Burning Hands"), needs_slot=0, dc=15)
    assert harm(witch, "area", "Fireball", 14) == 60
    assert read(LAMP_WITCH).remarks == [
        "partly text: Spark",
        "spells that are text only: Count Moths",
    ]


def test_a_record_of_each_program():
    reeve = sheet(DITCH_REEVE)
    has(reeve, initiative=3, wisdom_save=5, slots_1=3, slots_2=0, spell_ability="wisdom")
    has(power(reeve, "Rake"), reach=5, range=20, long_range=60)
    assert [harm(reeve, "attack", each, 15) for each in ("Rake", "Rake (two hands)")] == [8, 10]
    assert [harm(reeve, "area", "Sacred Flame", face) for face in (11, 12)] == [16, 0]
    midges = sheet(CLOUD_OF_MIDGES)
    has(midges, speed=35, stealth=-2, challenge="1/4", darkvision=15, passive_perception=6)
    has(power(midges, "Stings"), recharge=3, reach=5)
    assert [harm(midges.with_value("hp", hp), "attack", "Stings", 15) for hp in (16, 15)] == [
        24,
        12,
    ]


@pytest.mark.parametrize(
    "export",
    [
        [DITCH_REEVE, DITCH_REEVE],
        {"Creatures.k1": DITCH_REEVE, "Spells.k2": {"Name": "Ditch"}},
        {"ImprovedInitiative.Creatures.k1": json.dumps(DITCH_REEVE), "Skip": "true"},
        {
            "SavedEncounters.k": {
                "Combatants": [{"StatBlock": DITCH_REEVE | {"HP": {"Value": 1}}}]
            },
            "Creatures.k1": DITCH_REEVE,
        },
    ],
)
def test_each_shape_of_export_gives_the_monster_once(export):
    assert read(export).entries == read(DITCH_REEVE).entries


@pytest.mark.parametrize(
    "scores",
    [
        "STR\n19 (+4)\nDEX\n8 (-1)\nCON\n18 (+4)\nINT\n7 (-2)\nWIS\n12 (+1)\nCHA\n9 (-1)",
        "STR\tDEX\tCON\tINT\tWIS\tCHA\n19\t8\t18\t7\t12\t9",
        "STR DEX CON\n19 (+4) 8 (-1) 18 (+4)\nINT WIS CHA\n7 (-2) 12 (+1) 9 (-1)",
        "MOD SAVE MOD SAVE\nS tr 19 +4 +4 D ex 8 -1 -1 Con18 +4 +7\nInt 7 -2 -2 Wis 12 +1 +1 Cha 9 -1 -1",  # noqa: E501
    ],
)
def test_each_layout_of_scores(scores):
    start, end = MIRE_DRAKE.index("STR"), MIRE_DRAKE.index("\nSaving")
    drake = sheet(MIRE_DRAKE[:start] + scores + MIRE_DRAKE[end:])
    has(drake, strength=19, dexterity=8, constitution=18, intelligence=7, wisdom=12, charisma=9)


def test_several_blocks_stay_apart():
    together = read(f"{MIRE_DRAKE}\n{LAMP_WITCH}".replace("\n", "\r\n\r\n"))
    assert together.entries == [*read(MIRE_DRAKE).entries, *read(LAMP_WITCH).entries]


@pytest.mark.parametrize(
    ("right", "damaged", "remark"),
    [
        ("(2d10\n+ 4)", "(2d?0 + 4)", "text only: Reed Walker, Bite"),
        ("(2d10\n+ 4)", "(2d10 4)", "text only: Reed Walker, Bite"),
        ("+7 to hit, reach 10", "7 to hit, reach 10", "text only: Reed Walker, Bite"),
        ("Class 16 (caked mud)", "Class 11 + its age", "fill in by hand: Armor Class"),
        ("Points 95 (10d10 + 40)", "Points 10d10", "fill in by hand: Hit Points"),
        ("8 (−1) 18", "18", "fill in by hand: Scores"),
        ("one\nwith its bite", "one with its horn", "Multiattack"),
    ],
)
def test_what_is_damaged_stays_text_and_is_reported(right, damaged, remark):
    roster = read(MIRE_DRAKE.replace(right, damaged))
    assert remark in " ".join(roster.remarks)
    (entry,) = roster.entries
    (whole,) = read(MIRE_DRAKE).entries
    assert all(whole.values[key] == n for key, n in entry.values.items() if isinstance(n, int))
    assert all(
        each in whole.values["powers"] for each in entry.values["powers"] if "damage" in each
    )
    assert all(each in whole.values["routines"] for each in entry.values.get("routines", ()))
    assert damaged in str(entry.values)


def test_other_text_is_refused_in_plain_words():
    with pytest.raises(Refusal, match="has no stat block"):
        read("The door has AC 15 and\n20 hit points.")


@pytest.mark.parametrize("name", ["5e-database", "improved-initiative"])
def test_the_real_bestiaries_play_as_their_structured_values_say(name):
    folder = Path(__file__).parents[4] / "shared" / "bestiaries"
    if not folder.is_dir():
        pytest.skip("the real bestiaries are not in ../shared/bestiaries")
    text = (folder / f"{name}.json").read_text(encoding="utf-8")
    sheets = sheets_of(read(text), make_game(load_system("fifth")))
    assert len(sheets) == len(json.loads(text))
    records = json.loads((folder / "5e-database.json").read_text(encoding="utf-8"))
    for what, (count, wrong) in judged(sheets, records).items():
        assert (count > 25, wrong) == (True, []), what


@pytest.mark.parametrize(
    ("printed", "speed", "others"),
    [
        ("30 ft .", 30, ""),
        ("40 ft., Fly 80 ft.", 40, "Fly 80 ft."),
        ("0 ft., fly 50 ft.", 50, "walk 0 ft., fly 50 ft."),
    ],
)
def test_a_scanned_page_with_letters_for_digits_and_a_page_number(printed, speed, others):
    text = f"""Toll Keeper
Medium humanoid, neutral
Armor Class 12
Hit Points 9 (2d8)
Speed {printed}
STR DEX CON INT WIS CHA
10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0)
Challenge 1 (200 XP)
ACTIONS
Pole. Melee Weapon Attack: +4 to hit, reach 10 ft ., one target. Hit: 7 (ldlO + 2) piercing damage.
186
Sling. Ranged Weapon Attack: +4 to hit, range 30/ 120 ft., one target. Hit: 5 (I d 6) cold damage.
"""
    keeper = sheet(text)
    has(keeper, speed=speed, speed_notes=others)
    assert [each.value("damage").text for each in keeper.items("powers")] == ["1d10+2", "1d6"]
    has(power(keeper, "Pole"), reach=10)
    has(power(keeper, "Sling"), long_range=120)
    assert read(text).remarks == []
