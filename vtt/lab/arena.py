"""One fight of the lab. It drives the table's own turn cycle and planner, in memory."""

from collections.abc import Collection
from operator import attrgetter
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from rules.actions.requests import Action, OpenDoor
from rules.actions.sampler import Played, SamplingCup
from rules.combat.allowance import after_paying
from rules.combat.attack_choice import ActionChoice
from rules.combat.condition_actions import in_turn
from rules.combat.opportunities import after_taking, after_turn, by_occasion, with_opened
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
from rules.sheets.sheet import SHARED_ID
from vtt.board import zone_cycle
from vtt.board.drag_ways import standing_at
from vtt.board.effects import dragged_by_move, woken_by_move
from vtt.board.exchanges import (
    ExchangeRow,
    cast_of,
    is_lone_blow_from_behind,
    joint_params,
    striking_from_behind,
)
from vtt.board.leaving import as_it_left, opened_by_move, way_as_far_as, where_it_falls
from vtt.board.passages import come_out, way_in, with_the_dragged
from vtt.board.reach import free_places
from vtt.board.turn_plan import Act, Climb, Leave, Move, Swing
from vtt.lab import happenings
from vtt.lab.battle import Battle
from vtt.lab.exchanges import Melee, plan_melee
from vtt.lab.prepared_match import PreparedMatch, Situation
from vtt.lab.scoring import count_fight
from vtt.lab.situations import situation_of
from vtt.lab.tally import Result, Tally, Toll
from vtt.records.characters import Side, Token
from vtt.records.zones import Zone

T = TypeVar("T")
MOST_ROUNDS = 300
_MOST_TIMERS = 1000  # between two turns
_IDLE_ROUNDS = 5  # in which nobody moves or attacks
_LEFT_LYING = 3600  # seconds for which nobody comes back for the fallen of a lost fight


