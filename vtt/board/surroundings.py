"""What a fighter that nobody steers knows of those around it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple, Protocol

from rules.actions.attempt import Attempt
from rules.actions.barrier_kinds import BEYOND_REACH, STOP_SHOTS
from rules.combat.attack_choice import Turn
from rules.sheets.sheet import Sheet
from rules.tactics.judgement import Other, WorthOf
from vtt.board.board import Board
from vtt.board.effects import others_in_area
from vtt.board.placements import exposed_to, placements
from vtt.board.routes import RouteFinder
from vtt.geometry.areas import AreaTemplate
from vtt.records.characters import Side, Token

_TARGETS_TRIED = 4  # the nearest
_WAY_ROUND = 15  # cells that a fighter would walk to get round the fallen
_REMEMBERED = 8000
_remembered_placements = lru_cache(500)(placements)


class Fighters(Protocol):
    """What the planner reads of those on the board, always as they are now."""

    @property
    def sheet(self) -> Callable[[int], Sheet]:
        """Gives the sheet of a character's id."""

    def fresh_turn(self, character_id: int) -> Turn:
        """Return a fighter's turn before it has done anything."""


class Target(NamedTuple):
    """Someone with no wall between it and the one who acts."""

    token: Token
    distance: int
    screened: bool = False  # by a window or a fence, which a shot passes and a blow does not
    area: AreaTemplate | None = None  # a shape that is placed on it, and perhaps on others

    @property
    def who(self) -> int:
        return self.token.character_id

    @property
    def as_far_as(self) -> int:
        """The distance for which an action on it must be chosen."""
        return max(self.distance, BEYOND_REACH) if self.screened else self.distance


class Surroundings(NamedTuple):
    """What a fighter faces from where it stands."""

    targets: list[Target]  # the nearest first, then any fallen who bar the way to those
    engaged: int  # opponents who hold it in melee


def enemies_of(board: Board, token: Token) -> list[Token]:
    """Return the living tokens of the other side. A fighter knows of none that is hidden."""
    other_side: Side = "enemy" if board.presence(token).side == "party" else "party"
    return _living(board, other_side)


def enemies_left(board: Board, token: Token) -> list[Token]:
    """Return a token's enemies but for the fallen, whom nobody attacks for their own sake."""
    return [each for each in _not_spared(board, token) if not board.presence(each).fallen]


def _not_spared(board: Board, token: Token) -> list[Token]:
    """Return the enemies whom a fighter is free to harm."""
    spared = board.presence(token).spares
    return [each for each in enemies_of(board, token) if each.character_id not in spared]


def allies_of(board: Board, token: Token) -> list[Token]:
    """Return the other living tokens of a fighter's side, but none that is hidden."""
    return [each for each in _living(board, board.presence(token).side) if each.id != token.id]


def allies_in_a_heap(board: Board, token: Token) -> list[Token]:
    """Return the fallen allies in a heap with a fallen enemy. A fighter may climb over these.

    Such a heap would stop up a doorway for good, as neither side can get at the other's.
    """
    ours = [each for each in allies_of(board, token) if board.presence(each).fallen]
    theirs = [each for each in enemies_of(board, token) if board.presence(each).fallen]
    heap: list[Token] = []
    edge = theirs
    while edge:
        apart = (each for each in ours if each not in heap)
        edge = [each for each in apart if any(board.is_near(each, other, 1) for other in edge)]
        heap += edge
    return heap


def _living(board: Board, side: Side) -> list[Token]:
    return [each for each in board.living(side) if not each.hidden]


