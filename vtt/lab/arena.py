"""One fight of the lab. It drives the table's own turn cycle and planner, in memory."""

from collections.abc import Collection
from operator import attrgetter
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from rules.actions.requests import Action
from rules.actions.sampler import SamplingCup
from rules.combat.attack_choice import ActionChoice
from rules.combat.opportunities import after_turn
from rules.combat.order import Order, followers_by_leader
from rules.combat.timers import DueTimer, due_timers
from rules.combat.turn_cycle import TurnCycle
from rules.combat.turn_requests import (
    ArrangeRound,
    KeepOrder,
    KeepSheet,
    MeetGround,
    RunAction,
    TurnRequest,
    drive,
)
from rules.schema.turns import Exchange
from vtt.board.exchanges import (
    cast_of,
    joint_params,
    striking_from_behind,
)
from vtt.board.reach import free_places
from vtt.lab.exchanges import Melee, plan_melee
from vtt.lab.live_battle import LiveBattle
from vtt.lab.prepared_match import PreparedMatch, Situation
from vtt.lab.scoring import count_fight
from vtt.lab.situations import situation_of
from vtt.lab.tally import Result, Tally, Toll
from vtt.records.characters import Side

T = TypeVar("T")
MOST_ROUNDS = 300
_MOST_TIMERS = 1000  # between two turns
_IDLE_ROUNDS = 5  # in which nobody moves or attacks
_LEFT_LYING = 3600  # seconds for which nobody comes back for the fallen of a lost fight


