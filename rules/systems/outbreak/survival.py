"""Finds, stashes, first aid and encounters."""

import re

from rules.actions.attempt import Attempt
from rules.actions.requests import (
    Action,
    Choose,
    Effect,
    Emit,
    Lookup,
    Outcome,
    Roll,
    Ruling,
    Say,
    SetText,
    SetValue,
    Spawn,
)
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import listed, plural
from rules.sheets.fields import from_presets
from rules.systems.toolkit import (
    add_items,
    healed,
    number,
    picked,
    set_items,
    text,
    use_one,
)

_ROLL_FOR_IT = "Roll for it"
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
    """Return the request for one of some equally likely rows."""
    if not rows:
        raise Refusal(f"The table for {label} is empty. Fill it in under House rules.")
    return Lookup(Roll(label, prepare(f"d{len(rows)}"), None), tuple(enumerate(rows, 1)))


def _house_table(attempt: Attempt, key: str) -> list[str]:
    """Return the rows of a table that is written under House rules."""
    rows = re.split("[,;\n]", text(attempt.actor.game.rules, key))
    return [row.strip() for row in rows if row.strip()]


def search(attempt: Attempt) -> Action[Outcome]:
    """Search for a kind of thing, on Willpower and Perception. A find comes next turn."""
    actor = attempt.actor
    test = prepare(
        "d100 <= (@actor.willpower + @actor.perception) / 2 + 20 + @modifier", attempt.scope
    )
    rolled = yield Roll("search", test, actor.who, own=True)
    found = yield Ruling("Success", rolled, flag=True)
    if not found:
        yield Say(lambda: "Nothing turns up")
        return Outcome(False)
    yield Say(lambda: "Something turns up, to be handed over next turn")
    sought = f"{text(actor, 'sought')} {text(attempt.scope, 'kind')}".strip()
    return Outcome(effects=(SetText(actor.who.id, "sought", sought),))


def hand_over(attempt: Attempt) -> Action[Outcome]:
    """Give a searcher what they found: for each find, an item picked or rolled from its table."""
    actor = attempt.actor
    names = []
    for kind in text(attempt.actor, "sought").split():
        rows = _house_table(attempt, f"loot_{kind}")
        options = (_ROLL_FOR_IT, *dict.fromkeys(rows))
        name = yield Choose(f"finds {kind.replace('_', ' ')}", options, actor.who)
        if name == _ROLL_FOR_IT:
            name = yield _roll_on("the find", rows)
        names.append(name)
    yield add_items(actor, from_presets(actor.specs["items"], [{"name": name} for name in names]))
    yield Say(lambda: f"{actor.name} finds {listed(names) or 'nothing'}")
    return Outcome(effects=(SetText(actor.who.id, "sought", ""),))


def loot(attempt: Attempt) -> Action[Outcome]:
    """Take all of the target's items.

    A protected stash needs a check first. On a failure a lock holds, while a trap does its damage
    and the items are still taken.
    """
    actor = attempt.actor
    stash = attempt.cast["target"]
    protection = text(stash, "protection")
    passed = True
    effects: list[Effect] = []
    if protection != "none":
        check = prepare("d100 + @modifier >= 50", attempt.scope)
        rolled = yield Roll("protected check", check, actor.who, own=True)
        passed = yield Ruling("Success", rolled, flag=True)
    if not passed and protection == "locked":
        yield Say(lambda: "It stays locked")
        return Outcome(False)
    if not passed:
        rolled = yield Roll("trap", prepare("@trap", stash), stash.who)
        harm = yield Ruling("Trap damage", rolled)
        yield Say(lambda: f"A trap does {harm} damage")
        effects.append(SetValue(actor.who.id, "hp", number(actor, "hp") - harm))
    items = stash.items("items") if stash.who != actor.who else []
    kept = [] if items else [dict(item.stored) for item in stash.items("items")]
    yield set_items(stash, "items", kept)
    yield add_items(actor, [item.stored for item in items])
    names = list(dict.fromkeys(item.name for item in items))
    yield Say(lambda: f"{actor.name} takes {listed(names) or 'nothing'}")
    effects.append(SetText(stash.who.id, "protection", "none"))
    return Outcome(bool(passed), effects=tuple(effects))


def aid(attempt: Attempt) -> Action[Outcome]:
    """Use up a kit to heal the target by the kit's amount. It does nothing for the dead."""
    kit = picked(attempt, "kit")
    patient = attempt.cast["target"]
    if patient.out:
        yield Say(lambda: "It is too late for that")
        return Outcome(False)
    amount = number(kit, "heals") + number(attempt.scope, "modifier")
    healing = yield Ruling("Healing", max(0, amount))
    yield use_one(attempt.actor, kit)
    return Outcome(effects=(SetValue(patient.who.id, "hp", healed(patient, healing)),))


def encounter(attempt: Attempt) -> Action[Outcome]:
    """Roll a random encounter and place it: what, how many, in which direction, how far off."""
    row = yield _roll_on("the type", _house_table(attempt, "encounters"))
    kind, _, count_dice = row.rpartition(" ")
    if not kind:
        raise Refusal(
            f"An encounter is a name and a number or dice, as in “Shambler 2d4”, not “{row}”."
        )
    rolled = yield Roll("the number", prepare(f"{count_dice} + @modifier", attempt.scope))
    count = max(0, rolled)
    direction = yield _roll_on("the direction", list(_DIRECTIONS))
    distance = yield Roll("the distance", prepare("@encounter_distance", attempt.actor.game.rules))
    away = int(distance)
    across, down = _DIRECTIONS[direction]
    yield Emit(Spawn(attempt.actor.who.id, kind, int(count), (across * away, down * away)))
    yield Say(lambda: f"{count} × {kind}, {plural(away, 'cell')} {direction}")
    return Outcome()
