"""The turn order in which initiative is set anew for every round."""

from collections.abc import Callable

from msgspec.structs import replace

from rules.actions.requests import Action
from rules.combat.initiative import InitiativeOrder
from rules.combat.order import Order, Slot
from rules.sheets.sheet import Sheet


class EachRoundOrder(InitiativeOrder):
    """All roll again as a round starts. A round that is played twice keeps its order."""

    is_set_each_round = True

    def for_next_round(
        self, order: Order, sheet_of: Callable[[int], Sheet], side_of: Callable[[int], str]
    ) -> Action[Order]:
        """Let the first of each slot who still stands roll for it. The dead come last."""
        following = order.in_round(order.round + 1)
        if following.round in order.arrangements:  # the GM has gone back, and comes this way again
            return following
        rolling = {}
        for slot in order.slots:
            if sheet := next(filter(self.takes_turns, map(sheet_of, slot.members)), None):
                rolling[slot.id] = sheet
        rolled = yield from self.join(Order(), rolling, {}, {})
        unplaced = {slot.id: slot for slot in order.slots}
        slots = [replace(unplaced.pop(slot.id), score=slot.score) for slot in rolled.slots]
        dead = (replace(slot, score="0") for slot in unplaced.values())
        return replace(following, slots=(*slots, *dead))

    def turn_before(self, order: Order, was_played: Callable[[Slot], bool]) -> Order | None:
        earlier = order.stepped(-1, was_played)
        if earlier is None or earlier.round == order.round:
            return earlier
        last_round = order.in_round(order.round - 1)
        last = next(filter(was_played, reversed(last_round.slots)))
        return replace(last_round, acting=last.id)
