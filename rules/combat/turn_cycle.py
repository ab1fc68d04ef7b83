"""The turn cycle: what happens when a turn ends, the next begins, and time passes.

It changes nothing itself. As an action yields rolls, it yields requests, and its driver carries
each out before it asks for the next. The table does so with a campaign's step and log, and the
lab in memory.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol, TypeVar

from msgspec.structs import replace

from rules.combat.order import Order, Slot, Used
from rules.combat.order_kinds import order_kind
from rules.combat.timers import DueTimer, after_timer, due_timers
from rules.errors import Refusal
from rules.schema.system import Turns
from rules.sheets.sheet import Applied, Sheet

T = TypeVar("T")
_MOST_LOST = 500  # turns in a row
_MOST_REPEATS = 100  # of one timer at once


@dataclass(slots=True)
class RunAction:
    """Play an action that nobody chose, such as bleeding, and keep what comes of it."""

    action: str
    key: str
    secret: bool = False  # the condition that starts it is
    params: Mapping[str, int] | None = None


@dataclass(slots=True)
class KeepSheet:
    """Put a changed sheet in the place of the old, by way of `start_clocks`."""

    sheet: Sheet
    ran_down: bool = False  # its conditions lost rounds, and any that ended are worth telling


@dataclass(slots=True)
class KeepOrder:
    """Put a changed order in the place of the old, and move the clock on, or back."""

    order: Order
    seconds: int


@dataclass(slots=True)
class TellRound:
    """Say that the order's round has begun."""

    order: Order


@dataclass(slots=True)
class TellLostTurn:
    """Say that a condition has taken someone's turn."""

    sheet: Sheet
    condition: Applied


TurnRequest = RunAction | KeepSheet | KeepOrder | TellRound | TellLostTurn
TurnSteps = Generator[TurnRequest, None, T]


class CombatState(Protocol):
    """What the cycle reads. Each answer shows all the requests carried out so far."""

    @property
    def clock(self) -> int: ...

    def sheet(self, key: str) -> Sheet: ...

    def is_anyone_within(self, key: str, cells: float) -> bool: ...


def drive(steps: TurnSteps[T], carry_out: Callable[[TurnRequest], None]) -> T:
    """Carry out each request of a part of the cycle, and return its result."""
    while True:
        try:
            request = next(steps)
        except StopIteration as done:
            result: T = done.value
            return result
        carry_out(request)


