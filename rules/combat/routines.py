"""An action of several blows that is begun by making one of them alone."""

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
    for action, spec in attempt.actor.actions().items():
        if not spec.aimed_loop:
            continue
        whole = replace(attempt, action=action, params={})
        names = [each.name for each in whole.options(spec.item_param)] if spec.item_param else [""]
        for routine in (replace(whole, params=params_with(spec, name)) for name in names):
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
