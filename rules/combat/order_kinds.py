"""Which kind of turn order a game has. A new kind is chosen here, and nowhere else."""

from typing import Protocol

from rules.combat.initiative import InitiativeOrder
from rules.combat.order_kind import OrderKind
from rules.combat.phases import PhaseOrder

_INITIATIVE = InitiativeOrder()
_PHASES = PhaseOrder()


class _HasPhases(Protocol):
    """A game's `[turns]`, or the outline of it that a campaign keeps."""

    @property
    def phases(self) -> object: ...


def order_kind(turns: _HasPhases) -> OrderKind:
    """Return the kind of turn order that a game's `[turns]` asks for."""
    return _INITIATIVE if turns.phases is None else _PHASES
