"""Keeping the fields that name a character right, as characters are copied, hidden or deleted."""

from collections.abc import Callable, Mapping
from typing import Any

from rules.schema.fields import Field
from rules.sheets.stored_values import with_each_changed

# From the id that a field has, to the one that it is to have, or None for nobody.
Redirection = Callable[[int], int | None]


def redirected(
    specs: Mapping[str, Field], stored: Mapping[str, Any], redirect: Redirection
) -> dict[str, Any]:
    """Return stored values with another id for each character that they or their items name."""

    def change(spec: Field, value: Any) -> Any:
        if spec.type != "character" or not str(value).isdecimal():
            return value
        new_id = redirect(int(value))
        return None if new_id is None else str(new_id)

    return with_each_changed(specs, stored, change)


def naming_nobody(specs: Mapping[str, Field], stored: Mapping[str, Any]) -> dict[str, Any]:
    """Return stored values without any id, which means nothing outside its own campaign."""
    return redirected(specs, stored, lambda _: None)
