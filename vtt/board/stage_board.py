"""The board of a scene without a map, where distances and walls do not apply."""

from collections.abc import Iterable

from vtt.board.board import Board
from vtt.records.characters import Token


class StageBoard(Board):
    """A board on which each can reach any other, and nobody is in another's way.

    No area finds its own victims here, and no melee hinders anyone: the GM rules on both.
    """

    has_places = False

    def distance(self, a: Token, b: Token) -> float:
        """Return one cell, which every action reaches. A thing is at hand, as if underfoot."""
        return 0 if a.id == b.id or self.presence(a).out or self.presence(b).out else 1

    def tokens_within(self, token: Token, cells: float) -> list[Token]:
        return []

    def _in_box(self, others: Iterable[Token], token: Token, cells: float) -> list[Token]:
        return [each for each in others if each.id != token.id]

    def creatures_within(self, token: Token, cells: float) -> list[Token]:
        others = self.tokens_in_box_around(token, cells)
        return [each for each in others if not self.presence(each).out]

    def engaged_with(self, token: Token) -> list[Token]:
        return []
