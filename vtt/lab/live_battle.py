"""Moves and actions in a fight of the lab, with all that they set off."""

from random import Random

from rules.actions.happenings import OpenDoor
from rules.actions.sampler import Played
from rules.combat.allowance import after_paying
from rules.combat.attack_choice import ActionChoice
from rules.combat.condition_actions import in_turn
from rules.combat.opportunities import after_taking, by_occasion, with_opened
from rules.combat.turn_requests import (
    RunAction,
)
from rules.sheets.sheet import SHARED_ID
from vtt.board import zone_cycle
from vtt.board.drag_ways import standing_at
from vtt.board.effects import dragged_by_move, woken_by_move
from vtt.board.exchanges import (
    ExchangeRow,
    is_lone_blow_from_behind,
)
from vtt.board.leaving import as_it_left, opened_by_move, way_as_far_as, where_it_falls
from vtt.board.passages import come_out, way_in, with_the_dragged
from vtt.board.turn_plan import Act, Climb, Leave, Move, Swing
from vtt.lab import happenings
from vtt.lab.battle import Battle
from vtt.lab.prepared_match import PreparedMatch, Situation
from vtt.lab.situations import situation_of
from vtt.lab.tally import Tally
from vtt.records.characters import Token
from vtt.records.zones import Zone


class LiveBattle(Battle):
    """A battle with dice, in which fighters move and act. Whose turn it is, the `Arena` says."""

    def __init__(self, prepared: PreparedMatch, rng: Random, tally: Tally | None = None) -> None:
        super().__init__(prepared)
        self._rng = rng
        self._tally = tally or Tally()
        self._hordes = {each.character_id: each.horde for each in prepared.match.fighters}
        self._spawned: list[int] = []  # who have yet to be given turns
        self._last_rows: dict[int, ExchangeRow] = {}  # by striker, of its last exchange
        self._last_busy_round = 0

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
