"""The editor of a whole number that is drawn as a clock or as boxes."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ui.kit import theme
from ui.kit.keys import ENTER
from ui.kit.ticks import Ticks

HOW_TO_SET = "Click a part, or the last filled one to clear it. Or press + or -, or a digit."
_HEIGHTS = {"clock": 36, "boxes": 16}
_MARGIN = 3
_NARROWEST_BOX = 8
_STEPS: dict[int, int] = {
    Qt.Key.Key_Plus: 1,
    Qt.Key.Key_Equal: 1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_Space: 1,
    Qt.Key.Key_Minus: -1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_Backspace: -1,
}
_LEAVING = (*ENTER, Qt.Key.Key_Escape)


class TicksEditor(QWidget):
    """A clock or a row of boxes with its figures beside it, which is set by a click or a key."""

    committed = Signal(str)
    left = Signal()  # by Enter or Esc

    def __init__(self, style: str) -> None:
        super().__init__()
        self.ticks = Ticks(style, 0, 0)
        self.centred = False
        self._least = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def display(self, filled: int, least: int, most: int) -> None:
        self.ticks = replace(self.ticks, filled=filled, most=most)
        self._least = least
        self.setAccessibleDescription(f"{filled} of {most}")
        self.updateGeometry()
        self.update()

    @property
    def shape(self) -> QRectF:
        """Where the clock or the boxes are drawn."""
        height = _HEIGHTS[self.ticks.style]
        room = self.width() - self._beside
        width = height if self.ticks.style == "clock" else min(self.ticks.width(height), room)
        left = _MARGIN + (max(0, room - width) / 2 if self.centred else 0)
        return QRectF(left, (self.height() - height) / 2, max(1, width), height)

    @property
    def _beside(self) -> int:
        """The width of the margins and the figures, which stays the same as it fills."""
        most = self.ticks.most
        return self.fontMetrics().horizontalAdvance(f"{most}/{most}") + 4 * _MARGIN

    def sizeHint(self) -> QSize:
        height = _HEIGHTS[self.ticks.style]
        return QSize(round(self.ticks.width(height)) + self._beside, height + 2 * _MARGIN)

    def minimumSizeHint(self) -> QSize:
        hint = self.sizeHint()
        if self.ticks.style == "boxes":
            hint.setWidth(round(self.ticks.width(_NARROWEST_BOX)) + self._beside)
        return hint

    def paintEvent(self, event: QPaintEvent) -> None:
        shape = self.shape
        with QPainter(self) as painter:
            self.ticks.paint(painter, shape, line=theme.TEXT if self.hasFocus() else theme.FAINT)
            painter.setPen(QColor(theme.ACCENT if self.hasFocus() else theme.MUTED))
            beside = QRectF(shape.right() + _MARGIN, 0, self.width(), self.height())
            figures = f"{self.ticks.filled}/{self.ticks.most}"
            painter.drawText(beside, Qt.AlignmentFlag.AlignVCenter, figures)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.shape.contains(event.position()):
            part = self.ticks.part_at(event.position(), self.shape)
            self._set(part - 1 if part == self.ticks.filled else part)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.accept()  # or the card that it is on would be dragged

    def event(self, event: QEvent) -> bool:
        """Keep its own keys from the window's commands."""
        is_asked = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_asked and isinstance(event, QKeyEvent) and self._wanted_by(event) is not None:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (wanted := self._wanted_by(event)) is not None:
            self._set(wanted)
            return
        if event.key() in _LEAVING:
            self.left.emit()
        super().keyPressEvent(event)

    def _wanted_by(self, event: QKeyEvent) -> int | None:
        """Return the value that a key asks for, if it is one of this editor's."""
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return None
        if Qt.Key.Key_0 <= event.key() <= Qt.Key.Key_9:
            return event.key() - Qt.Key.Key_0
        return self.ticks.filled + _STEPS[event.key()] if event.key() in _STEPS else None

    def _set(self, wanted: int) -> None:
        value = max(0, self._least, min(wanted, self.ticks.most))
        if value != self.ticks.filled:
            self.committed.emit(str(value))
