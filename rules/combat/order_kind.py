"""What a kind of turn order must decide. `initiative` and `phases` are the two that exist."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence

from rules.actions.requests import Action
from rules.combat.order import Order, Slot
from rules.numbers import Number
from rules.sheets.sheet import Sheet


class OrderKind(ABC):
    """One way of giving out turns. It holds no state: that is all in the `Order`."""

    @abstractmethod
    def join(
        self,
        order: Order,
        newcomers: Mapping[int, Sheet],
        told: Mapping[int, Number],
        present: Mapping[int, Sheet],
    ) -> Action[Order]:
        """Give each newcomer its turns.

        `newcomers` are by an id that is free for a slot. `told` has the totals that need no
        roll, and `present` the sheets of those who are already in the order.
        """

    @abstractmethod
    def takes_turns(self, sheet: Sheet) -> bool:
        """Return whether the turn stops at this combatant."""

    @abstractmethod
    def is_mid_turn(self, order: Order, character_id: int) -> bool:
        """Return whether a combatant is in the span at whose end its conditions run down."""

    @abstractmethod
    def run_down_after_turn(self, slot: Slot) -> Sequence[int]:
        """Return those whose conditions lose a round when this slot's turn ends."""

    @abstractmethod
    def run_down_after_round(self, order: Order) -> Sequence[int]:
        """Return those whose conditions lose a round when the order's round ends."""

    @abstractmethod
    def for_next_round(self, order: Order, sheet_of: Callable[[int], Sheet]) -> Order:
        """Return the order from which one step leads to the next round's first turn."""

    @abstractmethod
    def phase_of(self, slot: Slot) -> int | None:
        """Return the count at which a slot acts, or None if no count is called out."""
