"""Reads damage or healing as the GM types it: "7", "+2d4", or "3d6 fire"."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from rules.dice.nodes import DiceError
from rules.dice.prepare import prepare
from rules.errors import Refusal
from rules.numbers import listed
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.fields import read_field
from rules.words import plain_signs, slug


class TypedDamage(msgspec.Struct, frozen=True):
    """Damage or healing that has been read, and not yet rolled."""

    heals: bool
    action: str  # that it goes through, if the game has one
    amount: str  # a number or dice, with no sign
    params: dict[str, Any]  # the action's others


def is_healing(text: str, by_default: bool = False) -> bool:
    return {"+": True, "-": False}.get(plain_signs(text)[:1], by_default)


def further_params(system: System, action: str) -> dict[str, Field]:
    """Return the parameters that are asked for beside the amount.

    One that picks an item is not: each who takes the damage has items of their own.
    """
    params = system.actions[action].params if action else {}
    asked = {key: field for key, field in params.items() if not (field.of or field.quiet)}
    return {key: field for key, field in asked.items() if key != "amount"}


def read_damage(system: System, text: str, heals: bool, given: Mapping[str, str]) -> TypedDamage:
    """Read an amount, and any words after it, which overrule what is `given` for a parameter."""
    heals = is_healing(text, heals)
    action = system.healing if heals else system.damage
    if not (action or system.has_hit_points):
        raise Refusal(f"{system.name} has no rule for {'healing' if heals else 'damage'}.")
    fields = further_params(system, action)
    amount = plain_signs(text).lstrip("+-")
    words: list[str] = []
    if fields:
        amount, words = _amount_and_words(amount)
    prepare(amount)  # refuses what is no roll
    texts = {**given, **params_named(fields, words)}
    params = {key: read_field(fields[key], texts[key]) for key in fields if texts.get(key)}
    return TypedDamage(heals, action, amount, params)


def _amount_and_words(text: str) -> tuple[str, list[str]]:
    """Split text after its longest start that is a roll. With none, it is all the amount."""
    words = text.split()
    for count in range(len(words), 0, -1):
        with suppress(DiceError):
            prepare(amount := " ".join(words[:count]))
            return amount, words[count:]
    return text, []


def params_named(fields: Mapping[str, Field], words: list[str]) -> dict[str, str]:
    """Return, by parameter, the text that these words stand for."""
    for count in range(len(words), 0, -1):
        if meant := _meaning(fields, slug(" ".join(words[:count]))):
            key, text = meant
            return {key: text, **params_named(fields, words[count:])}
    if not words:
        return {}
    if free := next((key for key, field in fields.items() if field.type == "text"), None):
        return {free: " ".join(words)}
    known = [name.replace("_", " ") for name, _, _ in _names(fields)]
    hint = f" It can be {listed(known, 'or')}." if known else ""
    raise Refusal(f"“{words[0][:30]}” cannot follow the amount.{hint}")


def _meaning(fields: Mapping[str, Field], typed: str) -> tuple[str, str] | None:
    """Return the parameter and the text that a name stands for, or the start of only one name."""
    starting = [each for each in _names(fields) if typed and each[0].startswith(typed)]
    found = [each for each in starting if each[0] == typed][:1] or starting
    return found[0][1:] if len(found) == 1 else None


def _names(fields: Mapping[str, Field]) -> Iterator[tuple[str, str, str]]:
    """Yield each choice and each flag's label, with its parameter and the text that it gives."""
    for key, field in fields.items():
        if field.type == "flag":
            yield slug(field.label), key, "yes"
        yield from ((slug(choice), key, choice) for choice in field.choices)
