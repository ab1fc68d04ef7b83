"""Sheets of which there is one for each state, so that its formulas are worked out only once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from rules.actions.sheet_reads import sheet_reads
from rules.combat.turn_actions import may_recover
from rules.dice.values import Value
from rules.schema.system import System
from rules.sheets.applied import Applied
from rules.sheets.lazy import lazy
from rules.sheets.sheet import Game, Identity, Sheet
from vtt.board.board import Presence
from vtt.board.melee import depends_on_neighbours
from vtt.board.upkeep import has_ties
from vtt.lab.spending import spent_between

_PLAIN = (int, str)
_State = tuple[tuple[Applied, ...], frozenset[tuple[str, Hashable]]]


@lru_cache(maxsize=16)
def _sources_by_key(system: System) -> dict[str, frozenset[str]]:
    """Return what each field and condition is worked out from, itself included."""
    behind = sheet_reads(system).behind_keys
    return {key: behind([key]) for key in (*system.fields, *system.conditions)}


class Standing(NamedTuple):
    """All of a sheet that the board and the result depend on."""

    presence: Presence  # whichever its side
    beaten: bool
    relies_on_neighbours: bool
    has_ties: bool


class SheetPool:
    """All the states that one fighter has been in, in any of a match's fights."""

    def __init__(
        self, game: Game, who: Identity, stored: Mapping[str, Any], applied: tuple[Applied, ...]
    ) -> None:
        self._game = game
        self._who = who
        self._sheets: dict[Hashable, PooledSheet] = {}
        # A list is long and seldom changes, so it is written out once, and then known by a number.
        self._lists: dict[int, tuple[list[Any], int]] = {}  # by id(); holding it keeps that its own
        self._list_numbers: dict[str, int] = {}
        self._unchanged: dict[frozenset[str], dict[str, Value]] = {}  # by the keys that differ
        self._first_state = self._state_of(stored, applied)
        self.first = self._new_sheet(stored, applied)
        self._sheets[self._first_state] = self.first

    def __len__(self) -> int:
        return len(self._sheets) + len(self._lists)

    def sheet(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> PooledSheet:
        """Return the one sheet with these values and conditions."""
        state = self._state_of(stored, applied)
        sheet = self._sheets.get(state)
        if sheet is None:
            sheet = self._sheets[state] = self._new_sheet(stored, applied)
            differing = [key for key, _ in state[1] ^ self._first_state[1]]
            differing += [held.name for held in (*applied, *self.first.applied)]
            sheet.assume(self._values_despite(frozenset(differing)))
        return sheet

    def _state_of(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> _State:
        values = [
            (key, value if isinstance(value, _PLAIN) else self.token_for(value))
            for key, value in stored.items()
        ]
        return applied, frozenset(values)

    def _new_sheet(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> PooledSheet:
        sheet = PooledSheet(self._game, self._who, stored, applied)
        sheet.pool = self
        return sheet

    def _values_despite(self, differing: frozenset[str]) -> dict[str, Value]:
        """Return the first sheet's numbers and texts that do not depend on any of these keys."""
        if differing not in self._unchanged:
            sources = _sources_by_key(self._game.system)
            values = {
                key: self.first.value(key) for key in sources if differing.isdisjoint(sources[key])
            }
            self._unchanged[differing] = {
                key: value for key, value in values.items() if isinstance(value, _PLAIN)
            }
        return self._unchanged[differing]

    def token_for(self, value: Any) -> Hashable:
        """Return a short key for a stored value, which is the same for all that are equal."""
        known = self._lists.get(id(value))
        if known is None:
            number = self._list_numbers.setdefault(repr(value), len(self._list_numbers))
            known = self._lists[id(value)] = value, number
        return (known[1],)


class PooledSheet(Sheet):
    """A sheet whose changes lead to other sheets of its pool, and which remembers its answers."""

    pool: SheetPool

    def assume(self, values: Mapping[str, Value]) -> None:
        """Take these values as worked out already."""
        self._known.update(values)

    def _like(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> PooledSheet:
        return self.pool.sheet(stored, applied)

    @lazy
    def _after_change(self) -> dict[Hashable, Sheet]:
        return {}

    def with_value(self, key: str, stored: Any) -> Sheet:
        change = key, self.pool.token_for(stored) if isinstance(stored, list) else stored
        changed = self._after_change.get(change)
        if changed is None:
            changed = self._after_change[change] = super().with_value(key, stored)
        return changed

    def with_item(self, key: str, place: int, **changes: Any) -> Sheet:
        change = key, place, repr(changes)
        if change not in self._after_change:
            self._after_change[change] = super().with_item(key, place, **changes)
        return self._after_change[change]

    def with_conditions(self, applied: Iterable[Applied]) -> Sheet:
        change = tuple(applied)
        if change not in self._after_change:
            self._after_change[change] = super().with_conditions(change)
        return self._after_change[change]

    def with_condition(self, condition: Applied) -> Sheet:
        if condition not in self._after_change:
            self._after_change[condition] = super().with_condition(condition)
        return self._after_change[condition]

    def with_timers(self) -> Sheet:
        return self._with_timers

    @lazy
    def _with_timers(self) -> Sheet:
        return super().with_timers()

    @lazy
    def stopped_by(self) -> str:
        return super().stopped_by

    @lazy
    def taking_turns(self) -> list[Applied]:
        return super().taking_turns

    @lazy
    def is_helpless(self) -> bool:
        return super().is_helpless

    @lazy
    def free_action(self) -> str:
        return super().free_action

    @lazy
    def is_settled(self) -> bool:
        """Whether it has no timer to be started and no rounds to be marked."""
        condition = self.game.system.condition
        return self._with_timers is self and not any(
            held.rounds or (held.due is None and condition(held.name).timer)
            for held in self.applied
        )

    @lazy
    def turning_points(self) -> tuple[bool, ...]:
        """Whether each of the conditions holds that do something as they begin or end."""
        conditions = self.game.system.conditions.items()
        return tuple(
            bool(self.value(key))
            for key, each in conditions
            if each.sets or each.ends or each.resets or each.on_start or each.on_end
        )

    @lazy
    def standing(self) -> Standing:
        presence = Presence.of(self, "neutral")
        return Standing(presence, self.beaten, depends_on_neighbours(self), has_ties(self.applied))

    @lazy
    def ammunition(self) -> int:
        formula = self.game.system.ammunition
        return int(formula.number(self)) if formula else 0

    @lazy
    def spent(self) -> Counter[str]:
        """What it has used up since the fight began, by label."""
        return spent_between(self.pool.first, self)

    @lazy
    def beaten(self) -> bool:
        """Whether it is unable to act, and will stay so."""
        return bool(self.stopped_by) and not may_recover(self)

    @lazy
    def stopped_without_end(self) -> bool:
        """Whether it is unable to act, and not only for a number of rounds."""
        lasting = self.with_conditions(held for held in self.applied if not held.rounds)
        return bool(self.stopped_by and lasting.stopped_by)
