"""The fifth edition in the spellings that people type, and in its corners."""

import pytest

from rules.errors import Refusal
from tests.rules.systems.fifth_sheets import Played, attempt, conditions, creature

PRINTED = "cold; bludgeoning, piercing, and slashing from nonmagical attacks"


def test_a_choice_can_be_cut_short_while_that_is_unambiguous(vtt):
    save = "act fifth area --json dc=15 ability=DEX damage=6 target.dexterity=20 --dice 10"
    assert vtt(save)["damage"] == 0
    vtt("act fifth check skill=per", status=1)
    assert "not “per”" in vtt.err


@pytest.mark.parametrize(
    ("text", "resisted", "even_if_magical"),
    [
        (PRINTED, "cold bludgeoning piercing slashing", "cold"),
        ("nonmagical bludgeoning, piercing and slashing", "bludgeoning piercing slashing", ""),
        ("bludgeoning, nonmagical slashing", "bludgeoning slashing", "bludgeoning"),
        ("Fire and cold damage.", "fire cold", "fire cold"),
    ],
)
def test_fif_5_resistances_are_read_as_books_print_them(text, resisted, even_if_magical):
    victim = creature("Victim", resistances=text)
    assert victim.problems() == []
    for magical, expected in ((False, resisted), (True, even_if_magical)):
        halved = {
            kind
            for kind in ("cold", "fire", "bludgeoning", "piercing", "slashing")
            if Played(attempt(victim, "take", amount="8", type=kind, magical=magical)).damage == 4
        }
        assert halved == set(expected.split())


@pytest.mark.parametrize(
    "key", ["resistances", "vulnerabilities", "immunities", "condition_immunities"]
)
def test_fif_5_a_misspelt_defence_is_pointed_out(key):
    assert [each.key for each in creature("Victim", **{key: "fier"}).problems()] == [key]


def test_fif_1_proficient_saves_can_be_abbreviated():
    sheet = creature("Victim", save_proficiencies="Str and CON")
    assert [sheet.value(f"{each}_save") for each in ("strength", "constitution", "wisdom")] == [
        2,
        2,
        0,
    ]


def test_fif_9_a_condition_can_stand_among_the_immunities():
    victim = creature("Victim", immunities="Poison; Poisoned")
    tried = attempt(
        creature("Mage"), "area", victim, ability="none", damage="0", condition="poisoned, prone"
    )
    assert conditions(Played(tried).target) == {"prone"}


def test_fif_8_three_successes_ticked_by_hand_are_stable_until_the_next_blow():
    hero = creature("Fighter", hp=0, death_successes=3)
    assert conditions(hero) == {"unconscious", "stable"}
    hurt = Played(attempt(hero, "take", amount="2")).actor
    assert (hurt.value("dying"), hurt.value("death_successes"), hurt.value("death_failures")) == (
        1,
        0,
        1,
    )


def test_fif_10_too_low_a_slot_takes_no_dice_away():
    tried = attempt(creature("Mage"), "area", creature("Victim"), using="Fireball", slot=2)
    assert tried.objections() == ["Slot must be at least 3."]
    assert Played(tried, *[2] * 8, 1).damage == 16


def test_fif_9_a_save_that_fails_with_no_roll_is_told_once():
    played = Played(attempt(creature("Victim", "stunned"), "save", ability="dexterity"))
    assert played.lines == ["Victim cannot move, and fails the save"]


def test_a_power_is_named_with_or_without_its_plural_and_a_wrong_name_lists_them():
    owlbear = creature("Owlbear")
    assert attempt(owlbear, "attack", creature("Victim"), using="claw").item_name == "Claws"
    with pytest.raises(Refusal, match="Try Beak or Claws"):
        attempt(owlbear, "attack", creature("Victim"), using="Tail").objections()


def test_the_harm_of_a_multiattack_is_not_put_down_to_the_fright_before_it():
    dragon = creature("Adult Red Dragon", routines=[{"attacks": "Frightful Presence, Claw"}])
    tried = attempt(dragon, "multiattack", creature("Victim"))
    lines = Played(tried, 2, 15, 1, 1).lines
    (fright,) = (each for each in lines if "Frightened" in each)
    assert "hit points" not in fright
    assert lines[-1] == "Victim: hit points 100 → 90"


def test_odds_tell_of_no_kill_where_there_is_no_target(vtt):
    assert "kill" not in vtt("act fifth death_save actor.hp=0 actor.death_failures=2 --odds")


def test_a_dc_that_was_never_called_is_objected_to_and_no_guess_is_kept():
    hero = creature("Pia", hero=True, on_paper=True)
    victim = creature("Victim")
    hero = Played(attempt(hero, "area", victim, using="Magic Missile"), 1, 1, 1).actor
    assert attempt(hero, "area", victim, using="Fireball").objections() == ["DC is not given."]
    assert attempt(hero, "area", victim, using="Fireball", dc=14).objections() == []


@pytest.mark.parametrize(("action", "faces"), [("trap", (1, 4, 3)), ("linger", (4, 3, 1))])
def test_a_trap_and_an_area_that_stays_tell_their_damage_once(action, faces):
    tried = attempt(
        creature("Victim"), action, ability="dexterity", dc=13, dice="2d10", type="fire"
    )
    told = [each for each in Played(tried, *faces).lines if each.endswith("damage")]
    assert told == ["Victim takes 7 fire damage"]
