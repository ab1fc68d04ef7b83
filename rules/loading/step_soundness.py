"""Checks that each step of a system's actions names things that are there, and can be played."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from rules.loading.known_names import check_name, check_names
from rules.loading.lines import Fault, Path
from rules.loading.place_soundness import place_faults, tie_faults
from rules.schema.actions import ActionSpec
from rules.schema.fields import Field
from rules.schema.steps import (
    AddStep,
    ChangeStep,
    ChooseStep,
    ConditionStep,
    EachStep,
    FindStep,
    LetStep,
    LookupStep,
    LoopStep,
    PlaceStep,
    RunStep,
    SpawnStep,
    Step,
    all_steps,
    blocks_of,
    characters_of,
)
from rules.schema.system import System

_MOST_STEPS = 200  # in an action
_MOST_WITH_RUNS = 2000  # with those of the actions that it runs
_DEEPEST_LOOPS = 3  # one in another, through the actions that are run too
_DEEPEST_RUNS = 8


def placed_steps(steps: Sequence[Step], path: Path) -> Iterator[tuple[Step, Path]]:
    """Yield each step with its path in the file, followed by the steps within it."""
    for place, step in enumerate(steps):
        here = (*path, place)
        yield step, here
        for key, block in blocks_of(step).items():
            yield from placed_steps(block, (*here, key))


def step_faults(system: System) -> Iterator[Fault]:
    for key, action in system.actions.items():
        steps = list(placed_steps(action.steps, ("actions", key, "steps")))
        if len(steps) > _MOST_STEPS:
            yield Fault(("actions", key), f"An action can have {_MOST_STEPS} steps at most.")
        holders = _holders_in(system, action)
        for step, path in steps:
            faults = list(_check_characters(step, path, holders))
            yield from faults or _check_step(system, step, path, holders)
            if isinstance(step, ConditionStep | PlaceStep):
                yield from tie_faults(system, step, path)
            if isinstance(step, PlaceStep):
                yield from place_faults(system, key, step, path)
    yield from _check_runs(system)


def _holders_in(system: System, action: ActionSpec) -> dict[str, Mapping[str, Field]]:
    """Return the names that may hold a character or an item, each with the fields that it has."""
    sheets = {**system.shared.fields, **system.fields}
    anything = sheets | {key: each for of in sheets.values() for key, each in of.fields.items()}
    holders: dict[str, Mapping[str, Field]] = dict.fromkeys(action.let, anything)
    holders["actor"] = system.fields
    if action.target != "none":
        holders["target"] = system.fields
    if system.shared.fields:
        holders["shared"] = system.shared.fields
    for key, param in action.params.items():
        if param.type == "item" and param.of in system.lists:
            holders[key] = system.lists[param.of].fields
    for step in all_steps(action.steps):
        if isinstance(step, EachStep):
            holders[step.each] = anything
        elif isinstance(step, FindStep | LetStep | ChooseStep | LookupStep):
            holders[step.name] = anything
    return holders


def _check_characters(
    step: Step, path: Path, holders: Mapping[str, Mapping[str, Field]]
) -> Iterator[Fault]:
    for key, who in characters_of(step).items():
        first = who.partition(".")[0]
        if first == "target" and first not in holders:
            yield Fault(path, 'This action has no target. Give it target = "required".')
        elif first == "shared" and first not in holders:
            yield Fault(path, "The game has no shared sheet: give it some [shared.fields].")
        elif first.startswith("@"):
            yield Fault((*path, key), f'{key} takes a name without its @: "{who[1:]}".')
        else:
            yield from check_name((*path, key), first, "role in this action", holders)


def _check_step(
    system: System, step: Step, path: Path, holders: Mapping[str, Mapping[str, Field]]
) -> Iterator[Fault]:
    match step:
        case LookupStep():
            if bool(step.of) == bool(step.table) or bool(step.table) != bool(step.dice):
                yield Fault(
                    path, "A lookup needs a “table” and its “dice”, or else a list as “of”."
                )
            elif step.table:
                yield from check_name((*path, "table"), step.table, "table", system.tables)
        case ChooseStep() if not (step.options or step.of):
            yield Fault(path, "A choice needs its “options”, or a list as “of”.")
        case ChooseStep() if step.planned and step.wait:
            yield Fault((*path, "planned"), "Only a choice with wait = false can be planned.")
        case ConditionStep() if not step.name.formulas:
            name = system.condition_name(step.name.text)
            yield from check_name((*path, "name"), name, "condition", system.conditions)
        case ChangeStep() if not step.field.formulas:
            fields = holders.get(step.who, system.fields)
            yield from check_name((*path, "field"), step.field.text, "field", fields)
        case AddStep():
            fields = holders.get(step.who, system.fields)
            lists = {key: each for key, each in fields.items() if each.type == "list"}
            yield from check_name((*path, "to"), step.to, "list", lists)
            if step.to in lists:
                yield from check_names(
                    (*path, "values"), step.values, "field", lists[step.to].fields
                )
        case SpawnStep():
            yield from check_names((*path, "values"), step.values, "field", system.fields)
        case EachStep() if not step.each:
            yield Fault(path, "“as” is missing here: the name by which the steps read each one.")
        case RunStep():
            yield from _check_run(system, step, path)


def _check_run(system: System, step: RunStep, path: Path) -> Iterator[Fault]:
    yield from check_name((*path, "action"), step.action, "action", system.actions)
    if called := system.actions.get(step.action):
        params = [*called.params, "modifier"] if called.modifier else list(called.params)
        yield from check_names((*path, "with"), step.given, f"parameter of {step.action}", params)
        if not called.steps:
            yield Fault((*path, "action"), "Only an action that has steps can be run.")


def _check_runs(system: System) -> Iterator[Fault]:
    """Check that no action runs itself, and that none is too large with all that it runs."""
    runs = {
        key: [each.action for each in all_steps(action.steps) if isinstance(each, RunStep)]
        for key, action in system.actions.items()
    }
    try:
        order = [key for key in TopologicalSorter(runs).static_order() if key in runs]
    except CycleError as error:
        circle = error.args[1][::-1]
        yield Fault(
            ("actions", circle[0]), f"These run one another for ever: {' → '.join(circle)}."
        )
        return
    sizes: dict[str, int] = {}
    depths: dict[str, int] = {}
    loops: dict[str, int] = {}
    for key in order:
        steps = system.actions[key].steps
        sizes[key] = len(list(all_steps(steps))) + sum(sizes.get(each, 0) for each in runs[key])
        depths[key] = 1 + max((depths.get(each, 0) for each in runs[key]), default=0)
        loops[key] = _loop_depth(steps, loops)
        if sizes[key] > _MOST_WITH_RUNS or depths[key] > _DEEPEST_RUNS:
            limits = f"{_MOST_WITH_RUNS:,} steps, {_DEEPEST_RUNS} actions deep"
            yield Fault(("actions", key), f"With all that it runs, an action can have {limits}.")
            return
        if loops[key] > _DEEPEST_LOOPS:
            yield Fault(("actions", key), f"Loops can be {_DEEPEST_LOOPS} deep at most.")
            return


def _loop_depth(steps: Sequence[Step], of_actions: Mapping[str, int]) -> int:
    depths = [0]
    for step in steps:
        within = max(
            (_loop_depth(each, of_actions) for each in blocks_of(step).values()), default=0
        )
        if isinstance(step, RunStep):
            within = of_actions.get(step.action, 0)
        depths.append(within + 1 if isinstance(step, LoopStep) else within)
    return max(depths)
