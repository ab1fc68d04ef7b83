"""Which of an action's parameters are numbers to beat, and whether a change hangs on them.

Both are told from the action's text, so that a game's file need not say.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rules.actions.flow import Flow, flow_of, refs_in, signed_terms
from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.schema.fields import Field
from rules.schema.formulas import Formula
from rules.schema.steps import (
    ChangingStep,
    ChooseStep,
    HappeningStep,
    RunStep,
    Step,
    formulas_of,
    names_of,
)
from rules.sheets.fields import NUMERIC


@lru_cache(maxsize=256)
def difficulties(flow: Flow) -> tuple[str, ...]:
    """Return the parameters that a roll is judged by, and that have only a default to go on."""
    params = flow.spec.params
    found = _numbers_to_beat(flow)
    if flow.spec.has_chance:
        found |= {key for key, field in params.items() if field.by_player is False}
    return tuple(key for key, field in params.items() if key in found and _is_guessed(field))


def changes_by(flow: Flow, keys: Iterable[str]) -> bool:
    """Return whether some parameters have a say in what an action does to a sheet or the map."""
    swayed = _swayed_by(flow, keys)
    for step in flow.steps:
        if isinstance(step, RunStep):
            given = [key for key, each in step.given.items() if _reads([each], swayed)]
            called = flow_of(flow.system, step.action)
            if _reads(flow.conditions[step], swayed) or (given and changes_by(called, given)):
                return True
        elif isinstance(step, ChangingStep | HappeningStep) and _is_swayed(flow, step, swayed):
            return True
    return False


def _is_guessed(field: Field) -> bool:
    is_given = field.start or field.formula or field.needed or field.by_player
    return field.type in NUMERIC and not is_given


def _numbers_to_beat(flow: Flow) -> set[str]:
    """Return the parameters that stand against a roll, here or in an action that this runs.

    One with no default is only a bonus, such as cover, unless nothing else stands with it.
    """
    params = flow.spec.params
    found = set()
    for node, is_whole in _set_against_rolls(flow):
        names = {ref.path[0] for ref in refs_in(node)}
        is_alone = is_whole and isinstance(n.bare(node), n.Ref)
        for key in flow.all_sources(names) & params.keys():
            if params[key].default or (is_alone and key in names):
                found.add(key)
    return found


def _set_against_rolls(flow: Flow) -> Iterator[tuple[Node, bool]]:
    """Yield what rolls are measured by, each with whether it is all that they must reach."""
    for formula in flow.all_formulas:
        for node in n.walk(formula.tree):
            if isinstance(node, n.Compare):
                for one, other in (node.left, node.right), (node.right, node.left):
                    if _is_rolled(flow, one) and not _is_rolled(flow, other):
                        yield other, True
            elif isinstance(node, n.Dice | n.Group):
                counts = (each for each in node.modifiers if isinstance(each, n.Count))
                yield from ((each.test.value, True) for each in counts)
            elif isinstance(node, n.Sum) and _is_rolled(flow, node):  # a margin
                taken = (term for sign, term in signed_terms(node) if sign < 0)
                yield from ((term, False) for term in taken if not _is_rolled(flow, term))
    for step in flow.runs:
        asked = difficulties(flow_of(flow.system, step.action))
        yield from ((each.tree, True) for key, each in step.given.items() if key in asked)


def _is_rolled(flow: Flow, node: Node) -> bool:
    sources = flow.all_sources(ref.path[0] for ref in refs_in(node))
    rolled = {step.name for step in flow.rolls} | flow.run_names
    return n.has_dice(node) or not rolled.isdisjoint(sources)


def _swayed_by(flow: Flow, keys: Iterable[str]) -> set[str]:
    """Return some names, and all whose values follow from them. An offer is not forced."""
    swayed = set(keys)
    steps = [each for each in flow.steps if not isinstance(each, ChooseStep) or each.wait]
    while True:
        found = {name for name, each in flow.formulas.items() if _reads(each, swayed)}
        for step in steps:
            if _is_swayed(flow, step, swayed):
                found.update(names_of(step))
        if found <= swayed:
            return swayed
        swayed |= found


def _is_swayed(flow: Flow, step: Step, swayed: set[str]) -> bool:
    return _reads([*flow.conditions[step], *formulas_of(step)], swayed)


def _reads(formulas: Iterable[Formula], names: set[str]) -> bool:
    return any(not names.isdisjoint(each.reads) for each in formulas)
