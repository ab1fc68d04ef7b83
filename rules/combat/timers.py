"""What follows when a condition begins or ends, and when its time has run out."""

from collections.abc import Callable, Iterable

import msgspec
from msgspec.structs import replace

from rules.actions.scope import ActionScope
from rules.dice.values import as_number
from rules.sheets.fields import stored_number
from rules.sheets.sheet import Sheet


class DueTimer(msgspec.Struct, frozen=True):
    """A condition whose time has run out, and the action that it starts."""

    character_id: int  # of its bearer
    condition: str
    action: str
    at: int  # when its action takes place, on the campaign clock


def settled(sheet: Sheet, before: Sheet, clock: int, mid_turn: bool) -> Sheet:
    """Return a changed sheet as it is to be kept. Every change, rolled or typed, comes here.

    Conditions that have begun or ended since `before` do what they do then. A new timer counts from
    `clock`. Rounds that are put on in the middle of the bearer's turn do not count that turn.
    """
    for held in sheet.applied:
        if sheet.game.system.condition(held.name).immune and sheet.is_immune_to(held.name):
            sheet = sheet.without_condition(held.name)
    sheet = _after_beginnings_and_ends(sheet, before, clock).with_timers()
    if not sheet.applied:
        return sheet
    rounds_before = {held.name: held.rounds or 0 for held in before.applied}
    started = []
    for held in sheet.applied:
        timer = sheet.game.system.condition(held.name).timer
        if timer and held.due is None:
            held = replace(held, due=clock + int(timer.seconds.number(sheet)))
        if (held.rounds or 0) > rounds_before.get(held.name, 0):
            held = replace(held, fresh=mid_turn)
        started.append(held)
    return sheet if tuple(started) == sheet.applied else sheet.with_conditions(started)


def _after_beginnings_and_ends(sheet: Sheet, before: Sheet, clock: int) -> Sheet:
    for name, condition in sheet.game.conditions_with_consequences.items():
        if sheet.value(name) and not before.value(name):
            scope = ActionScope({"clock": clock}, sheet)
            for key, formula in condition.sets.items():
                value = formula.value(scope)
                stored = value if isinstance(value, str) else stored_number(as_number(value))
                sheet = sheet.with_value(key, stored)
            for ended in condition.ends:
                sheet = sheet.without_condition(ended)
        elif before.value(name) and not sheet.value(name):
            for key in condition.resets:
                sheet = sheet.with_value(key, None)
    return sheet


def due_timers(
    sheets: Iterable[Sheet], clock: int, is_anyone_within: Callable[[int, float], bool]
) -> list[DueTimer]:
    """Return the timers that have run out, the earliest first, and each action only once.

    The dead have only those timers that follow from their sheets. A timer with a `near` also waits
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
            near = None if held.roused else timer.near
            if near and not is_anyone_within(sheet.who.id, float(near.number(sheet))):
                continue
            at = clock if timer.near else held.due
            found.append(DueTimer(sheet.who.id, held.name, timer.then, at))
    earliest: dict[tuple[int, str], DueTimer] = {}
    for due in sorted(found, key=lambda each: each.at):
        earliest.setdefault((due.character_id, due.action), due)
    return list(earliest.values())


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
