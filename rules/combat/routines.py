"""An action of several blows that is begun by making one of them alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rules.actions.attempt import Attempt
from rules.actions.occasions import params_with
from rules.errors import Refusal


def rest_of_routine(attempt: Attempt) -> tuple[tuple[str, str], ...]:
    """Return the other blows of the first routine that has this one and costs no more.

    Each is an action and its item. So a fighter can bite, move and then claw.
    """
    if attempt.target is None or attempt.spec.aimed_loop:
        return ()
    made = attempt.action, attempt.item_name
    for routine in _routines_in_place_of(attempt):
        try:
            blows = [(each.action, each.item) for each in routine.blows if each.action]
            costs = routine.costs
        except Refusal:
            continue  # its own card says why
        is_paid = all(attempt.costs.get(part, 0) >= cost for part, cost in costs.items())
        if made in blows and is_paid and any(costs.values()):
            blows.remove(made)
            return tuple(blows)
    return ()


def _routines_in_place_of(attempt: Attempt) -> Iterator[Attempt]:
    """Yield each of the actor's routines, at the same target. A broken formula gives none."""
    for action, spec in attempt.actor.actions().items():
        if spec.aimed_loop:
            whole = replace(attempt, action=action, params={})
            with suppress(Refusal):
                key = spec.item_param
                names = [each.name for each in whole.options(key)] if key else [""]
                yield from (replace(whole, params=params_with(spec, name)) for name in names)
