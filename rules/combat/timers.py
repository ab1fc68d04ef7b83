"""When a condition's time starts, and when it has run out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from rules.sheets.sheet import Applied, Sheet


@dataclass(frozen=True)
class DueTimer:
    """A condition whose time has run out, and the action that it starts."""

    key: str  # of its bearer
    condition: str
    action: str


def start_clocks(sheet: Sheet, before: Iterable[Applied], clock: int, mid_turn: bool) -> Sheet:
    """Return a changed sheet as it is to be kept, with the time of its new conditions running.

    `before` are the conditions that it had. A new timer counts from `clock`. Rounds that are put
    on in the middle of the bearer's turn do not count that turn.
    """
    sheet = sheet.with_timers()
    if not sheet.applied:
        return sheet
    rounds_before = {held.name: held.rounds or 0 for held in before}
    started = []
    for held in sheet.applied:
        timer = sheet.game.system.condition(held.name).timer
        if timer and held.due is None:
            held = replace(held, due=clock + int(timer.seconds.number(sheet)))
        if (held.rounds or 0) > rounds_before.get(held.name, 0):
            held = replace(held, fresh=mid_turn)
        started.append(held)
    return sheet if tuple(started) == sheet.applied else sheet.with_conditions(started)


def due_timers(
    sheets: Iterable[Sheet], clock: int, is_anyone_within: Callable[[str, float], bool]
) -> list[DueTimer]:
    """Return the timers that have run out, the earliest first, and each action only once.

    The dead have only those timers that death itself starts. A timer with a `near` also waits
    until someone is within that many cells of its bearer, or has passed by.
    """
    found = []
    for sheet in sheets:
        for held in sheet.applied:
            if held.due is None or held.due > clock:
                continue
            condition = sheet.game.system.condition(held.name)
            timer = condition.timer
            if timer is None or (sheet.out and not condition.when):
                continue
            key = sheet.who.key
            near = None if held.roused else timer.near
            if near and not is_anyone_within(key, float(near.number(sheet))):
                continue
            found.append((held.due, DueTimer(key, held.name, timer.then)))
    found.sort(key=lambda pair: pair[0])
    return list({(due.key, due.action): due for _, due in found}.values())


def after_timer(sheet: Sheet, condition: str) -> Sheet:
    """Return the sheet without a condition that fell due, or with it restarted if it repeats.

    It counts on from when it fell due, so a long wait misses none.
    """
    timer = sheet.game.system.condition(condition).timer
    held = next((each for each in sheet.applied if each.name == condition), None)
    if timer and timer.repeats and held and held.due is not None:
        again = held.due + max(1, int(timer.seconds.number(sheet)))
        return sheet.with_condition(replace(held, due=again))
    return sheet.without_condition(condition)
