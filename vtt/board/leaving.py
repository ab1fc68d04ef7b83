"""Whose reach a move leaves, anywhere along its way."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from rules.actions.occasions import Response, responses_of
from rules.combat.opportunity import Opportunity
from rules.numbers import Number
from rules.sheets.sheet import Sheet
from vtt.board.allowances import span_of
from vtt.board.board import Board
from vtt.board.obscuring import is_obscured
from vtt.geometry.grid import Point
from vtt.records.characters import Token

_LONGEST_REACH = 12  # cells
_MOST_STEPS = 200  # of one leg


def opened_by_move(
    board: Board, sheet_of: Callable[[int], Sheet], mover: Token, way: Sequence[Point]
) -> list[Opportunity]:
    """Return the opportunities of the opponents whose reach a token leaves, the earliest first.

    `mover` is where it starts. One who has several reaches must be left out of the longest, and
    can then use any that the mover was in. Nobody strikes at the hidden or the disengaged.
    """
    watching = _watching(board, mover)
    places = _places_along(board, mover, way) if watching else []
    found = [each for watcher in watching for each in _opened_to(board, sheet_of, watcher, places)]
    return [opportunity for _, opportunity in sorted(found, key=lambda each: each[0])]


def opened_by_vanishing(
    board: Board, sheet_of: Callable[[int], Sheet], mover: Token
) -> list[Opportunity]:
    """Return the opportunities of those whose reach a token leaves all at once, as by stairs."""
    places = [mover, replace(mover, x=-board.scene.width - _MOST_STEPS * board.grid.cell)]
    watching = _watching(board, mover)
    return [each for other in watching for _, each in _opened_to(board, sheet_of, other, places)]


def _watching(board: Board, mover: Token) -> list[Token]:
    """Return those who would strike at a token if it left their reach."""
    if mover.hidden or board.presence(mover).disengaged or not board.has_places:
        return []
    return [
        each
        for each in board.tokens
        if board.are_opposed(each, mover) and board.presence(each).can_act and not each.hidden
    ]


def _places_along(board: Board, mover: Token, way: Sequence[Point]) -> list[Token]:
    """Return a token as it stands in each cell of a way."""
    grid = board.grid
    places = [mover]
    for start, end in pairwise([mover.at, *way[1:]]):
        steps = min(max(1, math.ceil(grid.distance(start, end) - 1e-6)), _MOST_STEPS)
        for step in range(1, steps + 1):
            x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
            x, y = end if step == steps else grid.snap((x, y), mover.size)
            places.append(replace(mover, x=x, y=y, lean=(0.0, 0.0)))
    return places


def _opened_to(
    board: Board, sheet_of: Callable[[int], Sheet], watcher: Token, places: Sequence[Token]
) -> Iterator[tuple[int, Opportunity]]:
    """Yield one opponent's opportunities, each with the step of the way at which they open."""
    apart = [round(board.distance(watcher, each)) for each in places]
    if not any(here < there and here <= _LONGEST_REACH for here, there in pairwise(apart)):
        return
    sheet = sheet_of(watcher.character_id)
    span = span_of(board.grid, sheet.game.system)
    reaches = {each: _cells(each, span) for each in responses_of(sheet, "leaving")}

    def leaves(reach: int) -> int | None:
        """Return the first step that goes out of a reach, from where nothing stood between."""
        for step, (here, there) in enumerate(pairwise(apart)):
            if here <= reach < there and _can_strike(board, watcher, places[step]):
                return step
        return None

    longest = max(reaches.values(), default=0)
    if not longest or (last := leaves(longest)) is None:
        return
    for (action, item, _, _), reach in reaches.items():
        if reach and (step := leaves(reach)) is not None:
            left = places[step]
            who = watcher.character_id
            yield (
                last,
                Opportunity("leaving", who, action, item, left.character_id, left.at, lasts=True),
            )


def _can_strike(board: Board, watcher: Token, mover: Token) -> bool:
    return not (board.barrier(watcher, mover) or is_obscured(board, watcher, mover))


def _cells(response: Response, span: Number) -> int:
    """Return a reach in cells. Any at all takes in the next cell, and none is 0."""
    if response.reach is None:
        return 1
    return min(max(1, response.reach // span), _LONGEST_REACH) if response.reach > 0 else 0


def as_it_left(board: Board, mover: Token, opportunity: Opportunity) -> Board:
    """Return the board with a token back where it was last in reach."""
    x, y = opportunity.at or mover.at
    return board.with_token(replace(mover, x=x, y=y, lean=(0.0, 0.0), way=()))


def where_it_falls(board: Board, mover: Token, opportunity: Opportunity) -> Token:
    """Return the token of one who was struck down as it left: back there, if there is room."""
    earlier = as_it_left(board, mover, opportunity)
    back = earlier.token(mover.id)
    is_taken = any(earlier.presence(each).blocks for each in earlier.tokens_within(back, 0))
    return mover if is_taken else back


def way_as_far_as(way: Sequence[Point], end: Point) -> list[Point]:
    """Return a way that was cut short, as by a web, as far as the point where that happened."""

    def detour(leg: int) -> float:
        start, stop = way[leg : leg + 2]
        return math.dist(start, end) + math.dist(end, stop) - math.dist(start, stop)

    return [*way[: min(range(len(way) - 1), key=detour, default=0) + 1], end]
