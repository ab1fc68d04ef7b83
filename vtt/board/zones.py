"""The ground that each zone of a board covers, whom it touches, and what it costs to cross."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from vtt.board.board import Board
from vtt.board.templates import spread_of
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Cell, Grid, Point
from vtt.geometry.rasters import Floats, Mask
from vtt.geometry.reshaping import clipped
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.records.zones import Zone
from vtt.sight.veils import Veil
from vtt.sight.walls import WallMap

_MOST_FOOTPRINTS = 2000
_STEPS_WITHOUT_GRID = 4  # to a cell's length


class Footprint:
    """The ground that a shape covers on a scene, once walls have cut it."""

    def __init__(self, scene: Scene, walls: WallMap, shape: AreaTemplate) -> None:
        self.shape = shape
        self.bounds = shape.bounds
        self._scene = scene
        is_cut = shape.cut and walls.around(shape.origin, shape.radius).any()
        self._spread = spread_of(walls, shape) if is_cut else None

    def holds(self, points: Floats) -> Mask:
        """Return which of the points are on it."""
        inside = self.shape.holds(points)
        return inside & self._spread.holds(points) if self._spread else inside

    def has(self, point: Point) -> bool:
        return bool(self.holds(np.array([point]))[0])

    def is_near(self, points: Sequence[Point], margin: float) -> bool:
        """Return whether the box around some points comes that near. It is quick and rough."""
        xs, ys = zip(*points, strict=True)
        left, top, right, bottom = self.bounds
        across = min(xs) - margin <= right and max(xs) + margin >= left
        return bool(across and min(ys) - margin <= bottom and max(ys) + margin >= top)

    @cached_property
    def outline(self) -> Floats:
        """The corners of its edge. There are none if walls leave nothing of it."""
        corners = self.shape.corners
        return clipped(self._spread.corners, corners) if self._spread else corners

    @cached_property
    def cells(self) -> frozenset[Cell]:
        """The cells of the scene whose middles are on it."""
        scene = self._scene
        left, top, right, bottom = self.bounds
        box = max(0, left), max(0, top), min(scene.width, right), min(scene.height, bottom)
        middles = list(scene.grid.cells_in(*box))
        inside = self.holds(np.array(middles, float).reshape(-1, 2))
        return frozenset(map(scene.grid.cell_at, compress(middles, inside)))

    @cached_property
    def veil(self) -> Veil | None:
        """The same ground as something that stops sight."""
        return Veil(self.outline, self.holds) if len(self.outline) else None


# By walls, the footprints that were found among them. They are kept only as long as those walls.
_footprints: WeakKeyDictionary[WallMap, dict[tuple[Scene, AreaTemplate], Footprint]]
_footprints = WeakKeyDictionary()


def footprint_among(scene: Scene, walls: WallMap, shape: AreaTemplate) -> Footprint:
    """Return a shape's footprint. It is the same object for as long as nothing changes it."""
    known = _footprints.setdefault(walls, {})
    if (scene, shape) not in known:
        if len(known) > _MOST_FOOTPRINTS:
            known.clear()
        known[scene, shape] = Footprint(scene, walls, shape)
    return known[scene, shape]


def bearer_of(zone: Zone, tokens: Iterable[Token]) -> Token | None:
    """Return the token with which an aura goes."""
    if not zone.aura:
        return None
    return next((each for each in tokens if each.character_id == zone.caster), None)


def carried_to(shape: AreaTemplate, bearer: Token, back: bool = False) -> AreaTemplate:
    """Return where an aura's shape lies around its bearer, or with `back` how it is stored."""
    sign = -1 if back else 1
    placed = shape.moved(sign * bearer.eye[0], sign * bearer.eye[1])
    return placed.raised(sign * bearer.elevation)


def footprint_of(board: Board, zone: Zone, bearer: Token | None = None) -> Footprint:
    """Return the ground that a zone covers. `bearer` is an aura's, as it would be elsewhere."""
    bearer = bearer or bearer_of(zone, board.tokens)
    shape = carried_to(zone.shape, bearer) if bearer else zone.shape
    return footprint_among(board.scene, board.walls, shape)


def is_secret(zone: Zone, tokens: Iterable[Token]) -> bool:
    """Return whether a zone is hidden, or is the aura of one who is."""
    bearer = bearer_of(zone, tokens)
    return zone.hidden or bool(bearer and bearer.hidden)


def without_secret_zones(board: Board) -> Board:
    """Return a board with only the zones that the players may know of: itself, if that is all."""
    known = tuple(each for each in board.zones if not is_secret(each, board.tokens))
    return board if len(known) == len(board.zones) else replace(board, zones=known)


