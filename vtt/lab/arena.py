"""One fight of the lab. It drives the table's own turn cycle and planner, in memory."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from random import Random
from typing import cast

from rules.actions.requests import SetSide, Wait
from rules.actions.sampler import SamplingCup
from rules.combat.allowance import after_paying
from rules.combat.attack_choice import ActionChoice, Turn
from rules.combat.condition_actions import actions_set_off, in_turn
from rules.combat.order import Order, followers_by_leader
from rules.combat.order_kinds import card_held, order_kind
from rules.combat.timers import DueTimer, due_timers, settled
from rules.combat.turn_cycle import TurnCycle
from rules.combat.turn_requests import (
    ArrangeRound,
    KeepOrder,
    KeepSheet,
    RunAction,
    TurnRequest,
    drive,
)
from rules.sheets.sheet import SHARED_ID, Sheet
from vtt.board.board import Presence
from vtt.board.effects import dragged_by_move, woken_by_move
from vtt.board.melee import as_neighbours_allow, depends_on_neighbours
from vtt.board.surroundings import Target, enemies_of
from vtt.board.turn_plan import Leave, Move
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.sheet_pool import PooledSheet
from vtt.lab.situations import Situations
from vtt.lab.tally import Result, Tally, Toll
from vtt.records import Side, Token

MOST_ROUNDS = 300
_MOST_TIMERS = 1000  # between two turns
_IDLE_ROUNDS = 5  # in which nobody moves or attacks
_IS_BEATEN = attrgetter("beaten")


class Arena:
    """One fight's sheets, board, order and clock.

    It does what a GM would who advances each in turn as a horde, and applies what falls due.
    """

    def __init__(self, prepared: PreparedMatch, rng: Random, tally: Tally | None = None) -> None:
        match = prepared.match
        self.sheets = prepared.first_sheets()
        has_shared = bool(prepared.game.system.shared.fields)
        self.shared = prepared.shared_sheet(match.shared) if has_shared else None
        self.board = prepared.first_board
        self.order = Order()
        self.clock = match.clock
        # Shuffled, or a tie in initiative would always favour the party.
        self.joining = rng.sample(match.fighters, len(match.fighters))
        self._prepared = prepared
        self._rng = rng
        self._system = prepared.game.system
        self._kind = order_kind(self._system.turns)
        self._situations = Situations(prepared, self)
        self._cycle = TurnCycle(self._system.turns, self)
        self._token_ids = {each.character_id: each.token.id for each in match.fighters}
        self._places = {each.character_id: place for place, each in enumerate(match.fighters)}
        self._died: set[int] = set()  # whether or not they have risen since
        self._set_off: list[RunAction] = []  # conditions' actions that have yet to be played
        self._last_busy_round = 0
        self.winner = self._find_winner()
        self._tally = tally or Tally()

    def play(self) -> Toll:
        """Play the fight to its end, and return what came of it."""
        if self.winner:
            return self._final_tally(rounds=0)
        self.roll_initiative()
        while not self.winner and self.pass_turn():
            last_round = min(MOST_ROUNDS, self._last_busy_round + _IDLE_ROUNDS)
            if self.order.round > last_round:
                return self._final_tally(last_round)
            self.apply_due_timers()
            if not self.winner:
                self.play_turn()
        return self._final_tally(self.order.round)

    def roll_initiative(self) -> None:
        groups = {
            each.character_id: self._kind.group_of(self._side_of(each.character_id), each.horde)
            for each in self.joining
        }
        followers = followers_by_leader((), groups, groups.get)
        newcomers = dict(enumerate(map(self.sheet, followers), 1))
        order = SamplingCup(self._rng).play(self._kind.join(Order(), newcomers, {}, {}))
        self.order = order.with_followers(followers)

    def pass_turn(self) -> bool:
        """Go on to the next turn, and return whether anyone is left to take one."""
        return drive(self._cycle.pass_turn(self.order), self._carry_out)

    def apply_due_timers(self) -> None:
        """Play the timers that are due, the earliest first, and those that they leave due."""
        played: set[DueTimer] = set()
        while len(played) < _MOST_TIMERS:
            due = due_timers(self.sheets.values(), self.clock, self.is_anyone_within)
            timer = next((each for each in due if each not in played), None)
            if timer is None:
                return
            played.add(timer)
            drive(self._cycle.run_timer(timer), self._carry_out)

    def play_turn(self) -> None:
        """Move and attack with those whose turn it is. A neutral stands by."""
        slot = self.order.current
        assert slot is not None
        planner = self._prepared.planner
        groups: dict[Side, list[int]] = {}
        for member in slot.members:
            groups.setdefault(self.board.presences[member].side, []).append(member)
        groups.pop("neutral", None)
        for members in groups.values():
            movers = [
                (self.token_of(member), slot.used_by(member, self.order.round))
                for member in members
                if not self.sheets[member].stopped_by
            ]
            # While neither side has won, each has an enemy.
            if not movers or (self.winner and not enemies_of(self.board, movers[0][0])):
                continue
            plans = planner.plan(self.board, self, movers)
            for request in planner.carry_out(plans, lambda: self.board, self):
                if isinstance(request, Move):
                    self._move(request.token, request.route.arrived)
                elif isinstance(request, Leave):
                    continue
                elif request.target:
                    self._attack(request.token, request.choice, request.target)
                else:
                    self._act(request.token, request.choice)
                self._play_set_off()
                self._pay(request.token.character_id, request.costs)

    # What the turn cycle and the planner read and ask for

    def sheet(self, character_id: int) -> Sheet:
        return self.sheets[character_id]

    def fresh_turn(self, character_id: int) -> Turn:
        card = card_held(self._system.turns, self.order, character_id)
        return Turn((), "", card, self._situations.named_by(self.sheets[character_id]), self.shared)

    def is_anyone_within(self, character_id: int, cells: float) -> bool:
        return bool(self.board.creatures_within(self.token_of(character_id), cells))

    def _carry_out(self, request: TurnRequest) -> Order | None:
        """Do what the turn cycle asks. There is no log, so what is only to be told is dropped."""
        if isinstance(request, ArrangeRound):
            arranging = self._kind.for_next_round(request.order, self.sheet, self._side_of)
            return SamplingCup(self._rng).play(arranging)
        if isinstance(request, KeepOrder):
            self.order = request.order
            self.clock += request.seconds
        elif isinstance(request, RunAction):
            self._run(request)
        elif isinstance(request, KeepSheet):
            self._keep(request.sheet)
        self._play_set_off()
        return None

    def _run(self, request: RunAction) -> None:
        choice = self._prepared.plain_choices[request.action]
        self._act(self.token_of(request.character_id), choice, at=request.at)

    def _play_set_off(self) -> None:
        if self._set_off:
            for request in in_turn(self._set_off):
                self._run(request)

    def _pay(self, character_id: int, costs: Mapping[str, int]) -> None:
        """Count costs in the order, if any action reads them. The planner keeps its own count."""
        if self._prepared.reads_spent:
            self.order = after_paying(self._system.turns, self.order, character_id, costs)

    # Moves and actions

    def _move(self, before: Token, after: Token) -> None:
        self._last_busy_round = self.order.round
        sheet_of = self.sheets.__getitem__
        scene = self.board.scene
        fighters = [token for token in self.board.tokens if token.character_id in self.sheets]
        dragged = dragged_by_move(scene, fighters, sheet_of, before, after)
        moved = {token.id: token for token in (*dragged, after)}
        tokens = tuple([moved.get(token.id, token) for token in self.board.tokens])
        self.board = self._prepared.board(tokens, self.board.presences)
        for sheet in woken_by_move(self.board, fighters, sheet_of, before, after, self.clock):
            self._keep(sheet)
        if on_move := self._system.turns.on_move:
            self._act(after, self._prepared.plain_choices[on_move])
        self._end_broken_holds()

    def _attack(self, token: Token, choice: ActionChoice, target: Target) -> None:
        self._last_busy_round = self.order.round
        self._tally.uses[self._places[token.character_id], choice.action] += 1
        ammunition = self.sheets[token.character_id].ammunition
        self._act(token, choice, target)
        spent = ammunition - self.sheets[token.character_id].ammunition
        if spent > 0:
            self._tally.ammunition[self._places[token.character_id]] += spent

    def _act(
        self,
        token: Token,
        choice: ActionChoice,
        target: Target | None = None,
        at: int | None = None,
    ) -> None:
        """Play an action, and keep what comes of it. Nobody is spawned, and no door is opened."""
        self._tally.actions += 1
        clock = self.clock if at is None else at
        action = self._prepared.action(choice, self._situations.of(choice, token, target, clock))
        sheets, happenings = action.play(self._rng)
        for sheet in sheets:
            if sheet.who.id == SHARED_ID:
                self.shared = self._prepared.shared_sheet(sheet.stored)
            else:
                self._keep(sheet, clock)
        for happening in happenings:
            if isinstance(happening, SetSide):
                self._update_presence(happening.who, happening.side)
            elif isinstance(happening, Wait):
                self.clock += happening.seconds
        self._end_broken_holds()

    def _end_broken_holds(self) -> None:
        for character_id, sheet in self.sheets.items():
            if depends_on_neighbours(sheet):
                self._keep(as_neighbours_allow(sheet, self.board, self.token_of(character_id)))

    # The state of the fight

    def token_of(self, character_id: int) -> Token:
        return self.board.token(self._token_ids[character_id])

    def _side_of(self, character_id: int) -> Side:
        return self.board.presences[character_id].side

    def _keep(self, changed: Sheet, clock: int | None = None) -> None:
        when = self.clock if clock is None else clock
        character_id = changed.who.id
        before = self.sheets[character_id]
        mid_turn = bool(changed.applied) and self._kind.is_mid_turn(self.order, changed.who.id)
        sheet = cast(PooledSheet, settled(changed, before, when, mid_turn))
        self.sheets[character_id] = sheet
        if sheet is before:
            return
        self._set_off += actions_set_off(before, sheet)
        if sheet.stopped_by or before.stopped_by or sheet.disengaged != before.disengaged:
            self._update_presence(character_id, self.board.presences[character_id].side)

    def _update_presence(self, character_id: int, side: Side) -> None:
        """Bring the board and the winner up to date with a fighter's sheet and side."""
        presence = Presence.of(self.sheets[character_id], side)
        if presence.out:
            self._died.add(character_id)
        if presence != self.board.presences[character_id]:
            presences = {**self.board.presences, character_id: presence}
            self.board = self._prepared.board(self.board.tokens, presences)
        self.winner = self._find_winner()

    def _find_winner(self, has_lost: Callable[[PooledSheet], bool] = _IS_BEATEN) -> Result | None:
        """Return the result, or None while both sides have someone who can fight on."""
        presences = self.board.presences
        sides = {presences[each].side for each, sheet in self.sheets.items() if not has_lost(sheet)}
        if "party" in sides:
            return None if "enemy" in sides else "party"
        return "enemy" if "enemy" in sides else "draw"

    def _final_tally(self, rounds: int) -> Toll:
        """Count the result. The losers, and any who died or changed side, count as dead.

        In a fight that has stalled, whoever has failed to recover all this time is beaten too.
        """
        tally = self._tally
        result = self.winner or self._find_winner(attrgetter("stopped_without_end")) or "draw"
        tally.wins[result] += 1
        tally.rounds[rounds] += 1
        for character_id, place in self._places.items():
            own_side = self._prepared.first_board.presences[character_id].side
            presence = self.board.presences[character_id]
            died = presence.out or character_id in self._died
            if died or presence.side != own_side or result not in (own_side, "draw"):
                tally.downs[place] += 1
            if presence.out:
                tally.deaths[place] += 1
        toll = Toll(("party", "draw", "enemy").index(result), 0, 0, 0)
        tally.tolls[toll] += 1
        return toll
