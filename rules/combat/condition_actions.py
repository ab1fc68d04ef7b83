"""The actions that conditions run as they begin and end: `on_start` and `on_end`.

Each waits until the change that set it off is complete, and is then played before anything else.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

from rules.combat.turn_requests import RunAction
from rules.schema.conditions import Condition
from rules.schema.system import System
from rules.sheets.sheet import Sheet

MOST_IN_A_CHAIN = 10  # times that one action is set off for one character


def actions_set_off(
    before: Sheet, now: Sheet, is_secret: Callable[[Sheet, str], bool] | None = None
) -> list[RunAction]:
    """Return the actions of the conditions that have ended on a sheet, then of those that began."""
    ended = []
    begun = []
    for name, condition in _conditions_with_actions(now.game.system).items():
        if bool(now.value(name)) == bool(before.value(name)):
            continue
        if now.value(name):
            begun.append((condition.on_start, now, name))
        else:
            ended.append((condition.on_end, before, name))
    return [
        RunAction(action, now.who.id, secret=is_secret is not None and is_secret(bearer, name))
        for action, bearer, name in (*ended, *begun)
        if action
    ]


def in_turn(
    waiting: list[RunAction], tell_cut: Callable[[RunAction], None] = lambda request: None
) -> Iterator[RunAction]:
    """Take the waiting actions one by one, with any that are added meanwhile.

    A chain in which conditions set each other off for ever is cut, and `tell_cut` is told where.
    """
    times = Counter[tuple[str, int]]()
    while waiting:
        request = waiting.pop(0)
        key = request.action, request.character_id
        times[key] += 1
        if times[key] <= MOST_IN_A_CHAIN:
            yield request
        elif times[key] == MOST_IN_A_CHAIN + 1:
            tell_cut(request)


@lru_cache(maxsize=16)
def _conditions_with_actions(system: System) -> dict[str, Condition]:
    return {key: each for key, each in system.conditions.items() if each.on_start or each.on_end}
