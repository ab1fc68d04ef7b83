"""Which of a game's fields a player changes for themselves, as play goes on."""

from collections.abc import Iterator
from functools import lru_cache

from rules.dice.nodes import Ref, Sum, walk
from rules.errors import Refusal
from rules.numbers import Number
from rules.schema.fields import Field
from rules.schema.formulas import Formula
from rules.schema.steps import ChangeStep, all_steps
from rules.schema.system import System
from rules.sheets.fields import NUMERIC
from rules.sheets.gear import gear_lists
from rules.sheets.values import Item, Values


class PlayerFields:
    """Says which fields a player changes: by their `by_player`, or else by how they are used."""

    def __init__(self, system: System) -> None:
        self._system = system
        steps = (step for action in system.actions.values() for step in all_steps(action.steps))
        changes = [each for each in steps if isinstance(each, ChangeStep) and each.who != "shared"]
        self._changed = {step.field.text for step in changes}
        self._counted = {step.field.text for step in changes if any(_counts(step))}
        self._spent = {step.field.text for step in changes if -1 in _counts(step)}

    def on_sheet(self, key: str) -> bool:
        """Return whether a player changes a value of the sheet, or the items that a list has."""
        field = self._system.fields[key]
        if field.by_player is not None:
            return field.by_player
        if field.type == "list":
            return key in gear_lists(self._system) or bool(field.held)
        if key == "hp" or key in self._system.coins:
            return not field.formula
        return self._is_resource(key, field)

    def on_item(self, list_key: str, key: str) -> bool:
        """Return whether a player changes a field of a list's items."""
        owner = self._system.fields[list_key]
        field = owner.fields[key]
        if field.by_player is not None:
            return field.by_player
        if owner.by_player is False or field.formula or key == owner.held:
            return False
        if field.type == "flag":
            return key in self._changed
        return key == owner.stacks or self._is_resource(key, field)

    def _is_resource(self, key: str, field: Field) -> bool:
        """Return whether a number starts full, or actions spend it, or they tick its boxes."""
        if field.formula or field.type not in NUMERIC:
            return False
        is_ticked = bool(field.style) and key in self._counted
        return bool(field.start and field.max) or key in self._spent or is_ticked


@lru_cache(maxsize=4)
def player_fields(system: System) -> PlayerFields:
    return PlayerFields(system)


def limits_of(values: Values, key: str) -> tuple[Number | None, Number | None]:
    """Return the least and the most to which a number can be counted. A stack stops at 0."""
    spec = values.specs[key]
    is_stack = isinstance(values, Item) and key == values.owner.specs[values.list_key].stacks
    least = _limit(spec.min, values)
    if least is None and (is_stack or spec.style):
        least = 0
    return least, _limit(spec.max, values)


def _limit(formula: Formula | None, values: Values) -> Number | None:
    try:
        return formula.number(values) if formula else None
    except Refusal:
        return None


def _counts(step: ChangeStep) -> Iterator[int]:
    """Yield the sign of each term that a step adds to the field's own value."""
    for node in walk(step.to.tree):
        if isinstance(node, Sum):
            (_, first), *others = node.terms
            if isinstance(first, Ref) and first.path[-1] == step.field.text:
                yield from (sign for sign, _ in others)
