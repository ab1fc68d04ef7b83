"""Sounds that are dropped on a part of the page: from the library, or as files."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from ui.canvas.drops import files_in
from ui.kit import mime
from ui.kit.files import ask_for_files
from ui.workspace.context import Requests

if TYPE_CHECKING:
    from vtt.operations.imports import ImportResult

Take = Callable[[list[int]], object]  # is given the ids of sounds or playlists


@dataclass(frozen=True)
class _Awaited:
    """Files that are being imported for a slot."""

    names: set[str] | None  # None if there is a folder among them, which can hold any
    take: Take


class Arrivals:
    """Imports files, and hands the sounds that they become to the slot that they were meant for."""

    def __init__(self, requests: Requests, window: QWidget) -> None:
        self._requests = requests
        self._window = window
        self._awaited: list[_Awaited] = []

    def ask_for_files(self, take: Take | None = None) -> None:
        from vtt.importers.sounds import SOUND_ENDINGS

        kinds = f"Sounds (*{' *'.join(SOUND_ENDINGS)});;All files (*)"
        self.bring_in(ask_for_files(self._window, "Add sounds", kinds), take)

    def bring_in(self, paths: list[Path], take: Take | None = None) -> None:
        if paths and take:
            has_folder = any(path.is_dir() for path in paths)
            names = {path.resolve().name for path in paths}
            self._awaited.append(_Awaited(None if has_folder else names, take))
        if paths:
            self._requests.import_files.emit(paths)

    def hand_over(self, results: list[ImportResult]) -> None:
        """Give each slot its sounds. Imports that overlapped end together."""
        left = [(each.name, each.sound.id) for each in results if each.sound]
        awaited = sorted(self._awaited, key=lambda each: each.names is None)
        self._awaited = []
        for slot in awaited:
            own = [each for each in left if slot.names is None or each[0] in slot.names]
            if own:
                slot.take([sound_id for _, sound_id in own])
            left = [each for each in left if each not in own]


class SoundDrops(QObject):
    """Lets a widget take sounds. `taker_at` says what becomes of those dropped at a point.

    It is asked at the drop, since files take a while and the page may show another scene by then.
    """

    hovered = Signal(object)  # the point that a drag is over, or None

    def __init__(
        self, widget: QWidget, arrivals: Arrivals, taker_at: Callable[[QPoint], Take]
    ) -> None:
        super().__init__(widget)
        self._arrivals = arrivals
        self._taker_at = taker_at
        widget.setAcceptDrops(True)
        widget.setProperty(mime.TAKES, "files")
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self.hovered.emit(None)
        if not isinstance(event, QDropEvent):
            return False
        sound_ids = mime.unpacked(event.mimeData(), mime.SOUNDS)
        paths = files_in(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(sound_ids or paths))
        point = event.position().toPoint()
        is_over = event.type() != QEvent.Type.Drop
        self.hovered.emit(point if is_over and event.isAccepted() else None)
        if not is_over and sound_ids:
            self._taker_at(point)(sound_ids)
        elif not is_over:
            self._arrivals.bring_in(paths, self._taker_at(point))
        return True
