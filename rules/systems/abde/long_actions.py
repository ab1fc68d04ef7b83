"""What takes several actions, and resolves on the last."""

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Outcome, Say
from rules.numbers import Number
from rules.systems.ledger import Ledger
from rules.systems.toolkit import number, picked, set_items, text
from rules.words import slug

# The long actions that change whether someone is out of armour, and what they leave that at.
_ARMOUR_OFF_AFTER = {"putting_on_armour": 0, "taking_off_armour": 1}


def load(attempt: Attempt) -> Action[Outcome]:
    """Start loading a weapon, which takes as many actions as the weapon says."""
    weapon = picked(attempt, "weapon")
    what = f"loading the {weapon.name}"
    return (yield from _start(attempt, what, number(weapon, "load"), weapon.name))


def begin(attempt: Attempt) -> Action[Outcome]:
    """Start anything else that takes several actions, such as putting armour on."""
    scope = attempt.scope
    return (yield from _start(attempt, text(scope, "what"), number(scope, "actions")))


def finish(attempt: Attempt) -> Action[Outcome]:
    """End what the actor was busy with, now that its actions are spent."""
    return (yield from _finish(Ledger([attempt.actor]), attempt))


def _start(attempt: Attempt, what: str, actions: Number, loading: str = "") -> Action[Outcome]:
    """Make the actor busy for the actions after this one. Out of a fight it is done at once."""
    ledger = Ledger([attempt.actor])
    ledger.set(attempt.actor, busy_with=what, loading=loading)
    if actions <= 1 or not attempt.fighting:
        return (yield from _finish(ledger, attempt))
    ledger.put_on(attempt.actor, "busy", int(actions) - 1)
    return ledger.outcome()


def _finish(ledger: Ledger, attempt: Attempt) -> Action[Outcome]:
    """Load the weapon, or put armour on or off if that is what the work was."""
    actor = ledger.now(attempt.actor)
    yield Say(lambda: "Done")
    work = slug(text(actor, "busy_with")).replace("armor", "armour")
    if name := text(actor, "loading"):
        weapons = actor.items("weapons")
        items = [dict(weapon.stored) for weapon in weapons]
        for weapon, stored in zip(weapons, items, strict=True):
            if weapon.name == name and not weapon.value("loaded"):
                stored["loaded"] = True
                break
        yield set_items(actor, "weapons", items)
    elif work in _ARMOUR_OFF_AFTER:
        ledger.set(actor, armour_off=_ARMOUR_OFF_AFTER[work])
    return ledger.outcome()
