"""Making a scene's board, and keeping it for as long as nothing on it has changed."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from vtt.board.board import Board, Presence
from vtt.board.stage_board import StageBoard
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.records.zones import Zone
from vtt.sight.walls import WallMap

_BOARDS_KEPT = 5  # the GM's scene, the players', and the other floors of a fight


class BoardCache:
    """The boards of the last few scenes. One outlives a wound, which alters nobody's presence."""

    def __init__(self, presences: Mapping[int, Presence]) -> None:
        self._presences = presences  # by character id, always as they are now
        self._kept: dict[int, tuple[Board, Hashable]] = {}  # by scene id, with its revision

    def board(
        self,
        scene: Scene,
        walls: WallMap,
        tokens: tuple[Token, ...],
        zones: tuple[Zone, ...],
        revision: Hashable,
    ) -> Board:
        """Return the board of these. `revision` differs whenever any sheet may have changed."""
        board, kept_revision = self._kept.get(scene.id, (None, None))
        has_same_records = (
            board is not None
            and board.scene is scene
            and board.walls is walls
            and board.tokens is tokens
            and board.zones is zones
        )
        if board and has_same_records and revision == kept_revision:
            return board
        presences = {token.character_id: self._presences[token.character_id] for token in tokens}
        if not (board and has_same_records and board.presences == presences):
            kind = StageBoard if scene.stage else Board
            board = kind(scene, walls, tokens, presences, zones)
        self._kept.pop(scene.id, None)
        self._kept[scene.id] = board, revision
        if len(self._kept) > _BOARDS_KEPT:
            del self._kept[next(iter(self._kept))]
        return board
