"""How a group follows its leader: in its own shape where there is room, and else in file."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain, compress, islice, pairwise

import numpy as np

from rules.sheets.lazy import lazy
from vtt.board.berths import Arrival, Berth, Lead
from vtt.board.board import Board
from vtt.board.drag_ways import is_stopped_by_walls
from vtt.board.obstacles import obstacles_to
from vtt.board.standing_room import StandingRoom
from vtt.board.tripping import Walk
from vtt.board.way_finder import Known, WayFinder, all_pulled_taut, is_walkable, joined
from vtt.geometry.grid import Point
from vtt.records.characters import Token


class March:
    """One group on one board. It remembers what it has found, since a drag asks over and over."""

    def __init__(
        self, board: Board, leader: Token, followers: Sequence[Token], known: Known | None = None
    ) -> None:
        self._board = board
        self._leader = leader
        self._followers = followers
        self._known = known
        self._starts = np.array([each.eye for each in followers]).reshape(-1, 2)
        self._finders: dict[bool, WayFinder] = {}  # by whether it keeps to known ground
        self._joining: dict[int, list[Point] | None] = {}
        self._latest: tuple[Lead, Arrival] | None = None

    def places(self, lead: Lead, lifted: bool = False) -> dict[int, Point]:
        """Return where each ends. Whoever has no way to follow, or finds no room, is left out."""
        if lifted or not self._followers:
            return {each.id: self._shifted(each, lead) for each in (self._leader, *self._followers)}
        return {each.token.id: each.place for each in self._arrival(lead).berths}

    def walks(self, lead: Lead, lifted: bool = False) -> list[Walk]:
        """Return the ways to those places, the foremost token's first."""
        own = Walk(self._leader, lead.way, lead.clear)
        if not self._followers:
            return [own]
        if lifted:
            return [own, *self._lifted(lead)]
        arrival = self._arrival(lead)
        berths = sorted(arrival.berths, key=lambda each: each.behind)
        walks = {self._leader.id: own}
        along: dict[float, dict[Token, list[list[Point]]]] = {}  # by size
        for berth in berths:
            if berth.token is self._leader:
                continue
            if walk := self._own_walk(berth, lead, arrival):
                walks[berth.token.id] = walk
            else:
                stretches = self._stretches_along(berth, lead, arrival)
                along.setdefault(berth.token.size, {})[berth.token] = stretches
        for size, group in along.items():
            taut = iter(all_pulled_taut(self._board, list(chain(*group.values())), size))
            for token, stretches in group.items():
                walks[token.id] = Walk(token, joined(*islice(taut, len(stretches))))
        return [walks[each.token.id] for each in berths]

    # Places

    def _arrival(self, lead: Lead) -> Arrival:
        if self._latest is None or self._latest[0] != lead:
            arrival = Arrival(self._board, self._leader, lead, self._room_of_others)
            misfits = self._keep_shape(lead, arrival)
            following = [each for each in misfits if self._can_follow(each, lead, arrival)]
            following.sort(key=lambda each: self._cells_to_go(each, lead))
            staying = set(misfits).difference(following)
            for token in staying:
                arrival.room.take(token.at, token.size)
            arrival.line_up(following)
            self._latest = lead, arrival
        return self._latest[1]

    def _keep_shape(self, lead: Lead, arrival: Arrival) -> list[Token]:
        """Give their own places to those who have room on the leader's side. Return the rest."""
        board = self._board
        places = [self._shifted(each, lead) for each in self._followers]
        goals = np.array(places)
        in_line = board.walls.against_moves.let_each_pass(
            np.tile(arrival.eye, (len(goals), 1)), goals
        )
        goes_straight = np.zeros(len(goals), bool)
        if len(lead.way) == 2 and lead.clear:
            goes_straight = board.walls.against_moves.let_each_pass(self._starts, goals)
        arrival.straight.update(each.id for each in compress(self._followers, goes_straight))
        fitting = {}
        for number, (token, place) in enumerate(zip(self._followers, places, strict=True)):
            if goes_straight[number]:
                is_apart = token.id not in self._beside_leader
                keeps = in_line[number] or is_apart or arrival.is_round_a_pillar(place)
            else:
                keeps = in_line[number] and self._can_follow(token, lead, arrival)
            if keeps:
                fitting[token.id] = place
        # What is left of a shape in a corridor would put some ahead, to see round the next bend.
        is_in_file = len(lead.way) > 2 and 3 * len(fitting) <= 2 * len(places)
        misfits = []
        for token in self._followers:
            own = fitting.get(token.id)
            if own and (arrival.is_behind(own) or not is_in_file) and arrival.has_room(token, own):
                arrival.settle(token, own)
            else:
                misfits.append(token)
        return misfits

    def _shifted(self, token: Token, lead: Lead) -> Point:
        if token is self._leader:
            return lead.way[-1]
        x, y = lead.way[-1]
        return token.x + (x - self._leader.x), token.y + (y - self._leader.y)

    @lazy
    def _room_of_others(self) -> StandingRoom:
        moving = {self._leader.id, *(each.id for each in self._followers)}
        obstacles = obstacles_to(self._board, self._leader, *self._followers)
        others = (each for each in obstacles if each.id not in moving)
        return StandingRoom(self._board.grid, others)

    @lazy
    def _beside_leader(self) -> set[int]:
        """The ids of those who start with no wall between them and the leader."""
        eyes = np.tile(self._leader.eye, (len(self._starts), 1))
        clear = self._board.walls.against_moves.let_each_pass(self._starts, eyes)
        return {each.id for each in compress(self._followers, clear)}

    def _can_follow(self, token: Token, lead: Lead, arrival: Arrival) -> bool:
        if not lead.clear:
            return not is_stopped_by_walls(self._board, token)
        takes_windows = self._board.presence(token).passes_windows
        return (arrival.is_open_to_all or takes_windows) and bool(self._way_to_leader(token))

    def _way_to_leader(self, token: Token) -> list[Point] | None:
        if token.id in self._beside_leader:
            return [token.eye, self._leader.eye]
        if token.id not in self._joining:
            is_wary = is_stopped_by_walls(self._board, token)
            if is_wary not in self._finders:
                known = self._known if is_wary else None
                self._finders[is_wary] = WayFinder(self._board, self._leader.eye, known=known)
            way = self._finders[is_wary].way_to(token.eye)
            self._joining[token.id] = way and way[::-1]
        return self._joining[token.id]

    def _cells_to_go(self, token: Token, lead: Lead) -> float:
        """Return a measure by which those who stand nearer the leader's way come first."""
        if token.id in self._beside_leader or not lead.clear:
            return math.dist(token.at, lead.way[1])
        way = [*(self._way_to_leader(token) or ()), lead.way[1]]
        return sum(math.dist(*leg) for leg in pairwise(way))

    # Ways

    def _lifted(self, lead: Lead) -> list[Walk]:
        """Return the followers' straight ways. All are tried against the walls at once."""
        board = self._board
        goals = [self._shifted(each, lead) for each in self._followers]
        passes = board.walls.against_moves.let_each_pass(self._starts, np.array(goals))
        has_one_way = board.walls.one_way.any()
        walks = []
        for token, goal, clear in zip(self._followers, goals, passes.tolist(), strict=True):
            way = [token.eye, goal]
            walls = board.for_mover(token).walls
            if not clear and (has_one_way or walls is not board.walls):
                clear = is_walkable(walls, way)
            walks.append(Walk(token, way, clear))
        return walks

    def _own_walk(self, berth: Berth, lead: Lead, arrival: Arrival) -> Walk | None:
        """Return a follower's way beside the leader's, if it has one."""
        token, place = berth.token, berth.place
        if berth.in_shape and token.id in arrival.straight:
            return Walk(token, [token.eye, place])
        board = self._board.for_mover(token)
        if not lead.clear:
            return Walk(token, [token.eye, place], is_walkable(board.walls, [token.eye, place]))
        if berth.in_shape and (abreast := self._abreast(token, lead)):
            return Walk(token, abreast)
        return None

    def _stretches_along(self, berth: Berth, lead: Lead, arrival: Arrival) -> list[list[Point]]:
        """Return a follower's way by the leader's, cut at each waypoint that it must pass."""
        token = berth.token
        grid = self._board.grid
        stretches = [list(self._way_to_leader(token) or ())]
        for number, corner in enumerate(lead.way[1:-1], 1):
            stretches[-1].append(corner)
            if corner in lead.stops and grid.length(lead.way[number:]) > berth.behind:
                stretches.append([corner])
        stretches[-1] += arrival.way_to(berth)
        return stretches

    def _abreast(self, token: Token, lead: Lead) -> list[Point] | None:
        """Return the leader's way shifted to a token, if only waypoints bend it and it is free."""
        corners = lead.way[1:-1]
        if not corners or any(each not in lead.stops for each in corners):
            return None
        walls = self._board.walls
        across, down = token.x - self._leader.x, token.y - self._leader.y
        shifted = [(x + across, y + down) for x, y in corners]
        way = [token.eye, *shifted, self._shifted(token, lead)]
        in_line = walls.against_moves.let_each_pass(np.array(corners), np.array(shifted)).all()
        return way if in_line and is_walkable(walls, way) else None
