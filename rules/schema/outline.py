"""The part of a game that saved values depend on: its keys, labels, choices and defaults.

An outline is plain data, and is read without the checker. So one can be kept with a campaign, or
taken from a file that no longer passes, and later say what has been renamed since.
"""

from __future__ import annotations

from typing import Any

import msgspec

Scalar = bool | int | float | str


class _Part(msgspec.Struct, frozen=True, omit_defaults=True):
    label: str = ""
    was: str | list[str] = ""

    @property
    def earlier_keys(self) -> list[str]:
        return earlier_keys(self.was)


class ConditionOutline(_Part, frozen=True):
    when: Scalar | None = None
    out: bool = False


class FieldOutline(_Part, frozen=True):
    type: str = "integer"
    default: Any = None
    formula: Scalar | None = None
    start: Scalar | None = None
    choices: list[str] = []
    choices_were: dict[str, str | list[str]] = {}
    fields: dict[str, FieldOutline] = {}


class TurnsOutline(msgspec.Struct, frozen=True, omit_defaults=True):
    phases: Scalar | None = None


class GameOutline(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str = ""
    turns: TurnsOutline = TurnsOutline()
    fields: dict[str, FieldOutline] = {}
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
