"""When zones act: as creatures enter them or start a turn in them, and once a turn.

Like the turn cycle, it changes nothing itself. It yields requests, and the table or the lab carries
each out before it asks for the next.
"""

from collections.abc import Callable, Container, Generator, Iterator, Sequence
from typing import Protocol, TypeVar

from msgspec.structs import replace

from rules.combat.movement import can_move
from rules.combat.order import Order
from rules.combat.turn_requests import RunAction
from rules.sheets.sheet import Sheet
from vtt.board.board import Board
from vtt.board.drag_ways import standing_at
from vtt.board.entering import entries_along, entries_between
from vtt.board.zones import is_in, is_secret
from vtt.geometry.grid import Point
from vtt.records.characters import Token
from vtt.records.zones import Struck, Zone

T = TypeVar("T")
# A token or a zone is to be put in the place of the old, and an action is to be played.
ZoneRequest = Token | Zone | RunAction


class ZoneState(Protocol):
    """What the cycle reads of one scene. Each answer shows all the requests carried out so far."""

    @property
    def board(self) -> Board: ...

    @property
    def order(self) -> Order | None: ...

    def sheet(self, character_id: int) -> Sheet: ...


def walk(
    state: ZoneState,
    mover: Token,
    way: Sequence[Point],
    company: Container[int] = (),
    lifted: bool = False,
) -> Generator[ZoneRequest, None, Sequence[Point]]:
    """Have zones act along a move, each with the mover where it enters, and return its way.

    That ends early if one of them leaves it unable to go on. The caller puts it at the end.
    """
    board = state.board
    could_move = can_move(state.sheet(mover.character_id))
    for entry in entries_along(board, mover, way, company, lifted):
        came_from, place = entry.way[-2:]
        yield standing_at(board, mover, place, came_from)
        yield from _strike(state, entry.zone.id, entry.token)
        if could_move and not can_move(state.sheet(mover.character_id)):
            return entry.way
    return way


def shift(state: ZoneState, before: Board) -> Iterator[ZoneRequest]:
    """Have zones act on those who were carried into them since, or onto whom they were moved."""
    for zone, token in entries_between(before, state.board):
        yield from _strike(state, zone.id, token)


def begin_turn(state: ZoneState, token: Token) -> Iterator[ZoneRequest]:
    """Have the zones in which a token starts its turn act on it."""
    board = state.board
    for zone in board.zones:
        if zone.trigger and zone.trigger.on_turn and is_in(board, zone, token):
            yield from _strike(state, zone.id, token)


def _strike(state: ZoneState, zone_id: int, token: Token) -> Iterator[ZoneRequest]:
    """Run a zone's action on a token, unless the zone has ended or has done so in this turn."""
    zone = next((each for each in state.board.zones if each.id == zone_id), None)
    who = token.character_id
    sheet = state.sheet(who)
    if not (zone and zone.trigger and zone.trigger.action in sheet.game.system.actions):
        return
    order = state.order
    turn = order.turn if order else None
    struck = zone.struck.character_ids if turn and zone.struck and zone.struck.turn == turn else ()
    if who in struck or sheet.out:
        return
    yield replace(zone, struck=Struck(turn, (*struck, who)))
    secret = is_secret(zone, state.board.tokens)
    yield RunAction(zone.trigger.action, who, secret, zone.trigger.params, zone=zone.id)


def drive(steps: Generator[ZoneRequest, None, T], carry_out: Callable[[ZoneRequest], None]) -> T:
    """Carry out each request of a walk, and return its result."""
    while True:
        try:
            request = next(steps)
        except StopIteration as done:
            result: T = done.value
            return result
        carry_out(request)
