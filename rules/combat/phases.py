"""A turn order in which each combatant acts several times as a count runs down."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

from msgspec.structs import replace

from rules.combat.order import Order, Slot
from rules.dice.evaluate import as_number
from rules.numbers import Number
from rules.sheets.sheet import Sheet


def phases_of(sheet: Sheet) -> list[Number]:
    formula = sheet.game.system.turns.phases
    value = formula.value(sheet) if formula else ()
    found = [as_number(each) for each in (value if isinstance(value, tuple) else (value,))]
    return sorted(found, reverse=True) or [1]


def with_phases(order: Order, newcomers: Iterable[Sheet], sheets: Mapping[str, Sheet]) -> Order:
    """Phases that the count has passed are missed; the one that it is on is not."""
    ids = count(max((slot.id for slot in order.slots), default=0) + 1)
    slots = list(order.slots)
    slots += [
        Slot(next(ids), (sheet.who.key,), str(phase))
        for sheet in newcomers
        for phase in phases_of(sheet)
    ]
    so_far = order.slots[: order.slots.index(order.current) + 1] if order.current else ()

    def place(slot: Slot) -> tuple[Number, bool, Number]:
        sheet = sheets[slot.members[0]]
        quickness = sheet.game.system.turns.initiative.number(sheet)
        return -slot.number, slot not in so_far, 0 if slot in so_far else -quickness

    return replace(order, slots=tuple(sorted(slots, key=place)))


def dealt_afresh(order: Order, sheets: Mapping[str, Sheet]) -> Order:
    """For a new round: sheets may have changed. What has not keeps its memory of turns taken."""
    had = {key: [s.number for s in order.slots if key in s.members] for key in order.members}
    changed = [key for key in had if had[key] != phases_of(sheets[key])]
    return with_phases(
        replace(order.without(changed), acting=None), (sheets[key] for key in changed), sheets
    )


@dataclass(frozen=True)
class ChartAction:
    """One action on the chart."""

    phase: int
    when: int  # -1 past, 0 now, 1 to come
    taken_by: str = ""  # the condition that takes this action away


def marks_of(order: Order, sheet: Sheet) -> tuple[list[ChartAction], list[str]]:
    """This round's, and the conditions that will take the actions after those."""
    owed = [held.name for held in sheet.taking_turns for _ in range(min(held.rounds or 1, 99))]
    now = order.slots.index(order.current) if order.current else -1
    marks = []
    for place, slot in enumerate(order.slots):
        if sheet.who.key in slot.members:
            when = (place > now) - (place < now)
            if slot.begun >= order.round:
                taken_by = slot.lost if slot.begun == order.round else ""
            else:
                taken_by = owed.pop(0) if owed and when > 0 else ""
            marks.append(ChartAction(int(slot.number), when, taken_by))
    return marks, owed
