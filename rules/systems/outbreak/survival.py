"""Pre-turn checks, food, finds and encounters."""

import re

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Choose,
    ClearCondition,
    Effect,
    Emit,
    Lookup,
    Outcome,
    Roll,
    Ruling,
    Say,
    SetCondition,
    SetSide,
    SetText,
    SetValue,
    Spawn,
)
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import listed, plural
from rules.sheets.fields import from_presets
from rules.sheets.sheet import Applied, Sheet
from rules.sheets.values import Values
from rules.systems.toolkit import (
    add_items,
    healed,
    number,
    picked,
    say_numbers,
    set_items,
    text,
    use_one,
)

_ROLL_FOR_IT = "Roll for it"
_PLAYS_ON = "The player plays on"
_DIRECTIONS = {
    "up": (0, -1),
    "up and right": (1, -1),
    "right": (1, 0),
    "down and right": (1, 1),
    "down": (0, 1),
    "down and left": (-1, 1),
    "left": (-1, 0),
    "up and left": (-1, -1),
}


def _roll_on(label: str, rows: list[str]) -> Lookup[str]:
    if not rows:
        raise Refusal(f"The table for {label} is empty. Fill it in under House rules.")
    return Lookup(Roll(label, prepare(f"d{len(rows)}"), None), tuple(enumerate(rows, 1)))


def _table(attempt: Attempt, key: str) -> list[str]:
    return [
        row.strip()
        for row in re.split("[,;\n]", text(attempt.actor.game.rules, key))
        if row.strip()
    ]


