"""How values flow through an action's steps: where each name comes from, and who reads it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.schema.formulas import Formula
from rules.schema.steps import (
    BranchStep,
    ChangeStep,
    LookupStep,
    RepeatStep,
    ResultStep,
    RetryStep,
    RollStep,
    SayStep,
    Step,
    all_steps,
)
from rules.schema.system import ActionSpec

ROLES = ("actor", "target")


class Flow:
    """What can be told of an action from its text alone, before it is played."""

    def __init__(self, spec: ActionSpec) -> None:
        self.spec = spec
        self.steps = list(all_steps(spec.steps))
        self.rolls = [step for step in self.steps if isinstance(step, RollStep | LookupStep)]
        self.tests = [step for step in self.rolls if _is_test(step)]
        # For each step, what must hold for it to run: its `when`, and the branches around it.
        self.conditions = dict(_conditions(spec.steps, ()))
        self.formulas = _formulas_by_name(spec, self.steps)
        # The actor's items, which parameters pick.
        self.items = {key for key, param in spec.params.items() if param.of}
        single_items = {key for key, param in spec.params.items() if param.type == "item"}
        # For each role, the names that hold nothing but that role's own numbers.
        self.own_names = {
            "actor": {"actor", "modifier", *single_items},
            "target": {"target", "modifier"},
        }
        self.damage_names = {"damage", *_taken_from_hit_points(self.steps)}
        self.deciding_rolls = self._rolls_behind([spec.success] if spec.success else [])
        # For each public `say`, the rolls whose outcome it tells.
        self.tells = {
            step: self._rolls_told_by(step)
            for step in self.steps
            if isinstance(step, SayStep) and not step.secret
        }

    def sources(self, names: Iterable[str], reads: Callable[[str], Iterable[str]]) -> set[str]:
        """Return some names, those that they read, those that these read, and so on."""
        found: set[str] = set()
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name not in found:
                found.add(name)
                waiting += reads(name)
        return found

    def all_sources(self, names: Iterable[str]) -> set[str]:
        """Return some names and every name that their values are worked out from."""
        return self.sources(names, lambda name: _names_in(self.formulas.get(name, ())))

    def roles_in(self, names: set[str]) -> set[str]:
        """Return whose sheets or items are among some names."""
        roles = names.intersection(ROLES)
        if names & self.items:
            roles.add("actor")
        return roles

    def _rolls_behind(self, formulas: Iterable[Formula]) -> set[str]:
        """Return the names of the rolls that some formulas are worked out from."""
        return self.all_sources(_names_in(formulas)) & {step.name for step in self.rolls}

    def _rolls_told_by(self, say: SayStep) -> set[str]:
        """Return the rolls whose outcome a line tells.

        It tells one if it is said only on that outcome, or if it gives the roll's row or damage.
        """
        row_names = {step.name for step in self.rolls if isinstance(step, LookupStep)}
        telling = self.damage_names | row_names
        shown = [each for each in say.text.formulas if telling.intersection(each.reads)]
        return self._rolls_behind([*self.conditions[say], *shown])


@lru_cache(maxsize=256)
def flow_of(spec: ActionSpec) -> Flow:
    return Flow(spec)


def signed_terms(node: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    """Yield the terms of a sum with their signs, through any brackets."""
    if isinstance(node, n.Bracket) and isinstance(node.inner, n.Sum | n.Bracket):
        yield from signed_terms(node.inner, sign)
    elif isinstance(node, n.Sum):
        for own_sign, term in node.terms:
            yield from signed_terms(term, sign * own_sign)
    else:
        yield sign, node


def refs_in(node: Node) -> list[n.Ref]:
    return [each for each in n.walk(node) if isinstance(each, n.Ref)]


def _is_test(step: RollStep | LookupStep) -> bool:
    """Return whether a roll is passed or failed, or has degrees of success."""
    if isinstance(step, LookupStep):
        return step.bands
    return _is_comparison(step.dice.tree)


def _is_comparison(node: Node) -> bool:
    """Return whether a formula gives yes or no, as a comparison or one counted die does."""
    match n.bare(node):
        case n.Call("if", (_, then, otherwise)):
            return _is_comparison(then) and _is_comparison(otherwise)
        case n.Dice(modifiers=(*_, n.Keep("kh" | "kl", n.Literal(1)), n.Count())):
            return True
        case other:
            return isinstance(other, n.Compare)


def _names_in(formulas: Iterable[Formula]) -> list[str]:
    return [name for formula in formulas for name in formula.reads]


def _conditions(
    steps: Sequence[Step], around: tuple[Formula, ...]
) -> Iterator[tuple[Step, tuple[Formula, ...]]]:
    """Yield each step with the formulas that decide whether it runs."""
    for step in steps:
        own = (*around, step.when) if step.when else around
        yield step, own
        if isinstance(step, BranchStep):
            yield from _conditions([*step.then, *step.otherwise], (*own, step.test))
        elif isinstance(step, RepeatStep | RetryStep):
            yield from _conditions(step.steps, own)


def _formulas_by_name(spec: ActionSpec, steps: Iterable[Step]) -> dict[str, list[Formula]]:
    """Return the formulas that give each name its value.

    A name can have several, as when two branches each give it a value.
    """
    formulas = defaultdict(list)
    for key, param in spec.params.items():
        if formula := param.formula or param.start:
            formulas[key].append(formula)
    for step in steps:
        if isinstance(step, RollStep | LookupStep):
            formulas[step.name].append(step.dice)
        elif isinstance(step, ResultStep):
            formulas[step.name].append(step.value)
        elif isinstance(step, RepeatStep):
            for name, formula in step.totals.items():
                formulas[name].append(formula)
    return dict(formulas)


def _taken_from_hit_points(steps: Iterable[Step]) -> Iterator[str]:
    """Yield each name that a step subtracts from hit points, as in `@target.hp - @harm`."""
    for step in steps:
        if isinstance(step, ChangeStep) and step.field == "hp":
            for node in n.walk(step.to.tree):
                match node:
                    case n.Sum(((1, n.Ref((_, "hp"))), (-1, n.Ref((name,))))):
                        yield name
