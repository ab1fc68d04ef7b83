"""Stored values, read through their fields and formulas."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from rules.dice.nodes import DiceError
from rules.dice.values import CharacterId, Scope, Value, as_number, show_value
from rules.dice.write import explain
from rules.errors import Refusal
from rules.numbers import show_number
from rules.schema.actions import ActionSpec
from rules.schema.fields import Field
from rules.schema.formulas import Formula, holds
from rules.sheets import fields

_MAX_CHAIN = 40  # formulas waiting on one another


class _FormulasInProgress(threading.local):
    """The formulas being worked out, outermost first, so that a circle can be found.

    Each thread has its own, since odds read sheets in the background.
    """

    def __init__(self) -> None:
        self.links: list[tuple[Values, str]] = []


_in_progress = _FormulasInProgress()


class Problem(msgspec.Struct, frozen=True):
    """Something that is wrong with a sheet, such as a value over its maximum."""

    key: str  # the field or budget to show it at
    message: str


class Values(Scope):
    """Stored values read through their fields: house rules, an item, or the base of a sheet.

    `specs` are the fields, `stored` is what was typed into them, and `outer` is whatever else their
    formulas can read, such as @owner.
    """

    character_names: Mapping[str, str] = {}  # by id, of those whom a field can name

    def __init__(
        self, specs: Mapping[str, Field], stored: Mapping[str, Any], outer: Mapping[str, Value]
    ) -> None:
        self.specs = specs
        self.stored = stored
        self._outer = outer
        self._known: dict[str, Value] = {}
        self.name = str(stored.get("name", ""))

    def keys(self) -> Iterable[str]:
        return [*self.specs, *self._outer]

    def label(self, key: str) -> str:
        return self.specs[key].label if key in self.specs else super().label(key)

    def worded(self, key: str, value: Value) -> str:
        is_choice = key in self.specs and self.specs[key].type == "choice"
        return self.choice_words(show_value(value)) if is_choice else show_value(value)

    def choice_words(self, choice: str) -> str:
        """Return a choice as a sentence has it. A sheet knows the labels that one may stand for."""
        sheet = self._outer.get("owner") or self._outer.get("actor")
        return sheet.choice_words(choice) if isinstance(sheet, Values) else choice.replace("_", " ")

    def find(self, key: str) -> Value | None:
        """Return a key's value, worked out once, or None if there is no such key."""
        if (known := self._known.get(key)) is not None:
            return known
        links = _in_progress.links
        if (self, key) in links:
            start = links.index((self, key))
            loop = [name for _, name in links[start:]] + [key]
            raise DiceError(f"These formulas go round in a circle: {' → '.join(loop)}.")
        if len(links) > _MAX_CHAIN:
            raise DiceError(f"More than {_MAX_CHAIN} formulas wait on one another.")
        links.append((self, key))
        try:
            value = self._work_out(key)
        finally:
            links.pop()
        if value is not None:
            self._known[key] = value
        return value

    def _work_out(self, key: str) -> Value | None:
        """Return what is stored for a key, or else its formula's value, or else its default."""
        if (spec := self.specs.get(key)) is None:
            return self._outer.get(key)
        stored = self.stored.get(key)
        if stored is None or not fields.fits(spec, stored):
            if formula := spec.formula or spec.start:
                return formula.value(self)
            stored = fields.default(spec)
        if spec.type == "character":
            return CharacterId.among(str(stored), self.character_names)
        if spec.type != "list":
            return fields.scalar(spec, stored)
        return tuple(Item(self, key, place, item) for place, item in enumerate(stored))

    def value(self, key: str) -> Value | None:
        """Return a key's value, or None if its formula is broken; `field_problems` says why."""
        if (known := self._known.get(key)) is not None:
            return known
        try:
            return self.find(key)
        except Refusal:
            return None

    def items(self, key: str) -> list[Values]:
        """Return the items of a list field."""
        found = self.value(key)
        if not isinstance(found, tuple):
            return []
        return [item for item in found if isinstance(item, Values)]

    def ticks(self, key: str) -> tuple[int, int, int]:
        """Return the value of a clock or of boxes, its least and its most. What is broken is 0."""
        spec = self.specs[key]
        numbers = []
        for formula in (Formula.of_name(key), spec.min, spec.max):
            try:
                numbers.append(int(formula.number(self)) if formula else 0)
            except Refusal:
                numbers.append(0)
        filled, least, most = numbers
        return filled, least, most

    def typed_over(self, key: str) -> bool:
        """Return whether a derived field has a typed value in place of its formula's."""
        return key in self.stored and self.specs[key].formula is not None

    def explain(self, key: str) -> str:
        """Return a derived field's formula with its values filled in, or why it is broken."""
        if (formula := self.specs[key].formula) is None:
            return ""
        try:
            return f"{explain(formula.tree, self)} = {show_value(formula.value(self))}"
        except Refusal as error:
            return str(error)

    def field_problems(self) -> list[Problem]:
        """Return what is wrong with the fields: broken formulas, and values not allowed."""
        found = []
        for key, spec in self.specs.items():
            try:
                found += [Problem(key, message) for message in self._problems_of(key, spec)]
            except Refusal as error:
                found.append(Problem(key, f"{spec.label}: {error}"))
        return found

    def _problems_of(self, key: str, spec: Field) -> Iterable[str]:
        value = self.find(key)
        assert value is not None
        if spec.min and as_number(value) < spec.min.number(self):
            yield f"{spec.label} must be at least {show_number(spec.min.number(self))}."
        if spec.max and as_number(value) > spec.max.number(self):
            yield f"{spec.label} can be at most {show_number(spec.max.number(self))}."
        if spec.type == "choice" and key in self.stored and value not in spec.choices:
            yield f"{spec.label} is “{show_value(value)}”, which is no longer a choice."
        if spec.type != "list":
            yield from (
                each.message.fill(self) for each in spec.checks if not holds(each.that, self)
            )
        for item in self.items(key):
            yield from item_problems(spec, item)


