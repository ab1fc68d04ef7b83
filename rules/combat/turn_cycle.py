"""The turn cycle: what happens when a turn ends, the next begins, and time passes.

It changes nothing itself. As an action yields rolls, it yields requests, and its driver carries
each out before it asks for the next. The table does so with a campaign's step and log, and the
lab in memory.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Protocol

from msgspec.structs import replace

from rules.combat.order import Order, Slot, Used
from rules.combat.order_kinds import order_kind
from rules.combat.timers import DueTimer, after_timer
from rules.combat.turn_requests import (
    ArrangeRound,
    KeepOrder,
    KeepSheet,
    MeetGround,
    RunAction,
    TellLostTurn,
    TellRound,
    TurnSteps,
)
from rules.errors import Refusal
from rules.schema.turns import Turns
from rules.sheets.sheet import Sheet

_MOST_LOST = 500  # turns in a row
_NOTHING_TO_DO = "nothing to do"  # why a turn is lost, where no one condition took it


class CombatState(Protocol):
    """What the cycle reads. Each answer shows all the requests carried out so far."""

    @property
    def clock(self) -> int: ...

    def sheet(self, character_id: int) -> Sheet: ...

    def is_anyone_within(self, character_id: int, cells: float) -> bool: ...


class TurnCycle:
    """A game's rules for turns and time. Each method is a generator of requests."""

    def __init__(self, turns: Turns, state: CombatState) -> None:
        self._turns = turns
        self._kind = order_kind(turns)
        self._state = state

    def pass_turn(self, order: Order, leaving: Collection[int] = ()) -> TurnSteps[bool]:
        """Go on to the next turn that someone can use, and return whether there is one.

        A turn in which nothing can be done passes by itself. Those who are `leaving` get none.
        """
        for _ in range(_MOST_LOST):
            following = yield from self._end_turn(order, leaving)
            if following is None:
                return False
            order, lost = yield from self._begin_turn(order, following, leaving)
            if not lost:
                return True
        raise Refusal(f"Conditions take everyone’s turns, {_MOST_LOST} in a row. Remove one.")

    def go_back(self, order: Order) -> TurnSteps[None]:
        """Return to the last turn that was played. Only the order and the clock go back."""
        earlier = self._kind.turn_before(
            order, lambda slot: self._takes_turns(slot) and not slot.lost
        )
        if earlier is None:
            raise Refusal("This is the fight's first turn.")
        yield self._keep_order(order, earlier)

    def take_turns_early(self, order: Order, character_ids: Collection[int]) -> TurnSteps[None]:
        """Begin and end these combatants' turns of this round now. They are then skipped."""
        now = order.round
        for slot in order.slots:
            early = [each for each in slot.members if each in character_ids]
            if not early:
                continue
            taken = slot
            for member in early:
                taken = taken.with_used(member, Used(now, lost=True, early=True))
            others = (each for each in slot.members if not taken.used_by(each, now).early)
            if all(self._state.sheet(each).out for each in others):
                taken = replace(taken, begun=now, ended=now, shared=now)
            order = order.with_slot(taken).refilled(early if slot.begun < now else ())
            yield KeepOrder(order, seconds=0)
            for member in early:
                if slot.begun < now:
                    yield from _run(self._turns.turn_start, member)
                    yield MeetGround(member)
                if slot.ended < now:
                    yield from self._run_for_the_living(self._turns.turn_end, [member])
                    yield from self._run_down(member)

    def is_taken_early(self, order: Order) -> bool:
        """Return whether an exchange has left nobody in the present turn anything to do."""
        slot = order.current
        if slot is None or not any(slot.used_by(each, order.round).early for each in slot.members):
            return False
        return not self._who_can_act(slot, order.round)

    def begin_idle_turn(self, character_id: int) -> TurnSteps[None]:
        """Play the start of a character's turn outside a fight."""
        if self._turns.turn_start and not self._state.sheet(character_id).out:
            yield RunAction(self._turns.turn_start, character_id, idle=True)

    def pass_rounds(self, character_id: int, rounds: int, fighting: bool) -> TurnSteps[None]:
        """Let whole rounds go by for a character, without playing their turns."""
        if self._state.sheet(character_id).out:
            return
        if not fighting:
            yield from self._end_holds(character_id)
        yield from self._finish_lost_turns(character_id)
        yield from self._run_down(character_id, rounds)
        if self._turns.time_passes:
            params = {"rounds": rounds}
            yield RunAction(self._turns.time_passes, character_id, params=params, idle=True)

    def end_fight_for(self, character_id: int) -> TurnSteps[None]:
        """End a character's fight, with any hold or last round of a condition. The rest run on."""
        yield from self._end_holds(character_id)
        yield from self._finish_lost_turns(character_id)
        sheet = self._state.sheet(character_id)
        lasting = (held for held in sheet.applied if held.rounds != 1)
        yield KeepSheet(sheet.with_conditions(lasting), ran_down=True)
        yield from _run(self._turns.fight_end, character_id)

    def run_timer(
        self,
        due: DueTimer,
        is_secret: Callable[[Sheet, str], bool] | None = None,
        idle: bool = False,
    ) -> TurnSteps[None]:
        """Play the action of a timer that fell due, once, as of the time when it did."""
        sheet = self._state.sheet(due.character_id)
        secret = is_secret is not None and is_secret(sheet, due.condition)
        yield KeepSheet(after_timer(sheet, due.condition))
        yield RunAction(due.action, due.character_id, secret, at=due.at, idle=idle)

    def _end_turn(self, order: Order, leaving: Collection[int]) -> TurnSteps[Order | None]:
        """End the turn, and the round if it is the last. Return the order at the next, if any."""

        def takes_turns(slot: Slot) -> bool:
            return self._takes_turns(slot, leaving)

        ending = order.current
        if ending and ending.ended < order.round:
            order = order.with_slot(replace(ending, ended=order.round))
            if self._turns.turn_end:
                played = (
                    each for each in ending.members if not ending.used_by(each, order.round).early
                )
                yield from self._run_for_the_living(self._turns.turn_end, played)
            for character_id in self._kind.run_down_after_turn(ending):
                if not ending.used_by(character_id, order.round).early:
                    yield from self._run_down(character_id)
        following = order.stepped(1, takes_turns)
        if following is None or following.round == order.round:
            return following
        for character_id in self._kind.run_down_after_round(order):
            yield from self._run_down(character_id)
        arranged: Order = yield ArrangeRound(order)
        return arranged.stepped(1, takes_turns)

    def _begin_turn(
        self, before: Order, order: Order, leaving: Collection[int]
    ) -> TurnSteps[tuple[Order, bool]]:
        """Begin the turn that `order` is at. Return the order then, and whether it is lost."""
        slot = order.current
        assert slot is not None
        if slot.begun >= order.round:  # the GM went back, and its start is not played twice
            yield self._keep_order(before, order)
            return order, slot.begun == order.round and bool(slot.lost)
        if order.started < order.round and (order.round > before.round or before.acting is None):
            order = replace(order, started=order.round)
            yield from self._begin_round(before, order)
            before = order
        waiting = [each for each in slot.members if not slot.used_by(each, order.round).early]
        standing = [sheet for sheet in map(self._state.sheet, waiting) if not sheet.out]
        losing = [sheet for sheet in standing if sheet.taking_turns]
        slot = _sitting_out(replace(slot, begun=order.round, lost=""), losing, order.round)
        order = order.with_slot(slot).refilled(waiting)
        yield self._keep_order(before, order)
        for sheet in standing:
            yield from _run(self._turns.turn_start, sheet.who.id)
            yield MeetGround(sheet.who.id)
        for sheet in losing:
            yield from self._lose_turn(sheet.who.id)
        lost = losing[0].taking_turns[0].name if losing else ""
        return (yield from self._skip_the_helpless(order, lost, leaving))

    def _begin_round(self, before: Order, order: Order) -> TurnSteps[None]:
        """Play the start of a round, which is in nobody's turn."""
        yield self._keep_order(before, replace(order, acting=None))
        yield TellRound(order)
        if self._turns.round_start:
            yield from self._run_for_the_living(self._turns.round_start, order.members)

    def _run_for_the_living(self, action: str, character_ids: Iterable[int]) -> TurnSteps[None]:
        for character_id in character_ids if action else ():
            if not self._state.sheet(character_id).out:
                yield RunAction(action, character_id)

    def _skip_the_helpless(
        self, order: Order, lost: str, leaving: Collection[int]
    ) -> TurnSteps[tuple[Order, bool]]:
        """Have those who can do nothing sit the turn out. Return the order, and if it is lost.

        Once nobody at all can act, none is skipped, or one key would bleed them all to death.
        """
        slot = order.current
        assert slot is not None
        able = [each for each in slot.members if not slot.used_by(each, order.round).lost]
        helpless = [each for each in map(self._state.sheet, able) if each.is_helpless]
        if able and not helpless:
            return order, False
        staying = (each for each in order.members if each not in leaving)
        if helpless and all(self._state.sheet(each).is_helpless for each in staying):
            return order, False
        helpless = [each for each in helpless if not each.out]
        marked = _sitting_out(slot, helpless, order.round)
        is_lost = not self._who_can_act(marked, order.round)
        for sheet in helpless:
            held = sheet.conditions[0]
            lost = lost or held.name
            if held.rounds:
                yield TellLostTurn(sheet, held)
        if is_lost:
            marked = replace(marked, lost=lost or _NOTHING_TO_DO)
        if marked != slot:
            order = order.with_slot(marked)
            yield KeepOrder(order, seconds=0)
        return order, is_lost

    def _who_can_act(self, slot: Slot, round: int) -> list[int]:
        return [
            each
            for each in slot.members
            if not (slot.used_by(each, round).lost or self._state.sheet(each).is_helpless)
        ]

    def _end_holds(self, character_id: int) -> TurnSteps[None]:
        """End the holds on a character, and all else that a neighbour keeps up, if open-ended."""
        sheet = self._state.sheet(character_id)
        condition = sheet.game.system.condition
        caused = [held for held in sheet.applied if held.by and not condition(held.name).remembers]
        ending = [*caused, *sheet.holds]
        lasting = [held for held in sheet.applied if held.rounds or held not in ending]
        if len(lasting) < len(sheet.applied):
            yield KeepSheet(sheet.with_conditions(lasting), ran_down=True)

    def _takes_turns(self, slot: Slot, leaving: Collection[int] = ()) -> bool:
        for member in slot.members:
            if member not in leaving and self._kind.takes_turns(self._state.sheet(member)):
                return True
        return False

    def _keep_order(self, before: Order, order: Order) -> KeepOrder:
        return KeepOrder(order, seconds=(order.round - before.round) * self._turns.round_seconds)

    def _run_down(self, character_id: int, rounds: int = 1) -> TurnSteps[None]:
        """Take rounds off a character's conditions."""
        sheet = self._state.sheet(character_id)
        if sheet.applied and any(held.rounds for held in sheet.applied):
            yield KeepSheet(sheet.run_down(rounds), ran_down=True)
        elif sheet.with_timers() is not sheet:  # a timer that nothing has started yet
            yield KeepSheet(sheet)

    def _lose_turn(self, character_id: int) -> TurnSteps[None]:
        """Give a turn to the first condition that takes one, unless the turn's start ended it."""
        sheet = self._state.sheet(character_id)
        if not sheet.taking_turns:
            return
        held = sheet.taking_turns[0]
        shorter, last_action = sheet.with_turn_lost()
        yield KeepSheet(shorter)
        if last_action:
            yield RunAction(last_action, character_id, held.secret)
        elif not sheet.game.system.condition(held.name).then:
            yield TellLostTurn(sheet, held)

    def _finish_lost_turns(self, character_id: int) -> TurnSteps[None]:
        """End all that was to take a character's next turns, as if those had been played."""
        for held in self._state.sheet(character_id).taking_turns:
            yield KeepSheet(self._state.sheet(character_id).without_condition(held.name))
            sheet = self._state.sheet(character_id)
            if not sheet.stopped_by:
                yield from _run(
                    sheet.game.system.condition(held.name).then, character_id, held.secret
                )


def _run(action: str, character_id: int, secret: bool = False) -> tuple[RunAction, ...]:
    """Return the request for an action, or none if the game names no action for the occasion."""
    return (RunAction(action, character_id, secret),) if action else ()


def _sitting_out(slot: Slot, sheets: Iterable[Sheet], round: int) -> Slot:
    for sheet in sheets:
        slot = slot.with_used(sheet.who.id, Used(round, lost=True))
    return slot
