"""Warnings about an action's steps: what they may mean, and more often say by a slip."""

from collections.abc import Collection, Iterator, Sequence

from rules.actions.flow import flow_of, refs_in, signed_terms
from rules.dice import nodes as n
from rules.dice.write import write
from rules.loading.known_names import near_miss, preset_names
from rules.loading.lines import Fault, Path, warning
from rules.loading.step_soundness import placed_steps
from rules.numbers import listed
from rules.schema.fields import Field
from rules.schema.formulas import Formula
from rules.schema.steps import (
    AddStep,
    ChangeStep,
    ChangingStep,
    ConditionStep,
    EachStep,
    LoopStep,
    PlaceStep,
    RetryStep,
    RollStep,
    RunStep,
    SpawnStep,
    Step,
    all_steps,
    blocks_of,
    characters_of,
    formulas_of,
    names_of,
)
from rules.schema.system import System

_DOING = ChangingStep | RunStep | PlaceStep


def step_doubts(system: System, written: Collection[Path]) -> Iterator[Fault]:
    """Yield the warnings about every action. `written` has the paths of the keys in the file."""
    for key, action in system.actions.items():
        doubter = _Doubter(system, key)
        yield from doubter.about_damage()
        yield from doubter.about_loops()
        for step, path in placed_steps(action.steps, ("actions", key, "steps")):
            if (*path, "who") not in written and (cause := doubter.forgotten_who(step)):
                yield warning(path, f'{cause} If that is meant, say who = "actor".')
            yield from doubter.about_step(step, path)


class _Doubter:
    """Looks over one action."""

    def __init__(self, system: System, key: str) -> None:
        self._system = system
        self._key = key
        self._path: Path = ("actions", key)
        self._action = system.actions[key]
        self._flow = flow_of(system, key)

    def forgotten_who(self, step: Step) -> str:
        """Say why a step that has no `who` seems meant for another than the actor, if it does."""
        if isinstance(step, ChangeStep):
            field = step.field.text
            whose = [ref.path[0] for ref in refs_in(step.to.tree) if ref.path[1:] == (field,)]
            is_copied = isinstance(step.to.tree, n.Ref)
            if whose and "actor" not in whose and not is_copied:
                return (
                    f"This sets the actor’s {field} from @{whose[0]}.{field}. "
                    f'Is who = "{whose[0]}" missing?'
                )
        if self._action.target == "required" and self._seems_aimed(step):
            return 'This is done to the actor. Is who = "target" missing?'
        return ""

    def _seems_aimed(self, step: Step) -> bool:
        """Return whether a step does harm, or is all that an action at a target does."""
        if isinstance(step, RunStep):
            return step.action == self._system.damage
        if not isinstance(step, ConditionStep) or step.remove:
            return False
        condition = self._system.condition(self._system.condition_name(step.name.text))
        others = [each for each in self._flow.steps if isinstance(each, _DOING)]
        is_alone = all(characters_of(each).get("who") == "actor" for each in others)
        return condition.out or not condition.acts or (is_alone and not self._flow.runs)

    def about_damage(self) -> Iterator[Fault]:
        """Warn of an attack whose damage has no name, or has one and is never dealt."""
        flow = self._flow
        if self._action.target != "required" or flow.runs or not self._system.has_hit_points:
            return
        wounds = any(
            _takes_hit_points(step) and step.who != "actor" for step in _changes(flow.steps)
        )
        changes_any = any(isinstance(step, ChangingStep) for step in flow.steps)
        if wounds and not flow.has_own_damage:
            yield warning(
                self._path,
                f"“{self._action.label}” takes hit points, but no value is named damage, so its "
                'odds show none and the lab will not use it. Give that value name = "damage".',
            )
        elif "damage" in flow.names and self._action.offered and not changes_any:
            yield warning(
                self._path,
                f"“{self._action.label}” works out damage, but no step takes it from the target.",
            )

    def about_step(self, step: Step, path: Path) -> Iterator[Fault]:
        system = self._system
        match step:
            case RollStep():
                yield from _about_counts(step.dice, (*path, "dice"))
            case ChangeStep():
                if system.damage and _takes_hit_points(step) and not self._is_part_of_damage():
                    yield warning(
                        path,
                        f"This takes hit points without “{system.actions[system.damage].label}”, "
                        f'the game’s damage action. Write do = "run", action = "{system.damage}", '
                        f'who = "{step.who}", with = {{ amount = … }}.',
                    )
                if step.who in ("actor", "target"):
                    yield from _no_choice(system.fields.get(step.field.text), step.to, path)
            case RunStep():
                params = system.actions[step.action].params
                if step.action in (system.damage, system.healing) and "amount" not in step.given:
                    yield warning(path, "This gives no amount. Add with = { amount = … }.")
                for key, formula in step.given.items():
                    yield from _no_choice(params.get(key), formula, (*path, "with", key))
            case AddStep(item=Formula(tree=n.Literal(str(name)))):
                field = system.lists.get(f"shared.{step.to}" if step.who == "shared" else step.to)
                if field and (preset := near_miss(name, preset_names(field))):
                    yield warning(path, f"“{name}” is no preset. Did you mean {preset}?")
            case SpawnStep() if not step.monster.formulas:
                name = step.monster.text
                if monster := near_miss(name, [each.name for each in system.ready_made]):
                    yield warning(path, f"“{name}” is no ready-made. Did you mean {monster}?")

    def _is_part_of_damage(self) -> bool:
        """Return whether this is the game's damage action, or one that that runs."""
        system = self._system
        return self._key in self._flow.sources(
            [system.damage], lambda key: [each.action for each in flow_of(system, key).runs]
        )

    def about_loops(self) -> Iterator[Fault]:
        """Warn of each name of a loop that is read where it has no value."""
        named = {*self._action.params, *self._action.let, "actor", "target"}
        yield from self._read_in(self._action.steps, (*self._path, "steps"), named)
        yield from self._unset([self._action.success], (*self._path, "success"), named)

    def _read_in(self, steps: Sequence[Step], path: Path, named: set[str]) -> Iterator[Fault]:
        """Go through some steps, adding to `named` the names that have a value after each."""
        for place, step in enumerate(steps):
            here = (*path, place)
            if isinstance(step, LoopStep):
                yield from self._read_in_loop(step, here, named)
                continue
            if not isinstance(step, RetryStep):
                named.update(names_of(step))
                yield from self._unset(list(formulas_of(step)), here, named)
            for key, block in blocks_of(step).items():
                yield from self._read_in(block, (*here, key), named)

    def _read_in_loop(self, loop: LoopStep, path: Path, named: set[str]) -> Iterator[Fault]:
        rounds = loop.of if isinstance(loop, EachStep) else loop.times
        yield from self._unset([loop.when, rounds], path, named)
        yield from self._unset([loop.until], (*path, "until"), named | loop.totals.keys())
        inside = named | {loop.each}
        yield from self._read_in(loop.steps, (*path, "steps"), inside)
        yield from self._unset(list(loop.totals.values()), (*path, "totals"), inside)
        named.update(loop.totals)
        if isinstance(loop, EachStep):
            named.update(inside - {loop.each})

    def _unset(
        self, formulas: Sequence[Formula | None], path: Path, named: set[str]
    ) -> Iterator[Fault]:
        loops = [step for step in self._flow.steps if isinstance(step, LoopStep)]
        reads = {name for each in formulas if each for name in each.reads}
        for name in (reads & self._flow.names) - named:
            if any(name in names_of(step) for step in all_steps(loops)):
                yield warning(
                    path,
                    f"@{name} is always 0 here. A round of a loop reads only its own earlier "
                    "steps, and what comes out of the loop, or ends it, must be among its totals.",
                )


