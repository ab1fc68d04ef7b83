"""How values flow through an action's steps: where each name comes from, and who reads it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from rules.actions.scope import DEALT
from rules.actions.sheet_reads import sheet_reads
from rules.dice import nodes as n
from rules.dice.nodes import Node
from rules.schema.actions import ActionSpec
from rules.schema.fields import Check, Field
from rules.schema.formulas import Formula, TextTemplate
from rules.schema.steps import (
    BranchStep,
    ChangeStep,
    ChooseStep,
    EachStep,
    FindStep,
    LetStep,
    LookupStep,
    LoopStep,
    RemoveStep,
    ResultStep,
    RollStep,
    RunStep,
    SayStep,
    Step,
    all_steps,
    blocks_of,
    formulas_of,
    names_of,
)
from rules.schema.system import System

ROLES = ("actor", "target")
_SURROUNDINGS = frozenset(["allies_beside", "obscured"])  # of a target
_GIVE_NUMBERS = ("floor", "ceil", "round", "abs", "min", "max", "sum", "count", "has", "sides")


class Flow:
    """What can be told of an action from its text alone, before it is played."""

    def __init__(self, system: System, action: str, spec: ActionSpec) -> None:
        self.system = system
        self.spec = spec
        self.steps = list(all_steps(spec.steps))
        self.aimed_loop = spec.aimed_loop
        self.names = frozenset(name for step in self.steps for name in names_of(step))
        self.own_names = self.names.union(spec.params, spec.let)
        # The names that follow from who the target is, less those that it gives a meaning itself.
        self.facts_of_target = (_SURROUNDINGS - self.own_names) | {"distance", "length"}
        self.rolls = [step for step in self.steps if isinstance(step, RollStep | LookupStep)]
        self.tests = [step for step in self.rolls if _is_test(step)]
        self.runs = [step for step in self.steps if isinstance(step, RunStep)]
        self.run_names = {step.name for step in self.runs}
        self.row_names = {step.name for step in self.rolls if isinstance(step, LookupStep)}
        # For each step, what must hold for it to run: its `when`, and the branches around it.
        self.conditions = dict(_conditions(spec.steps, ()))
        self.formulas = _formulas_by_name(spec, self.steps)
        self.picked_from = _lists_by_name(self.steps)
        # The items that parameters pick.
        self.items = {key for key, param in spec.params.items() if param.of}
        self.single_items = {key for key, param in spec.params.items() if param.type == "item"}
        self.shared_items = {key for key, param in spec.params.items() if param.picks_shared}
        self.lets = {key: Field(label="", formula=each) for key, each in spec.let.items()}
        self.is_damage_action = action == system.damage
        # A parameter that holds dice is yet to be rolled, so it is not the damage that was done.
        numbers = [key for key, param in spec.params.items() if param.type != "dice"]
        self.has_own_damage = "damage" in {*self.names, *numbers, *spec.let}
        self.damage = Formula.of_name(self._name_of_damage())
        self.damage_names = {*self.damage.reads, *_taken_from_hit_points(self.steps)}
        self.deciding_rolls = self._rolls_behind([spec.success] if spec.success else [])
        # For each public `say`, the rolls whose outcome it tells.
        self.tells = {
            step: self._rolls_told_by(step)
            for step in self.steps
            if isinstance(step, SayStep) and not step.secret
        }

    def _name_of_damage(self) -> str:
        if self.has_own_damage:
            return "damage"
        return "amount" if self.is_damage_action else DEALT

    @cached_property
    def step_labels(self) -> dict[str, str]:
        """What the steps' values are called in a roll's working. A `let` is called nothing."""
        labels = {step.name: "" for step in self.steps if isinstance(step, LetStep)}
        for step in self.steps:
            if isinstance(step, ResultStep) and step.label:
                labels[step.name] = step.label
            elif isinstance(step, RollStep) and step.label and not step.label.formulas:
                labels[step.name] = step.label.text
        return labels

    @cached_property
    def names_for_each(self) -> set[str]:
        """The names that have a value for each of a list, such as each target's save."""
        loops = [step for step in self.steps if isinstance(step, EachStep)]
        within = {
            name for loop in loops for step in all_steps(loop.steps) for name in names_of(step)
        }
        return within - {name for loop in loops for name in loop.totals}

    @cached_property
    def plain_names(self) -> frozenset[str]:
        """The steps' names that never hold a character or an item, and so follow no change."""
        others = {name for step in self.steps for name in _names_of_any_kind(step)}
        return self.names - others - self.items - {*ROLES}

    @cached_property
    def all_formulas(self) -> list[Formula]:
        """Every formula of the action: before, in and after its steps."""
        spec = self.spec
        texts = [spec.title, *(each.text for each in spec.notes)]
        texts += [check.message for check in spec.requires]
        formulas = [
            *self._formulas_beforehand(),
            *(
                formula
                for text in texts
                if isinstance(text, TextTemplate)
                for formula in text.formulas
            ),
            *(each.when for each in spec.notes),
            *(check.that for check in spec.requires),
            *spec.costs.values(),
            spec.moves,
            *(each.when for each in spec.occasions),
            *(cost for each in spec.occasions for cost in (each.costs or {}).values()),
            *(formula for step in self.steps for formula in formulas_of(step)),
            spec.suits,
            spec.prefer,
            spec.planned,
            spec.success,
            *(spec.area.measures.values() if spec.area else ()),
        ]
        return list(filter(None, formulas))

    @cached_property
    def keys_read_beforehand(self) -> set[str]:
        """The keys of sheets that its parameters and its `let` may read."""
        formulas = self._formulas_beforehand()
        keys = {key for each in formulas for ref in refs_in(each.tree) for key in ref.path}
        keys |= sheet_reads(self.system).behind(each.tree for each in formulas)
        return keys | {param.list_key for param in self.spec.params.values()}

    @cached_property
    def words(self) -> set[str]:
        """Every name and key that it reads, and that the actions which it runs do."""
        refs = (ref for each in self.all_formulas for ref in refs_in(each.tree))
        words = {word for ref in refs for word in ref.path}
        if self.shared_items:
            words.add("shared")
        return words.union(*(flow_of(self.system, step.action).words for step in self.runs))

    @cached_property
    def reads_modifier(self) -> bool:
        """Whether the one-off modifier can make a difference to it."""
        tables = (self.system.tables.get(getattr(step, "table", "")) for step in self.rolls)
        bounds = (str(row.get("upto")) for table in tables if table for row in table.rows)
        return (
            not self.spec.steps
            or "modifier" in self.words
            or any("@modifier" in each for each in bounds)
        )

    @cached_property
    def reads_clock(self) -> bool:
        """Whether the time can make a difference to it."""
        called = (flow_of(self.system, step.action) for step in self.runs)
        sets_timer = any(getattr(step, "seconds", None) for step in self.steps)
        is_code = not self.spec.steps
        return (
            is_code
            or sets_timer
            or "clock" in self.words
            or any(each.reads_clock for each in called)
        )

    @cached_property
    def checks_of_target(self) -> list[Check]:
        """Its `requires` that read nothing but the target's sheet and the house rules."""
        return [
            check
            for check in self.spec.requires
            if all(ref.path[0] in ("target", "rule") for ref in self.first_hand(check.that))
        ]

    def first_hand(self, formula: Formula) -> set[n.Ref]:
        """Return what a formula reads, with what a `let` or a derived parameter reads for it."""
        found: set[n.Ref] = set()
        opened: set[str] = set()
        waiting = refs_in(formula.tree)
        while waiting:
            ref = waiting.pop()
            name = ref.path[0]
            if name not in self._worked_out:
                found.add(ref)
            elif name not in opened:
                opened.add(name)
                waiting += [each for source in self.formulas[name] for each in refs_in(source.tree)]
        return found

    @cached_property
    def _worked_out(self) -> set[str]:
        """The names whose values only follow from formulas, and are never rolled or typed."""
        lets = {step.name for step in self.steps if isinstance(step, LetStep)}
        others = {
            name for step in self.steps if not isinstance(step, LetStep) for name in names_of(step)
        }
        derived = {key for key, each in self.spec.params.items() if each.formula}
        return {*lets, *derived, *self.spec.let} - others

    def _formulas_beforehand(self) -> list[Formula]:
        params = self.spec.params.values()
        of_params = (each for p in params for each in (p.formula, p.start, p.where, p.prefer))
        return [*filter(None, of_params), *self.spec.let.values()]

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
        telling = self.damage_names | self.row_names
        shown = [each for each in say.text.formulas if telling.intersection(each.reads)]
        return self._rolls_behind([*self.conditions[say], *shown])


