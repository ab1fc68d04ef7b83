"""The checks before a turn, and the infection that they count towards its end."""

import math
from functools import partial

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Choose,
    ClearCondition,
    Effect,
    Emit,
    Outcome,
    Roll,
    Say,
    SetCondition,
    SetSide,
    SetText,
    SetValue,
    sheets_after,
)
from rules.dice.prepare import prepare
from rules.numbers import plural
from rules.sheets.sheet import Applied, Sheet
from rules.systems.outbreak import food
from rules.systems.toolkit import number, say_numbers, text

_PLAYS_ON = "The player plays on"


def pre_turn(attempt: Attempt) -> Action[Outcome]:
    """Play the checks before a turn: hunger, infection, a find, unspent points, and the GM's own.

    Several turns can pass at once. The GM's checks are then rolled only for the last, as nobody
    acted in the others.
    """
    actor = attempt.actor
    effects: list[Effect] = []
    if text(actor, "kind") == "human":
        who = actor.who.id
        turns = max(1, int(number(attempt.scope, "turns")))
        since_meal = yield from food.pass_turns(actor, turns, attempt.fighting)
        effects.append(SetValue(who, "since_meal", since_meal))
        effects += _count_infection(actor, turns)
        if text(actor, "sought") and not actor.value("finding"):
            effects.append(SetCondition(who, Applied("finding")))
        unspent = max(0, int(number(actor, "points"))) if actor.who.hero else 0
        if unspent:
            yield say_numbers(actor, lambda: f"{plural(unspent, 'stat point')} to spend first")
        effects.append(SetValue(who, "must_spend", int(unspent > 0)))
        effects.append(SetValue(who, "has_played", 1))
        effects.append(SetValue(who, "in_fight", int(attempt.fighting)))
    if actor.items("checks"):
        yield from _roll_own_checks(sheets_after([actor], effects)[actor.who.id])
    return Outcome(effects=tuple(effects))


def _count_infection(person: Sheet, turns: int) -> list[Effect]:
    """Return the effects of some turns on someone's infection, if they have one."""
    who = person.who.id
    if not person.value("infected"):
        return [SetValue(who, "infected_for", 0)]
    effects: list[Effect] = [SetValue(who, "infected_for", number(person, "infected_for") + turns)]
    if turns >= number(person, "turns_to_go") and not person.value("turning"):
        effects.append(SetCondition(who, Applied("turning")))
    return effects


def _roll_own_checks(sheet: Sheet) -> Action[None]:
    """Roll the checks that the GM has put on a sheet. What follows from them is the GM's to say."""
    for check in sheet.items("checks"):
        stat = text(check, "stat")
        bonus = number(check, "bonus")
        chance = f"@{stat} + {bonus}" if stat in sheet.specs else str(bonus)
        passed = yield Roll(check.name, prepare(f"d100 <= {chance}", sheet), sheet.who, own=True)
        yield Say(partial("{}: {}".format, check.name, "passed" if passed else "failed"))


def after_fight(attempt: Attempt) -> Action[Outcome]:
    """Have the hungry eat, and let an infected corpse count the longer turns outside a fight."""
    actor = attempt.actor
    who = actor.who.id
    yield from food.eat_if_hungry(actor)
    if not actor.value("in_fight"):
        return Outcome()
    effects: list[Effect] = [SetValue(who, "in_fight", 0)]
    for held in actor.applied:
        if held.name == "rising" and held.due is not None and held.due > attempt.clock:
            turns = math.ceil((held.due - attempt.clock) / actor.game.system.turns.round_seconds)
            seconds = 60 * max(1, int(number(actor.game.rules, "turn_minutes")))
            effects.append(SetCondition(who, replace(held, due=attempt.clock + turns * seconds)))
    return Outcome(effects=tuple(effects))


def turn(attempt: Attempt) -> Action[Outcome]:
    """Turn someone into a zombie, on the enemy's side whoever plays it. The dead rise unhurt."""
    actor = attempt.actor
    who = actor.who.id
    plays_on = False
    if actor.who.hero:
        choice = yield Choose("as a zombie", (_PLAYS_ON, "The GM takes over"), actor.who)
        plays_on = choice == _PLAYS_ON
    yield Emit(SetSide(who, "enemy"))
    effects: list[Effect] = [
        SetText(who, "kind", "zombie"),
        SetText(who, "sought", ""),
        SetValue(who, "plays_on", int(plays_on)),
        SetValue(who, "since_meal", 0),
        SetValue(who, "must_spend", 0),
        *(ClearCondition(who, name) for name in ("infected", "turning", "rising", "finding")),
    ]
    if actor.value("dead"):
        effects.append(SetValue(who, "hp", number(actor, "max_hp")))
    return Outcome(effects=tuple(effects))
