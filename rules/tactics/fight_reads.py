"""Which actions belong in a fight, and which of a sheet's values can bear on them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rules.actions.flow import flow_of, refs_in
from rules.actions.odds_plan import Plan, odds_plan
from rules.actions.sheet_reads import sheet_reads
from rules.dice.values import Named
from rules.schema.actions import ActionSpec
from rules.schema.formulas import Formula, holds
from rules.schema.steps import ChangeStep, RollStep, RunStep, all_steps, formulas_of
from rules.schema.system import System


class FightReads:
    """What a game's text tells of its fights. Sheets that differ in nothing else fight alike."""

    def __init__(self, system: System) -> None:
        self._system = system
        reads = sheet_reads(system)
        self.actions = {key: spec for key, spec in system.actions.items() if self._is_deed(spec)}
        self.stopping = frozenset(
            key
            for key, each in system.conditions.items()
            if each.out or not (each.acts or each.paperwork)
        )
        # Whether any action might be done with nothing left of a turn.
        self.may_be_free = any(
            all(not cost.text.isdecimal() or not int(cost.text) for cost in spec.costs.values())
            for spec in self.actions.values()
            if spec.costs or not system.turns.allowance
        )
        checks = {key: list(self._checks(spec)) for key, spec in self.actions.items()}
        self._words = {key: self._words_checked(key, checks[key]) for key in checks}
        vital = reads.behind_keys([*self.stopping, "hp"])
        weighed = (
            formula
            for key, spec in self.actions.items()
            if spec.steps and _is_aimed(spec)
            for formula in (
                *_formulas_in(odds_plan(flow_of(system, key)), vital),
                *_inputs_of(spec),
            )
        )
        # The keys on which the odds depend, and those on which anything does.
        self.of_odds = reads.behind(each.tree for each in weighed) | vital
        if any(not spec.steps for spec in self.actions.values()):  # Python may read any number
            self.of_odds |= {key for key, each in system.conditions.items() if each.changes}
        timed = (
            key for key, each in system.conditions.items() if each.takes_turns or each.free_action
        )
        allowance = reads.behind_keys(_words_in(system.turns.allowance.values()))
        quickening = allowance & system.conditions.keys()
        # Those whose changes are worth something.
        self.of_fates = self.of_odds | {"hp", *timed, *quickening}
        asked = frozenset[str]().union(*map(_words_in, checks.values()))
        self.of_checks = (
            self.of_odds
            | quickening
            | reads.behind_keys(asked)
            | reads.behind(each.tree for formulas in checks.values() for each in formulas)
        )
        # By action, the keys on which it depends whether it is allowed, and at what cost.
        self.of_price = {key: self._keys_of_price(key) for key in self.actions}
        # The actions whose odds are not the same near and far.
        self.ranging = frozenset(filter(self._find_ranging, system.actions))
        self.used_up = self._find_used_up()
        exact = {"hp", *system.character_fields}
        # The actions whose checks need the very sheets: they ask for hit points, or whom one names.
        self.need_real_sheets = frozenset(
            key for key, words in self._words.items() if exact & self._behind(words)
        )

    def asks_distance(self, action: str) -> bool:
        """Return whether an action's checks tell one long distance from another."""
        has_range = self.actions[action].may_have_shape
        return has_range or not self._words[action].isdisjoint(("distance", "length"))

    def _words_checked(self, action: str, checks: list[Formula]) -> frozenset[str]:
        """Return what an action's checks read, less the inputs that only its steps have use of."""
        flow = flow_of(self._system, action)
        inputs = list(_inputs_of(flow.spec))
        tests = [each for each in checks if each not in inputs]
        limited = (key for key, each in flow.spec.params.items() if each.min or each.max)
        read = flow.all_sources([*limited, *(name for each in tests for name in each.reads)])
        return _words_in([*tests, *(each for name in read for each in flow.formulas.get(name, ()))])

    def _keys_of_price(self, action: str) -> frozenset[str]:
        spec = self.actions[action]
        if not spec.steps:  # Python may read anything
            return frozenset([*self._system.fields, *self._system.conditions])
        steps = all_steps(spec.aimed_loop.steps) if spec.aimed_loop else ()
        blows = [step.action for step in steps if isinstance(step, RunStep)]
        reads = sheet_reads(self._system)
        formulas = [*self._system.turns.allowance.values()]
        formulas += spec.area.measures.values() if spec.area and spec.may_have_shape else ()
        words = _words_in(formulas) | self.stopping
        for each in action, *blows:
            checks = list(self._checks(self._system.actions[each]))
            words |= self._words_checked(each, checks)
            formulas += [one for one in checks if one not in _inputs_of(self._system.actions[each])]
        return reads.behind_keys(words) | reads.behind(each.tree for each in formulas)

    def _find_used_up(self) -> frozenset[str]:
        """Return the keys of items' fields that steps change, and that are full to begin with."""
        steps = (step for spec in self._system.actions.values() for step in all_steps(spec.steps))
        changed = {step.field.text for step in steps if isinstance(step, ChangeStep)}
        return frozenset(
            key
            for items in self._system.fields.values()
            for key, field in items.fields.items()
            if key in changed and (field.start or field.default is True)
        )

    def _find_ranging(self, action: str) -> bool:
        spec = self._system.actions[action]
        flow = flow_of(self._system, action)
        words = _words_in(
            [*_inputs_of(spec), *(f for step in flow.steps for f in formulas_of(step))]
        )
        words = words.union(*(flow_of(self._system, step.action).words for step in flow.runs))
        return not words.isdisjoint(("distance", "length", "engaged"))

    def is_checked(self, action: str, param: str) -> bool:
        """Return whether an action's checks or costs depend on one of its parameters."""
        spec = self.actions[action]
        flow = flow_of(self._system, action)
        tests = (*(check.that for check in spec.requires), *spec.costs.values())
        return param in flow.all_sources(_words_in(tests))

    def is_rolled(self, action: str, param: str) -> bool:
        """Return whether the dice that an action's steps roll depend on one of its parameters."""
        flow = flow_of(self._system, action)
        dice = (step.dice for step in flow.steps if isinstance(step, RollStep))
        return any(ref.path[0] == param for each in dice for ref in flow.first_hand(each))

    def _behind(self, words: frozenset[str]) -> frozenset[str]:
        """Return the keys behind some words, but not behind being dead, which is known anyway."""
        return sheet_reads(self._system).behind_keys(words, but=self.stopping)

    def _is_deed(self, spec: ActionSpec) -> bool:
        """Return whether a fighter could spend its turn on an action.

        In a game that counts a turn, one that stands outside the count must be aimed at someone.
        """
        if spec.planned and not (spec.planned.reads or holds(spec.planned, Named({}))):
            return False
        is_part_of_turn = bool(spec.costs) or not self._system.turns.allowance
        is_on_tokens = spec.offered and not (spec.group or spec.at_door)
        return is_on_tokens and (is_part_of_turn or spec.target == "required")

    def _checks(self, spec: ActionSpec) -> Iterator[Formula]:
        """Yield the formulas that decide whether an action is allowed, and at what cost."""
        yield from filter(None, [spec.when, spec.planned, *spec.costs.values()])
        yield from (check.that for check in spec.requires)
        for each in spec.occasions:
            yield from filter(None, [each.where, each.when, *(each.costs or {}).values()])
        for step in all_steps(spec.aimed_loop.steps) if spec.aimed_loop else ():
            if isinstance(step, RunStep):  # a blow is made only if its own action allows it
                yield from (check.that for check in self._system.actions[step.action].requires)
        yield from _inputs_of(spec)
        for param in spec.params.values():
            yield from filter(None, [param.where, param.min, param.max])
            if param.of in self._system.lists:
                yield Formula(f"@actor.{param.list_key}")
                yield from (check.that for check in self._system.lists[param.of].checks)


def _inputs_of(spec: ActionSpec) -> Iterator[Formula]:
    yield from spec.let.values()
    if spec.area and spec.may_have_shape:
        yield from spec.area.measures.values()
    for param in spec.params.values():
        yield from filter(None, [param.formula, param.start])


def _formulas_in(plan: Plan, vital: frozenset[str]) -> Iterator[Formula]:
    """Yield the formulas of a plan, but not those that only keep a count, as of kills."""
    for stage in plan:
        step = stage.step
        if not isinstance(step, ChangeStep) or step.field.formulas or step.field.text in vital:
            yield from formulas_of(step)
        for block in stage.blocks:
            yield from _formulas_in(block, vital)


def _words_in(formulas: Iterable[Formula]) -> frozenset[str]:
    return frozenset(word for each in formulas for ref in refs_in(each.tree) for word in ref.path)


@lru_cache(maxsize=16)
def fight_reads(system: System) -> FightReads:
    return FightReads(system)


def _is_aimed(spec: ActionSpec) -> bool:
    """Return whether an action can be done to another."""
    return spec.target in ("required", "optional") or bool(spec.area and spec.area.struck)
