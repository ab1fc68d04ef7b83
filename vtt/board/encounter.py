"""Who on a scene would meet in its next fight, and which doors stand between them.

A prepared dungeon holds many fights. The next is with the enemy nearest to the party, and draws in
those who are not much farther off.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from rules.actions.barrier_kinds import STOP_SHOTS
from vtt.board.board import Board
from vtt.board.pathfinding import WalkCosts
from vtt.geometry.grid import Cell
from vtt.geometry.rasters import Mask
from vtt.records.characters import Token
from vtt.sight.walls import DOORS, WallMap

Absence = Literal["far", "shut", "locked", "secret", "walled"]
_EARSHOT = 15  # cells of walk, beyond the nearest enemy's, from which others come to a fight
_PLAIN_VIEW = 30  # the same for those with a clear line to one of the party
_CALL = 30  # the same for the party, who come to each other's aid through doors too
_HUDDLE = 2  # cells between enemies who come as one crowd
_DETOUR = 40  # cells beyond the box around everyone, within which ways are looked for


def absent_from_next_fight(board: Board) -> dict[int, Absence]:
    """Return, by token id, what keeps each who would miss the party's next fight from it."""
    living = [each for each in board.tokens if not board.presence(each).out]
    party = [each for each in living if board.presence(each).side == "party"]
    enemies = [each for each in living if board.presence(each).side == "enemy"]
    if not (party and enemies and board.has_places):
        return {}
    first = _first_met(board, party, enemies)
    if first is None:
        return _why_absent(board, party, enemies)
    to_first = _gaps(_with_open(board, _unlatched(board.walls)), [first], party)
    coming = [each for each in party if to_first[each.id] <= min(to_first.values()) + _CALL]
    board = _with_open(board, _doors_in_the_way(board, [first], coming))
    met = _drawn_in(board, coming, enemies, first)
    astray = [each for each in party if each not in coming]
    lurking = [each for each in enemies if each.id not in met]
    return _why_absent(board, [first], astray) | _why_absent(board, coming, lurking)


def walled_off(board: Board, tokens: Sequence[Token], opponents: Sequence[Token]) -> list[Token]:
    """Return the tokens that no door, and no line of fire, would join to any of the opponents."""
    walls = board.walls
    apart = [each for each in tokens if not _has_clear_shot(board, each, opponents)]
    gaps = _gaps(_with_open(board, walls.of_kind(*DOORS)), opponents, apart)
    return [each for each in apart if gaps[each.id] == math.inf]


def with_ways_opened(
    board: Board,
    party: Sequence[Token],
    enemies: Sequence[Token],
    newcomers: Collection[int],
    only_latched: bool,
) -> Board:
    """Return the board with the doors open that are in the way of the tokens with those ids.

    With `only_latched`, the doors that anyone can open stay shut.
    """
    as_it_was = board
    for side, opponents in ((enemies, party), (party, enemies)):
        comers = [each for each in side if each.id in newcomers]
        board = _with_open(board, _doors_in_the_way(board, comers, opponents))
    if only_latched:
        return _with_open(as_it_was, board.walls.opened & ~_unlatched(as_it_was.walls))
    return board


def _doors_in_the_way(board: Board, comers: Sequence[Token], opponents: Sequence[Token]) -> Mask:
    """Return which walls are the shut doors by which each comer would get to its opponents.

    One who can get at an opponent already needs none. A locked or a secret door is the last
    resort, and nobody passes a barricade.
    """
    walls = board.walls
    if _unbarred(walls).any():
        apart = [each for each in comers if not _has_clear_shot(board, each, opponents)]
        gaps = _gaps(board, opponents, apart)
        cut_off = [each for each in apart if gaps[each.id] == math.inf]
        board, cut_off = _open_ways(board, opponents, cut_off, _unlatched(walls))
        board, _ = _open_ways(board, opponents, cut_off, _unbarred(board.walls))
    return board.walls.opened & ~walls.opened


def _first_met(board: Board, party: list[Token], enemies: list[Token]) -> Token | None:
    """Return the enemy that the party would meet first, if it can meet any.

    One behind a shut door counts as farther off, and one that cannot act is met only by itself.
    """
    as_it_is = _gaps(board, party, enemies)
    by_doors = as_it_is
    if _unlatched(board.walls).any():
        by_doors = _gaps(_with_open(board, _unlatched(board.walls)), party, enemies)

    def rank(enemy: Token) -> tuple[bool, float]:
        gap = min(as_it_is[enemy.id], by_doors[enemy.id] + _EARSHOT)
        return not board.presence(enemy).can_act, gap

    return min((each for each in enemies if by_doors[each.id] < math.inf), key=rank, default=None)


