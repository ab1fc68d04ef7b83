"""The library as a roster that reads back the same."""

import json
from fractions import Fraction

from rules.sheets.fields import NUMERIC, default, from_presets
from rules.sheets.sheet import Sheet
from vtt.campaign.campaign import Campaign
from vtt.importers.rosters.columns import Column, columns_by_name
from vtt.importers.rosters.rows import CellRows, CellValue
from vtt.queries.characters import library
from vtt.records import Character


def roster_rows(campaign: Campaign) -> CellRows:
    """What follows from other values is left out unless typed over: it would come back stale."""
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
    return [
        header,
        *(
            [_own(who, c) if c.own else _value(sheet, c.key) for c in columns]
            for who, sheet in pairs
        ),
    ]


def _own(character: Character, column: Column) -> CellValue:
    if column.key == "conditions":
        return ", ".join(each.name for each in character.conditions)
    value: str | float = getattr(character, column.key)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _value(sheet: Sheet, key: str) -> CellValue:
    spec = sheet.specs[key]
    stored = sheet.stored.get(key, None if spec.formula else default(spec))
    if stored is None:
        return ""
    if spec.start and key not in sheet.stored:
        stored = sheet.value(key)
    if spec.type in NUMERIC:
        number = sheet.value(key)
        if isinstance(number, Fraction):
            return float(number) if 10**6 % number.denominator == 0 else str(number)
        return number if isinstance(number, int) else ""
    if spec.type == "list":
        names = [str(item.get("name", "")) for item in stored]
        plain = all(
            name and not set(name) & set(",;\n[") and name == name.strip() for name in names
        )
        if not (plain and from_presets(spec, [{"name": name} for name in names]) == stored):
            return json.dumps(stored, ensure_ascii=False)
        return ", ".join(names)
    if spec.type == "flag":
        return "yes" if stored else "no"
    return ", ".join(map(str, stored)) if isinstance(stored, list) else str(stored)
