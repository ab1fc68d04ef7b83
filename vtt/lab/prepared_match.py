"""A match made ready to play, with all that is worth remembering from one fight to the next.

Nothing that is remembered may change a result: a fight must come out the same on any worker,
whichever fights that worker has played before.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace as replace_fields
from functools import cache, lru_cache
from random import Random
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import Barrier, DoorState
from rules.actions.flow import Flow, flow_of
from rules.actions.occasions import occasions_in
from rules.actions.sampler import CachedAction, Played, Policy, SamplingCup, deciding, play_out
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
from vtt.board.exchanges import params_from_behind
from vtt.board.planner import Planner
from vtt.board.routes import RouteFinder
from vtt.geometry.areas import AreaTemplate
from vtt.lab.match import Fighter, Match
from vtt.lab.sheet_pool import PooledSheet, SheetPool
from vtt.records.characters import Character, Side, Token
from vtt.records.scenes import Scene, Wall
from vtt.records.zones import Zone
from vtt.sight.walls import WallMap

T = TypeVar("T")
ById = tuple[tuple[int, T], ...]  # pairs of a character's id and something of theirs
_MOST_REMEMBERED = 30_000
_SELDOM_READ = ("shared", "spent", "card", "allies_beside", "obscured")
_MOST_BOARDS = 5000
_MOST_WALL_MAPS = 64  # one for each way in which the doors have stood


class Situation(msgspec.Struct, frozen=True):
    """All that an action can read, as the key under which its results are remembered.

    What it does not read is left empty, so that more situations are one.
    """

    actor: Sheet
    target: Sheet | None
    others: tuple[Sheet, ...]
    distance: int
    engaged: int
    clock: int
    barrier: Barrier = ""
    door: DoorState | None = None
    linked: tuple[Sheet, ...] = ()
    shared: Sheet | None = None
    distances: ById[int] = ()
    offsets: ById[tuple[int, int]] = ()
    allies_beside: ById[tuple[int, ...]] = ()
    obscured: tuple[int, ...] = ()
    spent: ById[tuple[tuple[str, int], ...]] = ()
    cards: ById[int] = ()
    spares: tuple[int, ...] = ()
    area: AreaTemplate | None = None

    @property
    def cast(self) -> list[Sheet]:
        """All the fighters who take part."""
        return [self.actor, *filter(None, [self.target]), *self.others, *self.linked]


class Reads(NamedTuple):
    """What an action may read of a fight, beyond its actor and its target."""

    area: bool
    engaged: bool
    clock: bool
    door: bool
    more: bool  # other sheets, or the turn order


class PreparedMatch:
    """A match's game, sheets, board and planner, shared by all of its fights in one process."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.game = _game_without_paperwork(match)
        system = self.game.system
        self._span = span_of(match.board.grid, system)
        self._read_line_up(match)
        self.flows = {action: flow_of(system, action) for action in system.actions}
        self.character_fields = frozenset(system.character_fields)
        self.reads = {action: self._reads_of(flow) for action, flow in self.flows.items()}
        reads_words = any("spent" in flow.words for flow in self.flows.values())
        self.reads_spent = reads_words or system.turns.exchange is not None
        self.occasions = occasions_in(system)
        self.has_timers = any(each.timer for each in system.conditions.values())
        self.turns_differ = bool(system.turns.deck or system.shared.fields or self.character_fields)

        self._pools = self._new_pools()
        self._stand_ins = self._first_of_each_kind()
        self._spawned_sides: dict[int, Side] = {}
        self._actions: dict[Hashable, CachedAction] = {}
        self._shared_sheets: dict[Hashable, Sheet] = {}
        self._boards: dict[Hashable, Board] = {}
        self._wall_maps: dict[Hashable, WallMap] = {}
        self._tactics = CachedTactics(self.game, self._span, match.clock, self._stand_in)
        self._judgement = Judgement(self.game, self._tactics, self._stand_in)
        self.policy = self._policy()
        self.plain_choices = {action: self._tactics.choice(action, {}) for action in system.actions}
        self.choice = self._tactics.choice
        self.radius = lru_cache(_MOST_REMEMBERED)(self._radius)
        self.from_behind = cache(self._from_behind)
        self.planner_among = lru_cache(_MOST_WALL_MAPS)(self._planner_among)

        everyone = match.first_boards({who: pool.first for who, pool in self._pools.items()})
        late = {each.token.id for each in self.latecomers}
        self.first_boards = {
            key: replace_fields(board, tokens=tuple(e for e in board.tokens if e.id not in late))
            for key, board in everyone.items()
        }
        self.first_board = self.first_boards[match.board.scene.id]
        self.planner = self.planner_among(match.board.scene.id, match.board.walls)

    def _read_line_up(self, match: Match) -> None:
        """Note who is on which side, and who comes when. The fight starts with the first."""
        first_round = min(each.joins_in for each in match.fighters)
        self.starters = [each for each in match.fighters if each.joins_in == first_round]
        self.latecomers: list[Fighter] = [
            replace_fields(each, joins_in=each.joins_in - first_round + 1)
            for each in match.fighters
            if each.joins_in > first_round
        ]
        self.plays: dict[Side, Play] = {"party": match.party_play, "enemy": match.enemy_play}
        self.members: dict[Side, list[int]] = {
            "party": [each.character_id for each in match.party],
            "enemy": [each.character_id for each in match.enemies],
        }
        self.first_sides = {who: side for side, ids in self.members.items() for who in ids}
        self.places = {each.character_id: place for place, each in enumerate(match.fighters)}
        self.token_ids = {each.character_id: each.token.id for each in match.fighters}

    def _reads_of(self, flow: Flow) -> Reads:
        """Tell what an action reads from its words. A rule in Python may read who is engaged."""
        return Reads(
            area=flow.spec.area is not None,
            engaged="engaged" in flow.words or not flow.spec.steps,
            clock=flow.reads_clock,
            door=flow.spec.at_door,
            more=not flow.words.isdisjoint({*_SELDOM_READ, *self.character_fields}),
        )

    def first_sheets(self) -> dict[int, PooledSheet]:
        """Return the sheets with which a fight starts, by character id."""
        if max(sum(map(len, self._pools.values())), len(self._actions)) > _MOST_REMEMBERED:
            self._actions.clear()
            self.radius.cache_clear()
            self._shared_sheets.clear()
            self._tactics.forget_sheets()
            self._judgement.forget_sheets()
            self._pools = self._new_pools()
        if len(self._boards) > _MOST_BOARDS:
            self._boards.clear()
        if len(self._wall_maps) > _MOST_WALL_MAPS:
            self._wall_maps.clear()
        ids = sorted(each.character_id for each in self.starters)
        return {each: self._pools[each].first for each in ids}

    def first_sheet(self, character_id: int) -> PooledSheet:
        return self._pools[character_id].first

    def spawned(self, monster: Character, name: str, number: int) -> PooledSheet:
        """Return the first sheet of a copy that appears as that number in its fight.

        Much is remembered by id, so its id follows from what it is as well as from its number.
        """
        kind = crc32(repr((name, monster.side, monster.inputs)).encode())
        character_id = (number + 1) << 32 | kind
        if character_id not in self._pools:
            who = Identity(character_id, name, hero=False)
            self._pools[character_id] = SheetPool(
                self.game, who, monster.inputs, monster.conditions
            )
            self._stand_ins.setdefault(character_id, self._pools[character_id].first)
            self._spawned_sides[character_id] = monster.side
        return self._pools[character_id].first

    def board(
        self,
        scene: Scene,
        tokens: tuple[Token, ...],
        presences: Mapping[int, Presence],
        walls: WallMap,
        zones: tuple[Zone, ...],
    ) -> Board:
        """Return the one board with these on it, about which the planner may have been asked."""
        areas = zones and msgspec.json.encode(zones)
        state = scene.id, tokens, tuple(presences.items()), walls, areas
        board = self._boards.get(state)
        if board is None:
            board = Board(scene, walls, tokens, presences, zones)
            self._boards[state] = board
        return board

    def wall_map(self, scene_id: int, walls: Sequence[Wall]) -> WallMap:
        """Return the one map of a floor's walls in which the doors stand so."""
        state = tuple(walls)
        if state not in self._wall_maps:
            self._wall_maps[state] = self.first_boards[scene_id].walls.changed_to(walls)
        return self._wall_maps[state]

    def play(self, choice: ActionChoice, situation: Situation, rng: Random) -> Played:
        """Play an action, or recall what the same run of dice led to before."""
        if len(situation.others) > 1 or situation.area:  # these are never all the same again
            attempt = self.attempt_in(choice, situation)
            return play_out(attempt, SamplingCup(rng, decide=deciding(attempt, self.policy)))
        action = self._actions.get((choice, situation))
        if action is None:
            action = CachedAction(self.attempt_in(choice, situation), self.policy)
            self._actions[choice, situation] = action
        return action.play(rng)

    def attempt_in(self, choice: ActionChoice, situation: Situation) -> Attempt:
        """Return the attempt of an action in a situation."""
        return Attempt(
            choice.action,
            situation.actor,
            situation.target,
            choice.params,
            distance=situation.distance,
            engaged=situation.engaged,
            others=situation.others,
            clock=situation.clock,
            span=self._span,
            fighting=True,
            barrier=situation.barrier,
            door=situation.door,
            placed=situation.area is not None,
            offsets=dict(situation.offsets),
            distances=dict(situation.distances),
            linked=situation.linked,
            shared=situation.shared,
            allies_beside=dict(situation.allies_beside),
            obscured=situation.obscured,
            spent={who: dict(spent) for who, spent in situation.spent},
            cards=dict(situation.cards),
            spares=situation.spares,
        )

    def _radius(self, choice: ActionChoice, actor: Sheet, target: Sheet | None) -> float:
        return self.attempt(choice, actor, target).radius

    def attempt(self, choice: ActionChoice, actor: Sheet, target: Sheet | None) -> Attempt:
        """Return an attempt in this match's fight, with nothing yet of where anyone stands."""
        return Attempt(choice.action, actor, target, choice.params, span=self._span, fighting=True)

    def shared_sheet(self, stored: Mapping[str, Any]) -> Sheet:
        """Return the one sheet of the campaign's own with these values."""
        sheet = self.game.shared_sheet(stored)
        return self._shared_sheets.setdefault(sheet.state, sheet)

    def _from_behind(self, choice: ActionChoice) -> ActionChoice:
        """Return the same attack on one who is off guard."""
        params = params_from_behind(self.game.system, choice.action)
        return self._tactics.choice(choice.action, {**choice.params, **params})

    def _planner_among(self, scene_id: int, walls: WallMap) -> Planner:
        routes = RouteFinder(replace_fields(self.first_boards[scene_id], walls=walls))
        has_doors = bool(walls.of_kind("door").any())
        return Planner(self._judgement, routes, self.plays, opens_doors=has_doors)

    def _policy(self) -> Policy | None:
        """Return what decides the choices and offers of those who play sensibly, if any do."""
        sensible = {side for side, play in self.plays.items() if play.style == "sensible"}

        def is_sensible(character_id: int) -> bool:
            side = self.first_sides.get(character_id) or self._spawned_sides.get(character_id)
            return side in sensible

        return Adviser(self._judgement, is_sensible).policy if sensible else None

    def _new_pools(self) -> dict[int, SheetPool]:
        pools = {}
        for fighter in self.match.fighters:
            who = Identity(fighter.character_id, fighter.name, fighter.hero)
            conditions = tuple(replace(held, fresh=False) for held in fighter.conditions)
            pools[who.id] = SheetPool(self.game, who, fighter.inputs, conditions)
        return pools

    def _first_of_each_kind(self) -> dict[int, Sheet]:
        """Return, by each fighter's id, the starting sheet of the first who is just like it."""
        firsts: dict[str, Sheet] = {}
        stand_ins = {}
        for fighter in self.match.fighters:
            who = fighter.character_id
            kind = repr((self.first_sides[who], fighter.hero, fighter.inputs, fighter.conditions))
            stand_ins[who] = firsts.setdefault(kind, self._pools[who].first)
        return stand_ins

    def _stand_in(self, sheet: Sheet) -> Sheet:
        return self._stand_ins[sheet.who.id]


def _game_without_paperwork(match: Match) -> Game:
    """Return the match's game, in which nobody waits for a player to fill something in."""
    system = read_system(match.system_text)
    conditions = {
        name: replace(condition, acts=condition.acts or condition.paperwork)
        for name, condition in system.conditions.items()
    }
    return make_game(replace(system, conditions=conditions), match.house_rules)
