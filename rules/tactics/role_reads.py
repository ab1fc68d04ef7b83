"""Which values of its actor, and which of its target, bear on the harm that an action does."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rules.actions.flow import Flow, flow_of
from rules.actions.odds_plan import Plan, Stage, odds_plan
from rules.actions.sheet_reads import sheet_reads
from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.schema.steps import ChangeStep, ConditionStep, RunStep, formulas_of
from rules.schema.system import System

_NAME_FIELDS = ("field", "lookup", "only")  # the functions that are given a key as a text


class RoleReads(NamedTuple):
    """Keys of sheets, by whose they are."""

    actor: frozenset[str] = frozenset()
    target: frozenset[str] = frozenset()

    def joined(self, other: "RoleReads") -> "RoleReads":
        return RoleReads(self.actor | other.actor, self.target | other.target)


@lru_cache(maxsize=256)
def role_reads(system: System, action: str) -> RoleReads:
    """Return what the odds of an action's steps read of each: perhaps more, but never less."""
    flow = flow_of(system, action)
    vital = sheet_reads(system).vital
    return _reads_of(flow, odds_plan(flow)).joined(RoleReads(vital, vital | _cured_by(flow)))


def _cured_by(flow: Flow) -> frozenset[str]:
    """Return the conditions that an action may take off someone, whether or not it asks first."""
    reads = sheet_reads(flow.system)
    steps = (each for each in flow.steps if isinstance(each, ConditionStep) and each.remove)
    own = (reads.keys_like(each.name) for each in steps if each.who != "actor")
    others = (_cured_by(flow_of(flow.system, each.action)) for each in flow.runs)
    return frozenset[str]().union(*own, *others)


def _reads_of(flow: Flow, plan: Plan) -> RoleReads:
    """Return what some stages read, with the parameters and the `let` that they draw on."""
    stages = list(_own_stages(plan))
    formulas = [each for stage in stages for each in formulas_of(stage.step)]
    formulas += filter(None, [flow.spec.success])
    inputs = {*flow.spec.params, *flow.spec.let}
    names = flow.all_sources(name for each in formulas for name in each.reads)
    formulas += [each for name in names & inputs for each in flow.formulas.get(name, ())]
    found = RoleReads()
    for formula in formulas:
        found = found.joined(_reads_in(flow, formula.tree))
    for stage in stages:
        if isinstance(stage.step, RunStep):
            called = _reads_of(flow_of(flow.system, stage.step.action), stage.blocks[0])
            found = found.joined(_as_run_by(stage.step, called))
        elif isinstance(stage.step, ChangeStep):  # it stops at the field's limits
            reads = sheet_reads(flow.system)
            keys = reads.behind_keys(reads.keys_like(stage.step.field))
            found = found.joined(_of(flow, [stage.step.who], keys))
    return found


def _own_stages(plan: Plan) -> Iterator[Stage]:
    for stage in plan:
        yield stage
        for block in () if isinstance(stage.step, RunStep) else stage.blocks:
            yield from _own_stages(block)


def _as_run_by(step: RunStep, called: RoleReads) -> RoleReads:
    """Return what an action reads that a step runs, in terms of the action which has the step."""
    if not step.on and step.who == "actor":
        return called
    if not step.on and step.who == "target":
        return RoleReads(called.target, called.actor)
    either = called.actor | called.target
    return RoleReads(either, either)


def _reads_in(flow: Flow, node: Node) -> RoleReads:
    """Return what a formula reads. A call that names a field in a text is taken whole."""
    if isinstance(node, n.Ref) or (isinstance(node, n.Call) and node.name in _NAME_FIELDS):
        holders = [each.path[0] for each in n.walk(node) if isinstance(each, n.Ref)]
        holders = [each for each in holders if not _is_plain(flow, each)]
        return _of(flow, holders, sheet_reads(flow.system).behind([node]))
    found = RoleReads()
    for child in n.children(node):
        found = found.joined(_reads_in(flow, child))
    return found


def _is_plain(flow: Flow, name: str) -> bool:
    """Return whether a name is known to hold no character and no item."""
    is_plain_param = name in flow.spec.params and name not in flow.items
    return is_plain_param or name in flow.plain_names


def _of(flow: Flow, holders: Iterable[str], keys: frozenset[str]) -> RoleReads:
    """Return some keys as those of whoever these names hold. An unknown one may be either."""
    names = set(holders)
    is_actors = bool(names - {"target"})
    is_targets = bool(names - {"actor", *flow.items})
    return RoleReads(keys if is_actors else frozenset(), keys if is_targets else frozenset())
