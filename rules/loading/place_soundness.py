"""Checks the steps that leave an area on the map, or that tie something to a condition."""

from collections.abc import Iterator

from rules.errors import suggest
from rules.loading.known_names import check_name, check_names
from rules.loading.lines import Fault, Path
from rules.numbers import listed
from rules.schema.colours import COLOURS, colour_named
from rules.schema.steps import ConditionStep, PlaceStep, RunStep, all_steps
from rules.schema.system import System


def tie_faults(system: System, step: ConditionStep | PlaceStep, path: Path) -> Iterator[Fault]:
    """Yield what is wrong with a step's `while`."""
    if step.kept_by is None:
        return
    here = (*path, "while")
    if isinstance(step, ConditionStep) and step.remove:
        yield Fault(here, "“while” is for a condition that is put on, and this takes one off.")
    elif not step.kept_by.formulas:
        name = system.condition_name(step.kept_by.text)
        yield from check_name(here, name, "condition", system.conditions)


def place_faults(system: System, key: str, step: PlaceStep, path: Path) -> Iterator[Fault]:
    """Yield what is wrong with a `place` step of the action with that key."""
    steps = (each for action in system.actions.values() for each in all_steps(action.steps))
    is_run = any(isinstance(each, RunStep) and each.action == key for each in steps)
    if not (system.actions[key].may_have_shape or is_run):
        yield Fault(path, "This action has nothing to leave on the map. Give its “area” a “shape”.")
    if step.rounds and step.seconds:
        yield Fault(path, "An area lasts for “rounds” or for “seconds”, but not for both.")
    if step.colour and not step.colour.formulas and not colour_named(step.colour.text):
        hint = suggest(step.colour.text, COLOURS) or f" Use {listed([*COLOURS, '#rrggbb'], 'or')}."
        yield Fault((*path, "colour"), f"“{step.colour.text}” is not a colour.{hint}")
    if step.action:
        yield from _action_faults(system, step, path)
    elif step.given or step.on_enter or step.on_turn:
        yield Fault(path, "“action” is missing here: what the area runs on a creature.")


def _action_faults(system: System, step: PlaceStep, path: Path) -> Iterator[Fault]:
    yield from check_name((*path, "action"), step.action, "action", system.actions)
    called = system.actions.get(step.action)
    if called is None:
        return
    if called.target == "required":
        message = "An area runs an action with the creature as its actor, so it needs no target."
        yield Fault((*path, "action"), message)
    params = [*called.params, "modifier"] if called.modifier else list(called.params)
    yield from check_names((*path, "with"), step.given, f"parameter of {step.action}", params)
    for name in step.given.keys() & called.params.keys():
        if called.params[name].of:
            message = "An area cannot keep an item. Give it the values that it needs of that."
            yield Fault((*path, "with", name), message)
