"""A snapshot of one scene: its grid, its walls, its zones, and who stands where.

It needs no campaign and can be pickled, so the table and the lab's workers ask it the same
questions. Reach, free places, ways and areas are worked out from it in the modules beside this.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rules.actions.barrier_kinds import STOP_BLASTS, Barrier
from rules.combat.movement import passes_windows
from rules.combat.turn_actions import may_recover
from rules.sheets.lazy import lazy
from rules.sheets.sheet import Sheet
from vtt.board.barriers import barrier_between
from vtt.board.pathfinding import Terrain
from vtt.geometry.grid import Grid, Point
from vtt.records.characters import Side, Token
from vtt.records.scenes import Scene, Wall
from vtt.records.zones import Zone
from vtt.sight.walls import WallMap

# By walls, the barriers that were found among them. They are kept only as long as those walls.
_barriers: WeakKeyDictionary[WallMap, dict[Hashable, Barrier]] = WeakKeyDictionary()
_OPPOSED: dict[Side, Side] = {"party": "enemy", "enemy": "party"}
_MOST_BARRIERS = 50_000
_SHORT_OF_DOOR = 0.01  # of the way from a door back to a token


@lru_cache(maxsize=20_000)  # the lab asks about the same places over and over
def _apart(
    grid: Grid, x: float, y: float, size: float, other_x: float, other_y: float, other_size: float
) -> float:
    return grid.apart((x, y), size, (other_x, other_y), other_size)


class Presence(NamedTuple):
    """What matters about a character on a map."""

    side: Side
    out: bool = False  # it is dead, or a thing
    blocks: bool = True  # it fills its cells
    can_act: bool = True
    disengaged: bool = False  # it has broken off, and is in melee with nobody
    passes_windows: bool = False
    fallen: bool = False  # it lives, but is down and will stay so
    spares: tuple[int, ...] = ()  # the characters whom it will not harm, as if charmed

    @classmethod
    def of(cls, sheet: Sheet, side: Side) -> Presence:
        """Return the presence of the character whose sheet this is."""
        return cls(
            side,
            out=sheet.out,
            blocks=sheet.blocks,
            can_act=not sheet.stopped_by,
            disengaged=sheet.disengaged,
            passes_windows=passes_windows(sheet),
            fallen=bool(sheet.stopped_by) and not (sheet.out or may_recover(sheet)),
            spares=tuple(
                cause
                for held in sheet.applied
                if held.by and sheet.game.system.condition(held.name).spares
                for cause in held.by
            ),
        )


@dataclass(frozen=True, eq=False)
class Board:
    """One scene at one moment. A change gives a new board, so a board can key a cache."""

    has_places: ClassVar[bool] = True  # where a token stands means something

    scene: Scene
    walls: WallMap
    tokens: tuple[Token, ...]
    presences: Mapping[int, Presence]  # by character id
    zones: tuple[Zone, ...] = ()

    @property
    def grid(self) -> Grid:
        return self.scene.grid

    def presence(self, token: Token) -> Presence:
        return self.presences[token.character_id]

    def token(self, token_id: int) -> Token:
        return self._tokens_by_id[token_id]

    @lazy
    def _tokens_by_id(self) -> dict[int, Token]:
        return {token.id: token for token in self.tokens}

    def with_token(self, moved: Token) -> Board:
        """Return the board with one of its tokens changed."""
        tokens = tuple(moved if each.id == moved.id else each for each in self.tokens)
        return replace(self, tokens=tokens)

    def for_mover(self, token: Token) -> Board:
        """Return the board with the walls that stop this token's moves."""
        presence = self.presences.get(token.character_id)
        if presence and presence.passes_windows:
            return replace(self, walls=self.walls.with_windows_open)
        return self

    def door_beside(self, token: Token) -> Wall | None:
        """Return the nearest door that a token can reach, a shut one before an open one."""
        doors = self.walls.of_kind("door")
        reach = self.grid.cell * (token.size + 1) / 2
        for among in (doors & ~self.walls.opened, doors):
            if door := self.walls.nearest(token.at, reach, among):
                middle = np.mean(door.ends, axis=0)
                before_it = middle + (token.eye - middle) * _SHORT_OF_DOOR
                if self.walls.can_walk(token.eye, np.array([before_it]))[0]:
                    return door
        return None

    def distance(self, a: Token, b: Token) -> float:
        """Return the cells between two tokens' nearest cells, or their height apart if greater."""
        grid = self.scene.grid
        apart = _apart(grid, a.x, a.y, a.size, b.x, b.y, b.size)
        if a.elevation == b.elevation:
            return apart
        return max(apart, abs(a.elevation - b.elevation) / grid.span)

    def barrier(self, a: Token, b: Token) -> Barrier:
        """Return what stands between two tokens. Walls are as high as any token can be."""
        if not self.walls.walls:
            return ""
        known = _barriers.setdefault(self.walls, {})
        places = a.eye, a.size, b.eye, b.size
        if places not in known:
            if len(known) > _MOST_BARRIERS:
                known.clear()
            known[places] = barrier_between(self.walls, self.grid, a, b)
        return known[places]

    def tokens_within(self, token: Token, cells: float) -> list[Token]:
        """Return the other tokens within that many cells, walls or no, the nearest first."""
        found = [
            (self.distance(other, token), other)
            for other in self.tokens_in_box_around(token, cells)
        ]
        found.sort(key=lambda pair: pair[0])
        return [other for distance, other in found if distance < cells + 0.5]

    def tokens_in_box_around(self, token: Token, cells: float) -> list[Token]:
        """Return the other tokens that could be within that many cells. It is quick and rough."""
        return self._in_box(self.tokens, token, cells)

    def _in_box(self, others: Iterable[Token], token: Token, cells: float) -> list[Token]:
        cell = self.scene.grid.cell
        far = (cells + 1 + token.size) * cell
        return [
            other
            for other in others
            if abs(other.x - token.x) < (limit := far + other.size * cell)
            and abs(other.y - token.y) < limit
            and other.id != token.id
        ]

    def is_near(self, a: Token, b: Token, cells: float) -> bool:
        """Return whether two tokens are within that many cells, and not walled off."""
        return self.distance(a, b) < cells + 0.5 and self.barrier(a, b) not in STOP_BLASTS

    def creatures_within(self, token: Token, cells: float) -> list[Token]:
        """Return the living that are that near and not walled off, the nearest first."""
        return [
            each
            for each in self.tokens_within(token, cells)
            if not self.presence(each).out and self.is_near(token, each, cells)
        ]

    def creatures_in_reach(self, token: Token) -> list[Token]:
        """Return the living that are next to a token, with nothing at all between."""
        if token not in self._in_reach:
            near = self.creatures_within(token, 1)
            self._in_reach[token] = [each for each in near if not self.barrier(token, each)]
        return self._in_reach[token]

    @lazy
    def _in_reach(self) -> dict[Token, list[Token]]:
        return {}

    def opponents_in_reach(self, token: Token) -> list[Token]:
        """Return the opponents that a token could strike, whether or not they can strike back."""
        opponents = self.living(_OPPOSED.get(self.presence(token).side))
        near = [each for each in self._in_box(opponents, token, 1) if self._touch(token, each)]
        return sorted(near, key=lambda each: self.distance(each, token))

    def _touch(self, a: Token, b: Token) -> bool:
        return self.distance(a, b) < 1.5 and not self.barrier(a, b)

    def living(self, side: Side | None) -> Sequence[Token]:
        """Return the tokens of a side that are neither dead nor things."""
        return self._living_by_side.get(side, ())

    @lazy
    def _living_by_side(self) -> dict[Side | None, list[Token]]:
        found: dict[Side | None, list[Token]] = {}
        for token in self.tokens:
            presence = self.presences[token.character_id]
            if not presence.out:
                found.setdefault(presence.side, []).append(token)
        return found

    def in_melee_with(self, token: Token) -> list[Token]:
        """Return the opponents in a token's reach, unless it or they have broken off.

        One that the GM has hidden has yet to spring, so nobody is in melee with it.
        """
        if token not in self._melees:
            self._melees[token] = self._find_melee(token)
        return self._melees[token]

    @lazy
    def _melees(self) -> dict[Token, list[Token]]:
        return {}

    def _find_melee(self, token: Token) -> list[Token]:
        if self.presence(token).disengaged:
            return []
        sprung = (each for each in self.opponents_in_reach(token) if not each.hidden)
        return [each for each in sprung if not self.presence(each).disengaged]

    def engaged_with(self, token: Token) -> list[Token]:
        """Return the opponents that hold a token in melee: those of them who can act."""
        return [each for each in self.in_melee_with(token) if self.presence(each).can_act]

    def are_opposed(self, a: Token, b: Token) -> bool:
        """Return whether one is of the party and the other an enemy. A neutral opposes nobody."""
        return _OPPOSED.get(self.presence(a).side) == self.presence(b).side

    def blocking(self) -> list[Token]:
        """Return the tokens that others must walk round."""
        return [each for each in self.tokens if self.presence(each).blocks]

    def terrain_around(self, points: Collection[Point], cells: float) -> Terrain:
        """Return the ground to find ways on, out to that many cells beyond the points."""
        xs, ys = zip(*points, strict=True)
        margin = (cells + 1) * self.grid.cell
        box = min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
        return Terrain(self.scene, self.walls, box)
