"""What an action's formulas can read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rules.actions.requests import Effect
from rules.dice.evaluate import Scope, Value
from rules.errors import Refusal
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values


class ActionScope(Scope):
    """What the steps so far have named, over the action's parameters. Immutable."""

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
        if not isinstance(found := self._names.get(role), Sheet):
            raise Refusal(f"This action has no {role}.")
        return found

    def knowing(self, more: Mapping[str, Value]) -> ActionScope:
        return ActionScope({**self._names, **more}, self.params)

    def changed(self, effect: Effect) -> ActionScope:
        # By key, not by role: a healer may be their own target.
        sheets = ((role, each) for role, each in self._names.items() if isinstance(each, Sheet))
        return self.knowing({r: effect.apply(s) for r, s in sheets if s.who.key == effect.who})
