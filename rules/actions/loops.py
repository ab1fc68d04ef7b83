"""The bookkeeping of a `repeat` or an `each`: its rounds, its totals, and when it is over."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable
from functools import lru_cache
from itertools import groupby

import msgspec

from rules.actions.blows import Blow, one_by_one
from rules.actions.frames import Setting
from rules.actions.probes import key_of
from rules.actions.progress import Progress
from rules.actions.scope import BAND, DEALT, ActionScope
from rules.actions.step_values import listed_in
from rules.dice.values import Value, as_list, as_number, member
from rules.errors import Refusal
from rules.numbers import Number, exact
from rules.schema.formulas import holds
from rules.schema.steps import EachStep, LoopStep, all_steps, names_of
from rules.sheets.sheet import Sheet

MOST_ROUNDS = 200
# A loop keeps these among the names, where changes to characters and items reach them.
_LISTED = "what the loop goes through"
_FIRST = "what its first round named"


class LoopState(msgspec.Struct, frozen=True):
    """How things stand between two rounds."""

    progress: Progress  # with the names from outside the loop, and the effects since it began
    totals: tuple[Number, ...]  # those that are added up, then the damage dealt


class RoundResult(msgspec.Struct, frozen=True):
    """What one round did, whatever the totals were before it."""

    progress: Progress
    added: tuple[Number, ...]
    kept: tuple[Value, ...]  # the values of the names that outlast a first round


@lru_cache(maxsize=1024)
def names_kept(step: LoopStep) -> tuple[str, ...]:
    """Return the names within a loop that can be read after it."""
    if not isinstance(step, EachStep):
        return ()
    within = {name for each in all_steps(step.steps) for name in names_of(each)}
    return tuple(sorted({*within, BAND} - {*names_of(step)}))


class Loop:
    """One playing of a loop. With `wanted`, it keeps track of those names alone."""

    def __init__(
        self,
        step: LoopStep,
        scope: ActionScope,
        setting: Setting,
        wanted: Collection[str] | None = None,
    ) -> None:
        self._step = step
        self._aim_at = setting.facts_about
        is_aimed = isinstance(step, EachStep) and step.aimed
        self.blows = setting.blows if is_aimed else ()
        self.totals = step.totals
        self._kept = names_kept(step)
        if wanted is not None:
            self.totals = {name: each for name, each in self.totals.items() if name in wanted}
            self._kept = tuple(name for name in self._kept if name in wanted)
        if isinstance(step, EachStep):
            listed = listed_in(step.of, scope)
            listed = one_by_one(listed)[: len(self.blows)] if is_aimed else listed
            self.rounds = len(listed)
        else:
            self.rounds = max(0, math.floor(step.times.number(scope)))
            if self.rounds > MOST_ROUNDS:
                raise Refusal(f"That repeats {self.rounds:,} times; {MOST_ROUNDS} is the most.")
            listed = ()
        begun = Progress(scope.with_names({_LISTED: listed, _FIRST: (), DEALT: 0}))
        self.start = LoopState(begun, (0,) * (len(self.totals) + 1))

    def is_over(self, state: LoopState) -> bool:
        until = self._step.until
        return bool(until) and holds(until, state.progress.scope.with_names(self._sums(state)))

    def like_rounds(self) -> list[tuple[int, int]]:
        """Return each run of rounds that do the same, as its first one's number and its length."""
        if not self._step.each:
            return [(1, self.rounds)]

        def kind(number: int) -> Hashable:
            if not self.blows:
                return number
            targets = [each.who.id for each in self.blows[number - 1].targets]
            return key_of(self.subject(self.start, number)), *targets

        runs = (list(run) for _, run in groupby(range(1, self.rounds + 1), kind))
        return [(run[0], len(run)) for run in runs]

    def subject(self, state: LoopState, number: int) -> Value:
        """Return what a round is about. Rounds are numbered from 1."""
        listed = as_list(state.progress.scope.names[_LISTED])
        return listed[number - 1] if listed else number

    def begin_round(self, state: LoopState, number: int) -> Progress | None:
        """Return how a round starts, or None if it is passed over."""
        step = self._step
        scope = state.progress.scope
        subject = self.subject(state, number)
        if self.blows:
            target = self.blows[number - 1].target_among(scope.sheets)
            if target is None:
                return None
            scope = scope.with_names({"target": target, **self._aim_at(target)})
        if step.each == "target" and isinstance(subject, Sheet):
            scope = scope.with_names(self._aim_at(subject))
        if step.each:
            scope = scope.with_names({step.each: subject})
        is_passed_over = isinstance(step, EachStep) and not holds(step.where, scope)
        return None if is_passed_over else Progress(scope)

    def unmade(self, state: LoopState, number: int) -> Blow | None:
        """Return a round's blow if it finds nobody to strike."""
        blow = self.blows[number - 1] if self.blows else None
        is_unmade = blow and not (blow.left_out or blow.target_among(state.progress.scope.sheets))
        return blow if is_unmade else None

    def result(self, played: Progress) -> RoundResult:
        scope = played.scope
        added = [each.number(scope) for each in self.totals.values()]
        return RoundResult(
            played,
            added=(*added, as_number(scope.names[DEALT])),
            kept=tuple(member(scope, name) for name in self._kept),
        )

    def after_round(self, state: LoopState, result: RoundResult) -> LoopState:
        progress = state.progress.after(result.progress)
        if result.kept and not self.first_names(state):
            progress = progress.naming({_FIRST: result.kept})
        return LoopState(
            progress,
            tuple(
                [exact(a + b) if b else a for a, b in zip(state.totals, result.added, strict=True)]
            ),
        )

    def first_names(self, state: LoopState) -> tuple[Value, ...]:
        return as_list(state.progress.scope.names[_FIRST])

    def ended(self, before: Progress, state: LoopState) -> Progress:
        """Return how things stand after the loop."""
        first = dict(zip(self._kept, self.first_names(state), strict=False))
        dealt = as_number(before.scope.names[DEALT]) + state.totals[-1]
        return before.after(state.progress).naming({**first, **self._sums(state), DEALT: dealt})

    def _sums(self, state: LoopState) -> dict[str, Value]:
        return dict(zip(self.totals, state.totals, strict=False))
