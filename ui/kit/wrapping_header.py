"""A header with a left and a right part, which takes a second line rather than cut either."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from ui.kit.widgets import row


class WrappingHeader(QFrame):
    """Two widgets side by side, or the right one under the left when they do not both fit."""

    def __init__(self, left: QWidget, right: QWidget) -> None:
        super().__init__()
        self._parts = left, right
        self._box = row(row(left, None), row(None, right), spacing=2, margins=(6, 2))
        self.setLayout(self._box)

    def minimumSizeHint(self) -> QSize:
        """Need the width of only one part, or the window would widen before the header wraps."""
        margins = self._box.contentsMargins()
        widest = max(part.minimumSizeHint().width() for part in self._parts)
        return QSize(widest + margins.left() + margins.right(), super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._choose_direction()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._choose_direction()

    def _choose_direction(self) -> None:
        room = self._box.contentsRect().width() - self._box.spacing()
        fits = sum(part.sizeHint().width() for part in self._parts) <= room
        ways = QBoxLayout.Direction
        self._box.setDirection(ways.LeftToRight if fits else ways.TopToBottom)
