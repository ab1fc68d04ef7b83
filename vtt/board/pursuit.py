"""Which stairs, if any, a fighter takes to get at the nearest enemy."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vtt.board.board import Board
from vtt.board.passages import CELLS_TO_TAKE, Passage
from vtt.board.routes import RouteFinder
from vtt.records.characters import Side, Token


class FirstPassage(NamedTuple):
    """The first passage on a fighter's way to an enemy, and the length of all that way."""

    passage: Passage
    cells: float


class Pursuit:
    """The ways to each side's enemies over a site, as all stand at one moment.

    The boards and the route finders are by scene id.
    """

    def __init__(
        self,
        boards: Mapping[int, Board],
        routes: Mapping[int, RouteFinder],
        passages: Sequence[Passage],
    ) -> None:
        self._boards = boards
        self._routes = routes
        self._passages = passages
        self._onward: dict[tuple[Side, bool], dict[Passage, float]] = {}

    def lead(self, token: Token, through_doors: bool) -> FirstPassage | None:
        """Return the passage by which an enemy is nearer to a token than any is without one."""
        board = self._boards[token.scene_id]
        side = board.presence(token).side
        direct = self._cells(token, _enemies(board, side), through_doors)
        best = None
        for passage in self._passages:
            entrance = passage.entrance
            if entrance.scene_id != token.scene_id or board.distance(token, entrance) >= direct:
                continue
            cells = self._onward_from(side, through_doors)[passage]
            if cells < direct:
                cells += self._cells(token, [entrance], through_doors)
            if cells < (best.cells if best else direct):
                best = FirstPassage(passage, cells)
        return best

    def _onward_from(self, side: Side, through_doors: bool) -> dict[Passage, float]:
        """Return the cells from each passage's entrance to an enemy, by it and any after it."""
        if (side, through_doors) in self._onward:
            return self._onward[side, through_doors]
        waiting = {}
        for each in self._passages:
            enemies = _enemies(self._boards[each.exit.scene_id], side)
            waiting[each] = CELLS_TO_TAKE + self._cells(each.exit, enemies, through_doors)
        onward = self._onward[side, through_doors] = {}
        while waiting:
            nearest = min(waiting, key=waiting.__getitem__)
            cells = onward[nearest] = waiting.pop(nearest)
            for each, known in waiting.items():
                if each.exit.scene_id == nearest.entrance.scene_id and cells < known:
                    between = self._cells(each.exit, [nearest.entrance], through_doors)
                    waiting[each] = min(known, CELLS_TO_TAKE + between + cells)
        return onward

    def _cells(self, token: Token, goals: Sequence[Token], through_doors: bool) -> float:
        """Return the walk from a token to the nearest of some others on its floor."""
        if not goals:
            return math.inf
        routes = self._routes[token.scene_id]
        approach = routes.approach([token], goals)._replace(through_doors=through_doors)
        return routes.cells_away(approach, token)


def has_enemy(boards: Mapping[int, Board], side: Side) -> bool:
    """Return whether a side has an enemy left on any floor."""
    return any(_enemies(board, side) for board in boards.values())


def _enemies(board: Board, side: Side) -> list[Token]:
    """Return a side's enemies on a floor, but for the hidden and the fallen."""
    others = board.living("enemy" if side == "party" else "party")
    return [each for each in others if not (each.hidden or board.presence(each).fallen)]
