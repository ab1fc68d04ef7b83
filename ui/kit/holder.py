"""Keeps the changes within a part of the window from laying out the whole window."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QFrame, QWidget

_RESIZE = QEvent.Type.Resize
_MAY_ALTER_NEEDS = QEvent.Type.LayoutRequest, QEvent.Type.Show


class Holder(QFrame):
    """A frame that one widget fills. It asks for a new layout only when the least size changes.

    With a layout of its own, every label's new text would reach the main window, which would
    place all its panes again and paint a second time.
    """

    def __init__(self, parent: QWidget | None = None) -> None:
        self._content: QWidget | None = None
        self._told: set[tuple[int, int]] = set()  # the least sizes that a layout may be going by
        super().__init__(parent)

    def hold(self, content: QWidget) -> None:
        """Take the widget that fills it, before it is first shown."""
        self._content = content
        content.setParent(self)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint() if self._content else QSize()

    def minimumSizeHint(self) -> QSize:
        least = self._content.minimumSizeHint() if self._content else QSize()
        self._told.add((least.width(), least.height()))
        return least

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == _RESIZE and self._content:
            self._content.resize(self.size())
        elif kind in _MAY_ALTER_NEEDS:
            least = self.minimumSizeHint()
            if len(self._told) > 1:
                self._told = {(least.width(), least.height())}
                self.updateGeometry()
        return super().event(event)
