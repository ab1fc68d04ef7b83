"""Weighs an action's steps for all branches at once, and merges those that nothing tells apart.

What each step does is the same code as in play. Only the answers are come by otherwise: every
one of them, with its chance.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress
from operator import add

from rules.actions.chains import Move, final_states
from rules.actions.frames import Frame, RunResult
from rules.actions.loops import Loop, LoopState, RoundResult
from rules.actions.odds_plan import Plan, Stage, odds_plan
from rules.actions.probes import face_readings, key_of, names_in, names_read, reading
from rules.actions.progress import Progress
from rules.actions.scope import ActionScope
from rules.actions.step_effects import after_change
from rules.actions.step_values import die_for, names_for_row, options_of, rows_of, value_of
from rules.dice.evaluate import Evaluator
from rules.dice.face_odds import FaceReading, Throw, face_odds
from rules.dice.nodes import Node
from rules.dice.odds import total_chances
from rules.dice.spread import NEGLIGIBLE
from rules.dice.values import NOTHING, Value
from rules.dice.work import Work
from rules.errors import Refusal
from rules.numbers import Number
from rules.schema.formulas import Formula, holds
from rules.schema.steps import (
    BranchStep,
    ChangingStep,
    ChooseStep,
    LookupStep,
    LoopStep,
    NamingStep,
    ResultStep,
    RetryStep,
    RollStep,
    RunStep,
    formulas_of,
)

Branch = tuple[Progress, float]  # how things may stand, and the chance of that
_Answer = tuple[Mapping[str, Value], float]
_Runs = dict[Hashable, list[tuple[RunResult, float]]]  # how the actions that were run can end
_Round = tuple[RoundResult, Hashable, float]  # with the key of the sheets after it, and its chance
_BRANCH_COST = 5  # in units of work
_EFFECT_COST = 20
_RUN_COST = 50
_FEW_TOTALS = 8


def merged_branches(
    frame: Frame,
    work: Work,
    every_step: bool = False,
    keys: frozenset[str] = frozenset(),
    roughly: bool = False,
) -> list[Branch]:
    """Return the ways in which an action can end, as far as its odds can tell them apart.

    An action that runs another does so for each total of its damage. `roughly`, such a roll has
    only a few totals, which is close enough to choose an action by.
    """
    return _Weighing(frame, work, {}, roughly).through(
        odds_plan(frame.flow, every_step, keys), [(frame.start, 1.0)]
    )


class _Weighing:
    """Takes branches through the stages of one action."""

    def __init__(self, frame: Frame, work: Work, runs: _Runs, roughly: bool) -> None:
        self._roughly = roughly
        self._runs = runs
        self._frame = frame
        self._work = work

    def through(self, plan: Plan, branches: list[Branch]) -> list[Branch]:
        """Return the branches after some stages.

        Merging costs more than a plain step does, so it is done only round those that throw dice.
        """
        unmerged: Stage | None = None  # the last stage, if branches may have come alike since
        for stage in plan if branches else ():
            taking, skipping = _split(branches, stage.step.when)
            if unmerged and len(branches) > 1 and _throws_dice(stage, taking):
                branches = self._merged(branches, unmerged.after)
                taking, skipping = _split(branches, stage.step.when)
            self._work.spend(_BRANCH_COST * len(taking) + len(skipping))
            unmerged = stage
            if not taking:
                continue
            is_merged = isinstance(stage.step, LoopStep) and len(branches) == 1
            before = len(branches)
            branches = [*skipping, *self._stage(stage, taking)]
            if len(branches) > before and not is_merged:
                branches = self._merged(branches, stage.after)
                unmerged = None
        return branches

    def _ended(self, plan: Plan, start: Progress) -> list[Branch]:
        """Return how some stages can end, for the many branches that will each go on from there."""
        branches = self.through(plan, [(start, 1.0)])
        return self._merged(branches, plan[-1].after) if plan else branches

    def _stage(self, stage: Stage, branches: list[Branch]) -> Iterable[Branch]:
        step = stage.step
        if isinstance(step, NamingStep):
            return self._naming(step, stage, branches)
        if isinstance(step, ChangingStep):
            self._work.spend(_EFFECT_COST * len(branches))
            clock = self._frame.setting.clock
            return [(after_change(step, progress, clock), chance) for progress, chance in branches]
        if isinstance(step, BranchStep):
            passing, failing = _split(branches, step.test)
            then, otherwise = stage.blocks
            return [*self.through(then, passing), *self.through(otherwise, failing)]
        if isinstance(step, RetryStep):
            return [each for branch in branches for each in self._retry(step, stage, branch)]
        if isinstance(step, LoopStep):
            return self._loop(step, stage, branches)
        assert isinstance(step, RunStep)
        return self._run(step, stage, branches)

    def _merged(self, branches: Sequence[Branch], probes: Sequence[Node]) -> list[Branch]:
        if len(branches) < 2:
            return list(branches)
        self._work.spend(_BRANCH_COST * len(branches))
        probes = _telling(probes, branches)
        examples: dict[Hashable, Progress] = {}
        chances: dict[Hashable, float] = {}
        for progress, chance in branches:
            key = _key(progress.scope, probes)
            examples.setdefault(key, progress)
            chances[key] = chances.get(key, 0) + chance
        return [(progress, chances[key]) for key, progress in examples.items()]

    def _naming(self, step: NamingStep, stage: Stage, branches: list[Branch]) -> Iterator[Branch]:
        """Yield each branch with each answer. Answers that no later step tells apart are one."""
        known: dict[Hashable, list[_Answer]] = {}
        for progress, chance in branches:
            scope = progress.scope
            if isinstance(step, RollStep):
                dice = self._frame.dice(step.dice, scope)
                if dice not in known:
                    known[dice] = self._rolled(step, dice, stage)
                answers = known[dice]
            else:
                answers = self._answers(step, scope)
            self._work.spend(len(answers))
            for names, share in answers:
                if chance * share > NEGLIGIBLE or share == 1:
                    yield progress.naming(names), chance * share

    def _rolled(self, step: RollStep, dice: Node, stage: Stage) -> list[_Answer]:
        if step.faces in names_read(stage.after):
            throws = _throws(dice, face_readings(stage.after, step.faces))
            return [
                ({step.name: each.total, step.faces: each.faces}, each.chance) for each in throws
            ]
        chances = total_chances(dice)
        flow = self._frame.flow
        if self._roughly and flow.runs and step.name not in flow.deciding_rolls:
            chances = _few_totals(chances)
        return [({step.name: total}, chance) for total, chance in chances]

    def _answers(self, step: NamingStep, scope: ActionScope) -> list[_Answer]:
        assert not isinstance(step, RollStep)
        if isinstance(step, LookupStep):
            rows = rows_of(step, scope)
            dice = self._frame.dice(step.dice, scope) if step.dice else die_for(rows)
            shares = [0.0] * len(rows)
            for total, chance in total_chances(dice):
                shares[next(place for place, row in enumerate(rows) if total <= row[0])] += chance
            pairs = zip(rows, shares, strict=True)
            return [(names_for_row(step, row), share) for (_, row), share in pairs if share]
        if isinstance(step, ResultStep):
            value: Value = step.value.number(scope)
        elif isinstance(step, ChooseStep):
            value = next(iter(options_of(step, scope).values()), NOTHING) if step.wait else NOTHING
        else:
            value = value_of(step, scope)
        return [({step.name: value}, 1.0)]

    def _retry(self, step: RetryStep, stage: Stage, branch: Branch) -> list[Branch]:
        tries = self.through(stage.blocks[0], [(branch[0], 1.0)])
        decided = [
            (progress, share) for progress, share in tries if holds(step.until, progress.scope)
        ]
        total = sum(share for _, share in decided)
        if not total:
            raise Refusal("This roll could never be decided.")
        return [(progress, branch[1] * share / total) for progress, share in decided]

    def _run(self, step: RunStep, stage: Stage, branches: list[Branch]) -> Iterator[Branch]:
        """Yield each branch with each way in which the action that it runs can end."""
        known: dict[Hashable, list[tuple[RunResult, float]] | None] = {}
        inputs = _telling(_inputs_of(step), branches)
        for progress, chance in branches:
            key = _key(progress.scope, inputs), key_of(progress.scope.find("target") or 0)
            if key not in known:
                self._work.spend(_RUN_COST)
                called = self._frame.called(step, progress.scope)
                known[key] = self._run_results(stage, called) if called else None
            results = known[key]
            if results is None:
                yield progress, chance
                continue
            for result, share in results:
                if chance * share > NEGLIGIBLE:
                    self._work.spend(_EFFECT_COST if result.played.effects else _BRANCH_COST)
                    yield result.handed_back(step, progress), chance * share

    def _run_results(self, stage: Stage, called: Frame) -> list[tuple[RunResult, float]]:
        """Return how an action that is run can end. It is weighed once for all alike runnings."""
        scope = called.start.scope
        cast = key_of((scope.sheet("actor"), scope.find("target") or 0))
        key = id(stage), cast, _key(scope, stage.before)
        if key not in self._runs:
            weighing = _Weighing(called, self._work, self._runs, self._roughly)
            endings = weighing._ended(stage.blocks[0], called.start)
            self._runs[key] = [(called.result(played), share) for played, share in endings]
        return self._runs[key]

    def _loop(self, step: LoopStep, stage: Stage, branches: list[Branch]) -> Iterator[Branch]:
        known: dict[Hashable, tuple[Loop, list[tuple[LoopState, float]]]] = {}
        for progress, chance in branches:
            key = _key(progress.scope, stage.before)
            if key not in known:
                loop = Loop(step, progress.scope, self._frame.setting, stage.wanted)
                known[key] = loop, self._loop_endings(loop, stage, stage.tested)
            loop, endings = known[key]
            for state, share in endings:
                yield loop.ended(progress, state), chance * share

    def _loop_endings(
        self, loop: Loop, stage: Stage, tested: Collection[str]
    ) -> list[tuple[LoopState, float]]:
        """Return how a loop can end. A round is weighed once for all that only differ in totals.

        Of the `tested` totals it only matters whether they are still 0, unless they can go down.
        """
        known: dict[Hashable, list[_Round] | None] = {}
        is_tested = [name in tested for name in (*loop.totals, "")]

        def key(sheets: Hashable, first: Hashable, totals: Iterable[Number]) -> Hashable:
            pairs = zip(totals, is_tested, strict=True)
            return sheets, first, *[bool(each) if only else each for each, only in pairs]

        def key_of_state(state: LoopState) -> Hashable:
            return key(
                _key(state.progress.scope, ()), key_of(loop.first_names(state)), state.totals
            )

        def onward(number: int, state: LoopState) -> list[Move[LoopState]]:
            sheets = _key(state.progress.scope, ())
            is_over = loop.is_over(state)
            if not is_over and (sheets, number) not in known:
                start = loop.begin_round(state, number)
                known[sheets, number] = self._round_results(loop, stage.blocks[0], start)
            results = None if is_over else known[sheets, number]
            if results is None:
                return [(key_of_state(state), lambda: state, 1.0)]
            self._work.spend(_BRANCH_COST + 3 * len(results))
            first = key_of(loop.first_names(state))
            return [
                (
                    key(after, first or key_of(result.kept), map(add, state.totals, result.added)),
                    partial(after_round, state, result),
                    share,
                )
                for result, after, share in results
            ]

        def after_round(state: LoopState, result: RoundResult) -> LoopState:
            self._work.spend(_EFFECT_COST if result.progress.effects else 0)
            return loop.after_round(state, result)

        states = [(loop.start, 1.0)]
        for number, count in loop.like_rounds():
            states = final_states(states, partial(onward, number), key_of_state, count, self._work)
        added = (result.added for results in known.values() for result, *_ in results or ())
        if any(min(compress(each, is_tested), default=0) < 0 for each in added):
            return self._loop_endings(loop, stage, ())
        return states

    def _round_results(self, loop: Loop, plan: Plan, start: Progress | None) -> list[_Round] | None:
        if start is None:
            return None
        return [
            (loop.result(played), _key(played.scope, ()), share)
            for played, share in self._ended(plan, start)
        ]


def _few_totals(chances: list[tuple[Number, float]]) -> list[tuple[Number, float]]:
    """Return a roll's totals in runs that are about as likely, each as one near its mean."""
    if len(chances) <= _FEW_TOTALS:
        return chances
    runs: dict[int, list[tuple[Number, float]]] = defaultdict(list)
    below = 0.0
    for total, chance in sorted(chances):
        runs[min(int((below + chance / 2) * _FEW_TOTALS), _FEW_TOTALS - 1)].append((total, chance))
        below += chance
    found = []
    for run in runs.values():
        share = sum(chance for _, chance in run)
        mean = sum(float(total) * chance for total, chance in run) / share
        found.append((min((abs(float(total) - mean), total) for total, _ in run)[1], share))
    return found


