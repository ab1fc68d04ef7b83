"""Checks the names of a system's icons, against the list that comes with the icons' font."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from resources.icon_font import code_points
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
    unknown = ((path, icon) for path, icon in used if icon not in names)
    for path, icon in islice(unknown, _MOST_TOLD):
        hint = suggest(icon, names) or " Icons go by their Material Design names."
        yield Fault((*path, "icon"), f"There is no icon “{icon}”.{hint}")


@cache
def icon_names() -> frozenset[str]:
    return frozenset(code_points())
