"""Getting better: by a spell, or by days of rest or training.

Days of rest usually heal at once. But fire, poison or disease may end on any of them, and may stop
the clock for a point of luck. So while anyone has one, each day heals as the clock passes it.
"""

from collections.abc import Sequence
from functools import partial

from rules.actions.attempt import Attempt
from rules.actions.requests import Action, Emit, Outcome, Say, SetCondition
from rules.numbers import Number, plural
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet
from rules.systems.abde.downtime import DAY, party_of, spend_time
from rules.systems.abde.tables import AFFLICTIONS
from rules.systems.ledger import Ledger
from rules.systems.toolkit import healed, number, set_items


def heal(ledger: Ledger, sheet: Sheet, amount: Number) -> None:
    """Give hit points to one who is alive, and wake them from shock."""
    if not sheet.out:
        ledger.set(sheet, hp=healed(ledger.now(sheet), amount))
        ledger.take_off(sheet, "unconscious")  # at 0 hit points it holds by itself


def rest(attempt: Attempt) -> Action[Outcome]:
    """Rest for some days."""
    days = int(max(0, number(attempt.scope, "days")))
    party = party_of(attempt)
    ledger = Ledger(party)
    yield Say(lambda: f"{plural(days, 'day')} of rest")
    yield from spend_days(attempt, ledger, party, days)
    return ledger.outcome()


def spend_days(attempt: Attempt, ledger: Ledger, party: Sequence[Sheet], days: int) -> Action[None]:
    """Have some characters spend quiet days together, which pass on the clock and heal them."""
    end = yield from spend_time(attempt, party, days * DAY)
    # The other days have passed already, side by side with another's.
    days_ahead = max(0, -((attempt.clock - end) // DAY))
    may_stop = attempt.scope.find("clock") and any(map(_affliction, attempt.cast.values()))
    for sheet in party:
        if sheet.out or not days:
            continue
        affliction = _affliction(sheet)
        if affliction:
            line = "{} does not heal while {}"
            yield Say(partial(line.format, sheet.name, affliction), summary=True)
        waits = affliction or (may_stop and not _is_whole(sheet))
        days_to_wait = days_ahead if waits else 0
        if days_to_wait < days and not affliction:
            yield from _heal_for(ledger, sheet, days - days_to_wait)
        if days_to_wait:
            first_day_ends = end - (days_to_wait - 1) * DAY
            ledger.set(sheet, rest_end=end)
            yield Emit(SetCondition(sheet.who.id, Applied("resting", due=first_day_ends)))
        else:
            ledger.take_off(sheet, "resting")  # left from a rest that was cut short


def recover(attempt: Attempt) -> Action[Outcome]:
    """End a day of one who is resting. It heals them, unless they are still afflicted."""
    sheet = attempt.actor
    ledger = Ledger([sheet])
    is_over = attempt.clock >= number(sheet, "rest_end")
    if not _affliction(sheet):
        yield from _heal_for(ledger, sheet, 1)
        is_over = is_over or number(ledger.now(sheet), "hp") >= number(sheet, "max_hp")
    if is_over:
        ledger.take_off(sheet, "resting")
    return ledger.outcome()


def _heal_for(ledger: Ledger, sheet: Sheet, days: int) -> Action[None]:
    """Heal at the healing rate and restore all energy. Critical wounds go at full hit points."""
    heal(ledger, sheet, days * number(sheet, "healing_rate"))
    ledger.set(sheet, energy=number(sheet, "max_energy"))
    if sheet.items("wounds") and number(ledger.now(sheet), "hp") >= number(sheet, "max_hp"):
        yield set_items(sheet, "wounds", [])


def _affliction(sheet: Sheet) -> str:
    """Return a condition that keeps someone from healing, or "". The dead have none."""
    return next((each for each in AFFLICTIONS.values() if sheet.value(each) and not sheet.out), "")


def _is_whole(sheet: Sheet) -> bool:
    """Return whether rest would do nothing for someone."""
    is_full = all(number(sheet, key) >= number(sheet, f"max_{key}") for key in ("hp", "energy"))
    return is_full and not sheet.items("wounds") and not sheet.stopped_by