def _throws_dice(stage: Stage, branches: list[Branch]) -> bool:
    """Return whether any of some branches may come out of a stage as several."""
    if not (branches and stage.multiplies):
        return False
    if not isinstance(stage.step, BranchStep):
        return True
    ways = zip(stage.blocks, _split(branches, stage.step.test), strict=True)
    return any(taking and any(each.multiplies for each in block) for block, taking in ways)


def _split(branches: list[Branch], test: Formula | None) -> tuple[list[Branch], list[Branch]]:
    """Return the branches in which a test holds, and the rest. With no test, that is all."""
    if test is None:
        return branches, []
    passing: list[Branch] = []
    failing: list[Branch] = []
    for branch in branches:
        (passing if holds(test, branch[0].scope) else failing).append(branch)
    return passing, failing


@lru_cache(maxsize=1024)
def _inputs_of(step: RunStep) -> tuple[Node, ...]:
    return tuple(each.tree for each in formulas_of(step) if each is not step.when)


def _telling(probes: Sequence[Node], branches: Sequence[Branch]) -> list[Node]:
    """Return those probes that may tell branches apart whose sheets are the same.

    Most read only names that all the branches agree on.
    """
    first, *others = (progress.scope.names for progress, _ in branches)
    differing = set()
    for name in names_read(probes) if others else ():
        value = first.get(name, NOTHING)
        rest = (each.get(name, NOTHING) for each in others)
        if any(each is not value and key_of(each) != key_of(value) for each in rest):
            differing.add(name)
    return [each for each in probes if not differing.isdisjoint(names_in(each))]


def _key(scope: ActionScope, probes: Sequence[Node]) -> Hashable:
    evaluator = Evaluator(scope)
    return *[each.state for each in scope.sheets.values()], *[
        reading(each, evaluator) for each in probes
    ]


@lru_cache(maxsize=64)
def _throws(dice: Node, readings: tuple[FaceReading, ...]) -> list[Throw]:
    return face_odds(dice, readings, Work())