class Arena(Battle):
    """Plays one fight, as a GM would who advances each in turn and applies what falls due."""

    def __init__(self, prepared: PreparedMatch, rng: Random, tally: Tally | None = None) -> None:
        super().__init__(prepared)
        # Shuffled, or a tie in initiative would always favour the party.
        self.joining = rng.sample(prepared.starters, len(prepared.starters))
        self._rng = rng
        self._tally = tally or Tally()
        self._cycle = TurnCycle(self.system.turns, self)
        self._hordes = {each.character_id: each.horde for each in prepared.match.fighters}
        self._spawned: list[int] = []  # who have yet to be given turns
        self._last_rows: dict[int, ExchangeRow] = {}  # by striker, of its last exchange
        self._last_busy_round = 0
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

    # Turns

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

    def _meet_ground(self, token: Token) -> None:
        floor = self.board.scene.id
        self.turn_to(token.scene_id)
        for each in zone_cycle.begin_turn(self, token):
            self._for_zone(each)
        self.turn_to(floor)

    def _run(self, request: RunAction) -> None:
        """Play an action that nobody chose, on its actor's floor, and come back to this one."""
        floor = self.board.scene.id
        self.turn_to(self.token_of(request.character_id).scene_id)
        choice = self.prepared.plain_choices[request.action]
        if request.params:
            choice = self.prepared.choice(request.action, dict(request.params))
        clock = self.clock if request.at is None else request.at
        situation = situation_of(self, choice, request.character_id, None, clock)
        self._play(choice, situation, clock, request.zone)
        self.turn_to(floor)

    def _for_zone(self, request: zone_cycle.ZoneRequest) -> None:
        """Do what the zone cycle asks."""
        if isinstance(request, Token):
            self.place([request])
        elif isinstance(request, Zone):
            self.put_zones([request])
        else:
            self._run(request)
            self._play_set_off()

    def _play_set_off(self) -> None:
        for request in in_turn(self.set_off):
            self._run(request)

    # Moves and actions

    def _do(self, request: Move | Climb | Act | Swing | Leave) -> None:
        """Carry out a request of the planner's, and count its costs if anything reads them."""
        self.turn_to(request.token.scene_id)
        if isinstance(request, Leave):
            self.leave(request.token)
            self.keep_up()
            self.end_broken_holds()
            return
        if isinstance(request, Swing):
            self._open_door(request.token)
            return
        board = self.board
        if isinstance(request, Move):
            self._move(request)
        elif isinstance(request, Climb):
            self._climb(request)
        else:
            self._act(request)
        if self.set_off:
            self._play_set_off()
        if self.prepared.reads_spent:
            who = request.token.character_id
            self.order = after_paying(self.system.turns, self.order, who, request.costs)
        if isinstance(request, Move) and "leaving" in self.prepared.occasions:
            way = way_as_far_as(request.route.way, self.board.token(request.token.id).at)
            if opened := opened_by_move(board, self.sheet, request.token, way):
                self.order = with_opened(self.order, opened)
                self._seize("leaving")

    def _seize(self, kind: str) -> None:
        """Play the opportunities of one kind that are open. A mover is struck where it left."""
        for alternatives in by_occasion(self.order.opportunities):
            if alternatives[0].on != kind:
                continue
            self.turn_to(self.token_of(alternatives[0].who).scene_id)
            seized = self.planner.seize(self.board, self, self.order, alternatives)
            if not seized:
                continue
            taken, act = seized
            mover = self.token_of(taken.about) if taken.at and taken.about else None
            if mover:
                self.place([as_it_left(self.board, mover, taken).token(mover.id)])
            self._act(act)
            self._play_set_off()
            self.order = after_taking(self.system.turns, self.order, taken, act.costs)
            if mover:
                is_down = self.sheets[mover.character_id].stopped_by
                self.place([where_it_falls(self.board, mover, taken) if is_down else mover])

    def _move(self, move: Move) -> None:
        self._last_busy_round = self.order.round
        before = move.token
        after = move.route.arrived
        if self.board.zones:
            way = zone_cycle.drive(zone_cycle.walk(self, before, move.route.way), self._for_zone)
            after = standing_at(self.board, before, way[-1], way[-2])
        fighters = [token for token in self.board.tokens if token.character_id in self.sheets]
        self.place([after])
        if dragged := dragged_by_move(self.board.scene, fighters, self.sheet, before, after):
            undragged = self.board
            self.place(dragged)
            for request in zone_cycle.shift(self, undragged):
                self._for_zone(request)
        for sheet in woken_by_move(self.board, fighters, self.sheet, before, after, self.clock):
            self.keep(sheet)
        if on_move := self.system.turns.on_move:
            self._run(RunAction(on_move, after.character_id))
        self.end_broken_holds()

    def _climb(self, climb: Climb) -> None:
        self._last_busy_round = self.order.round
        end = climb.passage.exit
        going = with_the_dragged(self.board, [climb.token], self.sheet)
        arrived = come_out(self.board_of(end.scene_id), end, going)
        self.carry_over(arrived)
        company = {each.id for each in arrived}
        for token in arrived if self.board.zones else ():
            steps = zone_cycle.walk(self, token, way_in(token), company, lifted=True)
            zone_cycle.drive(steps, self._for_zone)
            self.place([token])
        self.end_broken_holds()

    def _open_door(self, token: Token) -> None:
        self._last_busy_round = self.order.round
        happenings.carry_out(self, OpenDoor(token.character_id))

    def _act(self, act: Act) -> None:
        """Play an action that a fighter has chosen, and count it."""
        who = act.token.character_id
        choice = act.choice
        target = act.target.who if act.target else None
        if target in self._last_rows:
            blow = ExchangeRow(who, target, choice.action)
            last = self._last_rows[target]
            if is_lone_blow_from_behind(blow, last, self.board, self.sheet, self.token_of):
                choice = self.prepared.from_behind(choice)
        before = self.sheets[who].ammunition
        area = act.target.area if act.target else None
        self._play(choice, situation_of(self, choice, who, target, self.clock, area), self.clock)
        is_attack = act.purpose in ("attack", "hinder")
        self._count_use(who, choice, before - self.sheets[who].ammunition if is_attack else 0)
        if is_attack or self.prepared.reads[choice.action].door:
            self._last_busy_round = self.order.round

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

    def _count_use(self, character_id: int, choice: ActionChoice, ammunition: int) -> None:
        """Count an action of one of the match's own fighters. The spawned are not counted."""
        place = self.prepared.places.get(character_id)
        if place is not None:
            self._tally.uses[place, choice.action] += 1
            if ammunition > 0:
                self._tally.ammunition[place] += ammunition

    def _play(
        self, choice: ActionChoice, situation: Situation, clock: int, zone_id: int | None = None
    ) -> None:
        """Play an action, and keep what comes of it. `zone_id` is of the zone that runs it."""
        self._tally.actions += 1
        before = self.board
        caster: int | None = situation.actor.who.id
        if zone_id is not None:
            caster = next((each.caster for each in self.zones if each.id == zone_id), None)
        sheets, beyond_sheets = self._throw(choice, situation)
        for sheet in sheets:
            character_id = sheet.who.id
            if character_id == SHARED_ID:
                self.shared = self.prepared.shared_sheet(sheet.stored)
            else:
                self.keep(sheet, clock)
        for happening in beyond_sheets:
            if horde := happenings.carry_out(self, happening, situation.area):
                self._hordes |= dict.fromkeys(horde, horde[0])
                self._spawned += horde
        self.keep_up(caster)
        if beyond_sheets and before.zones:
            for request in zone_cycle.shift(self, before):
                if isinstance(request, RunAction):
                    self.set_off.append(request)
                else:
                    self._for_zone(request)
        self.end_broken_holds()

    def _throw(self, choice: ActionChoice, situation: Situation) -> Played:
        return self.prepared.play(choice, situation, self._rng)
