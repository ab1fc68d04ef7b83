"""Taking stat blocks that are pasted on the map or on the Library."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF

from ui.canvas.gm_canvas import GmCanvas
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point

if TYPE_CHECKING:
    from vtt.importers.rosters.reading import Roster


class PastedText(QObject):
    """Reads a pasted text in the background, and then adds its characters in one step."""

    def __init__(self, live: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._worker = Worker(self)

    def take(self, text: str, position: QPointF | None) -> None:
        """Read a text. Its monsters go onto the map too, if there is a position in its viewport."""
        from vtt.importers.stat_blocks.reading import read_pasted

        system = self._live.campaign.game.system
        scene_id = None if position is None else self._focus.scene_id
        near = (0.0, 0.0) if scene_id is None else self._canvas.spot(position)

        def read(cancelled: Callable[[], bool]) -> Roster:
            return read_pasted(text, system, lambda _: not cancelled())

        self._worker.run(read, partial(self._store, scene_id, near), self._live.refuse)

    def _store(self, scene_id: int | None, near: Point, roster: Roster) -> None:
        from ui.features.imports.report import as_sentence
        from vtt.operations.pasted_characters import paste_characters

        stored = self._live.do(paste_characters, roster, scene_id, near)
        if stored is None:
            return
        characters, tokens, said = stored
        if tokens and scene_id == self._focus.scene_id:
            self._focus.select(each.id for each in tokens)
        else:
            self._focus.select_character(characters[0].id)
        self._live.said.emit("\n".join(map(as_sentence, [f"Library: {said}", *roster.remarks])))
