"""Checks the items of ready-made characters for misspelt presets."""

from collections.abc import Iterator
from typing import Any

from rules.loading.known_names import near_miss, preset_names
from rules.loading.lines import Fault, Path
from rules.schema.fields import Field
from rules.schema.system import System


def misspelt_presets(system: System) -> Iterator[Fault]:
    """Yield each item whose name is nearly a preset's. Any other name is that of a new item."""
    for place, ready in enumerate(system.ready_made):
        for key, items in ready.values.items():
            field = system.fields[key]
            for number, item in enumerate(items if field.type == "list" else ()):
                yield from _check_item(field, item, ("ready_made", place, "values", key, number))


def _check_item(field: Field, item: dict[str, Any], path: Path) -> Iterator[Fault]:
    """Check one item. With values of its own it may be new, and with all of the preset's it is."""
    name = str(item.get("name", ""))
    names = preset_names(field)
    if meant := near_miss(name, names):
        own = item.keys() - {"name"}
        given = field.presets[names.index(meant)].keys() - {"name"}
        if not (given and given <= own):
            cause = f"{field.label} has no preset “{name}”. Did you mean {meant}?"
            cure = "A new item needs its own values, or a preset."
            yield Fault(path, f"{cause} {cure}", is_warning=bool(own))
