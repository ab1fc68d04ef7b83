"""Reads one cell of a roster as what its column fills: a name, a size, a field of the sheet."""

import json
import math
import re
from dataclasses import dataclass, field
from typing import Any

from rules.errors import Refusal
from rules.numbers import listed
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.applied import Applied
from rules.sheets.fields import (
    NUMERIC,
    from_presets,
    read_field,
    read_items,
    read_number,
    stored_number,
)
from rules.words import plain_signs, slug
from vtt.importers.rosters.columns import Column, speed_field
from vtt.importers.rosters.numbers import (
    Unclear,
    ascending_armour,
    average_of_dice,
    is_no_value,
    leading_number,
    speed_in,
    speeds_in,
)
from vtt.importers.rosters.rows import CellValue, ItemsCell, UnreadableCell, text_of
from vtt.records.characters import MAX_SIZE, MIN_SIZE
from vtt.text.names import clean_name, storable

_CHOICES = {
    "role": {
        "hero": ("hero", "heroes", "pc", "player", "character", "player_character"),
        "monster": ("monster", "monsters", "npc", "enemy", "foe", "creature", "villain", "boss"),
    },
    "side": {
        "party": ("party", "ally", "allies", "friendly"),
        "enemy": ("enemy", "enemies", "foe", "hostile"),
        "neutral": ("neutral",),
    },
}
_SIZE_WORDS = {  # by the cells that a token is wide
    0.25: ("fine",),
    0.5: ("tiny", "t", "diminutive"),
    1.0: ("small", "s", "sm", "medium", "m", "med"),
    2.0: ("large", "l", "lg"),
    3.0: ("huge", "h"),
    4.0: ("gargantuan", "g", "grg"),
    6.0: ("colossal",),
}
_CELLS_WIDE = {word: cells for cells, words in _SIZE_WORDS.items() for word in words}
_SOME_OF_ALL = re.compile(r"(-?\d+) ?(?:/|of) ?(\d+)")


@dataclass
class RosterEntry:
    """One character of a roster, with only what its row fills in."""

    own: dict[str, Any] = field(default_factory=dict)  # its name, role and such
    values: dict[str, Any] = field(default_factory=dict)  # fields of its sheet
    conversions: set[str] = field(default_factory=set)  # remarks on values not taken as written
    is_whole: bool = False  # it is all of a sheet, so a namesake keeps none of its old values


def read_cell(entry: RosterEntry, column: Column, cell: CellValue, system: System) -> None:
    """Put a filled cell's value into an entry, or refuse it."""
    if isinstance(cell, UnreadableCell):
        raise Unclear(f"{column.title} holds {cell.what}.")
    text = storable(text_of(cell))
    if column.own:
        if column.key in ("name", "alias") or not is_no_value(text):
            entry.own[column.key] = _read_own(column, text.strip(), system)
        return
    spec = system.fields[column.key]
    if spec.type in ("text", "notes"):
        entry.values[column.key] = read_field(spec, text)
    elif is_no_value(text) and slug(text) not in spec.choices:
        return
    elif spec.type == "list":
        entry.values[column.key] = _read_list(spec, cell if isinstance(cell, ItemsCell) else text)
    elif column.key in ("hp", "max_hp"):
        _read_hit_points(entry, column, plain_signs(text), spec)
    elif spec.type in NUMERIC:
        entry.values[column.key] = _read_amount(entry, column, plain_signs(text), system)
    elif column.key == "initiative" and spec.default and re.fullmatch(r"[-+]\d+", text.strip()):
        entry.values[column.key] = read_field(spec, f"{spec.default}{text.strip()}")
    else:
        entry.values[column.key] = read_field(spec, text)
    if column.key == "size" and (cells := _size_named(text)):  # the game has a field for it
        entry.own.setdefault("size", cells)


