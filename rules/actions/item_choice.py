"""Picks the items that an action starts with."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.schema.formulas import holds


def preferred_items(attempt: Attempt, key: str) -> list[str]:
    """Return the names of the items that start ticked, where a parameter takes several."""
    field = attempt.fields[key]
    if field.type != "items" or field.prefer is None:
        return []
    return [item.name for item in attempt.options(key) if holds(field.prefer, item)]


def workable_params(attempt: Attempt) -> dict[str, Any]:
    """Return an attempt's parameters, with another item if only that would do, as at a distance.

    A parameter that takes several items starts with those that it prefers.
    """
    params = dict(attempt.params)
    for key in attempt.fields.keys() - params.keys():
        if preferred := preferred_items(attempt, key):
            params[key] = preferred
    attempt = replace(attempt, params=params)
    with suppress(Refusal):
        if not attempt.unmet():
            return params
        for key, field in attempt.fields.items():
            if field.type != "item":
                continue
            for item in attempt.options(key):
                other = {**params, key: [item.name]}
                if not replace(attempt, params=other).unmet():
                    return other
    return params
