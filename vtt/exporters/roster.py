"""The library as a roster that reads back the same."""

import json
from fractions import Fraction
from typing import Any

from rules.schema.fields import Field
from rules.sheets.fields import NUMERIC, default, from_presets
from rules.sheets.named_characters import naming_nobody
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.importers.rosters.columns import Column, columns_by_name
from vtt.importers.rosters.rows import CellRows, CellValue
from vtt.queries.characters import library
from vtt.records.characters import Character


def roster_rows(campaign: Campaign) -> CellRows:
    """Return a header, and a row for each character of the library.

    What follows from other values is left out unless typed over: it would come back stale.
    """
    pairs = [(each, campaign.sheet(each.id).as_written) for each in library(campaign)]
    system = campaign.game.system
    columns = [
        column
        for column in dict.fromkeys(columns_by_name(system).values())
        if column.own
        or system.fields[column.key].formula is None
        or any(sheet.typed_over(column.key) for _, sheet in pairs)
    ]
    header: list[CellValue] = [column.title for column in columns]
    rows = [[_cell(character, sheet, column) for column in columns] for character, sheet in pairs]
    return [header, *rows]


def _cell(character: Character, sheet: Sheet, column: Column) -> CellValue:
    return _character_cell(character, column) if column.own else _sheet_cell(sheet, column.key)


def _character_cell(character: Character, column: Column) -> CellValue:
    """Return the cell for what every game's characters have, such as a name or a side."""
    if column.key == "conditions":
        return ", ".join(each.name for each in character.conditions)
    value: str | float = getattr(character, column.key)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _sheet_cell(sheet: Sheet, key: str) -> CellValue:
    spec = sheet.specs[key]
    stored = sheet.stored.get(key, None if spec.formula else default(spec))
    if stored is None:
        return ""
    if spec.start and key not in sheet.stored:
        stored = sheet.value(key)
    if spec.type in NUMERIC:
        number = sheet.value(key)
        if isinstance(number, Fraction):
            is_short_decimal = 10**6 % number.denominator == 0
            return float(number) if is_short_decimal else str(number)
        return number if isinstance(number, int) else ""
    if spec.type == "list":
        return _list_cell(spec, [naming_nobody(spec.fields, item) for item in stored])
    if spec.type == "flag":
        return "yes" if stored else "no"
    return ", ".join(map(str, stored)) if isinstance(stored, list) else str(stored)


def _list_cell(spec: Field, items: list[dict[str, Any]]) -> str:
    """Return a list's items by name if the names alone bring them back, and else as JSON."""
    names = [str(item.get("name", "")) for item in items]
    plain = all(name and not set(name) & set(",;\n[") and name == name.strip() for name in names)
    if plain and from_presets(spec, [{"name": name} for name in names]) == items:
        return ", ".join(names)
    return json.dumps(items, ensure_ascii=False)