@lru_cache(maxsize=256)
def flow_of(system: System, action: str) -> Flow:
    return Flow(system, action, system.actions[action])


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
        for block in blocks_of(step).values():
            yield from _conditions(
                block, (*own, step.test) if isinstance(step, BranchStep) else own
            )


def _formulas_by_name(spec: ActionSpec, steps: Iterable[Step]) -> dict[str, list[Formula]]:
    """Return the formulas that give each name its value.

    A name can have several, as when two branches each give it a value.
    """
    formulas = defaultdict(list)
    for key, param in spec.params.items():
        if formula := param.formula or param.start:
            formulas[key].append(formula)
    for key, formula in spec.let.items():
        formulas[key].append(formula)
    for step in steps:
        if isinstance(step, RollStep | LookupStep) and step.dice:
            formulas[step.name].append(step.dice)
        if isinstance(step, RollStep) and step.faces:
            formulas[step.faces].append(Formula.of_name(step.name))
        elif isinstance(step, ResultStep | LetStep):
            formulas[step.name].append(step.value)
        elif isinstance(step, LoopStep):
            for name, formula in step.totals.items():
                formulas[name].append(formula)
                if isinstance(step, EachStep):  # its rounds' own name is gone by then
                    formulas[name].append(step.of)
    return dict(formulas)


def _lists_by_name(steps: Iterable[Step]) -> dict[str, list[Formula]]:
    """Return the lists from which each name's value is picked."""
    lists = defaultdict(list)
    for step in steps:
        if isinstance(step, EachStep):
            lists[step.each].append(step.of)
        elif isinstance(step, FindStep | ChooseStep) and step.of:
            lists[step.name].append(step.of)
        elif isinstance(step, RemoveStep):
            lists[step.name].append(step.item)
    return dict(lists)


def _names_of_any_kind(step: Step) -> list[str]:
    """Return those of a step's names that may hold a character or an item."""
    if isinstance(step, EachStep):
        return [step.each]
    if isinstance(step, LetStep):
        value = n.bare(step.value.tree)
        is_call = isinstance(value, n.Call) and value.name not in _GIVE_NUMBERS
        return [step.name] if is_call or isinstance(value, n.Ref) else []
    is_picked = isinstance(step, RemoveStep) or getattr(step, "of", None)
    return names_of(step) if is_picked else []


def _taken_from_hit_points(steps: Iterable[Step]) -> Iterator[str]:
    """Yield each name that a step subtracts from hit points, as in `@target.hp - @harm`."""
    for step in steps:
        if isinstance(step, ChangeStep) and step.field.text == "hp":
            for node in n.walk(step.to.tree):
                match node:
                    case n.Sum(((1, n.Ref((_, "hp"))), (-1, n.Ref((name,))))):
                        yield name
