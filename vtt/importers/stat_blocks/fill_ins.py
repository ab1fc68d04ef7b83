"""Fills in a reader's texts, such as "{count|numbers} of {.name}"."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rules.dice.values import Named, show_value
from rules.errors import Refusal
from rules.schema.formulas import formula_of
from rules.schema.import_texts import Slot, as_text, parts_of
from rules.schema.imports import FillIn, Imports
from rules.words import slug
from vtt.importers.stat_blocks.filling import Filling, Misfit
from vtt.importers.stat_blocks.json_values import text_of, value_at

LONGEST_TEXT = 200_000
TOO_LONG = f"it is over {LONGEST_TEXT:,} characters long"
_NUMBER = re.compile(r"[-+]?\d{1,9}(?:[./]\d{1,9})?")


@dataclass(slots=True)
class Context:
    """What a reader works with: the names that it knows, its JSON, and the item that it fills."""

    names: dict[str, str | None]
    json: Any
    item: dict[str, Any] | None = None
    list_key: str = ""  # of that item

    def branch(self) -> "Context":
        """Return a copy, whose new names stay its own."""
        return Context(dict(self.names), self.json, self.item, self.list_key)


def filled_in(fill_in: FillIn, context: Context, filling: Filling) -> str | None:
    """Return a fill-in's text, or None if a name in it is empty.

    It raises `Misfit` for a word that is in no table, or a formula that cannot be worked out.
    """
    parsed = parts_of(fill_in)
    text = ""
    for part in parsed.parts:
        if isinstance(part, str):
            text += part
        elif (value := _value_of(part, context, filling)) is None:
            return None
        elif not parsed.is_formula:
            text += value
        elif _NUMBER.fullmatch(value or "0"):
            text += f"({value.removeprefix('+') or 0})"
        else:
            raise Misfit
    if len(text) > LONGEST_TEXT:
        raise Refusal(TOO_LONG)
    return _worked_out(text) if parsed.is_formula else text


def _value_of(slot: Slot, context: Context, filling: Filling) -> str | None:
    if slot.path is not None:
        value: str | None = text_of(value_at(context.json, slot.path))
    else:
        value = context.names.get(slot.name) or filling.kept.get(slot.name)
    if not value:
        return "" if slot.is_optional else None
    if not slot.through:
        return value
    try:
        return _looked_up(value, slot.through, filling)
    except Misfit:
        if slot.is_optional:
            return ""
        raise


def _looked_up(value: str, through: str, filling: Filling) -> str:
    imports = filling.system.imports
    if through in imports.words:
        if (word := _words_by_slug(imports, through).get(slug(value) or value)) is None:
            raise Misfit
        return word
    if through == "lower":
        return value.lower()
    if through == "title":
        is_one_case = value.isupper() or value.islower()
        return re.sub(r"[\w']+", lambda word: word[0].capitalize(), value) if is_one_case else value
    return str(filling.item(through, value)["name"])


@lru_cache(maxsize=256)
def _words_by_slug(imports: Imports, key: str) -> dict[str, str]:
    return {slug(word) or word: as_text(value) for word, value in imports.words[key].items()}


@lru_cache(maxsize=4096)
def _worked_out(formula: str) -> str:
    try:
        return show_value(formula_of(formula).value(Named({})))
    except Refusal:
        raise Misfit from None
