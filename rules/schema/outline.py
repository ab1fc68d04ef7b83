"""The part of a game that saved values depend on: its keys, labels, choices and defaults.

An outline is plain data, and is read without the checker. So one can be kept with a campaign, or
taken from a file that no longer passes, and later say what has been renamed since.
"""

from __future__ import annotations

from typing import Any

import msgspec

Scalar = bool | int | float | str


class _KeyedPart(msgspec.Struct, frozen=True, omit_defaults=True):
    """A field or a condition, with what it takes to recognise it after its key has changed."""

    label: str = ""
    was: str | list[str] = ""  # its key or keys before it was renamed

    @property
    def earlier_keys(self) -> list[str]:
        return earlier_keys(self.was)


class ConditionOutline(_KeyedPart, frozen=True):
    """A condition, with just enough of `Condition` to tell who is dead."""

    when: Scalar | None = None  # the formula, as written
    out: bool = False


class FieldOutline(_KeyedPart, frozen=True):
    """A field or a house rule. The keys are those of `Field`, with formulas left as written."""

    type: str = "integer"
    default: Any = None
    formula: Scalar | None = None
    start: Scalar | None = None
    choices: list[str] = []
    choices_were: dict[str, str | list[str]] = {}
    fields: dict[str, FieldOutline] = {}


class TurnsOutline(msgspec.Struct, frozen=True, omit_defaults=True):
    """As much of `Turns` as a saved fight depends on: the kind of its order."""

    phases: Scalar | None = None
    order: str = "once"
    deck: str = ""


class SharedOutline(msgspec.Struct, frozen=True, omit_defaults=True):
    """The outline of the shared sheet. The keys are those of `SharedSheet`."""

    name: str = ""
    fields: dict[str, FieldOutline] = {}


class GameOutline(msgspec.Struct, frozen=True, omit_defaults=True):
    """The outline of a whole game. The keys are those of `System`."""

    name: str = ""
    turns: TurnsOutline = TurnsOutline()
    fields: dict[str, FieldOutline] = {}
    shared: SharedOutline = SharedOutline()
    house_rules: dict[str, FieldOutline] = {}
    conditions: dict[str, ConditionOutline] = {}


def earlier_keys(was: str | list[str]) -> list[str]:
    """Return what a `was` names, which is one key or several."""
    return [key for key in ([was] if isinstance(was, str) else was) if key]


def read_outline(data: object) -> GameOutline:
    """Return the outline in a system file's data, or an empty one if even that is unreadable."""
    try:
        return msgspec.convert(data, GameOutline)
    except msgspec.ValidationError:
        return GameOutline()
