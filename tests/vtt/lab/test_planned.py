"""What a game says that hordes and the lab are to do or leave, and the odds that they share."""

import pytest
from pytest import approx

from rules.actions.odds import action_odds
from rules.combat.attack_choice import Tactics, Turn
from rules.loading.trial_run import mistakes_in
from rules.tactics.advice import Adviser
from rules.tactics.judgement import Judgement
from rules.tactics.repertoire import Place
from tests.helpers import dice
from tests.rules.games import hero, monster, roll, small_game
from tests.rules.systems.fifth_sheets import attempt, creature, game

HARM = 'do = "change", who = "target", field = "hp", to = "@target.hp - @damage"'


def judgement_of(played):
    return Judgement(played, Tactics(5, 0, lambda sheet: sheet), lambda sheet: sheet)


def openings(judgement, actor, target):
    own, other = map(judgement.profiles.of, (actor, target))
    return judgement.repertoire.openings(own.kit, own.form, other.form, Place(1, 1, Turn()))


@pytest.mark.parametrize(
    ("planned", "is_done"),
    [("false", False), ('"@actor.skill > 7"', False), ('"@actor.skill > 6"', True)],
)
def test_an_action_is_done_only_while_it_is_planned(planned, is_done):
    text = small_game(roll("damage", "d6"), HARM, keys=f"planned = {planned}")
    actor, target = hero(text), monster(text)
    judgement = judgement_of(actor.game)
    assert bool(openings(judgement, actor, target)) == is_done
    assert bool(judgement.tactics.best_attack(actor, target, 1, 1, Turn())) == is_done


@pytest.mark.parametrize(
    ("damage_die", "is_sensible", "hp"), [(3, True, 35), (2, True, 33), (3, False, 32)]
)
def test_a_planned_offer_is_taken_by_the_sensible_when_it_holds(damage_die, is_sensible, hp):
    rogue = creature("Rogue")
    blow = attempt(creature("Orc"), "attack", rogue)
    adviser = Adviser(judgement_of(game()), lambda who: is_sensible and who == rogue.who.id)
    outcome = dice(19, damage_die).play(adviser.guide(blow))
    assert 38 - outcome.damage == hp


def test_only_an_offer_can_be_planned():
    text = small_game('do = "choose", name = "way", options = ["A", "B"], planned = true')
    assert "wait = false" in str(mistakes_in(text)[0])


@pytest.mark.parametrize("name", ["blessed", "prone", "warded", "dodging", "helped", "surging"])
def test_shared_odds_are_those_of_the_very_sheets(name):
    judgement = judgement_of(game())
    for actor, target in (
        (creature("Wolf", name), creature("Rogue")),
        (creature("Wolf"), creature("Rogue", name)),
    ):
        (bite,) = openings(judgement, actor, target)
        odds = action_odds(attempt(actor, "attack", target))
        assert bite.prospect.success == approx(odds.success)
        assert bite.prospect.damage == approx(odds.damage.mean, rel=0.01)


def test_rough_odds_of_a_breath_have_few_amounts_and_nearly_the_true_mean():
    dragon, fighter = creature("Adult Red Dragon"), creature("Fighter", max_hp=200)
    found = openings(judgement_of(game()), dragon, fighter)
    (breath,) = (each for each in found if each.option.choice.params == {"with": ["Fire Breath"]})
    odds = action_odds(attempt(dragon, "area", fighter, using="Fire Breath"))
    assert len(breath.prospect.target.wounds) <= 16 < len(odds.damage.values)
    assert breath.prospect.damage == approx(odds.damage.mean, rel=0.01)
