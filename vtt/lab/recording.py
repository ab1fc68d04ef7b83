"""One fight of the lab, played again to be watched."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.actions.cup import Line
from rules.sheets.sheet import Sheet
from vtt.board.board import Board
from vtt.lab.arena import Arena
from vtt.lab.match import Match
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import dice_of
from vtt.records import Token


@dataclass(frozen=True)
class Moment:
    """A fight just after something has happened in it: a move, an action, a new round."""

    round: int
    acting: tuple[int, ...]  # character ids
    board: Board  # with the doors as they are, and each character's side
    sheets: Mapping[int, Sheet]  # by character id, of all who fight; bystanders have none
    title: str  # of the log's entry
    lines: tuple[Line, ...] = ()

    @property
    def tokens(self) -> tuple[Token, ...]:
        return self.board.tokens


def record_fight(match: Match, seed: int, number: int) -> list[Moment]:
    """Return the very fight that has that number, from its line-up to its end."""
    arena = Arena(PreparedMatch(match), dice_of(seed, number))
    first = Moment(1, (), arena.board, dict(arena.sheets), "The fight begins")
    arena.play()
    return [first, Moment(arena.order.round, (), arena.board, arena.sheets, "The fight ends")]
