"""How far one play of some steps has come."""

from __future__ import annotations

from collections.abc import Mapping

import msgspec

from rules.actions.requests import Effect
from rules.actions.scope import ActionScope
from rules.dice.values import Value


class Progress(msgspec.Struct, frozen=True):
    """What some steps have named so far, and what they have done to the sheets."""

    scope: ActionScope
    effects: tuple[Effect, ...] = ()

    def naming(self, names: Mapping[str, Value]) -> Progress:
        return Progress(self.scope.with_names(names), self.effects)

    def with_effect(self, effect: Effect) -> Progress:
        return Progress(self.scope.with_effect(effect), (*self.effects, effect))

    def after(self, inner: Progress) -> Progress:
        """Return this with all that was done by steps which began here with names of their own."""
        if not inner.effects:
            return self
        scope = self.scope.after(inner.effects, inner.scope.sheets)
        return Progress(scope, self.effects + inner.effects)