def veils_of(board: Board, moved: Token | None = None) -> tuple[Veil, ...]:
    """Return what zones hide from the players. `moved` is a token as it would be elsewhere."""
    veils = []
    for zone in board.zones:
        if zone.blocks_sight and not is_secret(zone, board.tokens):
            bearer = bearer_of(zone, [moved]) if moved else None
            veils.append(footprint_of(board, zone, bearer).veil)
    return tuple(filter(None, veils))


def touches(board: Board, zone: Zone, token: Token) -> bool:
    """Return whether a zone would do anything to a token that stood in it."""
    presence = board.presence(token)
    if presence.out or presence.side == zone.spared:
        return False
    if zone.tripwire and not zone.tripwire.is_for(presence.side):
        return False
    if zone.aura and zone.caster == token.character_id:
        return False
    return footprint_of(board, zone).shape.spans(token.elevation)


def stands_on(grid: Grid, footprint: Footprint, token: Token, places: Sequence[Point]) -> Mask:
    """Return at which of the places a token would have the middle of a cell on a footprint."""
    if not footprint.is_near(places, token.size * grid.cell):
        return np.zeros(len(places), bool)
    parts = np.array([grid.covered(place, token.size) for place in places], float)
    return np.asarray(footprint.holds(parts.reshape(-1, 2)).reshape(len(places), -1).any(axis=1))


def is_in(board: Board, zone: Zone, token: Token) -> bool:
    """Return whether a token stands in a zone that touches it."""
    inside = stands_on(board.grid, footprint_of(board, zone), token, [token.eye])[0]
    return bool(inside) and touches(board, zone, token)


def places_along(grid: Grid, way: Sequence[Point], size: float) -> list[tuple[int, Point]]:
    """Return each place at which a token stands on a way, with the number of its leg from 1.

    The start comes first, as leg 0.
    """
    places = [(0, way[0])]
    for leg, (start, end) in enumerate(pairwise(way), 1):
        if grid.kind == "none":
            steps = math.ceil(math.dist(start, end) / grid.cell * _STEPS_WITHOUT_GRID)
        else:
            i, j = _step_between(grid, start, end, size)
            steps = max(abs(i), abs(j), abs(i + j) if grid.hexes else 0)
        for step in range(1, steps):
            share = step / steps + 1e-9  # of two cells that are equally near, the farther on
            x = start[0] + (end[0] - start[0]) * share
            y = start[1] + (end[1] - start[1]) * share
            places.append((leg, grid.snap((x, y), size)))
        places.append((leg, end))
    return places


def _step_between(grid: Grid, start: Point, end: Point, size: float) -> Cell:
    (i, j), (to_i, to_j) = grid.cell_at(start, size), grid.cell_at(end, size)
    return to_i - i, to_j - j


def move_cost(board: Board, token: Token, way: Sequence[Point]) -> float:
    """Return the cells of its move that a way takes of a token: double for each slowed step."""
    grid = board.grid
    length = grid.length(way)
    slowing = [each for each in board.zones if each.slows and touches(board, each, token)]
    if not slowing:
        return length
    places = [place for _, place in places_along(grid, way, token.size)]
    slowed = np.zeros(len(places) - 1, bool)
    for zone in slowing:
        slowed |= stands_on(grid, footprint_of(board, zone), token, places[1:])
    if not (length and slowed.any()):
        return length
    if grid.exact:
        steps = np.array([math.dist(*step) for step in pairwise(places)])
        return float(length * (1 + steps @ slowed / steps.sum()))
    costs = dict(grid.moves)
    steps = np.array(
        [costs.get(_step_between(grid, *step, token.size), 0) for step in pairwise(places)]
    )
    return math.floor(float(steps @ (1 + slowed)) + 1e-6)


class Footing(NamedTuple):
    """What zones make of the cells for one mover."""

    slow: frozenset[Cell] = frozenset()
    perilous: frozenset[Cell] = frozenset()  # a zone acts on whoever comes there


FIRM = Footing()


def footing_of(board: Board, token: Token) -> Footing:
    """Return the cells that slow a token, and those of the zones that it had better keep out of."""
    if not board.zones:
        return FIRM
    slow: set[Cell] = set()
    perilous: set[Cell] = set()
    for zone in board.zones:
        if (zone.slows or zone.trigger) and touches(board, zone, token):
            cells = footprint_of(board, zone).cells
            if zone.slows:
                slow |= cells
            if zone.trigger and not (zone.hidden or is_in(board, zone, token)):
                perilous |= cells
    return Footing(frozenset(slow), frozenset(perilous))
