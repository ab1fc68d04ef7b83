"""Which of an action's steps its odds need, and what still matters after each.

The steps are read from the last to the first, as a compiler finds the variables that are live. A
step that nothing later depends on is left out, such as the wound to an arm for a chance to kill.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import msgspec

from rules.actions.flow import Flow, flow_of, refs_in
from rules.actions.loops import names_kept
from rules.actions.probes import IsOpen, names_read, numbers_read, settled_parts, truth_of
from rules.actions.scope import BAND, DEALT
from rules.actions.sheet_reads import sheet_reads
from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.schema.formulas import Formula, formula_of
from rules.schema.steps import (
    AddStep,
    BranchStep,
    ChangeStep,
    ChangingStep,
    ConditionStep,
    EachStep,
    LookupStep,
    LoopStep,
    NamingStep,
    RemoveStep,
    RetryStep,
    RollStep,
    RunStep,
    Step,
    all_steps,
    formulas_of,
    names_of,
)


@dataclass(frozen=True)
class Stage:
    """A step that the odds need."""

    step: Step
    before: tuple[Node, ...]  # the probes that decide what it does; for a run, in what it runs
    after: tuple[Node, ...]  # those that decide all that follows
    blocks: tuple[Plan, ...] = ()  # of the steps within it, or of the action that it runs
    wanted: frozenset[str] = frozenset()  # the names that a loop must keep track of
    tested: frozenset[str] = (
        frozenset()
    )  # those of its totals of which it only matters if they are 0

    @cached_property
    def multiplies(self) -> bool:
        """Whether one branch can come out of it as several."""
        within = (stage for block in self.blocks for stage in block)
        is_roll = isinstance(self.step, RollStep | LookupStep)
        return is_roll or any(stage.multiplies for stage in within)


Plan = tuple[Stage, ...]


class _Needs(msgspec.Struct, frozen=True):
    """All that the rest of an action depends on, at one point of it."""

    probes: frozenset[Node]
    keys: frozenset[str]  # of sheets and items

    def __or__(self, other: _Needs) -> _Needs:
        return _Needs(self.probes | other.probes, self.keys | other.keys)


@lru_cache(maxsize=256)
def odds_plan(flow: Flow, every_step: bool = False, keys: frozenset[str] = frozenset()) -> Plan:
    """Return the stages that decide an action's outcome, and whether its target dies or falls.

    With `every_step`, none is left out that could go wrong. Nor is any that changes the `keys`.
    """
    planner = _Planner(flow, every_step)
    ending = planner.of_outcome() | planner.needs([n.Ref((BAND,))])
    vital = _Needs(frozenset(), sheet_reads(flow.system).vital | keys)
    return planner.plan(flow.spec.steps, ending | vital)[0]


class _Planner:
    """Plans the steps of one action."""

    def __init__(self, flow: Flow, every_step: bool, also_varying: Iterable[str] = ()) -> None:
        self._flow = flow
        self._every_step = every_step
        self._reads = sheet_reads(flow.system)
        self._varying = {*flow.names, BAND, DEALT, *flow.facts_of_target, *also_varying}

    def plan(self, steps: Sequence[Step], after: _Needs) -> tuple[Plan, _Needs]:
        """Return the stages of some steps, and what is needed before the first."""
        stages = []
        for step in reversed(steps):
            if planned := self._stage(step, after):
                stage, before = planned
                stages.append(stage)
                after = before | self._if_skipped(step, after) if step.when else before
        return tuple(reversed(stages)), after

    def of_outcome(self) -> _Needs:
        success = self._flow.spec.success
        return self.needs([self._flow.damage.tree]) | self._tests([success])

    def needs(self, nodes: Iterable[Node], is_open: IsOpen = lambda node: False) -> _Needs:
        """Return what some formulas need. A part that is the same in every branch is no probe."""
        nodes = list(nodes)
        parts = (part for node in nodes for part in settled_parts(node, is_open))
        probes = frozenset(part for part in parts if names_read([part]) & self._varying)
        return _Needs(probes, self._reads.behind(nodes))

    def _tests(self, tests: Iterable[Formula | None]) -> _Needs:
        return self.needs(truth_of(each.tree) for each in tests if each)

    def _before(self, after: _Needs, named: Collection[str], changes_sheets: bool) -> _Needs:
        """Return what is settled of some needs before a step that names or changes things."""

        def is_open(node: Node) -> bool:
            if not isinstance(node, n.Ref):
                return False
            return node.path[0] in named or (changes_sheets and self._may_read_sheet(node))

        probes = self.needs(after.probes, is_open).probes
        if changes_sheets:  # who or what a name holds is settled, though its values are not
            holders = names_read(after.probes) & self._varying - self._flow.plain_names - {*named}
            probes |= {n.Ref((name,)) for name in holders}
        return _Needs(probes, after.keys)

    def _may_read_sheet(self, ref: n.Ref) -> bool:
        name = ref.path[0]
        return name not in self._flow.plain_names and name not in (BAND, DEALT, "rule", "table")

    def _if_skipped(self, step: Step, after: _Needs) -> _Needs:
        """Return what else is needed before a step that may be skipped."""
        named = {name for each in all_steps([step]) for name in names_of(each)} | {BAND, DEALT}
        unchanged = self._as_they_are(named, after)
        return (
            self._tests([step.when]) | unchanged | self._before(after, named, changes_sheets=False)
        )

    def _as_they_are(self, names: Collection[str], after: _Needs) -> _Needs:
        """Return what is needed of some names, if they keep the values that they have."""
        alone = [probe for probe in after.probes if len(names_read([probe])) == 1]
        mixed = names_read(after.probes.difference(alone))
        own = (probe for probe in alone if names_read([probe]).issubset(names))
        return self.needs([*own, *(n.Ref((name,)) for name in mixed.intersection(names))])

    def _stage(self, step: Step, after: _Needs) -> tuple[Stage, _Needs] | None:
        """Return a step's stage and what is needed when it begins, or None if it is not needed."""
        if isinstance(step, BranchStep):
            then, before_then = self.plan(step.then, after)
            otherwise, before_otherwise = self.plan(step.otherwise, after)
            before = self._tests([step.test]) | before_then | before_otherwise
            stage = Stage(step, (), tuple(after.probes), (then, otherwise))
            return (stage, before) if then or otherwise else None
        if isinstance(step, LoopStep):
            return self._loop_stage(step, after)
        if isinstance(step, RetryStep):
            inner, before = self.plan(step.steps, after | self._tests([step.until]))
            return Stage(step, (), tuple(after.probes), (inner,)), before
        if isinstance(step, RunStep):
            return self._run_stage(step, after)
        named = set(names_of(step))
        if isinstance(step, LookupStep) and step.bands:
            named.add(BAND)
        is_read = bool(named & names_read(after.probes))
        changes = isinstance(step, ChangingStep)
        touched = self._keys_changed_by(step) if isinstance(step, ChangingStep) else frozenset()
        if not isinstance(step, NamingStep | ChangingStep):
            return None
        if not (self._every_step or is_read or touched & after.keys):
            return None
        if isinstance(step, ConditionStep) and not self._every_step:
            touched &= after.keys  # of all that its name could be, the rest make no difference
        own = self._own_needs(step) | _Needs(frozenset(), self._reads.behind_keys(touched))
        before = own | self._before(after, named, changes)
        return Stage(step, tuple(own.probes), tuple(after.probes)), before

    def _own_needs(self, step: NamingStep | ChangingStep) -> _Needs:
        """Return what a step itself needs, apart from its `when` and its label."""
        unread = [step.when]
        if isinstance(step, RollStep | LookupStep) and step.label:
            unread += step.label.formulas
        formulas = [each for each in formulas_of(step) if each not in unread]
        if isinstance(step, LookupStep) and step.table:
            limits = (row.get("upto") for row in self._flow.system.tables[step.table].rows)
            formulas += [formula_of(each) for each in limits if isinstance(each, str)]
        where = getattr(step, "where", None)
        needs = self.needs(
            (each.tree for each in formulas if each is not where), self._is_open_in_roll
        )
        if where:  # it reads each candidate by the step's own name
            needs |= self._before(self._tests([where]), names_of(step), changes_sheets=False)
        return needs

    def _is_open_in_roll(self, node: Node) -> bool:
        """Return whether a node is dice, or a test for equality of what may be a field's dice."""
        if not (isinstance(node, n.Compare) and node.op in ("=", "≠")):
            return isinstance(node, n.Dice | n.Group)
        sides = n.children(node)
        has_text = any(
            isinstance(each, n.Literal) and isinstance(each.value, str) for each in sides
        )
        return not has_text and not names_read(sides) <= self._flow.plain_names

    def _keys_changed_by(self, step: ChangingStep) -> frozenset[str]:
        system = self._flow.system
        fields = {**system.fields, **system.shared.fields}
        lists = {key: {key, *each.fields} for key, each in fields.items() if each.fields}
        match step:
            case ChangeStep() if not step.field.formulas:
                return frozenset([step.field.text])
            case ChangeStep():
                return self._reads.keys_like(step.field)
            case ConditionStep() if not step.name.formulas:
                return frozenset([system.condition_name(step.name.text)])
            case ConditionStep():
                return frozenset(system.conditions)
            case AddStep():
                return frozenset(lists[step.to])
            case RemoveStep():
                return frozenset().union(*lists.values())

    def _loop_stage(self, step: LoopStep, after: _Needs) -> tuple[Stage, _Needs] | None:
        until = self._tests([step.until])
        kept = names_kept(step)
        wanted = {*step.totals, *kept, DEALT}
        if not self._every_step:
            wanted &= names_read(after.probes | until.probes)
        where = self._tests([step.where] if isinstance(step, EachStep) else [])
        ending = self.needs(
            each.tree for name, each in step.totals.items() if name in wanted
        ) | self.needs(n.Ref((name,)) for name in wanted & {*kept, DEALT})
        keys = after.keys | until.keys | where.keys
        while True:  # a round may change what an earlier step reads in the next
            inner, start = self.plan(step.steps, ending | _Needs(frozenset(), keys))
            if start.keys <= keys:
                break
            keys |= start.keys
        if not inner and not wanted & {*step.totals}:
            return None
        facts = self._flow.facts_of_target if step.each == "target" else ()
        own_names = {step.each, DEALT, *facts}
        listed = step.of if isinstance(step, EachStep) else step.times
        own = (
            self._before(start | where, own_names, changes_sheets=True)
            | self._before(until, step.totals, changes_sheets=True)
            | self.needs([listed.tree])
        )
        # Without a round, these stay as they were.
        unchanged = self.needs(n.Ref((name,)) for name in wanted & {*kept, DEALT})
        before = own | unchanged | self._before(after, wanted, changes_sheets=True)
        tested = wanted - numbers_read(after.probes | until.probes)
        stage = Stage(
            step,
            tuple(own.probes),
            tuple(after.probes),
            (inner,),
            frozenset(wanted),
            frozenset(tested),
        )
        return stage, before

    def _run_stage(self, step: RunStep, after: _Needs) -> tuple[Stage, _Needs] | None:
        flow = flow_of(self._flow.system, step.action)
        read = names_read(after.probes) & {DEALT, step.name}
        wanted = self._names_wanted_of(step) & flow.names if step.name in read else frozenset()
        asked = flow, self._every_step, wanted if read else None, after.keys
        inner, start = _plan_of_run(*asked, also_varying=())
        if not inner and not read:
            return None
        # Within the action these never vary, but they tell one running of it from another.
        _, entry = _plan_of_run(*asked, (*flow.spec.params, *flow.spec.let, "modifier"))
        formulas = [each.tree for each in formulas_of(step) if each is not step.when]
        before = (
            self.needs([*formulas, n.Ref(("target",)), *(n.Ref((name,)) for name in read)])
            | self._before(after, [DEALT, step.name], changes_sheets=True)
            | _Needs(frozenset(), start.keys | self._reads.behind_keys(flow.keys_read_beforehand))
        )
        return Stage(step, tuple(entry.probes), tuple(after.probes), (inner,)), before

    def _names_wanted_of(self, step: RunStep) -> frozenset[str]:
        """Return what the action reads of that which a step runs: "hit" for @blow.hit."""
        refs = (ref for each in self._flow.all_formulas for ref in refs_in(each.tree))
        return frozenset(ref.path[1] for ref in refs if ref.path[0] == step.name and ref.path[1:])


@lru_cache(maxsize=1024)  # one that many others run, as a save is, would be planned for each
def _plan_of_run(
    flow: Flow,
    every_step: bool,
    wanted: frozenset[str] | None,
    keys: frozenset[str],
    also_varying: tuple[str, ...],
) -> tuple[Plan, _Needs]:
    """Plan an action that another runs, for the keys and names that are needed afterwards.

    With None for the `wanted` names, not even its outcome is.
    """
    planner = _Planner(flow, every_step, also_varying)
    ending = _Needs(frozenset(), keys)
    if wanted is not None:
        ending |= planner.of_outcome() | planner.needs(n.Ref((name,)) for name in wanted)
    return planner.plan(flow.spec.steps, ending)
