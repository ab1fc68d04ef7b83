"""Picks the item with which an action can be done."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from rules.actions.attempt import Attempt
from rules.errors import Refusal


def workable_params(attempt: Attempt) -> dict[str, Any]:
    """Return an attempt's parameters, with another item if only that would do, as at a distance."""
    params = dict(attempt.params)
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
