"""What an expression can come to, and how one value is read from another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction

from rules.dice.frozen import Frozen
from rules.dice.nodes import DiceError
from rules.errors import suggest
from rules.numbers import Number, show_number


class Scope:
    """Something whose values an expression reads as @name: a sheet, an item, an action.

    It is no ABC, since `isinstance` on one is slow, and every value read asks that.
    """

    name = ""

    def find(self, key: str) -> Value | None:
        """Return the value of a key, or None if there is no such key."""
        raise NotImplementedError

    def keys(self) -> Iterable[str]:
        """Return the keys that can be read, for suggesting one after a misspelling."""
        raise NotImplementedError

    def label(self, key: str) -> str:
        """Return what a key's value is called in a roll's working."""
        return key.replace("_", " ")

    def worded(self, key: str, value: Value) -> str:
        """Return a key's value as a sentence has it."""
        return show_value(value)

    def character(self, named: CharacterId) -> Value:
        """Return the sheet that a field names. Only an action has other sheets at hand."""
        return named


class Named(Scope):
    """A scope of fixed values by name, such as a table's row."""

    def __init__(self, values: Mapping[str, Value]) -> None:
        self.values = values
        self.name = str(values.get("name", ""))

    def find(self, key: str) -> Value | None:
        return self.values.get(key)

    def keys(self) -> Iterable[str]:
        return self.values


class CharacterId(str):
    """The value of a field that names a character: their id, or no text for nobody."""

    names: Mapping[
        str, str
    ] = {}  # by id; asked only when it is shown, so that it follows a renaming

    @classmethod
    def among(cls, text: str, names: Mapping[str, str]) -> CharacterId:
        named = cls(text)
        named.names = names
        return named

    @property
    def name(self) -> str:
        return self.names.get(self, "nobody")


class _Nothing(int):
    """The value of what is not there, such as an item that was not found.

    It is 0, and so is anything that is read from it.
    """


NOTHING = _Nothing()


class DiceText(Frozen):
    """The value of a field that holds dice, such as a weapon's 2d6."""

    text: str


class BeyondDice(int):
    """What is left of a called total without its bonus, where the dice cannot show that.

    A sum takes it as it is, and so comes to the total that was called. A comparison takes
    `ordinary_face` instead: nobody saw a natural 20 or a natural 1, so none is assumed.
    """

    ordinary_face: Number


Value = int | Fraction | str | DiceText | Scope | tuple["Value", ...]


def show_value(value: Value) -> str:
    """Write a value for a person: a scope by its name, a list with commas."""
    if isinstance(value, tuple):
        return ", ".join(map(show_value, value))
    if isinstance(value, Scope | CharacterId):
        return value.name
    if isinstance(value, DiceText):
        return value.text
    return value if isinstance(value, str) else show_number(value)


def as_number(value: Value, at: int | None = None) -> Number:
    """Return a value that is a number, and refuse any other."""
    if type(value) is int or isinstance(value, int | Fraction):
        return value
    raise DiceError(f"“{show_value(value)[:40]}” is not a number.", at)


def is_true(value: Value) -> bool:
    """Return whether a test of a value holds: it is not 0, or empty, or dice that are only 0."""
    if isinstance(value, DiceText):
        return value.text.strip() not in ("", "0")
    return bool(value)


def as_list(value: Value) -> tuple[Value, ...]:
    """Return a value as a list: one thing is a list of one, and nothing is an empty one."""
    if isinstance(value, tuple):
        return value
    return () if value is NOTHING or value == "" else (value,)


def member(holder: Value, key: str, at: int | None = None) -> Value:
    """Return the value of a key in a scope; for a list, that value of each item."""
    if isinstance(holder, tuple):
        if holder and isinstance(holder[0], tuple):  # each further step would multiply the work
            raise DiceError("This reads from a list of lists.", at)
        return tuple(member(item, key, at) for item in holder)
    if not isinstance(holder, Scope):
        if holder is NOTHING:
            return NOTHING
        raise DiceError(f"“{show_value(holder)[:40]}” has no field {key}.", at)
    if (value := holder.find(key)) is None:
        known = list(holder.keys())
        hint = suggest(key, known, "@") or f" There are @{', @'.join(known[:12])}."
        raise DiceError(f"There is no field @{key}.{hint}", at)
    return value