class Arena(LiveBattle):
    """Plays one fight, as a GM would who advances each in turn and applies what falls due."""

    def __init__(self, prepared: PreparedMatch, rng: Random, tally: Tally | None = None) -> None:
        super().__init__(prepared, rng, tally)
        # Shuffled, or a tie in initiative would always favour the party.
        self.joining = rng.sample(prepared.starters, len(prepared.starters))
        self._cycle = TurnCycle(self.system.turns, self)
        self._last_arrival = max((each.joins_in for each in self.awaited), default=0)

    def play(self) -> Toll:
        """Play the fight to its end, add it to the tally, and return how badly it went."""
        rounds = 0 if self.winner else self._play_rounds()
        self._tally.rounds[rounds] += 1
        # In a fight that has stalled, whoever has failed to recover all this time is beaten too.
        result = self.winner or self.find_winner(attrgetter("stopped_without_end")) or "draw"
        at_last_blow = dict(self.sheets)
        self._end(result)
        return count_fight(self._tally, self, result, at_last_blow)

    def _play_rounds(self) -> int:
        """Play turns until a side has won or the fight has stalled. Return how many rounds."""
        self.roll_initiative()
        while not self.winner and self.pass_turn():
            busy_until = max(self._last_busy_round, self._last_arrival)
            last_round = min(MOST_ROUNDS, busy_until + _IDLE_ROUNDS)
            if self.order.round > last_round:
                return last_round
            self.apply_due_timers()
            if not self.winner:
                self.play_turn()
        return self.order.round

    def _end(self, result: Result) -> None:
        """End the fight as the game does. Then the timers run out for losers who are left lying."""
        for character_id, sheet in list(self.sheets.items()):
            if sheet.stopped_by and not sheet.out:
                drive(self._cycle.end_fight_for(character_id), self._carry_out)
        losers = [] if result == "draw" else [e for e in self.sheets if self.side_of(e) != result]
        for _ in range(_MOST_TIMERS):
            lying = (sheet for each in losers if (sheet := self.sheets[each]).beaten)
            living = (sheet for sheet in lying if not sheet.out)
            due = due_timers(living, self.clock + _LEFT_LYING, self.is_anyone_within)
            if not due:
                return
            drive(self._cycle.run_timer(due[0], idle=True), self._carry_out)

    def roll_initiative(self) -> None:
        self.order = self._joined(Order(), [each.character_id for each in self.joining])

    def pass_turn(self) -> bool:
        """Go on to the next turn, and return whether anyone is left to take one."""
        if self._spawned:
            self.order = self._joined(self.order, self._spawned)
            self._spawned = []
        before = self.order
        goes_on = drive(self._cycle.pass_turn(before, self.fled), self._carry_out)
        if self.prepared.occasions:
            self.order = after_turn(self.system, before, self.order, self.sheet)
        if self.fled:
            self.order = self.order.without(self.fled)
        if not goes_on and self.awaited:  # nobody is up until the next of these comes
            waited = replace(self.order, round=min(each.joins_in for each in self.awaited) - 1)
            self.order = replace(self._with_latecomers(waited), round=waited.round + 1, acting=None)
            return self.pass_turn()
        return goes_on

    def apply_due_timers(self) -> None:
        """Play the timers that are due, the earliest first, and those that they leave due."""
        played: set[DueTimer] = set()
        while self.prepared.has_timers and len(played) < _MOST_TIMERS:
            due = due_timers(self.sheets.values(), self.clock, self.is_anyone_within)
            timer = next((each for each in due if each not in played), None) if due else None
            if timer is None:
                return
            played.add(timer)
            drive(self._cycle.run_timer(timer), self._carry_out)

    def play_turn(self) -> None:
        """Move and act with those whose turn it is, in an exchange first. A neutral stands by."""
        self._seize("turn_end")
        slot = self.order.current
        assert slot is not None
        if spec := self.system.turns.exchange:
            for scene_id in sorted({self.token_of(each).scene_id for each in slot.members}):
                self.turn_to(scene_id)
                if melee := plan_melee(self, spec):
                    self._play_exchange(spec, melee)
        slot = self.order.current
        assert slot is not None
        groups: dict[Side, list[int]] = {}
        for member in slot.members:
            groups.setdefault(self.board.presences[member].side, []).append(member)
        groups.pop("neutral", None)
        for side, members in groups.items():
            movers = [
                (self.token_of(member), used)
                for member in members
                if not (used := slot.used_by(member, self.order.round)).lost
                and not self.sheets[member].stopped_by
            ]
            # Until a side has won, each has an enemy on the map, or one to wait for.
            may_be_alone = self.winner or self.awaited
            planner = self.site_planner()
            if not movers or (may_be_alone and not planner.has_enemy(movers[0][0])):
                continue
            plans = planner.plan(self, movers, self.is_fleeing(side))
            for request in planner.carry_out(plans, self):
                self._do(request)

    def _joined(self, order: Order, joining: Collection[int]) -> Order:
        """Return the order with these in it too, each with initiative or in its horde's turn."""
        present = {member: self.sheets[member] for member in order.members}
        followers = followers_by_leader(
            present, joining, lambda who: self.kind.group_of(self.side_of(who), self._hordes[who])
        )
        first_id = max((slot.id for slot in order.slots), default=0) + 1
        leaders = (self.sheets[each] for each in joining if each in followers)
        joins = self.kind.join(order, dict(enumerate(leaders, first_id)), {}, present)
        return self._roll_for_order(joins).with_followers(followers)

    def _with_latecomers(self, order: Order) -> Order:
        """Bring on those who join in the next round, and return the order with them in it."""
        coming = [each for each in self.awaited if each.joins_in <= order.round + 1]
        if not coming:
            return order
        self.awaited = [each for each in self.awaited if each.joins_in > order.round + 1]
        for fighter in coming:
            self.turn_to(fighter.token.scene_id)
            x, y = free_places(self.board, fighter.token.at, 1, fighter.token.size)[0]
            sheet = self.prepared.first_sheet(fighter.character_id)
            side = self.prepared.first_sides[fighter.character_id]
            self.enter(sheet, replace(fighter.token, x=x, y=y), side)
        earlier = {slot.id for slot in order.slots}
        order = self._joined(order, [each.character_id for each in coming])
        for slot in order.slots:
            if slot.id not in earlier:  # it has no turn in the round that is ending
                order = order.with_slot(replace(slot, shared=order.round))
        return order

    def _roll_for_order(self, rolling: Action[T]) -> T:
        return SamplingCup(self._rng).play(rolling)

    def _carry_out(self, request: TurnRequest) -> Order | None:
        """Do what the turn cycle asks. There is no log, so what is only to be told is dropped."""
        if isinstance(request, MeetGround):
            if self.zones:
                self._meet_ground(self.token_of(request.character_id))
        elif isinstance(request, KeepOrder):
            self.order = request.order
            self.clock += request.seconds
            self.keep_up()
        elif isinstance(request, RunAction):
            self._run(request)
        elif isinstance(request, KeepSheet):
            self.keep(request.sheet)
            self.keep_up()
        elif isinstance(request, ArrangeRound):
            order = self._with_latecomers(request.order)
            return self._roll_for_order(self.kind.for_next_round(order, self.sheet, self.side_of))
        if self.set_off:
            self._play_set_off()
        return None

    def _play_exchange(self, spec: Exchange, melee: Melee) -> None:
        """Play a melee all at once, as the round's turn of everyone in it."""
        drive(self._cycle.take_turns_early(self.order, set(melee.members)), self._carry_out)
        for act in melee.instead:
            if not self.sheets[act.token.character_id].out:
                self._do(act._replace(costs={}))
        blows = {row: choice for row, choice in melee.blows if not self.sheets[row.actor].out}
        if not blows:
            return
        self._last_busy_round = self.order.round
        rows = list(blows)
        behind = striking_from_behind(rows, self.board, self.sheet, self.token_of)
        clock = self.clock
        ammunition = {row.actor: self.sheets[row.actor].ammunition for row in rows}
        if spec.action:
            first, *others = (self.sheets[each] for each in cast_of(rows))
            together = ActionChoice(spec.action, joint_params(rows, behind))
            self._play(together, Situation(first, None, tuple(others), 0, 0, clock), clock)
        else:
            for row, choice in blows.items():
                blow = self.prepared.from_behind(choice) if row.actor in behind else choice
                self._play(blow, situation_of(self, blow, row.actor, row.target, clock), clock)
        self._play_set_off()
        for row, choice in blows.items():
            self._last_rows[row.actor] = row
            shots = ammunition[row.actor] - self.sheets[row.actor].ammunition
            self._count_use(row.actor, choice, shots)