def pre_turn(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    who = attempt.actor.who.key
    if text(actor, "kind") != "human":
        return Outcome()
    turns = number(attempt.scope, "rounds")
    if turns > (most := max(1, number(actor.game.rules, "longest_wait"))):
        turns = most
        yield Say(lambda: f"The wait counts as {plural(int(most), 'turn')}")
    effects: list[Effect] = [SetValue(who, "since_meal", number(actor, "since_meal") + turns)]
    if number(actor, "since_meal") < 8 <= number(actor, "since_meal") + turns:
        effects.append(SetCondition(who, Applied("hungry")))
    sick = number(actor, "infected_for") + turns if actor.value("infected") else 0
    effects.append(SetValue(who, "infected_for", sick))
    if sick >= number(actor, "turns_at") and not actor.value("turning"):
        effects.append(SetCondition(who, Applied("turning")))
    if text(actor, "sought") and not actor.value("finding"):
        effects.append(SetCondition(who, Applied("finding")))
    unspent = max(0, number(actor, "points")) if actor.who.hero else 0
    effects.append(SetValue(who, "must_spend", int(unspent > 0)))
    if unspent:
        yield say_numbers(actor, lambda: f"{plural(int(unspent), 'stat point')} to spend first")
    return Outcome(True, 0, tuple(effects))


def turn(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    who = attempt.actor.who.key
    plays_on = (
        actor.who.hero
        and (yield Choose("as a zombie", (_PLAYS_ON, "The GM takes over"), actor.who)) == _PLAYS_ON
    )
    if not plays_on:
        yield Emit(SetSide(who, "enemy"))
    return Outcome(
        True,
        0,
        (
            SetText(who, "kind", "zombie"),
            SetValue(who, "since_meal", 0),
            SetValue(who, "must_spend", 0),
            ClearCondition(who, "infected"),
        ),
    )


def search(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    test = prepare(
        "d100 <= (@actor.willpower + @actor.perception) / 2 + 20 + @modifier", attempt.scope
    )
    if not (yield Ruling("Success", (yield Roll("search", test, actor.who, own=True)), flag=True)):
        yield Say(lambda: "Nothing turns up")
        return Outcome(False)
    yield Say(lambda: "Something turns up, to be handed over next turn")
    sought = f"{text(actor, 'sought')} {text(attempt.scope, 'kind')}".strip()
    return Outcome(True, 0, (SetText(actor.who.key, "sought", sought),))


def hand_over(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    names = []
    for kind in text(attempt.actor, "sought").split():
        rows = _table(attempt, f"loot_{kind}")
        name = yield Choose(
            f"finds {kind.replace('_', ' ')}", (_ROLL_FOR_IT, *dict.fromkeys(rows)), actor.who
        )
        names.append((yield _roll_on("the find", rows)) if name == _ROLL_FOR_IT else name)
    yield add_items(actor, from_presets(actor.specs["items"], [{"name": name} for name in names]))
    yield Say(lambda: f"{actor.name} finds {listed(names) or 'nothing'}")
    return Outcome(True, 0, (SetText(actor.who.key, "sought", ""),))


def loot(attempt: Attempt) -> Action[Outcome]:
    actor = attempt.actor
    stash = attempt.cast["target"]
    protection = text(stash, "protection")
    passed = True
    effects: list[Effect] = []
    if protection != "none":
        roll = Roll(
            "protected check", prepare("d100 + @modifier >= 50", attempt.scope), actor.who, own=True
        )
        passed = yield Ruling("Success", (yield roll), flag=True)
    if not passed and protection == "locked":
        yield Say(lambda: "It stays locked")
        return Outcome(False)
    if not passed:
        harm = yield Ruling("Trap damage", (yield Roll("trap", prepare("@trap", stash), stash.who)))
        yield Say(lambda: f"A trap does {harm} damage")
        effects.append(SetValue(actor.who.key, "hp", number(actor, "hp") - harm))
    items = stash.items("items") if stash.who != actor.who else []
    yield set_items(stash, "items", [] if items else [dict(i.stored) for i in stash.items("items")])
    yield add_items(actor, [item.stored for item in items])
    yield Say(lambda: f"{actor.name} takes {listed([item.name for item in items]) or 'nothing'}")
    return Outcome(bool(passed), 0, (*effects, SetText(stash.who.key, "protection", "none")))


def eat(attempt: Attempt) -> Action[Outcome]:
    return (yield from _eat(attempt.actor, picked(attempt, "ration")))


def _eat(eater: Sheet, ration: Values) -> Action[Outcome]:
    who = eater.who.key
    yield use_one(eater, ration)
    return Outcome(True, 0, (SetValue(who, "since_meal", 0), ClearCondition(who, "hungry")))


def mealtime(attempt: Attempt) -> Action[Outcome]:
    """In a fight a meal takes an action, so it is left to the player."""
    actor = attempt.actor
    food = [i for i in actor.items("items") if i.value("feeds") and number(i, "quantity") > 0]
    if food and not attempt.fighting:
        return (yield from _eat(actor, food[0]))
    yield Say(lambda: "Eating takes an action" if food else "There is nothing to eat")
    return Outcome(False)


def aid(attempt: Attempt) -> Action[Outcome]:
    kit = picked(attempt, "kit")
    patient = attempt.cast["target"]
    if patient.out:
        yield Say(lambda: "It is too late for that")
        return Outcome(False)
    healing = yield Ruling(
        "Healing", max(0, number(kit, "heals") + number(attempt.scope, "modifier"))
    )
    yield use_one(attempt.actor, kit)
    return Outcome(True, 0, (SetValue(patient.who.key, "hp", healed(patient, healing)),))


def encounter(attempt: Attempt) -> Action[Outcome]:
    row = yield _roll_on("the type", _table(attempt, "encounters"))
    kind, _, many = row.rpartition(" ")
    if not kind:
        raise Refusal(
            f"An encounter is a name and a number or dice, as in “Shambler 2d4”, not “{row}”."
        )
    count = max(0, (yield Roll("the number", prepare(f"{many} + @modifier", attempt.scope))))
    direction = yield _roll_on("the direction", list(_DIRECTIONS))
    away = int(
        (yield Roll("the distance", prepare("@encounter_distance", attempt.actor.game.rules)))
    )
    across, down = _DIRECTIONS[direction]
    yield Emit(Spawn(attempt.actor.who.key, kind, int(count), (across * away, down * away)))
    yield Say(lambda: f"{count} × {kind}, {plural(away, 'cell')} {direction}")
    return Outcome()
