"""Making a scene's board, and keeping it for as long as nothing on it has changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from vtt.board.board import Board, Presence
from vtt.board.stage_board import StageBoard
from vtt.records.characters import Token
from vtt.records.scenes import Scene
from vtt.records.zones import Zone
from vtt.sight.walls import WallMap


class BoardCache:
    """The board that was last asked for, and the presences that it was made from."""

    def __init__(self, presence_of: Callable[[int], Presence]) -> None:
        self._presence_of = presence_of
        self._board: Board | None = None
        self._presences: dict[int, Presence] = {}
        self._revision: Hashable = None

    def board(
        self,
        scene: Scene,
        walls: WallMap,
        tokens: tuple[Token, ...],
        zones: tuple[Zone, ...],
        revision: Hashable,
    ) -> Board:
        """Return the board of these. `revision` differs whenever any sheet may have changed."""
        if revision != self._revision:
            self._revision = revision
            self._presences = {}
            self._board = None
        kept = self._board
        is_same_map = kept and kept.scene is scene and kept.walls is walls and kept.zones is zones
        if kept and is_same_map and kept.tokens is tokens:
            return kept
        presences = {token.character_id: self._presence(token.character_id) for token in tokens}
        kind = StageBoard if scene.stage else Board
        self._board = kind(scene, walls, tokens, presences, zones)
        return self._board

    def _presence(self, character_id: int) -> Presence:
        if character_id not in self._presences:
            self._presences[character_id] = self._presence_of(character_id)
        return self._presences[character_id]
