"""Checks the names of a system's icons, against the list that comes with the icons' font."""

import json
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from rules.errors import suggest
from rules.loading.lines import Fault
from rules.loading.lines import Path as PathInFile
from rules.schema.system import System

_MOST_TOLD = 10  # finding the nearest of 7,000 names is slow


def unknown_icons(system: System) -> Iterator[Fault]:
    names = icon_names()
    used: list[tuple[PathInFile, str]] = [
        *((("conditions", key), each.icon) for key, each in system.conditions.items()),
        *((("token", "icons", place), each.icon) for place, each in enumerate(system.token.icons)),
    ]
    unknown = ((path, icon) for path, icon in used if names and icon not in names)
    for path, icon in islice(unknown, _MOST_TOLD):
        hint = suggest(icon, names) or " Icons go by their Material Design names."
        yield Fault((*path, "icon"), f"There is no icon “{icon}”.{hint}")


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
