"""Text typed on a sheet that the campaign's file cannot take just now, as on a full disk."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from rules.errors import Refusal
from ui.features.sheet.pane import SheetPane
from ui.features.sheet.values import ValuesPart
from ui.state.live_campaign import LiveCampaign
from vtt.operations.sheets import type_value
from vtt.store.database import Unsaved

_RETRY_AFTER = 2000  # ms
# Not numbers: a "-7" that waited unseen would be typed again, and then count twice.
_TEXT_TYPES = "text", "notes"


class WaitingText(QObject):
    """A holder of unsaved text, which keeps it in view in its field and saves it when it can."""

    def __init__(self, live: LiveCampaign, pane: SheetPane) -> None:
        super().__init__(pane)
        self._live = live
        self.texts: dict[tuple[int, str], str] = {}  # by a character's id and a field's key
        self._timer = QTimer(self, interval=_RETRY_AFTER, singleShot=True)
        self._timer.timeout.connect(self.save)
        for part in pane.parts:
            if isinstance(part, ValuesPart):
                self._watch_text_fields(part)

    def save(self) -> None:
        """Try again to save all that waits."""
        for (character_id, key), text in list(self.texts.items()):
            self._save_or_hold(character_id, key, text)

    def close(self) -> None:
        self._timer.stop()

    def _watch_text_fields(self, part: ValuesPart) -> None:
        for key, editor in part.editors.items():
            if editor.field.type in _TEXT_TYPES:
                editor.hold = partial(self._hold, part, key)
                editor.held = partial(self._held, part, key)

    def _hold(self, part: ValuesPart, key: str, text: str) -> bool:
        return self._save_or_hold(part.character_id, key, text)

    def _held(self, part: ValuesPart, key: str) -> str | None:
        return self.texts.get((part.character_id, key))

    def _save_or_hold(self, character_id: int, key: str, text: str) -> bool:
        """Save a field's text, or else keep it. Return whether it has to wait."""
        self.texts.pop((character_id, key), None)
        try:
            type_value(self._live.campaign, character_id, key, text)
        except Unsaved:
            self.texts[character_id, key] = text
            self._timer.start()
            return True
        except Refusal:
            pass  # waiting would not help, and the sheet says why
        return False
