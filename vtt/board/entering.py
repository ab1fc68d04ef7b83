"""Who enters which zone: on a move's whole way, or as a zone comes to lie on them."""

from collections.abc import Container, Iterator, Sequence
from itertools import compress, groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from vtt.board.board import Board
from vtt.board.zones import (
    Footprint,
    bearer_of,
    footprint_of,
    is_in,
    places_along,
    stands_on,
    touches,
)
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Mask
from vtt.records.characters import Token
from vtt.records.zones import Zone


class Entry(NamedTuple):
    """A creature's coming into a zone, at one step of a move."""

    step: int  # counted from the move's start
    way: tuple[Point, ...]  # of the mover, up to there
    zone: Zone
    token: Token  # the mover, or one whom its aura reaches


def entries_along(
    board: Board,
    mover: Token,
    way: Sequence[Point],
    company: Container[int] = (),
    lifted: bool = False,
) -> list[Entry]:
    """Return, in order, each creature's first entry into each zone that acts on that.

    The mover's `company` are tokens that go with it, so that no aura passes between them. One
    that is `lifted` touches no ground between the ends of its way.
    """
    zones = [each for each in board.zones if each.trigger and each.trigger.on_enter]
    if not zones:
        return []
    stops = [(0, way[0]), (len(way) - 1, way[-1])] if lifted else trodden(board, mover, way)
    legs, places = zip(*stops, strict=True)
    entries = []
    for zone in zones:
        bearer = bearer_of(zone, board.tokens)
        if bearer and bearer.id == mover.id:
            others = [each for each in board.tokens if each.id not in company]
            found = list(_swept(board, zone, mover, places, others))
        elif bearer and bearer.id in company:
            continue
        else:
            found = list(walked_into(board, zone, mover, places, lifted))
        for step, token in found:
            entries.append(Entry(step, (*way[: legs[step]], places[step]), zone, token))
    return sorted(entries, key=attrgetter("step"))


def trodden(board: Board, mover: Token, way: Sequence[Point]) -> list[tuple[int, Point]]:
    """Return the `places_along` a way, less the cells that it brushes behind a wall."""
    walls = board.for_mover(mover).walls
    stops = places_along(board.grid, way, mover.size)
    if not walls.walls:
        return stops
    kept = stops[:1]
    for leg, on_leg in groupby(stops[1:], key=itemgetter(0)):
        *between, end = on_leg
        if between:
            places = np.array([place for _, place in between])
            kept += compress(between, walls.can_walk(way[leg - 1], places))
        kept.append(end)
    return kept


def walked_into(
    board: Board, zone: Zone, mover: Token, places: Sequence[Point], lifted: bool
) -> Iterator[tuple[int, Token]]:
    """Yield the step at which a mover first enters a zone that touches it, if it does."""
    footprint = footprint_of(board, zone)
    if not footprint.is_near(places, mover.size * board.grid.cell):
        return
    inside = stands_on(board.grid, footprint, mover, places)
    reaches = inside[1:] if lifted else inside[1:] | _steps_over(footprint, places)
    enters = reaches & ~inside[:-1]
    if enters.any() and touches(board, zone, mover):
        yield int(enters.argmax()) + 1, mover


def _steps_over(footprint: Footprint, places: Sequence[Point]) -> Mask:
    """Return which steps cross a line, which may be too thin or slanted to have a cell there."""
    shape = footprint.shape
    if shape.kind != "line":
        return np.zeros(len(places) - 1, bool)
    points = np.array(places, float)
    x, y = (points - shape.start).T
    dx, dy = np.subtract(shape.end, shape.start)
    aside = x * dy - y * dx
    crosses = aside[:-1] * aside[1:] < 0
    share = aside[:-1] / np.where(crosses, aside[:-1] - aside[1:], 1)
    crossings = points[:-1] + np.diff(points, axis=0) * share[:, None]
    return np.asarray(crosses & footprint.holds(crossings))


def _swept(
    board: Board, aura: Zone, bearer: Token, places: Sequence[Point], others: Sequence[Token]
) -> Iterator[tuple[int, Token]]:
    """Yield those whom an aura comes to cover as its bearer goes by, each with the step."""
    carried = [replace(bearer, x=x, y=y, lean=(0, 0)) for x, y in places]
    footprints = [footprint_of(board, aura, each) for each in carried]
    for token in others:
        if touches(board, aura, token):
            covered = (stands_on(board.grid, each, token, [token.eye]) for each in footprints)
            inside = np.concatenate(list(covered))
            enters = inside[1:] & ~inside[:-1]
            if enters.any():
                yield int(enters.argmax()) + 1, token


def entries_between(before: Board, after: Board) -> list[tuple[Zone, Token]]:
    """Return who has entered what, where tokens or zones were moved by other hands."""
    zones = {each.id: each for each in after.zones if each.trigger and each.trigger.on_enter}
    earlier = {each.id: each for each in before.tokens}
    pairs = [(earlier[each.id], each) for each in after.tokens if each.id in earlier]
    found: dict[tuple[int, int], None] = {}  # the ids of a zone and of a token, in order
    for was, now in pairs:
        if was.at != now.at:
            corners = now.way if now.way != was.way else ()
            for entry in entries_along(before, was, [was.eye, *corners, now.at]):
                found[entry.zone.id, entry.token.id] = None
    for old in before.zones:
        new = zones.get(old.id)
        if new and new.shape != old.shape:
            for was, now in pairs:
                if is_in(after, new, now) and not is_in(before, old, was):
                    found[new.id, now.id] = None
    present = {now.id: now for _, now in pairs}
    return [
        (zones[zone_id], present[token_id])
        for zone_id, token_id in found
        if zone_id in zones and token_id in present
    ]