def _read_own(column: Column, text: str, system: System) -> Any:
    """Read a cell of a column that is no field of the sheet, such as the name or the side."""
    if column.key == "conditions":
        names = (clean_name(each) for each in re.split("[,;]", text) if each.strip())
        return tuple(Applied(system.condition_name(name)) for name in names)
    if column.key == "size":
        return _read_size(text, column.title)
    choices = _CHOICES.get(column.key)
    if choices is None:
        return clean_name(text)
    for choice, words in choices.items():
        if slug(text) in words:
            return choice
    raise Refusal(f"{column.title} is {listed(list(choices), 'or')}, not “{text[:30]}”.")


def _size_named(text: str) -> float | None:
    """Return the width in cells of a size such as "Large", or "Large beast, unaligned"."""
    return _CELLS_WIDE.get(slug(text).partition("_")[0])


def _read_size(text: str, label: str) -> float:
    if cells := _size_named(text):
        return cells
    square = re.fullmatch(r"(\d+) ?[x×] ?\1", text)
    try:
        size = float(read_number(square[1] if square else text, label, whole=False))
    except Refusal:
        raise Refusal(f"{label} is a word such as Large, or a number, not “{text[:30]}”.") from None
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise Refusal(f"{label} is from {MIN_SIZE} to {MAX_SIZE} cells.")
    return size


def _read_hit_points(entry: RosterEntry, column: Column, text: str, spec: Field) -> None:
    """Read hit points: a number, "26 (4d8+8)", dice alone, or "7/10" for those left of all."""
    whole = spec.type == "integer"
    both = column.way == "both"
    # Beside a column for the maximum, 5/3 is a fraction in a game that has such.
    if (pair := _SOME_OF_ALL.fullmatch(text)) and (both or whole):
        left, most = (read_number(each, column.title) for each in pair.groups())
        if left > most:
            raise Unclear(f"{column.title}: “{text}” has more left than there are in all.")
        entry.values.setdefault("hp", left)
        entry.values.setdefault("max_hp", most)
        return
    number = average_of_dice(text)
    if number is None:
        number = leading_number(text, column.title, whole)
    else:
        entry.conversions.add("hit points that are given as dice were taken at their average")
    entry.values[column.key] = stored_number(number)
    if both and number > 0:
        entry.values["max_hp"] = stored_number(number)


def _read_amount(entry: RosterEntry, column: Column, text: str, system: System) -> int | str:
    """Read any other number, and return it as it is stored."""
    spec = system.fields[column.key]
    whole = spec.type == "integer"
    if column.key == speed_field(system):
        bare_unit = "ft" if column.way == "feet" else ""
        if (speed := speed_in(text, system.unit, bare_unit)) is not None:
            return stored_number(math.floor(speed) if whole else speed)
    elif column.key == "speed" and spec.max and any(unit for _, unit in speeds_in(text)):
        raise Refusal(f"{spec.label} is a score in this game, and “{text[:30]}” is a distance.")
    if (armour := ascending_armour(text)) is not None:
        entry.conversions.add(f"{spec.label} written as 7 [12] was taken from the brackets")
        return armour
    return stored_number(leading_number(text, spec.label, whole))


def _read_list(spec: Field, cell: str | ItemsCell) -> Any:
    """Read a list's cell: names with commas, or JSON as it is exported."""
    if isinstance(cell, str) and not cell.lstrip().startswith("["):
        names = (name.strip() for name in re.split("[,;\n]", cell))
        return from_presets(spec, [{"name": name} for name in names if name])
    try:
        if isinstance(cell, str):
            return read_items(spec, json.loads(cell))
        known = [
            {
                slug(key): storable(part) if isinstance(part, str) else part
                for key, part in item.items()
                if slug(key) in spec.fields and part not in (None, "")
            }
            for item in cell.items
        ]
        return from_presets(spec, read_items(spec, known))
    except (ValueError, RecursionError):
        raise Refusal(f"{spec.label} starts with [ but is not a list as it is exported.") from None
