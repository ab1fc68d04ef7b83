"""A walk through what a sheet stores, and what its items do."""

from collections.abc import Callable, Mapping
from typing import Any

from rules.schema.fields import Field
from rules.sheets.fields import fits


def with_each_changed(
    specs: Mapping[str, Field], stored: Mapping[str, Any], change: Callable[[Field, Any], Any]
) -> dict[str, Any]:
    """Return stored values with each put through `change`, which drops one by giving None.

    A value that the game does not know, or that does not fit its field, is kept as it is.
    """
    values = {}
    for key, value in stored.items():
        spec = specs.get(key)
        if spec is None or value is None or not fits(spec, value):
            values[key] = value
        elif spec.type == "list":
            values[key] = [with_each_changed(spec.fields, item, change) for item in value]
        elif (changed := change(spec, value)) is not None:
            values[key] = changed
    return values
