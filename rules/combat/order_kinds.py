"""Which kind of turn order a game has. A new kind is chosen here, and nowhere else."""

from typing import Protocol

from rules.combat.deck import DeckOrder
from rules.combat.each_round import EachRoundOrder
from rules.combat.initiative import InitiativeOrder
from rules.combat.order import Order
from rules.combat.order_kind import OrderKind
from rules.combat.phases import PhaseOrder
from rules.combat.sides import SideOrder

_BY_ORDER = {"once": InitiativeOrder(), "each_round": EachRoundOrder(), "sides": SideOrder()}
_DECK = DeckOrder()
_PHASES = PhaseOrder()


class _Turns(Protocol):
    """A game's `[turns]`, or the outline of it that a campaign keeps."""

    @property
    def phases(self) -> object: ...

    @property
    def order(self) -> str: ...

    @property
    def deck(self) -> str: ...


def order_kind(turns: _Turns) -> OrderKind:
    """Return the kind of turn order that a game's `[turns]` asks for."""
    if turns.phases is not None:
        return _PHASES
    return _DECK if turns.deck else _BY_ORDER.get(turns.order, _BY_ORDER["once"])


def card_held(turns: _Turns, order: Order, character_id: int) -> int:
    """Return the row of the deck that a combatant holds, counted from 1, or 0 for none."""
    slot = order.slot_of(character_id) if order_kind(turns).is_dealt else None
    return int(slot.number) if slot else 0
