"""Where the first tripwire halts a move, of one token or of a group."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vtt.board.board import Board
from vtt.board.entering import trodden, walked_into
from vtt.board.obstacles import obstacles_to
from vtt.geometry.grid import Point
from vtt.records.characters import Token
from vtt.records.tripwires import CutWay, Trip
from vtt.records.zones import Zone

_Places = list[tuple[int, Point]]  # each with the number of its leg


class Walk(NamedTuple):
    """The way that one token is to go."""

    token: Token
    way: Sequence[Point]  # from its eye
    clear: bool = True  # of walls
    begun: CutWay | None = None  # if it is the rest of a move that was halted
    stays: bool = True  # at its end; or else it goes on by a passage, and needs no room there


class Tripping(NamedTuple):
    """A move as far as its first tripwires."""

    trips: tuple[Trip, ...]
    walks: list[Walk]  # of those who get to move at all
    ways: list[CutWay]


def live_zones(zones: Sequence[Zone], passed: Container[int] = ()) -> list[Zone]:
    """Return the zones whose tripwires would halt a move."""
    return [
        each for each in zones if each.tripwire and each.tripwire.armed and each.id not in passed
    ]


def first_tripping(
    board: Board, walks: Sequence[Walk], passed: Container[int] = (), lifted: bool = False
) -> Tripping | None:
    """Return the walks cut at the first step at which any of them trips a wire, if one does.

    The whole group halts at that step, or the others would go on to see what lies beyond.
    """
    zones = live_zones(board.zones, passed)
    if not zones:
        return None
    places = {each.token.id: _places_of(board, each, lifted) for each in walks}
    entries = list(_entries(board, zones, walks, places, lifted))
    if not entries:
        return None
    first = min(step for step, _, _ in entries)
    caught: dict[int, list[int]] = {}
    foremost: dict[Point, int] = {}  # of two who would step on one spot, the other waits behind
    for step, zone_id, token_id in entries:
        if step == first and foremost.setdefault(places[token_id][step][1], token_id) == token_id:
            caught.setdefault(zone_id, []).append(token_id)
    trips = tuple(Trip(zone_id, tuple(sorted(token_ids))) for zone_id, token_ids in caught.items())
    all_caught = {each for ids in caught.values() for each in ids}
    staying = {each.token.id for each in walks if each.stays}
    steps = _steps_apart(board, places, first, all_caught, staying)

    cut = []
    ways = []
    for walk in walks:
        leg, stop = places[walk.token.id][steps[walk.token.id]]
        way = [*walk.way[:leg], stop]
        if leg:
            cut.append(walk._replace(way=way))
        earlier = walk.begun.gone if walk.begun else (walk.token.at,)
        ahead = _ahead(board, walk, leg, stop)
        ways.append(CutWay(walk.token.id, (*earlier, *way[1:]), ahead))
    return Tripping(trips, cut, ways)


def _places_of(board: Board, walk: Walk, lifted: bool) -> _Places:
    if lifted:
        return [(0, walk.way[0]), (len(walk.way) - 1, walk.way[-1])]
    return trodden(board, walk.token, walk.way)


def _entries(
    board: Board,
    zones: Sequence[Zone],
    walks: Sequence[Walk],
    places: dict[int, _Places],
    lifted: bool,
) -> Iterator[tuple[int, int, int]]:
    """Yield each first entry as its step, its zone's id and its token's."""
    for zone in zones:
        for walk in walks:
            points = [place for _, place in places[walk.token.id]]
            for step, token in walked_into(board, zone, walk.token, points, lifted):
                yield step, zone.id, token.id


def _steps_apart(
    board: Board,
    places: dict[int, _Places],
    step: int,
    caught: Container[int],
    staying: Container[int],
) -> dict[int, int]:
    """Return at which step each token halts: earlier than the caught, if its place is taken."""
    obstacles = obstacles_to(board, *map(board.token, places))
    taken = {each.at for each in obstacles if each.id not in places}
    steps = {}
    for token_id in sorted(places, key=lambda each: each not in caught):
        last = len(places[token_id]) - 1
        own = min(step, last)
        is_settled = own == last and token_id in staying
        while own and not (is_settled or token_id in caught) and places[token_id][own][1] in taken:
            own -= 1
        taken.add(places[token_id][own][1])
        steps[token_id] = own
    return steps


def _ahead(board: Board, walk: Walk, leg: int, stop: Point) -> tuple[Point, ...]:
    """Return the corners and the end of a way that are still to come after a stop on a leg."""
    ahead = tuple(walk.way[max(leg, 1) :])
    if ahead[0] == stop:
        return ahead[1:]
    walls = board.for_mover(walk.token).walls
    if not (leg and walk.clear) or walls.way_along([stop, ahead[0]]):
        return ahead
    # The stop is a cell beside the leg's own line, and a door's frame can be in the way from there.
    start = np.array(walk.way[leg - 1], float)
    run = ahead[0] - start
    x, y = (start + run * ((stop - start) @ run) / (run @ run)).tolist()
    return (x, y), *ahead
