"""Checks what an action says of its place in a turn: its moves, its occasions and its blows."""

from collections.abc import Iterator

from rules.loading.known_names import check_names
from rules.loading.lines import Fault, Path
from rules.loading.step_soundness import placed_steps
from rules.schema.actions import ActionSpec, Occasion
from rules.schema.steps import EachStep
from rules.schema.system import System


def turn_faults(system: System, action: ActionSpec, path: Path) -> Iterator[Fault]:
    if action.moves and system.turns.move is None:
        yield Fault((*path, "moves"), "This game has no move to add to. Give [turns] a “move”.")
    for place, occasion in enumerate(action.occasions):
        yield from _check_occasion(system, action, occasion, (*path, "occasions", place))
    for step, here in placed_steps(action.steps, (*path, "steps")):
        if not (isinstance(step, EachStep) and step.aimed):
            continue
        if step is not action.aimed_loop:
            yield Fault(here, "Only one loop can be aimed, and it cannot be within another step.")
        elif action.target != "required" or action.area:
            yield Fault(here, 'An aimed loop needs target = "required", and no area.')
        elif step.each == "target":
            yield Fault((*here, "as"), "Each blow has its own @target. Give “as” another name.")


def _check_occasion(
    system: System, action: ActionSpec, occasion: Occasion, path: Path
) -> Iterator[Fault]:
    turns = system.turns
    if not turns.any_time:
        yield Fault(path, "An occasion is paid for out of turn, so [turns] needs “any_time”.")
    what = "part of any_time"
    yield from check_names((*path, "costs"), occasion.costs or {}, what, turns.any_time)
    if not action.offered:
        yield Fault(path, "An action with offered = false has no occasions.")
    if occasion.reach and occasion.on != "leaving":
        yield Fault((*path, "reach"), 'Only an occasion with on = "leaving" has a reach.')
    if occasion.on == "leaving" and action.target != "required":
        yield Fault(path, 'An attack on one who leaves needs target = "required".')
