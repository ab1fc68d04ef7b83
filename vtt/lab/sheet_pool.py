"""A match's fighters, with all that is worth remembering from one fight to the next."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.sampler import CachedAction
from rules.combat.order import free_move, move_allowance
from rules.combat.tactics import USUAL_MOVE, Tactics, allowed
from rules.errors import Refusal
from rules.loading.games import make_game
from rules.loading.system_files import read_system
from rules.schema.system import Timer
from rules.sheets.sheet import Applied, Identity, Sheet
from vtt.lab.ground import spread_out
from vtt.lab.match import Match

_MOST_REMEMBERED = 30_000


@dataclass(frozen=True, eq=False)
class FightingWay:
    action: str
    params: Mapping[str, Any]
    costs: Mapping[str, int]


class PooledSheet(Sheet):
    """There is one for each state, so its formulas are worked out once in all the fights."""

    pool: dict[Hashable, PooledSheet]

    @cached_property
    def known(self) -> dict[Hashable, Any]:
        return {}

    def _like(self, stored: Mapping[str, Any], applied: tuple[Applied, ...]) -> PooledSheet:
        state = self.who.key, applied, repr(sorted(stored.items()))
        if (sheet := self.pool.get(state)) is None:
            sheet = self.pool[state] = PooledSheet(self.game, self.who, stored, applied)
            sheet.pool = self.pool
        return sheet

    def with_value(self, key: str, stored: Any) -> Sheet:
        if isinstance(stored, list):
            return super().with_value(key, stored)
        if (sheet := self.known.get((key, stored))) is None:
            sheet = self.known[key, stored] = super().with_value(key, stored)
        return sheet

    @cached_property
    def stopped_by(self) -> str:
        return super().stopped_by

    @cached_property
    def taking_turns(self) -> list[Applied]:
        return super().taking_turns

    @cached_property
    def timers(self) -> list[tuple[str, Timer]]:
        kinds = ((each.name, self.game.system.condition(each.name)) for each in self.conditions)
        return [(name, kind.timer) for name, kind in kinds if kind.timer and not self.out]

    @cached_property
    def ammunition(self) -> int:
        formula = self.game.system.ammunition
        return int(formula.number(self)) if formula else 0

    @cached_property
    def beaten(self) -> bool:
        """Unable to act, and not only for a few rounds."""
        lasting = self.with_conditions(each for each in self.applied if not each.rounds)
        return bool(self.stopped_by and lasting.stopped_by)


class SheetPool:
    def __init__(self, match: Match) -> None:
        self.match = match
        self._tactics = Tactics()
        system = read_system(match.system_text)
        conditions = {
            k: replace(c, acts=c.acts or c.paperwork) for k, c in system.conditions.items()
        }
        self.game = make_game(replace(system, conditions=conditions), match.house_rules)
        self.fighters = (*match.party, *match.enemies)
        looks = [repr((each.hero, each.inputs, each.conditions)) for each in self.fighters]
        self._kinds = [looks.index(each) for each in looks]
        self._pool: dict[Hashable, PooledSheet] = {}
        self._ways: dict[tuple[str, str], FightingWay] = {}
        self._rehearsed: dict[Hashable, CachedAction] = {}
        self.plain = {key: self._way(key, {}) for key in system.actions}
        self.places = spread_out(each.at for each in self.fighters)
        self._fresh = self._fresh_sheets()

    def sheets(self) -> list[PooledSheet]:
        """For the start of a fight."""
        if len(self._rehearsed) > _MOST_REMEMBERED:
            self._rehearsed.clear()
        if len(self._pool) > _MOST_REMEMBERED:
            self._pool.clear()
            self._fresh = self._fresh_sheets()
        return list(self._fresh)

    def _fresh_sheets(self) -> list[PooledSheet]:
        sheets = []
        for place, each in enumerate(self.fighters):
            conditions = tuple(replace(held, due=None, fresh=False) for held in each.conditions)
            who = Identity(str(place), each.name, each.hero)
            sheets.append(sheet := PooledSheet(self.game, who, each.inputs, conditions))
            sheet.pool = self._pool
        return sheets

    def attack(
        self, actor: PooledSheet, target: int, distance: int, engaged: int
    ) -> FightingWay | None:
        """Against the target as it was at the start."""
        kind = self._kinds[target]
        if (key := (kind, distance, engaged)) not in actor.known:
            own = self._kinds[int(actor.who.key)]
            situation = self._attempt("", {}, actor, self._fresh[target], distance, engaged)
            best = self._tactics.best(situation, (own, kind), self._fresh[own])
            actor.known[key] = best and self._way(best[0].action, best[0].params)
        way: FightingWay | None = actor.known[key]
        return way

    def readying(self, actor: PooledSheet) -> list[str]:
        if "readying" not in actor.known:
            actor.known["readying"] = []
            for key, action in actor.actions().items():
                with suppress(Refusal):
                    if action.readies and allowed(Attempt(key, actor)):
                        actor.known["readying"].append(key)
        found: list[str] = actor.known["readying"]
        return found

    def moves(self, actor: PooledSheet, engaged: int) -> tuple[int, int]:
        """The whole move and its free part, in cells."""
        if self.game.system.turns.move is None:
            return USUAL_MOVE, USUAL_MOVE
        if (key := ("moves", engaged, None, None)) not in actor.known:
            lengths = move_allowance(actor, engaged), free_move(actor, engaged)
            actor.known[key] = tuple(each // self.match.span for each in lengths)
        cells: tuple[int, int] = actor.known[key]
        return cells

    def rehearsed(
        self,
        way: FightingWay,
        actor: Sheet,
        target: Sheet | None = None,
        distance: int = 0,
        engaged: int = 0,
    ) -> CachedAction:
        if (found := self._rehearsed.get(key := (way, actor, target, distance, engaged))) is None:
            attempt = self._attempt(way.action, way.params, *key[1:])
            found = self._rehearsed[key] = CachedAction(attempt)
        return found

    def _way(self, action: str, params: Mapping[str, Any]) -> FightingWay:
        way = FightingWay(action, params, self.game.system.actions[action].costs)
        return self._ways.setdefault((action, repr(params)), way)

    def _attempt(
        self,
        action: str,
        params: Mapping[str, Any],
        actor: Sheet,
        target: Sheet | None,
        distance: int,
        engaged: int,
    ) -> Attempt:
        return Attempt(
            action, actor, target, params, distance, engaged, span=self.match.span, fighting=True
        )
