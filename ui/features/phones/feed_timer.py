"""Tells the phones' feeds when to publish."""

from PySide6.QtCore import QTimer

from ui.features.phones.sharing import Sharing
from ui.workspace.context import FeatureContext


class FeedTimer(QTimer):
    """A timer that fires once after each burst of changes, and only while sharing is on."""

    def __init__(self, context: FeatureContext, sharing: Sharing) -> None:
        super().__init__(sharing, singleShot=True, interval=0)
        self._sharing = sharing
        context.events.presented.connect(self.note_change)
        sharing.changed.connect(self.note_change)

    def note_change(self) -> None:
        if self._sharing.is_on:
            self.start()
        else:
            self.stop()
