"""The actions that the system file leaves without steps."""

from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome
from rules.systems.outbreak import survival
from rules.systems.outbreak.combat import OutbreakAttack, resist_infection
from rules.systems.toolkit import Simple, number


def infection_test(attempt: Attempt) -> Action[Outcome]:
    return resist_infection(attempt.actor, number(attempt.scope, "modifier"))


_SIMPLE = (
    infection_test,
    survival.pre_turn,
    survival.turn,
    survival.search,
    survival.hand_over,
    survival.loot,
    survival.eat,
    survival.mealtime,
    survival.aid,
    survival.encounter,
)
RULES = dict.fromkeys(("melee", "throw", "shoot"), OutbreakAttack) | {
    play.__name__: partial(Simple, play) for play in _SIMPLE
}
