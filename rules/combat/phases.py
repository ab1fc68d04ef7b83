"""The turn order in which each combatant acts several times a round, as a count runs down."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import Literal

import msgspec
from msgspec.structs import replace

from rules.actions.requests import Action
from rules.combat.order import Order, Slot
from rules.combat.order_kind import OrderKind
from rules.dice.values import as_number
from rules.numbers import Number
from rules.sheets.sheet import Sheet

_MOST_OWED = 99  # actions that the chart counts for one condition
When = Literal["past", "now", "to come"]
Turn = tuple[Slot, When]


class PhaseOrder(OrderKind):
    """A combatant has a slot for each of its phases. Conditions run down as the round ends."""

    def join(
        self,
        order: Order,
        newcomers: Mapping[int, Sheet],
        told: Mapping[int, Number],
        present: Mapping[int, Sheet],
    ) -> Action[Order]:
        yield from ()  # nothing is rolled
        everyone = {**present, **{sheet.who.id: sheet for sheet in newcomers.values()}}
        return _with_phases(order, newcomers.values(), everyone)

    def takes_turns(self, sheet: Sheet) -> bool:
        """Only those who can act do: any other would cost the GM a key for each phase."""
        return not sheet.stopped_by

    def is_mid_turn(self, order: Order, character_id: int) -> bool:
        return any(character_id in slot.members for slot in order.slots)

    def run_down_after_turn(self, slot: Slot) -> Sequence[int]:
        return ()

    def run_down_after_round(self, order: Order) -> Sequence[int]:
        return order.members if order.round > order.counted else ()

    def for_next_round(
        self, order: Order, sheet_of: Callable[[int], Sheet], side_of: Callable[[int], str]
    ) -> Action[Order]:
        """Deal new slots to those whose phases have changed. The rest remember their turns."""
        yield from ()
        if order.round <= order.counted:  # the GM has gone back, and comes this way again
            return order
        sheets = {member: sheet_of(member) for member in order.members}
        held: dict[int, list[Number]] = {member: [] for member in sheets}
        for slot in order.slots:
            for character_id in slot.members:
                held[character_id].append(slot.number)
        changed = [member for member, sheet in sheets.items() if held[member] != phases_of(sheet)]
        kept = replace(order.without(changed), acting=None)
        dealt = _with_phases(kept, (sheets[member] for member in changed), sheets)
        return replace(dealt, round=order.round + 1, counted=order.round)

    def phase_of(self, slot: Slot) -> int | None:
        return int(slot.number)


def phases_of(sheet: Sheet) -> list[Number]:
    """Return the counts at which a character acts, the highest first."""
    formula = sheet.game.system.turns.phases
    value = formula.value(sheet) if formula else ()
    values = value if isinstance(value, tuple) else (value,)
    return sorted(map(as_number, values), reverse=True) or [1]


def _with_phases(order: Order, newcomers: Iterable[Sheet], sheets: Mapping[int, Sheet]) -> Order:
    """Return the order with a slot for each phase of each newcomer.

    Phases that the count has passed are missed; the one that it is on is not.
    """
    ids = count(max((slot.id for slot in order.slots), default=0) + 1)
    added = [
        Slot(next(ids), members=(sheet.who.id,), score=str(phase))
        for sheet in newcomers
        for phase in phases_of(sheet)
    ]
    slots = [*order.slots, *added]
    reached = {slot.id for slot in order.slots[: order.current_place + 1]}
    quickness = {
        member: sheets[member].game.system.turns.initiative.number(sheets[member])
        for member in dict.fromkeys(slot.members[0] for slot in slots)
    }

    def rank(slot: Slot) -> tuple[Number, int, Number]:
        if slot.id in reached:
            return -slot.number, 0, 0
        return -slot.number, 1, -quickness[slot.members[0]]

    return replace(order, slots=tuple(sorted(slots, key=rank)))


class ChartAction(msgspec.Struct, frozen=True):
    """One of a combatant's actions, as the phase chart shows it."""

    phase: int
    when: When
    taken_by: str = ""  # the condition that takes this action away


def turns_by_member(order: Order) -> dict[int, list[Turn]]:
    """Return each combatant's slots, and when in the round each of those comes."""
    now = order.current_place
    turns: dict[int, list[Turn]] = {}
    for place, slot in enumerate(order.slots):
        for member in slot.members:
            turns.setdefault(member, []).append((slot, _when(place, now)))
    return turns


def chart_actions(
    sheet: Sheet, round: int, turns: Sequence[Turn]
) -> tuple[list[ChartAction], list[str]]:
    """Return a combatant's actions of a round, and the conditions that will take later ones."""
    owed = [
        held.name for held in sheet.taking_turns for _ in range(min(held.rounds or 1, _MOST_OWED))
    ]
    actions = []
    for slot, when in turns:
        taken_by = ""
        if slot.begun == round:
            taken_by = slot.lost
        elif slot.begun < round and when == "to come" and owed:
            taken_by = owed.pop(0)
        actions.append(ChartAction(int(slot.number), when, taken_by))
    return actions, owed


def _when(place: int, now: int) -> When:
    if place == now:
        return "now"
    return "past" if place < now else "to come"