class Item(Values):
    """An item that is in a list on a sheet, and knows where."""

    def __init__(self, owner: Values, list_key: str, place: int, stored: Mapping[str, Any]) -> None:
        super().__init__(owner.specs[list_key].fields, stored, {"owner": owner})
        self.character_names = owner.character_names
        self.owner = owner
        self.list_key = list_key
        self.place = place

    def taken_off(self, changes: Mapping[str, Any] | None = None) -> Values:
        """Return the item as something that is no longer in its list."""
        return Values(self.specs, {**self.stored, **(changes or {})}, {"owner": self.owner})


def applies(formula: Formula | None, values: Values) -> bool:
    """Return whether a formula holds, taking a broken one as true so that it hides nothing."""
    try:
        return holds(formula, values)
    except Refusal:
        return True


def can_pick(action: ActionSpec, list_key: str, item: Values) -> bool:
    """Return whether an item is among those of its list that an action can pick."""
    return all(applies(each.where, item) for each in action.params.values() if each.of == list_key)


def item_summary(spec: Field, item: Values) -> str:
    """Return the line that describes an item, from its list's `summary` phrases.

    A stack of several starts with how many, unless a phrase is there to say so.
    """
    phrases = [each.text.fill(item) for each in spec.summary if holds(each.when, item)]
    told = {key for each in spec.summary for part in each.text.formulas for key in part.reads}
    if spec.stacks and spec.stacks not in told and (count := item.value(spec.stacks) or 0) != 1:
        phrases.insert(0, f"× {show_value(count)}")
    return " · ".join(phrases)


def item_problems(spec: Field, item: Values) -> list[str]:
    """Return the messages of the checks that an item fails, and of its own fields' problems."""
    failed = [check.message.fill(item) for check in spec.checks if not holds(check.that, item)]
    return failed + [f"{item.name}: {problem.message}" for problem in item.field_problems()]
