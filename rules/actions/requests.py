"""What an action can ask of its driver, and what it gives back. It never rolls for itself."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rules.dice.nodes import Node
from rules.fields import stored_number
from rules.numbers import Number
from rules.sheet import Applied, Identity, Sheet

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Roll:
    """Answered with the total. Faces group by that, so d100 <= 65 has two branches."""

    label: str
    dice: Node  # prepared
    who: Identity | None = None


@dataclass(frozen=True, slots=True)
class Ruling:
    """Answered with `value`, unless the GM has changed it from the log."""

    label: str
    value: Number
    flag: bool = False


@dataclass(frozen=True, slots=True)
class Say:
    """A line for the log. Odds never need the text, so it is made on demand."""

    text: Callable[[], str]


@dataclass(frozen=True, slots=True)
class Retry(Generic[T]):
    """Answered with the first attempt that returns something. Attempts are alike and independent.

    A loop in the rule itself would give the odds no end to walk to.
    """

    attempt: Callable[[], Action[T | None]]


Request = Roll | Ruling | Say | Retry[Any]
Action = Generator[Request, Any, T]


@dataclass(frozen=True, slots=True)
class SetValue:
    who: str
    field: str
    value: Number

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_value(self.field, stored_number(self.value))


@dataclass(frozen=True, slots=True)
class SetCondition:
    who: str
    condition: Applied

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.with_condition(self.condition)


@dataclass(frozen=True, slots=True)
class ClearCondition:
    who: str
    name: str

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.without_condition(self.name)


Effect = SetValue | SetCondition | ClearCondition


@dataclass(frozen=True, slots=True)
class Outcome:
    success: bool = True
    damage: Number = 0
    effects: tuple[Effect, ...] = ()


def after(sheets: Iterable[Sheet], effects: Iterable[Effect]) -> Mapping[str, Sheet]:
    """The sheets, by key, once the effects have landed."""
    result = {sheet.who.key: sheet for sheet in sheets}
    for effect in effects:
        result[effect.who] = effect.apply(result[effect.who])
    return result
