"""Selecting on a stage, where portraits take their own places."""

from PySide6.QtCore import QPointF, Qt

from ui.canvas.tool import Pointer
from ui.features.tools.select import SelectTool
from ui.kit.keys import ARROWS
from vtt.operations.stages import toggle_speaker
from vtt.text.key_names import native_keys


class StageSelectTool(SelectTool):
    """The default tool of a stage: it selects, picks targets and the speaker, and moves nobody."""

    hint = native_keys(
        "Double-click who speaks · H hides · Del takes off · Point and press T to target"
    )

    def press(self, pointer: Pointer) -> None:
        super().press(pointer)
        self._held = None

    def double_click(self, pointer: Pointer) -> None:
        self.cancel()
        if piece := self._view.pieces.at(QPointF(*pointer.at)):
            self._live.do(toggle_speaker, piece.id)

    def key(self, key: Qt.Key) -> bool:
        return key in ARROWS or super().key(key)
