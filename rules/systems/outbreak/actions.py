"""Outbreak's Python rules, by the key of the action that the system file leaves without steps."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome
from rules.systems.outbreak import food, survival, turn_start
from rules.systems.outbreak.combat import OutbreakAttack, resist_infection
from rules.systems.toolkit import SimpleRule, number


def infection_test(attempt: Attempt) -> Action[Outcome]:
    """Play the infection test by itself, without a zombie's blow."""
    return resist_infection(attempt.actor, number(attempt.scope, "modifier"))


# Each function is named for the key of its action.
_SIMPLE = (
    infection_test,
    turn_start.pre_turn,
    turn_start.after_fight,
    turn_start.turn,
    survival.search,
    survival.hand_over,
    survival.loot,
    food.eat,
    food.mealtime,
    survival.aid,
    survival.encounter,
)
RULES = dict.fromkeys(("melee", "throw", "shoot"), OutbreakAttack) | {
    play.__name__: partial(SimpleRule, play) for play in _SIMPLE
}