def _drawn_in(board: Board, party: list[Token], enemies: list[Token], first: Token) -> set[int]:
    """Return the ids of the enemies in earshot or in plain view, and of the crowds around them."""
    gaps = _gaps(board, party, enemies)
    able = {each.id: each for each in enemies if gaps[each.id] < math.inf}
    # On a picture whose walls have not been traced, a clear line proves nothing.
    is_traced = bool(board.walls.walls) or not board.scene.picture

    def comes(enemy: Token) -> bool:
        farther = gaps[enemy.id] - gaps[first.id]
        in_view = is_traced and farther <= _PLAIN_VIEW and _has_clear_shot(board, enemy, party)
        return farther <= _EARSHOT or in_view

    met = list(filter(comes, able.values()))
    waiting = able.keys() - {each.id for each in met}
    for token in met:  # it grows as it is read
        for other in board.tokens_in_box_around(token, _HUDDLE) if waiting else ():
            if other.id in waiting and board.is_near(token, other, _HUDDLE):
                waiting.remove(other.id)
                met.append(other)
    return {each.id for each in met}


def _why_absent(board: Board, fighters: list[Token], absent: list[Token]) -> dict[int, Absence]:
    """Return the least that would have to give way for each of the absent to reach the fighters."""
    walls = board.walls
    giving_way: dict[Absence, Mask] = {
        "far": walls.opened,
        "shut": _unlatched(walls),
        "locked": walls.of_kind("door") & ~walls.opened,
        "secret": walls.of_kind(*DOORS) & ~walls.opened,
    }
    reasons: dict[int, Absence] = {}
    for reason, doors in giving_way.items():
        if reason == "far" or doors.any():
            unexplained = [each for each in absent if each.id not in reasons]
            gaps = _gaps(_with_open(board, doors), fighters, unexplained)
            reasons |= {key: reason for key, gap in gaps.items() if gap < math.inf}
    return {each.id: reasons.get(each.id, "walled") for each in absent}


def _gaps(board: Board, starts: Sequence[Token], goals: Sequence[Token]) -> dict[int, float]:
    """Return each goal's cells from the nearest start: on foot, or failing that by a clear shot."""
    if not goals:
        return {}
    costs = _walk(board, starts, goals).costs if board.walls.stop_moves.any() else {}
    gaps = {}
    for goal in goals:
        gap = costs.get(_cell_of(board, goal))
        if gap is None:
            shots = (board.distance(goal, each) for each in _in_clear_shot(board, goal, starts))
            gap = min(shots, default=math.inf)
        gaps[goal.id] = gap
    return gaps


def _in_clear_shot(board: Board, token: Token, others: Sequence[Token]) -> Iterator[Token]:
    """Yield the others that a shot would reach. Nobody shoots at one who hides behind bars."""
    for other in others:
        barrier = board.barrier(token, other)
        if not barrier or not (barrier in STOP_SHOTS or token.hidden or other.hidden):
            yield other


def _has_clear_shot(board: Board, token: Token, others: Sequence[Token]) -> bool:
    return any(_in_clear_shot(board, token, others))


def _walk(board: Board, starts: Sequence[Token], goals: Sequence[Token]) -> WalkCosts:
    """Return a walk from the starts that ends once it has found all the goals."""
    sought = {_cell_of(board, each) for each in goals}

    def has_found_all(cell: Cell) -> bool:
        sought.discard(cell)
        return not sought

    terrain = board.terrain_around([each.at for each in (*starts, *goals)], _DETOUR)
    return terrain.walk([_cell_of(board, each) for each in starts], math.inf, until=has_found_all)


def _open_ways(
    board: Board, starts: Sequence[Token], goals: list[Token], doors: Mask
) -> tuple[Board, list[Token]]:
    """Open those of the doors that lie on the way to each goal. Return also who has no way."""
    if not (goals and doors.any()):
        return board, goals
    walls = board.walls
    walk = _walk(_with_open(board, doors), starts, goals)
    found = [each for each in goals if _cell_of(board, each) in walk.costs]
    legs = {leg for each in found for leg in pairwise(walk.way_to(_cell_of(board, each)))}
    crossed = np.zeros_like(doors)
    for leg in legs:
        start, end = map(board.grid.centre, leg)
        (left, right), (top, bottom) = map(sorted, zip(start, end, strict=True))
        for place in np.flatnonzero(doors & walls.in_box((left, top, right, bottom))).tolist():
            crossed[place] |= not WallMap([walls.walls[place]]).can_walk(start, np.array([end]))[0]
    whole = {each.door_id for each in walls.where(crossed)} - {None}
    crossed |= doors & np.array([each.door_id in whole for each in walls.walls])
    return _with_open(board, crossed), [each for each in goals if each not in found]


def _cell_of(board: Board, token: Token) -> Cell:
    return board.grid.cell_at(token.eye)


def _unlatched(walls: WallMap) -> Mask:
    """Return which walls are shut doors that anyone can open."""
    return _unbarred(walls) & walls.of_kind("door") & ~walls.locked


def _unbarred(walls: WallMap) -> Mask:
    """Return which walls are shut doors of any kind that are not barricaded."""
    return walls.of_kind(*DOORS) & ~walls.opened & ~walls.barred


def _with_open(board: Board, doors: Mask) -> Board:
    shut = doors & ~board.walls.opened
    return replace(board, walls=board.walls.with_open(shut)) if shut.any() else board