class TurnCycle:
    """A game's rules for turns and time. Each method is a generator of requests."""

    def __init__(self, turns: Turns, state: CombatState) -> None:
        self._turns = turns
        self._kind = order_kind(turns)
        self._state = state

    def pass_turn(self, order: Order, leaving: Collection[str] = ()) -> TurnSteps[bool]:
        """Go on to the next turn that someone can use, and return whether there is one.

        A turn that a condition takes passes by itself. Those who are `leaving` get none.
        """
        for _ in range(_MOST_LOST):
            following = yield from self._end_turn(order, leaving)
            if following is None:
                return False
            order, lost = yield from self._begin_turn(order, following)
            if not lost:
                return True
        raise Refusal(f"Conditions take everyone’s turns, {_MOST_LOST} in a row. Remove one.")

    def go_back(self, order: Order) -> TurnSteps[None]:
        """Return to the last turn that was played. Only the order and the clock go back."""
        earlier = order.stepped(-1, lambda slot: self._takes_turns(slot) and not slot.lost)
        if earlier is None:
            raise Refusal("This is the fight's first turn.")
        yield self._keep_order(order, earlier)

    def take_turns_early(self, order: Order, keys: Collection[str]) -> TurnSteps[None]:
        """Begin and end these combatants' turns of this round now. They are then skipped."""
        now = order.round
        for slot in order.slots:
            early = [key for key in slot.members if key in keys]
            if not early:
                continue
            others = (key for key in slot.members if key not in keys)
            if any(not self._state.sheet(key).out for key in others):
                # The rest of their group still has its turn, which these sit out.
                order = order.with_slot(_sitting_out(slot, early, now))
                yield KeepOrder(order, seconds=0)
                continue
            order = order.with_slot(replace(slot, begun=now, ended=now, shared=now))
            yield KeepOrder(order, seconds=0)
            for key in slot.members:
                if slot.begun < now:
                    yield from _run(self._turns.turn_start, key)
                if slot.ended < now:
                    yield from self._run_down(key)

    def pass_rounds(self, key: str, rounds: int) -> TurnSteps[None]:
        """Let whole rounds go by for a character, without playing their turns."""
        if self._state.sheet(key).out:
            return
        yield from self._finish_lost_turns(key)
        yield from self._run_down(key, rounds)
        yield from _run(self._turns.time_passes, key, params={"rounds": rounds})

    def end_fight_for(self, key: str) -> TurnSteps[None]:
        """End a character's fight. A condition in its last round ends too; the rest run on."""
        yield from self._finish_lost_turns(key)
        sheet = self._state.sheet(key)
        lasting = (held for held in sheet.applied if held.rounds != 1)
        yield KeepSheet(sheet.with_conditions(lasting), ran_down=True)
        yield from _run(self._turns.fight_end, key)

    def run_timer(
        self, due: DueTimer, is_secret: Callable[[Sheet, str], bool] | None = None
    ) -> TurnSteps[None]:
        """Play the action of a timer that fell due, as often as it has if it repeats."""
        state = self._state
        for _ in range(_MOST_REPEATS):
            sheet = state.sheet(due.key)
            secret = is_secret is not None and is_secret(sheet, due.condition)
            yield KeepSheet(after_timer(sheet, due.condition))
            yield from _run(due.action, due.key, secret)
            timer = sheet.game.system.condition(due.condition).timer
            if not (timer and timer.repeats):
                return
            if due not in due_timers([state.sheet(due.key)], state.clock, state.is_anyone_within):
                return

    def _end_turn(self, order: Order, leaving: Collection[str]) -> TurnSteps[Order | None]:
        """End the turn, and the round if it is the last. Return the order at the next, if any."""

        def takes_turns(slot: Slot) -> bool:
            return self._takes_turns(slot, leaving)

        ending = order.current
        if ending and ending.ended < order.round:
            order = order.with_slot(replace(ending, ended=order.round))
            for key in self._kind.run_down_after_turn(ending):
                yield from self._run_down(key)
        following = order.stepped(1, takes_turns)
        if following is None or following.round == order.round:
            return following
        for key in self._kind.run_down_after_round(order):
            yield from self._run_down(key)
        return self._kind.for_next_round(order, self._state.sheet).stepped(1, takes_turns)

    def _begin_turn(self, before: Order, order: Order) -> TurnSteps[tuple[Order, bool]]:
        """Begin the turn that `order` is at. Return the order then, and whether it is lost."""
        slot = order.current
        assert slot is not None
        if slot.begun >= order.round:  # the GM went back, and its start is not played twice
            yield self._keep_order(before, order)
            return order, slot.begun == order.round and bool(slot.lost)
        standing = [sheet for sheet in map(self._state.sheet, slot.members) if not sheet.out]
        losing = [sheet.who.key for sheet in standing if sheet.taking_turns]
        lost = ""
        if losing and len(losing) == len(standing):
            lost = standing[0].taking_turns[0].name
        slot = replace(slot, begun=order.round, lost=lost)
        order = order.with_slot(_sitting_out(slot, losing, order.round))
        yield self._keep_order(before, order)
        if order.round > before.round or before.acting is None:
            yield TellRound(order)
        for sheet in standing:
            yield from _run(self._turns.turn_start, sheet.who.key)
        for key in losing:
            yield from self._lose_turn(key)
        return order, bool(lost)

    def _takes_turns(self, slot: Slot, leaving: Collection[str] = ()) -> bool:
        return any(
            key not in leaving and self._kind.takes_turns(self._state.sheet(key))
            for key in slot.members
        )

    def _keep_order(self, before: Order, order: Order) -> KeepOrder:
        return KeepOrder(order, seconds=(order.round - before.round) * self._turns.round_seconds)

    def _run_down(self, key: str, rounds: int = 1) -> TurnSteps[None]:
        """Take rounds off a character's conditions."""
        sheet = self._state.sheet(key)
        if any(held.rounds for held in sheet.applied):
            yield KeepSheet(sheet.run_down(rounds), ran_down=True)
        elif sheet.with_timers() is not sheet:  # a timer that nothing has started yet
            yield KeepSheet(sheet)

    def _lose_turn(self, key: str) -> TurnSteps[None]:
        """Give a turn to the first condition that takes one, unless the turn's start ended it."""
        sheet = self._state.sheet(key)
        if not sheet.taking_turns:
            return
        held = sheet.taking_turns[0]
        shorter, last_action = sheet.with_turn_lost()
        yield KeepSheet(shorter)
        if last_action:
            yield RunAction(last_action, key, held.secret)
        elif not sheet.game.system.condition(held.name).then:
            yield TellLostTurn(sheet, held)

    def _finish_lost_turns(self, key: str) -> TurnSteps[None]:
        """End all that was to take a character's next turns, as if those had been played."""
        for held in self._state.sheet(key).taking_turns:
            yield KeepSheet(self._state.sheet(key).without_condition(held.name))
            sheet = self._state.sheet(key)
            if not sheet.stopped_by:
                yield from _run(sheet.game.system.condition(held.name).then, key, held.secret)


def _run(
    action: str, key: str, secret: bool = False, params: Mapping[str, int] | None = None
) -> tuple[RunAction, ...]:
    """Return the request for an action, or none if the game names no action for the occasion."""
    return (RunAction(action, key, secret, params),) if action else ()


def _sitting_out(slot: Slot, keys: Iterable[str], round: int) -> Slot:
    for key in keys:
        slot = slot.with_used(key, Used(round, lost=True))
    return slot
