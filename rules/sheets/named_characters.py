"""Keeping the fields that name a character right, as characters are copied, hidden or deleted."""

from collections.abc import Callable, Mapping
from typing import Any

from rules.schema.fields import Field
from rules.sheets.fields import fits

# From the id that a field has, to the one that it is to have, or None for nobody.
Redirection = Callable[[int], int | None]


def redirected(
    specs: Mapping[str, Field], stored: Mapping[str, Any], redirect: Redirection
) -> dict[str, Any]:
    """Return stored values with another id for each character that they or their items name."""
    values = dict(stored)
    for key, value in stored.items():
        spec = specs.get(key)
        if spec is None or not fits(spec, value):
            continue
        if spec.type == "list":
            values[key] = [redirected(spec.fields, item, redirect) for item in value]
        elif spec.type == "character" and str(value).isdecimal():
            if (new_id := redirect(int(value))) is None:
                del values[key]
            else:
                values[key] = str(new_id)
    return values


def naming_nobody(specs: Mapping[str, Field], stored: Mapping[str, Any]) -> dict[str, Any]:
    """Return stored values without any id, which means nothing outside its own campaign."""
    return redirected(specs, stored, lambda _: None)
