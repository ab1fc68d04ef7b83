"""The Sound tab, which stays empty until it is first shown, so as to cost the start nothing."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ui.features.sound.table_sound import TableSound
from ui.kit.widgets import column
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner
from vtt.records.base import Record
from vtt.records.sounds import Sound
from vtt.records.soundtrack import Playlist

if TYPE_CHECKING:
    from ui.features.sound.page import SoundPage
    from vtt.operations.imports import ImportResult

_HEIGHT = 400  # that it takes from the sheet above it, while it is in front
_LEFT_TO_THE_REST = 210  # of a low window: for its bars, the tabs and the head of the sheet


class WaitingPage(QWidget):
    """Holds the place of the `SoundPage`, and makes it at first need."""

    def __init__(self, context: FeatureContext, sound: TableSound) -> None:
        super().__init__()
        self._context = context
        self._sound = sound
        self._is_filled = False
        self._box = column()
        self.setLayout(self._box)
        self._pane = context.docks.add_page(Corner.BOTTOM_RIGHT, "Sound", self, self)
        context.events.imported.connect(self._take_imports)
        context.focus.record_wanted.connect(self._show_record)

    @cached_property
    def page(self) -> SoundPage:
        from ui.features.sound.page import SoundPage

        page = SoundPage(self._context, self._sound, self)
        self._box.addWidget(page)
        page.show()
        self.setFocusProxy(page.library.search)
        self._is_filled = True
        return page

    def open(self, errand: str) -> None:
        self._pane.reveal(self)
        self.page.begin(errand)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(_HEIGHT, self._context.window.height() - _LEFT_TO_THE_REST))

    def showEvent(self, event: QShowEvent) -> None:
        self.page.refresh()

    def _show_record(self, record: Record) -> None:
        """Select a sound that was found by name. It is not played, as the table would hear it."""
        if isinstance(record, Sound | Playlist):
            self._pane.reveal(self)
            self.page.library.show_sounds([record.id])
            self.page.library.shelf.setFocus()

    def _take_imports(self, results: list[ImportResult]) -> None:
        """Come forward with sounds that have come in, unless a scene came with them."""
        has_sounds = any(each.sound for each in results)
        if has_sounds and not any(each.scene for each in results):
            self._pane.reveal(self)
        if self._is_filled:
            self.page.take_imports(results)
