"""Decides what a number typed on an action's card means: the action's amount, or a die."""

from dataclasses import replace

from rules.actions.attempt import Attempt
from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from rules.schema.formulas import holds
from rules.sheets.fields import NUMERIC
from rules.sheets.values import applies

_REFUSED = "refused"  # stands for the first roll of an attempt that cannot be played


def amount_param(attempt: Attempt) -> str | None:
    """Return the parameter that a typed number fills in, or None if that number is a die.

    An amount is what the action is all about, such as the points of an award or the height of
    a fall. So either the action rolls nothing, or its first roll has no dice without it.
    """
    first_roll = _first_roll(attempt)
    for key, param in attempt.spec.params.items():
        is_setting = first_roll and _is_test(attempt)
        takes_number = param.type == "dice" or (param.type in NUMERIC and not is_setting)
        is_asked = applies(param.show, attempt.scope.params) and not is_folded(attempt, key)
        if not (takes_number and is_asked):
            continue
        nothing = "0" if param.type == "dice" else 0
        without = replace(attempt, params={**attempt.params, key: nothing})
        if first_roll in (None, _REFUSED) or _first_roll(without) not in (first_roll, _REFUSED):
            return key
    return None


def is_folded(attempt: Attempt, key: str) -> bool:
    """Return whether the card keeps a parameter out of the way. A broken formula hides nothing."""
    folded = attempt.fields[key].folded
    if folded is None:
        return False
    try:
        return holds(folded, replace(attempt, target=attempt.target or attempt.actor).scope)
    except Refusal:
        return False


def _is_test(attempt: Attempt) -> bool:
    """Return whether dice decide if it succeeds. Its numbers are then settings, not amounts."""
    spec = attempt.spec
    if not spec.steps:
        return bool(spec.success_label or spec.bands)
    flow = attempt.flow
    return bool(flow.deciding_rolls or flow.tests or (flow.runs and spec.success))


def _first_roll(attempt: Attempt) -> str | None:
    """Return the key of the first roll that has dice, or None if there is none."""
    try:
        Cup(real=lambda who: True).play(attempt.play())
    except Waiting as waiting:
        return waiting.key
    except Refusal:
        return _REFUSED
    return None