def _changes(steps: Sequence[Step]) -> Iterator[ChangeStep]:
    return (step for step in steps if isinstance(step, ChangeStep))


def _takes_hit_points(step: ChangeStep) -> bool:
    """Return whether a step takes something off hit points, as in `@target.hp - 2`."""
    if step.field.text != "hp":
        return False
    sums = (list(signed_terms(each)) for each in n.walk(step.to.tree) if isinstance(each, n.Sum))
    return any(
        isinstance(first, n.Ref) and first.path[1:] == ("hp",) and all(sign < 0 for sign, _ in rest)
        for (_, first), *rest in sums
        if rest
    )


def _no_choice(field: Field | None, formula: Formula, path: Path) -> Iterator[Fault]:
    """Warn of a text in quotes that is given to a choice, and is none of its choices."""
    match formula.tree:
        case n.Literal(str(text)) if field and field.choices and text not in ("", *field.choices):
            yield warning(path, f"{field.label} is {listed(field.choices, 'or')}, not “{text}”.")


def _about_counts(dice: Formula, path: Path) -> Iterator[Fault]:
    """Warn of a test such as 2d6 >= 7, which counts single dice, against more than one can show."""
    for node in n.walk(dice.tree):
        match node:
            case n.Dice(
                count, n.Literal(int(sides)), (n.Count(n.FaceTest(_, n.Literal(int(mark)))),)
            ):
                if mark > sides:
                    added = write(n.Dice(count, n.Literal(sides)))
                    yield warning(
                        path,
                        f"This tests each die of {added} by itself, and none can show {mark}. "
                        f"To test their sum, write ({added}) in brackets.",
                    )
