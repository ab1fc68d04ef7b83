"""A match made ready to play, with all that is worth remembering from one fight to the next.

Nothing that is remembered may change a result: a fight must come out the same on any worker,
whichever fights that worker has played before.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace as replace_fields
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.flow import flow_of
from rules.actions.sampler import CachedAction, Policy
from rules.combat.attack_choice import ActionChoice
from rules.combat.play import Play
from rules.loading.games import make_game
from rules.loading.system_files import read_system
from rules.sheets.sheet import Game, Identity, Sheet
from rules.tactics.advice import Adviser
from rules.tactics.cached_tactics import CachedTactics
from rules.tactics.judgement import Judgement
from vtt.board.allowances import span_of
from vtt.board.board import Board, Presence
from vtt.board.pathfinding import Distances, Terrain
from vtt.board.planner import Planner
from vtt.board.routes import FARTHEST, RouteFinder
from vtt.geometry.grid import Cell
from vtt.lab.match import Match
from vtt.lab.sheet_pool import PooledSheet, SheetPool
from vtt.records import Side, Token

T = TypeVar("T")
ById = tuple[tuple[int, T], ...]  # pairs of a character's id and something of theirs
_MOST_REMEMBERED = 30_000
_MOST_BOARDS = 5000
_MOST_DISTANCE_MAPS = 1024


class Situation(NamedTuple):
    """All that an action can read, as the key under which its results are remembered.

    What it does not read is left empty, so that more situations are one.
    """

    actor: Sheet
    target: Sheet | None
    others: tuple[Sheet, ...]
    distance: int
    engaged: int
    clock: int
    linked: tuple[Sheet, ...] = ()
    shared: Sheet | None = None
    distances: ById[int] = ()
    spent: ById[tuple[tuple[str, int], ...]] = ()
    cards: ById[int] = ()

    @property
    def cast(self) -> list[Sheet]:
        """All the fighters who take part."""
        return [self.actor, *filter(None, [self.target]), *self.others, *self.linked]


class PreparedMatch:
    """A match's game, sheets, board and planner, shared by all of its fights in one process."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.game = _game_without_paperwork(match)
        self._span = span_of(match.board.grid, self.game.system)
        self._pool = SheetPool(self.game)
        self._stand_ins = self._first_of_each_kind()
        self._actions: dict[Hashable, CachedAction] = {}
        self._shared_sheets: dict[Hashable, Sheet] = {}
        self._boards: dict[Hashable, Board] = {}
        self._tactics = CachedTactics(self.game, self._span, match.clock, self._stand_in)
        self._judgement = Judgement(self.game, self._tactics, self._stand_in)
        plays: dict[Side, Play] = {"party": match.party_play, "enemy": match.enemy_play}
        routes = _CachedRouteFinder(match.board)
        self.planner = Planner(self._judgement, routes, plays)
        self.policy = _policy_of(match, self._judgement)
        self.plain_choices = {
            action: self._tactics.choice(action, {}) for action in self.game.system.actions
        }
        self.flows = {action: flow_of(self.game.system, action) for action in self.plain_choices}
        self.reads_spent = any("spent" in flow.words for flow in self.flows.values())
        self.character_fields = frozenset(self.game.system.character_fields)
        self._first_sheets = self._sheets_in(self._pool)
        self.first_board = match.first_board(self._first_sheets)

    def first_sheets(self) -> dict[int, PooledSheet]:
        """Return the sheets with which a fight starts, by character id."""
        if max(len(self._pool), len(self._actions)) > _MOST_REMEMBERED:
            self._actions.clear()
            self._shared_sheets.clear()
            self._tactics.forget_sheets()
            self._judgement.forget_sheets()
            self._pool = SheetPool(self.game)
            self._first_sheets = self._sheets_in(self._pool)
        if len(self._boards) > _MOST_BOARDS:
            self._boards.clear()
        return dict(self._first_sheets)

    def board(self, tokens: tuple[Token, ...], presences: Mapping[int, Presence]) -> Board:
        """Return the one board with these on it, about which the planner may have been asked."""
        state = tokens, tuple(presences.values())
        board = self._boards.get(state)
        if board is None:
            board = replace_fields(self.first_board, tokens=tokens, presences=presences)
            self._boards[state] = board
        return board

    def action(self, choice: ActionChoice, situation: Situation) -> CachedAction:
        """Return an action to be played, which remembers what each run of dice led to."""
        action = self._actions.get((choice, situation))
        if action is None:
            attempt = replace_fields(
                self.attempt(choice, situation.actor, situation.target),
                distance=situation.distance,
                engaged=situation.engaged,
                others=situation.others,
                clock=situation.clock,
                linked=situation.linked,
                shared=situation.shared,
                distances=dict(situation.distances),
                spent={who: dict(spent) for who, spent in situation.spent},
                cards=dict(situation.cards),
            )
            action = CachedAction(attempt, self.policy)
            self._actions[choice, situation] = action
        return action

    def shared_sheet(self, stored: Mapping[str, Any]) -> Sheet:
        """Return the one sheet of the campaign's own with these values."""
        sheet = self.game.shared_sheet(stored)
        return self._shared_sheets.setdefault(sheet.state, sheet)

    def attempt(self, choice: ActionChoice, actor: Sheet, target: Sheet | None) -> Attempt:
        """Return an attempt in this match's fight, with nothing yet of where anyone stands."""
        return Attempt(choice.action, actor, target, choice.params, span=self._span, fighting=True)

    def _sheets_in(self, pool: SheetPool) -> dict[int, PooledSheet]:
        sheets = {}
        for fighter in sorted(self.match.fighters, key=lambda each: each.character_id):
            who = Identity(fighter.character_id, fighter.name, fighter.hero)
            conditions = tuple(replace(held, fresh=False) for held in fighter.conditions)
            sheets[fighter.character_id] = pool.sheet(who, fighter.inputs, conditions)
        return sheets

    def _first_of_each_kind(self) -> dict[int, Sheet]:
        """Return, by each fighter's id, the starting sheet of the first who is just like it."""
        sheets = self._sheets_in(self._pool)
        firsts: dict[str, Sheet] = {}
        stand_ins = {}
        for side, fighters in (("party", self.match.party), ("enemy", self.match.enemies)):
            for fighter in fighters:
                sheet = sheets[fighter.character_id]
                kind = repr((side, fighter.hero, fighter.inputs, fighter.conditions))
                stand_ins[sheet.who.id] = firsts.setdefault(kind, sheet)
        return stand_ins

    def _stand_in(self, sheet: Sheet) -> Sheet:
        return self._stand_ins[sheet.who.id]


