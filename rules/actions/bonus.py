"""Finds what an action's later steps add to a roll, so that a called total can be read.

A game may roll a bare d20 and add the bonus in a later step, because it also wants the natural
die. A player still calls out the total. So the later formulas are read ahead, and the roll is
followed through them.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

from rules.actions.flow import Flow, refs_in, signed_terms
from rules.actions.scope import ActionScope
from rules.dice import nodes as n
from rules.dice.bind import bind
from rules.dice.evaluate import Evaluator
from rules.dice.nodes import Node
from rules.dice.real_dice import is_test
from rules.dice.totals import NO_BONUS, UNKNOWN_BONUS, LaterBonus
from rules.errors import Refusal
from rules.schema.formulas import Formula, holds
from rules.schema.steps import (
    BranchStep,
    ChangeStep,
    ConditionStep,
    LetStep,
    LookupStep,
    LoopStep,
    ResultStep,
    RetryStep,
    RollStep,
    RunStep,
    Step,
    all_steps,
    names_of,
)

Terms = tuple[tuple[int, Node], ...]


class _Term(Enum):
    """What a term is to the roll that it is summed with."""

    BONUS = auto()  # the roller's own, which a player adds
    AGAINST = auto()  # the other side's, such as armour or an opposing roll
    STOCK = auto()  # what the roll goes into, such as hit points
    UNCLEAR = auto()


@dataclass(frozen=True)
class _Carried:
    """A value that holds the roll."""

    bonus: Terms = ()  # what has been added so far
    scaled: bool = False  # it was multiplied or divided, so nothing more can be taken off a total


def find_later_bonus(
    flow: Flow, roll: RollStep | LookupStep, dice: Node, scope: ActionScope
) -> LaterBonus:
    """Return what the steps after a roll add to it. `scope` is as it stands before the roll."""
    if isinstance(roll, LookupStep) or roll.faces or is_test(dice):
        return NO_BONUS
    try:
        return _ReadAhead(flow, roll, dice, scope).bonus()
    except Refusal:
        return UNKNOWN_BONUS  # the step with the broken formula says what is wrong


class _ReadAhead:
    """One reading of the steps after a roll, which collects what they add to it."""

    def __init__(self, flow: Flow, roll: RollStep, dice: Node, scope: ActionScope) -> None:
        self._flow = flow
        self._roll = roll
        self._scope = scope
        self._counts = _counts_successes(dice)
        self._starts_bare = all(n.has_dice(term) for _, term in signed_terms(dice))
        self._carriers = {roll.name: [_Carried()]}
        self._unsettled = {roll.name}  # names whose values are still to come
        self._changed_fields: set[str] = set()
        self._field_being_set = ""
        self._bonuses: list[Terms] = []
        self._tested: list[Terms] = []  # the bonuses with which it is compared to something
        self._unclear = False

    def bonus(self) -> LaterBonus:
        """Read the later steps, and return the one bonus that a player would add, if clear."""
        skipped: set[Step] = set()
        steps = self._flow.steps
        for step in steps[steps.index(self._roll) + 1 :]:
            if step not in skipped:
                skipped.update(self._read_step(step))
        self._field_being_set = ""
        for formula in self._closing_formulas():
            self._read(formula)
        # A total that is tested is the one that a player calls, whatever is made of it later.
        candidates = set(self._tested) or _longest(self._bonuses)
        if len(candidates) > 1 or (self._unclear and not self._tested):
            return UNKNOWN_BONUS
        terms = candidates.pop() if candidates else ()
        if terms and self._counts:
            return UNKNOWN_BONUS  # a count of successes may be called with or without it
        return LaterBonus(terms)

    def _closing_formulas(self) -> list[Formula | None]:
        """Return the formulas that are worked out after the steps that they belong to."""
        formulas = [self._flow.spec.success]
        for step in self._flow.steps:
            if isinstance(step, LoopStep):
                formulas += step.totals.values()
            elif isinstance(step, RetryStep):
                formulas.append(step.until)
        return formulas

    def _read_step(self, step: Step) -> list[Step]:
        """Follow the roll through one step. Return the steps within it that will not run."""
        self._field_being_set = ""
        if self._settled_test(step.when) is False or self._in_other_branch(step):
            return list(all_steps([step]))
        self._read(step.when)
        match step:
            case ResultStep() | LetStep():
                self._read_result(step)
                return []
            case RollStep() | LookupStep():
                self._read(step.dice)
            case ChangeStep():
                self._field_being_set = step.field.text
                self._read(step.to)
                self._changed_fields.add(step.field.text)
            case ConditionStep():
                self._read(step.rounds)
                self._unsettled.add(step.who)
            case RunStep():
                for formula in step.given.values():
                    self._read(formula)
            case BranchStep():
                self._read(step.test)
                passes = self._settled_test(step.test)
                if passes is not None:
                    return list(all_steps(step.otherwise if passes else step.then))
        self._unsettled.update(names_of(step))
        return []

    def _in_other_branch(self, step: Step) -> bool:
        """Return whether a step is the alternative to the branch that makes the roll."""
        return any(
            step in branch.otherwise and self._roll in all_steps(branch.then)
            for branch in self._flow.steps
            if isinstance(branch, BranchStep)
        )

    def _read_result(self, step: ResultStep | LetStep) -> None:
        """Note whether a result holds the roll, and work it out now if that can be done."""
        certain = all(
            self._is_settled(condition.tree) or condition in self._flow.conditions[self._roll]
            for condition in self._flow.conditions[step]
        )
        if_skipped = [] if certain else self._carriers.get(step.name, [])
        self._carriers[step.name] = self._read(step.value) + if_skipped
        if certain and self._is_settled(step.value.tree):
            self._scope = self._scope.with_names({step.name: step.value.value(self._scope)})
        else:
            self._unsettled.add(step.name)

    def _read(self, formula: Formula | None) -> list[_Carried]:
        return self._follow(formula.tree) if formula else []

    def _follow(self, node: Node) -> list[_Carried]:
        """Return the ways in which a formula's value holds the roll, and note what is added."""
        match n.bare(node):
            case n.Ref((name,)):
                return self._carriers.get(name, [])
            case n.Sum(terms):
                return self._follow_sum(_without_idle_brackets(terms))
            case n.Compare(_, left, right):
                self._follow_test(left, right)
                self._follow_test(right, left)
                return []
            case n.Call("if", (test, then, otherwise)):
                self._follow(test)
                if self._is_settled(test):
                    return self._follow(then if Evaluator(self._scope).holds(test) else otherwise)
                return self._follow(then) + self._follow(otherwise)
            case n.Call("min" | "max" | "floor" | "ceil" | "round", args):
                return [carried for arg in args for carried in self._follow(arg)]
            case n.Call("sum", args) | n.Group(args, ()):
                return self._follow_sum(tuple((1, arg) for arg in args))
            case n.Product(factors):
                held = (carried for factor in factors for carried in self._follow(factor.node))
                return [replace(carried, scaled=True) for carried in held]
            case other:
                for child in n.children(other):
                    self._follow(child)
                return []

    def _follow_test(self, side: Node, other_side: Node) -> None:
        """Note the bonus with which one side of a comparison holds the roll."""
        for carried in self._follow(side):
            if not self._is_bare(carried):
                if not carried.scaled:
                    self._tested.append(carried.bonus)
            elif any(sign < 0 and self._is_own(term) for sign, term in signed_terms(other_side)):
                self._unclear = True  # the bonus is taken off the number to beat

    def _follow_sum(self, terms: Terms) -> list[_Carried]:
        """Return the ways in which a sum holds the roll, with its other terms added."""
        onward = []
        for place, (sign, term) in enumerate(terms):
            # As seen from the roll: in "hp - roll - strength", strength adds to it.
            rest = terms[:place] + terms[place + 1 :]
            others = tuple((sign * other_sign, other) for other_sign, other in rest)
            for carried in self._follow(term):
                if sign > 0 or any(self._takes_a_total(*other) for other in others):
                    onward += self._add(carried, others)
        return onward

    def _takes_a_total(self, sign: int, term: Node) -> bool:
        """Return whether a roll that is taken off this term is still one to add a bonus to.

        Damage off hit points is, and a defence off an attack. A die off a skill is not.
        """
        return self._kind(sign, term) is _Term.STOCK or bool(self._rollers(term))

    def _rollers(self, term: Node) -> set[str]:
        """Return the roles whose rolls go into a term."""
        sources = self._sources(term)
        return {step.by for step in self._flow.rolls if step.name in sources}

    def _sources(self, term: Node) -> set[str]:
        return self._flow.all_sources(ref.path[0] for ref in refs_in(term))

    def _add(self, carried: _Carried, terms: Terms) -> list[_Carried]:
        """Add the roller's own terms to the roll. Return the sum, if it is still a total."""
        kinds = [self._kind(sign, term) for sign, term in terms]
        is_total = _Term.AGAINST not in kinds and _Term.STOCK not in kinds
        if not is_total and not self._is_bare(carried):
            return []
        own = [term for term, kind in zip(terms, kinds, strict=True) if kind is _Term.BONUS]
        if _Term.UNCLEAR in kinds or (own and carried.scaled):
            self._unclear = True
            return []
        bound = tuple((sign, bind(term, self._scope)) for sign, term in own)
        added = replace(carried, bonus=carried.bonus + bound)
        self._bonuses.append(added.bonus)
        return [added] if is_total else []

    def _kind(self, sign: int, term: Node) -> _Term:
        """Return what a term is to the roll that it is summed with."""
        if any(ref.path[1:] in (("hp",), (self._field_being_set,)) for ref in refs_in(term)):
            return _Term.STOCK
        sources = self._sources(term)
        rollers = self._rollers(term)
        roles = self._flow.roles_in(sources) | rollers
        if roles - {self._roll.by}:
            mixed = sign > 0 and self._roll.by in roles
            return _Term.UNCLEAR if mixed else _Term.AGAINST
        if rollers or not self._is_settled(term) or n.has_dice(bind(term, self._scope)):
            return _Term.UNCLEAR
        if sign < 0 and not roles and sources - {"modifier"}:
            return _Term.UNCLEAR  # a penalty, or else the difficulty
        return _Term.BONUS

    def _is_bare(self, carried: _Carried) -> bool:
        """Return whether a value is still the dice alone, with nothing added."""
        return self._starts_bare and not carried.bonus

    def _is_own(self, term: Node) -> bool:
        """Return whether a term reads the roller's own sheet or items."""
        return self._roll.by in self._flow.roles_in(self._sources(term))

    def _is_settled(self, node: Node) -> bool:
        """Return whether a formula has the value now that it will have when its step runs."""
        return not any(
            ref.path[0] in self._unsettled or self._changed_fields.intersection(ref.path[1:])
            for ref in refs_in(node)
        )

    def _settled_test(self, test: Formula | None) -> bool | None:
        """Return whether a test will hold, or None if that is still open."""
        if test and not self._is_settled(test.tree):
            return None
        return holds(test, self._scope)


def _without_idle_brackets(terms: Terms) -> Terms:
    """Open the brackets that are added. What is taken away stays a sum of its own."""
    opened: list[tuple[int, Node]] = []
    for sign, term in terms:
        opened += signed_terms(term) if sign > 0 else [(sign, term)]
    return tuple(opened)


def _counts_successes(dice: Node) -> bool:
    terms = (node for node in n.walk(dice) if isinstance(node, n.Dice | n.Group))
    return any(isinstance(each, n.Count) for term in terms for each in term.modifiers)


def _longest(bonuses: list[Terms]) -> set[Terms]:
    """Return the bonuses that no other one goes on from."""
    return {
        bonus
        for bonus in bonuses
        if not any(len(other) > len(bonus) and other[: len(bonus)] == bonus for other in bonuses)
    }
