"""The turn order in which each side has one turn for all who are on it."""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from rules.actions.requests import Action
from rules.combat.initiative import InitiativeOrder
from rules.combat.order import Order, Slot
from rules.sheets.sheet import Sheet

SIDE_NAMES = {"party": "The party", "enemy": "Enemies", "neutral": "Neutrals"}


class SideOrder(InitiativeOrder):
    """The first of each side rolls for it, once. Its members then act in any order."""

    is_by_sides = True

    def for_next_round(
        self, order: Order, sheet_of: Callable[[int], Sheet], side_of: Callable[[int], str]
    ) -> Action[Order]:
        """Move those who have changed sides into their new side's turn, which may be a new one."""
        yield from ()
        if order.round < order.started:  # the GM has gone back, and comes this way again
            return order
        members: dict[str, list[int]] = {}
        for member in order.members:
            members.setdefault(side_of(member), []).append(member)
        slots = []
        for slot in order.slots:
            ((side, _),) = Counter(map(side_of, slot.members)).most_common(1)
            if side in members:
                slots.append(replace(slot, members=tuple(members.pop(side))))
        first_id = max(slot.id for slot in order.slots) + 1
        for slot_id, newcomers in enumerate(members.values(), first_id):
            slots.append(Slot(slot_id, tuple(newcomers), score=slots[-1].score))
        return replace(order, slots=tuple(slots), round=order.round + 1, acting=None)
