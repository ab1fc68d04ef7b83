"""What the turn cycle asks of its driver."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from rules.combat.order import Order
from rules.sheets.applied import Applied
from rules.sheets.sheet import Sheet

T = TypeVar("T")


@dataclass(slots=True)
class RunAction:
    """Play an action that nobody chose, such as bleeding, and keep what comes of it."""

    action: str
    character_id: int
    secret: bool = False  # the condition that starts it is
    params: Mapping[str, Any] | None = None
    at: int | None = None  # when it takes place, if that was before now
    idle: bool = False  # it takes place outside any fight, even one that was left running
    zone: int | None = None  # the id of the zone that runs it


@dataclass(slots=True)
class MeetGround:
    """Have whatever a character stands in act on it, as its turn starts."""

    character_id: int


@dataclass(slots=True)
class KeepSheet:
    """Put a changed sheet in the place of the old, by way of `settled`."""

    sheet: Sheet
    ran_down: bool = False  # its conditions lost rounds, and any that ended are worth telling


@dataclass(slots=True)
class KeepOrder:
    """Put a changed order in the place of the old, and move the clock on, or back."""

    order: Order
    seconds: int


@dataclass(slots=True)
class ArrangeRound:
    """Play `OrderKind.for_next_round`, which may roll, and answer with the order that it gives."""

    order: Order


@dataclass(slots=True)
class TellRound:
    """Say that the order's round has begun."""

    order: Order


@dataclass(slots=True)
class TellLostTurn:
    """Say that a condition has taken someone's turn."""

    sheet: Sheet
    condition: Applied


TurnRequest = (
    RunAction | MeetGround | KeepSheet | KeepOrder | ArrangeRound | TellRound | TellLostTurn
)
TurnSteps = Generator[TurnRequest, Any, T]


def drive(steps: TurnSteps[T], carry_out: Callable[[TurnRequest], Order | None]) -> T:
    """Carry out each request of a part of the cycle, and return its result."""
    answer = None
    while True:
        try:
            request = steps.send(answer)
        except StopIteration as done:
            result: T = done.value
            return result
        answer = carry_out(request)
