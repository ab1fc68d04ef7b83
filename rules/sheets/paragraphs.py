"""What a block of the style "text" says of a character, for the window and for print."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from rules.dice.values import is_true
from rules.errors import Refusal
from rules.schema.formulas import holds
from rules.schema.system import Section, System
from rules.sheets.sheet import Sheet
from rules.sheets.values import applies, item_summary


class Paragraph(NamedTuple):
    """A name, which may be empty, and what is said under it."""

    name: str
    text: str


def paragraphs_of(section: Section, sheet: Sheet) -> list[Paragraph]:
    """Return a block's lines, then its fields that are not empty. What is broken is left out."""
    found = []
    for line in section.lines:
        with suppress(Refusal):
            if holds(line.when, sheet) and (text := line.text.fill(sheet)):
                found.append(Paragraph(line.label, text))
    for key in section.fields:
        with suppress(Refusal):
            found += _paragraphs_of_field(sheet, key)
    return found


def without_repeats(section: Section, system: System) -> Section:
    """Return a block of text less the fields that other blocks show, for a sheet on one page."""
    elsewhere = {key for each in system.sheet if each.style != "text" for key in each.fields}
    return replace(section, fields=[key for key in section.fields if key not in elsewhere])


def _paragraphs_of_field(sheet: Sheet, key: str) -> list[Paragraph]:
    field = sheet.specs[key]
    value = sheet.value(key)
    if value is None or not is_true(value) or not applies(field.show, sheet):
        return []
    if field.type == "list":
        return [Paragraph(item.name, item_summary(field, item)) for item in sheet.items(key)]
    return [
        Paragraph(field.label, field.help if field.type == "flag" else sheet.worded(key, value))
    ]
