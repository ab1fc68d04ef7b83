"""Sheets of which there is one for each state, so that its formulas are worked out only once."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

from rules.combat.turn_actions import may_recover
from rules.sheets.sheet import Applied, Game, Identity, Sheet


class SheetPool:
    """All the states that a match's fighters have been in, in any of its fights."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._sheets: dict[Hashable, PooledSheet] = {}

    def __len__(self) -> int:
        return len(self._sheets)

    def sheet(
        self, who: Identity, stored: Mapping[str, Any], applied: tuple[Applied, ...]
    ) -> PooledSheet:
        """Return the one sheet of a fighter with these values and conditions."""
        state = who.id, applied, repr(sorted(stored.items()))
        sheet = self._sheets.get(state)
        if sheet is None:
            sheet = PooledSheet(self._game, who, stored, applied)
            sheet.pool = self
            self._sheets[state] = sheet
        return sheet


class PooledSheet(Sheet):
    """A sheet whose changes lead to other sheets of its pool, and which remembers its answers."""

    pool: SheetPool

    def _like(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> PooledSheet:
        return self.pool.sheet(self.who, stored, applied)

    @cached_property
    def _after_change(self) -> dict[Hashable, Sheet]:
        return {}

    def with_value(self, key: str, stored: Any) -> Sheet:
        if isinstance(stored, list):
            return super().with_value(key, stored)
        if (key, stored) not in self._after_change:
            self._after_change[key, stored] = super().with_value(key, stored)
        return self._after_change[key, stored]

    def with_timers(self) -> Sheet:
        return self._with_timers

    @cached_property
    def _with_timers(self) -> Sheet:
        return super().with_timers()

    @cached_property
    def stopped_by(self) -> str:
        return super().stopped_by

    @cached_property
    def taking_turns(self) -> list[Applied]:
        return super().taking_turns

    @cached_property
    def ammunition(self) -> int:
        formula = self.game.system.ammunition
        return int(formula.number(self)) if formula else 0

    @cached_property
    def beaten(self) -> bool:
        """Whether it is unable to act, and will stay so."""
        return bool(self.stopped_by) and not may_recover(self)

    @cached_property
    def stopped_without_end(self) -> bool:
        """Whether it is unable to act, and not only for a number of rounds."""
        lasting = self.with_conditions(held for held in self.applied if not held.rounds)
        return bool(self.stopped_by and lasting.stopped_by)
