"""The widths of the panes at the window's sides, which outlast a squeeze.

Qt narrows the panes with the window, and gives all that the window regains to the map.
"""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QMainWindow

from ui.kit.pane import Pane

_USUAL = {Qt.DockWidgetArea.LeftDockWidgetArea: 244, Qt.DockWidgetArea.RightDockWidgetArea: 330}
_WIDEST = 420  # to which a side grows for the titles of its tabs


class SideWidths(QObject):
    """Remembers the width to which the GM has dragged each side, and gives it back."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.chosen = [0, 0]  # the left's and the right's, or 0 for the usual
        self._at_press = [0, 0]
        window.installEventFilter(self)

    def apply(self) -> None:
        """Give each side its width, as far as the window has room."""
        for (area, usual), chosen in zip(_USUAL.items(), self.chosen, strict=True):
            if panes := self._column_at(area):
                width = chosen or min(_WIDEST, max(usual, *map(Pane.wanted_width, panes)))
                self._window.resizeDocks(panes[:1], [width], Qt.Orientation.Horizontal)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Note what a drag has changed. The gaps between panes belong to the window itself."""
        if event.type() == QEvent.Type.MouseButtonPress:
            self._at_press = self._widths()
        elif event.type() == QEvent.Type.MouseButtonRelease:
            for side, width in enumerate(self._widths()):
                if self._at_press[side] not in (0, width):
                    self.chosen[side] = width
            self._at_press = [0, 0]
        return False

    def _widths(self) -> list[int]:
        return [max((each.width() for each in self._column_at(area)), default=0) for area in _USUAL]

    def _column_at(self, area: Qt.DockWidgetArea) -> list[Pane]:
        """Return the panes that show at a side."""
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        return [
            pane
            for pane in self._window.findChildren(Pane, options=direct)
            if self._window.dockWidgetArea(pane) == area
            and not (pane.isFloating() or pane.isHidden())
        ]
