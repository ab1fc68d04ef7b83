"""What the steps that name a value are about: their dice, rows and options. None is asked here.

Play and the odds both build on these, and differ only in how they come by an answer.
"""

import math
from collections.abc import Mapping
from functools import lru_cache

from rules.actions.scope import BAND, ActionScope
from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.dice.values import (
    NOTHING,
    CharacterId,
    Value,
    as_list,
    as_number,
    member,
    show_value,
)
from rules.errors import Refusal
from rules.schema.formulas import Formula, formula_of, holds
from rules.schema.steps import ChooseStep, FindStep, LetStep, LookupStep

Rows = tuple[tuple[int, Value], ...]  # each with the highest total that gives it


def listed_in(formula: Formula, scope: ActionScope) -> tuple[Value, ...]:
    """Return what a formula lists, with the sheet of each character that a field names."""
    listed = as_list(formula.value(scope))
    found = (scope.character(each) if type(each) is CharacterId else each for each in listed)
    return tuple(each for each in found if each is not NOTHING)


def value_of(step: LetStep | FindStep, scope: ActionScope) -> Value:
    """Return what a step names that asks nobody anything."""
    if isinstance(step, LetStep):
        return step.value.value(scope)
    for each in listed_in(step.of, scope):
        if holds(step.where, scope.with_names({step.name: each})):
            return each
    return NOTHING


def rows_of(step: LookupStep, scope: ActionScope) -> Rows:
    """Return the rows that a lookup rolls among."""
    if step.of:
        entries = listed_in(step.of, scope)
        if not entries:
            what = step.label.fill(scope) if step.label else step.name.replace("_", " ")
            raise Refusal(f"There is nothing to roll on for {what}: its list is empty.")
        return tuple(enumerate(entries, 1))
    rows = as_list(member(member(scope, "table"), step.table))
    return _fixed_rows(rows) or tuple((_highest_total(row, scope), row) for row in rows)


@lru_cache(maxsize=256)
def _fixed_rows(rows: tuple[Value, ...]) -> Rows | None:
    """Return a table's rows with their highest totals, unless some are formulas."""
    totals = [member(row, "upto") for row in rows]
    if any(isinstance(each, str) for each in totals):
        return None
    return tuple(zip((math.floor(as_number(each)) for each in totals), rows, strict=True))


def die_for(rows: Rows) -> Node:
    """Return the die that makes each of some rows as likely."""
    return _die_of(len(rows))


@lru_cache(maxsize=256)
def _die_of(sides: int) -> Node:
    return n.Dice(n.Literal(1), n.Literal(sides))


def names_for_row(step: LookupStep, row: Value) -> dict[str, Value]:
    names = {step.name: row}
    if step.bands:
        names[BAND] = show_value(row)
    return names


def options_of(step: ChooseStep, scope: ActionScope) -> Mapping[str, Value]:
    """Return the options that there are just now, each by its text."""
    options: dict[str, Value] = {}
    for option in step.options:
        if isinstance(option, str):
            options[option] = option
        elif holds(option.when, scope):
            text = option.text.fill(scope)
            options[text] = text
    for each in listed_in(step.of, scope) if step.of else ():
        options.setdefault(show_value(each), each)
    return options


def _highest_total(row: Value, scope: ActionScope) -> int:
    upto = member(row, "upto")
    return math.floor(formula_of(upto).number(scope) if isinstance(upto, str) else as_number(upto))
