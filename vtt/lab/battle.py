"""How one fight of the lab stands: its sheets, board, order and clock."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count
from operator import attrgetter
from typing import cast

from rules.combat.attack_choice import Turn
from rules.combat.condition_actions import actions_set_off
from rules.combat.order import Order
from rules.combat.order_kinds import card_held, order_kind
from rules.combat.timers import settled
from rules.combat.turn_requests import RunAction
from rules.sheets.sheet import Sheet
from vtt.board.board import Board, Presence
from vtt.board.melee import as_neighbours_allow
from vtt.board.passages import aura_taken
from vtt.board.site_planner import SitePlanner
from vtt.board.upkeep import is_over, upkeep
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.sheet_pool import PooledSheet
from vtt.lab.tally import Result
from vtt.records.characters import Side, Token
from vtt.records.zones import Zone
from vtt.sight.walls import WallMap

_IS_BEATEN = attrgetter("beaten")
_FRESH_TURN = Turn()


class Battle:
    """One fight's state, which is to the lab what the campaign is to the table.

    `sheets` are of those who are or have been on the map. One who flees leaves the board only.
    `board` and `planner` are of the floor on which something is being played: see `turn_to`.
    """

    def __init__(self, prepared: PreparedMatch) -> None:
        match = prepared.match
        self.prepared = prepared
        self.system = prepared.game.system
        self.kind = order_kind(self.system.turns)
        self.sheets = prepared.first_sheets()
        self.shared = prepared.shared_sheet(match.shared) if self.system.shared.fields else None
        self.board = prepared.first_board
        self.planner = prepared.planner
        # The other floors, by scene id, each with the presences of when it was last played on.
        self._away = {key: e for key, e in prepared.first_boards.items() if e is not self.board}
        self.order = Order()
        self.clock = match.clock
        self.awaited = list(prepared.latecomers)
        self.fled: dict[int, Token] = {}  # by character id, as each left
        self.downed: set[int] = set()  # at some point, whether or not they have risen since
        self.died: set[int] = set()  # likewise
        self.set_off: list[RunAction] = []  # conditions' actions that have yet to be played
        self._token_ids = dict(prepared.token_ids)
        self._floors = {each.character_id: each.token.scene_id for each in match.fighters}
        self.zone_ids = count(1 + max((each.id for each in self.zones), default=0))
        self._tied: set[int] = set()  # those with a condition that is kept up, or keeps one up
        self._reliant: set[int] = set()  # those with a condition that depends on neighbours
        for sheet in self.sheets.values():
            self._take_note_of(sheet)
        self.winner = self.find_winner()

    # What the turn cycle and the planner read

    def sheet(self, character_id: int) -> Sheet:
        return self.sheets[character_id]

    def fresh_turn(self, character_id: int) -> Turn:
        if not self.prepared.turns_differ:
            return _FRESH_TURN
        card = card_held(self.system.turns, self.order, character_id)
        return Turn((), "", card, self.named_by(self.sheets[character_id]), self.shared)

    def is_anyone_within(self, character_id: int, cells: float) -> bool:
        token = self.token_of(character_id)
        return bool(self.board_of(token.scene_id).creatures_within(token, cells))

    def token_of(self, character_id: int) -> Token:
        if fled := self.fled.get(character_id):
            return fled
        board = self._away.get(self._floors[character_id], self.board)
        return board.token(self._token_ids[character_id])

    def board_of(self, scene_id: int) -> Board:
        """Return a floor's board as it is now."""
        board = self._away.get(scene_id)
        if board is None:
            return self.board
        presences = self.board.presences
        return self.prepared.board(board.scene, board.tokens, presences, board.walls, board.zones)

    @property
    def zones(self) -> tuple[Zone, ...]:
        """Those of all floors."""
        if not self._away:
            return self.board.zones
        every = (zone for board in (self.board, *self._away.values()) for zone in board.zones)
        return tuple(sorted(every, key=attrgetter("id")))

    def site_planner(self) -> SitePlanner:
        """Return a planner for all floors, with their doors as they stand now."""
        planners = {self.board.scene.id: self.planner}
        for scene_id, board in self._away.items():
            planners[scene_id] = self.prepared.planner_among(scene_id, board.walls)
        return SitePlanner(planners, self.board_of, self.prepared.match.passages)

    def side_of(self, character_id: int) -> Side:
        return self.board.presences[character_id].side

    def named_by(self, *sheets: Sheet) -> tuple[Sheet, ...]:
        """Return the other fighters whom the fields of these sheets name."""
        if not self.prepared.character_fields:
            return ()
        named = dict.fromkeys(each for sheet in sheets for each in sheet.named_characters)
        found = (self.sheets[each] for each in named if each in self.sheets)
        return tuple(each for each in found if each not in sheets)

    def is_fleeing(self, side: Side) -> bool:
        """Return whether a side has lost enough of those who have fought for it to run."""
        play = self.prepared.plays[side]
        if play.flees_at is None:
            return False
        own = [each for each in self.prepared.members[side] if each in self.sheets]
        lost = sum(
            self.sheets[each].beaten or each in self.fled or self.side_of(each) != side
            for each in own
        )
        return play.flees(lost, len(own))

    def find_winner(self, has_lost: Callable[[PooledSheet], bool] = _IS_BEATEN) -> Result | None:
        """Return the result, or None while both sides have someone who can fight on, or will."""
        presences = self.board.presences
        sides = {
            presences[each].side
            for each, sheet in self.sheets.items()
            if not (has_lost(sheet) or each in self.fled)
        }
        for fighter in self.awaited:
            sides.add(self.prepared.first_sides[fighter.character_id])
        if "party" in sides:
            return None if "enemy" in sides else "party"
        return "enemy" if "enemy" in sides else "draw"

    # Changes

    def turn_to(self, scene_id: int) -> None:
        """Make a floor the one on which things are played."""
        if scene_id in self._away:
            board = self.board_of(scene_id)
            del self._away[scene_id]
            self._away[self.board.scene.id] = self.board
            self.board = board
            self.planner = self.prepared.planner_among(scene_id, board.walls)

    def carry_over(self, arrived: Sequence[Token]) -> None:
        """Take tokens of this floor, with their auras, to their places on any, and turn to it."""
        source = self.board.scene
        coming = {each.character_id for each in arrived}
        auras = [each for each in self.board.zones if each.aura and each.caster in coming]
        self.put_zones((), auras)
        self._set_tokens([each for each in self.board.tokens if each.character_id not in coming])
        self.turn_to(arrived[0].scene_id)
        self._set_tokens(sorted([*self.board.tokens, *arrived], key=attrgetter("id")))
        self._floors |= dict.fromkeys(coming, self.board.scene.id)
        if source.id != self.board.scene.id:
            auras = [aura_taken(each, source, self.board.scene) for each in auras]
        self.put_zones(auras)

    def keep(self, changed: Sheet, clock: int | None = None) -> None:
        """Put a changed sheet in the place of the old, with all that follows from the change."""
        character_id = changed.who.id
        before = self.sheets[character_id]
        sheet = cast(PooledSheet, changed)
        if sheet is before and sheet.is_settled:
            return
        if not (sheet.is_settled and sheet.turning_points == before.turning_points):
            when = self.clock if clock is None else clock
            mid_turn = bool(sheet.applied) and self.kind.is_mid_turn(self.order, character_id)
            sheet = cast(PooledSheet, settled(sheet, before, when, mid_turn))
            self.set_off += actions_set_off(before, sheet)
        if sheet is before:
            return
        self.sheets[character_id] = sheet
        if sheet.standing != before.standing:
            self._take_note_of(sheet)
            self.set_side(character_id, self.side_of(character_id))

    def set_side(self, character_id: int, side: Side) -> None:
        """Bring the board and the winner up to date with a fighter's side and sheet."""
        presence = Presence.of(self.sheets[character_id], side)
        if presence != self.board.presences.get(character_id):
            presences = {**self.board.presences, character_id: presence}
            self._set_board(self.board.tokens, presences)
        self.winner = self.find_winner()

    def place(self, moved: Iterable[Token]) -> None:
        """Put moved tokens in the place of the old."""
        by_id = {token.id: token for token in moved}
        self._set_tokens([by_id.get(token.id, token) for token in self.board.tokens])

    def enter(self, sheet: PooledSheet, token: Token, side: Side) -> None:
        """Put a newcomer on the map."""
        self.sheets[sheet.who.id] = sheet
        self._token_ids[sheet.who.id] = token.id
        self._floors[sheet.who.id] = token.scene_id
        self._take_note_of(sheet)
        tokens = tuple(sorted([*self.board.tokens, token], key=attrgetter("id")))
        presences = {**self.board.presences, sheet.who.id: Presence.of(sheet, side)}
        self._set_board(tokens, presences)
        self.winner = self.find_winner()

    def leave(self, token: Token) -> None:
        """Take one who has got away off the map."""
        self.fled[token.character_id] = token
        self._set_tokens([each for each in self.board.tokens if each.id != token.id])
        self.winner = self.find_winner()

    def set_walls(self, walls: WallMap) -> None:
        board = self.board
        self.board = self.prepared.board(
            board.scene, board.tokens, board.presences, walls, board.zones
        )
        self.planner = self.prepared.planner_among(board.scene.id, walls)

    def put_zones(self, changed: Iterable[Zone], ended: Collection[Zone] = ()) -> None:
        """Put zones on their floors, each in the place of any with its id, and take others off."""
        changed = list(changed)
        for scene_id in {each.scene_id for each in (*changed, *ended)}:
            old = self.board_of(scene_id)
            by_id = {each.id: each for each in (*old.zones, *changed) if each.scene_id == scene_id}
            zones = tuple(each for _, each in sorted(by_id.items()) if each not in ended)
            board = self.prepared.board(old.scene, old.tokens, old.presences, old.walls, zones)
            if scene_id in self._away:
                self._away[scene_id] = board
            else:
                self.board = board

    def keep_up(self, caster: int | None = None) -> None:
        """End all that is no longer kept up or has run out, until nothing more follows."""
        while (zones := self.zones) or self._tied:
            tied = [self.sheets[each] for each in sorted(self._tied)]
            over = [each.id for each in zones if self._is_over(each)]
            changes = upkeep(tied, zones, self.sheets.get, caster, over)
            if not any(changes):
                return
            self.put_zones(changes.zones, changes.ended)
            for sheet in changes.sheets:
                self.keep(sheet)

    def _is_over(self, zone: Zone) -> bool:
        round_seconds = self.system.turns.round_seconds
        return is_over(
            zone, self.board_of(zone.scene_id).tokens, self.clock, round_seconds, self.order
        )

    def end_broken_holds(self) -> None:
        for character_id in sorted(self._reliant):
            sheet = self.sheets[character_id]
            token = self.token_of(character_id)
            self.keep(as_neighbours_allow(sheet, self.board_of(token.scene_id), token))

    def _set_tokens(self, tokens: list[Token]) -> None:
        self._set_board(tuple(tokens), self.board.presences)

    def _set_board(self, tokens: tuple[Token, ...], presences: Mapping[int, Presence]) -> None:
        board = self.board
        self.board = self.prepared.board(board.scene, tokens, presences, board.walls, board.zones)

    def _take_note_of(self, sheet: PooledSheet) -> None:
        character_id = sheet.who.id
        if sheet.beaten:
            self.downed.add(character_id)
        if sheet.out:
            self.died.add(character_id)
        if sheet.standing.has_ties:
            self._tied.add(character_id)
        else:
            self._tied.discard(character_id)
        if sheet.standing.relies_on_neighbours:
            self._reliant.add(character_id)
        else:
            self._reliant.discard(character_id)
