"""Typed fields: from what a person types to what is stored, and from that to a value."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from rules.dice.nodes import DiceError
from rules.dice.prepare import prepare
from rules.dice.values import DiceText, Value
from rules.errors import Refusal, suggest
from rules.numbers import Number, exact, listed
from rules.schema.fields import Field
from rules.words import plain_signs, slug

NUMERIC = ("integer", "number")
_MOST_NUMBERS = 100
_SHORTEST_START = 3  # letters that can stand for a choice
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NUMBER = re.compile(r"[-+]?([0-9]{1,12}([.,][0-9]{0,9}|/[1-9][0-9]{0,8})?|[.,][0-9]{1,9})")


def read_number(text: str, label: str, whole: bool = True) -> Number:
    """Return the number that was typed, or refuse it, calling the field by `label`.

    A comma may be the decimal point, so 1,000 is refused as ambiguous.
    """
    plain = re.sub(r"^([-+])\s+", r"\1", plain_signs(text))
    if not _NUMBER.fullmatch(plain):
        shorter = " of up to 12 digits" if len(plain) > 12 else ""
        raise Refusal(f"{label} needs a number{shorter}, not “{text[:30]}”.")
    if re.search(r"[0-9],[0-9]{3}$", plain):
        raise Refusal(
            f"{label}: “{text}” can be read two ways. Leave the comma out, or use a point."
        )
    value = exact(Fraction(plain.replace(",", ".")))
    if whole and value.denominator != 1:
        raise Refusal(f"{label} needs a whole number, not {text}.")
    return value


def read_total(text: str, label: str) -> Number:
    """Read a total that a player has called out, with or without its "="."""
    return read_number(text.strip().removeprefix("="), label, whole=False)


def read_flag(text: str, label: str) -> bool:
    if (flag := _FLAGS.get(text.strip().casefold())) is None:
        raise Refusal(f"{label} is true or false (yes or no), not “{text[:30]}”.")
    return flag


def stored_number(value: Number) -> int | str:
    """Return a number as it is stored: a fraction as text, such as "5/3", since JSON has none."""
    return value.numerator if value.denominator == 1 else str(value)


@lru_cache(maxsize=1024)  # a turn order reads its scores over and over
def read_stored_number(stored: int | str) -> Number:
    return exact(Fraction(stored))


def read_field(field: Field, text: str) -> Any:
    """Return what to store for text typed into a field, or refuse it."""
    if field.type in NUMERIC:
        return stored_number(read_number(text, field.label, whole=field.type == "integer"))
    if field.type == "numbers":
        words = re.split(r"[\s,;]+", text.strip())[:_MOST_NUMBERS]
        return [read_number(each, field.label) for each in words if each] or None
    if field.type == "flag":
        return read_flag(text, field.label)
    if field.type == "choice":
        return _read_choice(field, text)
    if field.type == "dice":
        try:
            prepare(text)
        except DiceError as error:
            raise Refusal(f"{field.label}: {error}") from None
    names = [name.strip() for name in text.split(",") if name.strip()]
    if field.type == "list":
        return [dict(_find_preset(field, name)) for name in names]
    if field.type == "items":
        return names
    return text if field.type == "notes" else text.strip()


def read_items(field: Field, items: Any) -> list[dict[str, Any]]:
    """Return the items of a list from its JSON, or raise `ValueError` if it is no list.

    Each value is read as if it were typed, so that none can be of the wrong type.
    """
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise ValueError

    def read(part: Field | None, value: Any) -> Any:
        if part is None:
            return value
        if part.type == "list":
            return read_items(part, value)
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        plain = isinstance(value, str) and part.type not in (*NUMERIC, "flag", "numbers", "items")
        return value if plain else read_field(part, text)

    return [
        {key: read(field.fields.get(key), value) for key, value in item.items()} for item in items
    ]


def _read_choice(field: Field, text: str) -> str:
    """Return the choice that was typed, in full or by a start that no other has, as "dex"."""
    choice = slug(text.strip().casefold())
    if choice not in field.choices:
        starting = [each for each in field.choices if each.startswith(choice)]
        if len(starting) == 1 and len(choice) >= _SHORTEST_START:
            return starting[0]
        hint = suggest(choice, field.choices)
        options = listed(field.choices, "or")
        raise Refusal(f"{field.label} is {options}, not “{text[:30]}”.{hint}")
    return choice


def _presets_by_slug(field: Field) -> dict[str, dict[str, Any]]:
    return {slug(str(preset.get("name"))): preset for preset in field.presets}


def from_presets(field: Field, value: Any) -> Any:
    """Return a ready-made character's value, with each item of a list filled in from its preset."""
    if field.type != "list":
        return value
    presets = _presets_by_slug(field)
    items = []
    for item in value:
        preset = presets.get(slug(str(item.get("name"))), {})
        items.append(_item_over_preset(preset, item))
    return items


def _item_over_preset(preset: dict[str, Any], item: dict[str, Any]) -> dict[str, Any]:
    """Return the preset with the item's own values, but the preset's spelling of the name."""
    merged = preset | item
    if "name" in preset:
        merged["name"] = preset["name"]
    return merged


def _find_preset(field: Field, name: str) -> dict[str, Any]:
    presets = _presets_by_slug(field)
    if (found := presets.get(slug(name))) is None:
        raise Refusal(f"{field.label} has no ready-made “{name}”.{suggest(name, presets)}")
    return found


def default(field: Field) -> Any:
    return default_of(field.type, field.default, field.choices)


def default_of(kind: str, given: Any, choices: Sequence[str]) -> Any:
    """Return what a field holds until something is stored: its own default, or its type's."""
    if given is not None:
        return given
    if kind == "choice":
        return choices[0] if choices else ""
    empty = {"flag": False, "dice": "0", "list": [], "numbers": [], "items": []}
    return 0 if kind in NUMERIC else empty.get(kind, "")


def fits(field: Field, stored: Any) -> bool:
    """Return whether a stored value is of the field's type.

    It is not if the type has changed since. The value then waits unseen for it to change back.
    """
    if field.type in ("list", "numbers"):
        kind = dict if field.type == "list" else int
        return isinstance(stored, list) and all(isinstance(each, kind) for each in stored)
    if field.type in NUMERIC:
        return type(stored) is int or bool(_NUMBER.fullmatch(str(stored)))
    return not isinstance(stored, list | dict)


def scalar(field: Field, stored: Any) -> Value:
    """Return a stored value, of any type but a character or a list of items, as formulas see it."""
    if field.type in NUMERIC:
        return stored if type(stored) is int else read_number(str(stored), field.label, whole=False)
    if field.type == "numbers":
        return tuple(stored)
    if field.type == "flag":
        return int(bool(stored))
    return DiceText(str(stored)) if field.type == "dice" else str(stored)