def _policy_of(match: Match, judgement: Judgement) -> Policy | None:
    """Return what decides the choices and offers of those who play sensibly, if any do."""
    sides = (match.party, match.party_play), (match.enemies, match.enemy_play)
    sensible = {
        each.character_id for side, play in sides if play.style == "sensible" for each in side
    }
    return Adviser(judgement, sensible.__contains__).policy if sensible else None


def _game_without_paperwork(match: Match) -> Game:
    """Return the match's game, in which nobody waits for a player to fill something in."""
    system = read_system(match.system_text)
    conditions = {
        name: replace(condition, acts=condition.acts or condition.paperwork)
        for name, condition in system.conditions.items()
    }
    return make_game(replace(system, conditions=conditions), match.house_rules)


class _CachedRouteFinder(RouteFinder):
    """Keeps the distances from each single cell, which recur far more than whole line-ups do."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self._from_cell = lru_cache(_MOST_DISTANCE_MAPS)(_distances_from_cell)

    def _distances_from(self, terrain: Terrain, cells: frozenset[Cell]) -> Distances:
        return Distances.nearest_of([self._from_cell(terrain, cell) for cell in cells])


def _distances_from_cell(terrain: Terrain, cell: Cell) -> Distances:
    return terrain.distances_from([cell], FARTHEST)
