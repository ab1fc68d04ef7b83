"""What an action's formulas can read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rules.actions.requests import Effect
from rules.dice.evaluate import Scope, Value
from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values


class ActionScope(Scope):
    """The names that an action's formulas can read. Immutable.

    What the steps have named so far hides a parameter of the same name.
    """

    def __init__(self, names: Mapping[str, Value], params: Values) -> None:
        self._names = names
        self.params = params

    def find(self, key: str) -> Value | None:
        return self._names[key] if key in self._names else self.params.find(key)

    def keys(self) -> Iterable[str]:
        return [*self._names, *self.params.keys()]

    def label(self, key: str) -> str:
        return self.params.label(key)

    def sheet(self, role: str) -> Sheet:
        found = self._names.get(role)
        if not isinstance(found, Sheet):
            raise Refusal(f"This action has no {role}.")
        return found

    def with_names(self, more: Mapping[str, Value]) -> ActionScope:
        return ActionScope({**self._names, **more}, self.params)

    def with_effect(self, effect: Effect) -> ActionScope:
        """Return the scope with an effect applied to the sheet that it is for."""
        # By id, not by role: a healer may be their own target.
        changed = {
            role: effect.apply(value)
            for role, value in self._names.items()
            if isinstance(value, Sheet) and value.who.id == effect.who
        }
        return self.with_names(changed)
