"""Rest and training take time, and those who take it side by side move the clock only once.

Each sheet remembers when its last downtime ended, and when the party's spell of downtime began.
While the clock still stands at the end of a spell, the others spend that same time first.
"""

from collections.abc import Sequence

from rules.actions.attempt import Attempt
from rules.actions.happenings import Wait
from rules.actions.requests import Action, Emit, SetValue
from rules.sheets.sheet import Sheet
from rules.systems.toolkit import number

DAY = 86_400


def party_of(attempt: Attempt) -> list[Sheet]:
    """Return the actor and, if the action is for the whole party, the others who are alive."""
    others = attempt.others if attempt.scope.find("party") else ()
    return [attempt.actor, *(each for each in others if not each.out)]


def spend_time(attempt: Attempt, sheets: Sequence[Sheet], seconds: int) -> Action[int]:
    """Have some characters spend time together, and return when it ends.

    The clock moves to then if that is ahead, unless the GM has said to leave it.
    """
    now = attempt.clock
    if not attempt.scope.find("clock"):
        return now + seconds
    just_done = (each for each in attempt.cast.values() if number(each, "downtime_end") == now)
    spell_start = min([now, *(number(each, "downtime_start") for each in just_done)])
    all_free = max(spell_start, *(number(each, "downtime_end") for each in sheets))
    end = int(min(all_free, now) + max(0, seconds))
    for sheet in sheets:
        yield Emit(SetValue(sheet.who.id, "downtime_start", spell_start))
        yield Emit(SetValue(sheet.who.id, "downtime_end", end))
    yield Emit(Wait(max(0, end - now)))
    return end