class Lookout:
    """Looks around on one scene, and remembers what follows from who stands where."""

    def __init__(self, routes: RouteFinder) -> None:
        self._routes = routes
        self.surroundings = lru_cache(_REMEMBERED)(self._look_around)

    def enemies_to_fight(self, board: Board, token: Token) -> list[Token]:
        """Return the enemies that are left. The stunned count only if it can get at no other."""
        enemies = enemies_left(board, token)
        standing = [each for each in enemies if board.presence(each).can_act]
        if len(standing) in (0, len(enemies)):
            return enemies
        if any(targets_among(board, token, standing)):
            return standing
        way_round = self._routes.cells_away(self._routes.approach([token], standing), token)
        return standing if way_round < math.inf else enemies

    def _look_around(self, board: Board, token: Token) -> Surroundings:
        enemies = self.enemies_to_fight(board, token)
        nearest = list(islice(targets_among(board, token, enemies), _TARGETS_TRIED))
        engaged = len(board.engaged_with(token))
        if not engaged:
            nearest += self._in_the_way(board, token, enemies)
        return Surroundings(nearest, engaged)

    def _in_the_way(self, board: Board, token: Token, enemies: Sequence[Token]) -> list[Target]:
        """Return the fallen enemies beside a token, if they bar its only way to the others."""
        fallen = [each for each in _not_spared(board, token) if each not in enemies]
        beside = [each for each in targets_among(board, token, fallen) if each.as_far_as <= 1]
        if not (beside and enemies):
            return []
        approach = self._routes.approach([token], enemies)
        if self._routes.cells_away(approach, token) == math.inf:
            approach = approach._replace(through_doors=True)
        if self._routes.route(approach, token, _WAY_ROUND, fallen).cells:
            return []
        return beside if self._routes.route(approach, token, _WAY_ROUND, ()).cells else []


def targets_among(board: Board, token: Token, others: Sequence[Token]) -> Iterator[Target]:
    """Yield those whom no wall shields from a token, the nearest first."""
    distances = [(round(board.distance(token, other)), other) for other in others]
    for distance, other in sorted(distances, key=itemgetter(0)):
        barrier = board.barrier(token, other)
        if barrier not in STOP_SHOTS:
            yield Target(other, distance, screened=bool(barrier))


class BoardOutlook:
    """The judgement's `Outlook` from one token's place.

    With `at_their_side`, it is as if the fighter had gone to whichever ally it would help.
    """

    def __init__(
        self,
        board: Board,
        fighters: Fighters,
        token: Token,
        surroundings: Surroundings,
        at_their_side: bool = False,
    ) -> None:
        self._board = board
        self._token = token
        self._at_their_side = at_their_side
        self.sheet = fighters.sheet
        self.targets, self.engaged = surroundings

    @cached_property
    def allies(self) -> dict[int, Token]:
        return {each.character_id: each for each in allies_of(self._board, self._token)}

    def sides(self) -> tuple[list[int], list[int]]:
        theirs = [each.character_id for each in enemies_of(self._board, self._token)]
        return [self._token.character_id, *self.allies], theirs

    def ally(self, character_id: int) -> Target | None:
        ally = self.allies[character_id]
        if self._at_their_side:
            return Target(ally, 1)
        return next(targets_among(self._board, self._token, [ally]), None)

    def in_area(self, attempt: Attempt, centre: Other | None) -> Sequence[int]:
        def party_heroes() -> list[int]:
            party = (each.character_id for each in _living(self._board, "party"))
            return [each for each in party if self.sheet(each).who.hero]

        middle = centre.token if isinstance(centre, Target) else self._token
        return others_in_area(attempt, self.sheet, party_heroes, (self._board, middle))

    def best_place(self, attempt: Attempt, worth_of: WorthOf) -> tuple[Target, float] | None:
        board = self._board
        actor = self._token
        shape = attempt.shape
        assert shape and attempt.spec.area
        worths = {}
        shunned = []
        for token in exposed_to(board, actor, shape, attempt.spec.area, self.sheet):
            if 0 < 2 * shape.reach < board.distance(actor, token):  # by any rule for diagonals
                continue
            worth = worth_of(token.character_id)
            is_enemy = board.are_opposed(actor, token)
            is_spared = token.character_id in board.presence(actor).spares
            if is_spared or (worth is None and not is_enemy) or (worth or 0) < 0:
                shunned.append(token)
            elif worth and not (is_enemy and board.presence(token).fallen):
                worths[token] = worth
        if not board.has_places:  # on a stage it strikes only whom it is aimed at
            alone = max(worths, key=worths.__getitem__, default=None)
            return (Target(alone, 1), worths[alone]) if alone else None
        found = _remembered_placements(board, actor, shape, tuple(worths), tuple(shunned))
        totals = [sum(map(worths.__getitem__, each.caught)) for each in found]
        if not found:
            return None
        area, (first, *_) = found[totals.index(max(totals))]
        return Target(first, round(board.distance(actor, first)), area=area), max(totals)
