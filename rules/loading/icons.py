"""Checks the names of a system's icons, against the list that comes with the icons' font."""

import json
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from rules.errors import suggest
from rules.loading.lines import Fault
from rules.schema.system import System

_MOST_TOLD = 10  # finding the nearest of 7,000 names is slow


def unknown_icons(system: System) -> Iterator[Fault]:
    names = icon_names()
    unknown = (each for each in system.conditions.items() if names and each[1].icon not in names)
    for key, condition in islice(unknown, _MOST_TOLD):
        hint = suggest(condition.icon, names) or " Icons go by their Material Design names."
        yield Fault(("conditions", key, "icon"), f"There is no icon “{condition.icon}”.{hint}")


@cache
def icon_names() -> frozenset[str]:
    """Return the names of all icons. QtAwesome is only located: importing it would start Qt."""
    package = find_spec("qtawesome")
    folders = package.submodule_search_locations if package else None
    return frozenset(
        name
        for folder in folders or ()
        for file in Path(folder).glob("fonts/materialdesignicons6-*charmap*.json")
        for name in json.loads(file.read_bytes())
    )
