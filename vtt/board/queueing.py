"""Where those of a file stop, when one ahead of them has been stopped on the way."""

import math
from collections.abc import Mapping, Sequence

from vtt.board.board import Board
from vtt.board.entering import trodden
from vtt.board.obstacles import obstacles_to
from vtt.board.standing_room import StandingRoom
from vtt.board.way_finder import is_walkable
from vtt.geometry.grid import Point
from vtt.records.characters import Token

_BESIDE = 0.45  # cells between two tokens' edges; a diagonal neighbour is nearer


def way_behind(
    board: Board,
    token: Token,
    way: Sequence[Point],
    stopped: Sequence[Token],
    ended: Mapping[int, Point],
) -> Sequence[Point]:
    """Return as much of a way as a token goes without passing any who have been `stopped`.

    `ended` has, by id, the places of those who have gone before it. It ends where nobody stands,
    or else is no more than its start.
    """
    steps = trodden(board, token, way)
    places = [place for _, place in steps]
    meetings = [_nearest_step(board, token, places, each) for each in stopped]
    last = min((each for each in meetings if each is not None), default=len(places) - 1)
    room = StandingRoom(board.grid)
    for other in map(board.token, ended):
        room.take(ended[other.id], other.size)
    if all(each is None for each in meetings) and room.is_free(way[-1], token.size):
        return way
    for other in obstacles_to(board, token):
        if other.id != token.id and other.id not in ended:
            room.take(other.at, other.size)
    while last and not room.is_free(places[last], token.size):
        last -= 1
    leg, place = steps[last]
    return [*way[:leg], place]


def _nearest_step(board: Board, token: Token, places: Sequence[Point], other: Token) -> int | None:
    """Return the step at which a way is nearest to another token, if it comes up beside it."""
    gaps = [math.dist(place, other.at) for place in places]
    step = gaps.index(min(gaps))
    reach = ((token.size + other.size) / 2 + _BESIDE) * board.grid.cell
    is_beside = gaps[step] <= reach and is_walkable(board.walls, [places[step], other.eye])
    return step if is_beside else None
