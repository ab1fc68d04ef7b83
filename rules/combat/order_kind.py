"""What a kind of turn order must decide. `order_kinds` has those that exist."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence

from rules.actions.requests import Action
from rules.combat.order import Order, Slot
from rules.numbers import Number, show_number
from rules.schema.system import System
from rules.sheets.fields import read_total
from rules.sheets.sheet import Sheet


class OrderKind(ABC):
    """One way of giving out turns. It holds no state: that is all in the `Order`."""

    is_set_each_round = False  # nobody knows who comes first in the next round
    is_by_sides = False  # a slot is a whole side's
    is_dealt = False  # a score is the number of a card

    def group_of(self, side: str, horde: int | None) -> Hashable:
        """Return what is equal for all who share a turn, or None for one who has its own."""
        return side if self.is_by_sides else horde

    def show_score(self, system: System, score: Number) -> str:
        """Return a score as the GM reads and types it, or "" if it means nothing to them."""
        return show_number(score) if system.turns.numbered else ""

    def read_score(self, system: System, text: str, label: str) -> Number:
        """Return the score that the GM has typed, or refuse."""
        return read_total(text, label)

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
    def for_next_round(
        self, order: Order, sheet_of: Callable[[int], Sheet], side_of: Callable[[int], str]
    ) -> Action[Order]:
        """Return the order from which one step leads to the next round's first turn."""

    def turn_before(self, order: Order, was_played: Callable[[Slot], bool]) -> Order | None:
        """Return the order at the last turn that was played, or None if there is none."""
        return order.stepped(-1, was_played)

    @abstractmethod
    def phase_of(self, slot: Slot) -> int | None:
        """Return the count at which a slot acts, or None if no count is called out."""
