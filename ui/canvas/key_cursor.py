"""A pointer for those who use no mouse: the arrows move it, and Space is its button."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen

from ui.canvas.map_view import MapView
from ui.canvas.tool import Pointer, Tool
from ui.kit import theme
from ui.kit.keys import ARROWS
from vtt.geometry.grid import Point


class KeyCursor:
    """A cross on the map that works a tool as the mouse would."""

    def __init__(self, view: MapView) -> None:
        self._view = view
        self.at: Point | None = None

    def key(self, event: QKeyEvent, tool: Tool, down: bool) -> bool:
        """Handle a key going down or up, and return whether it was taken.

        The cursor goes by half cells, or with Shift by eighths.
        """
        key = Qt.Key(event.key())
        ground = self._view.backdrop.ground
        if ground and down and key in ARROWS:
            fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            step = ground.grid.cell / (8 if fine else 2)
            middle = self._view.in_view.center()
            x, y = self.at or ground.grid.snap((middle.x(), middle.y()))
            x, y = x + ARROWS[key][0] * step, y + ARROWS[key][1] * step
            self.at = min(max(x, 0), ground.width), min(max(y, 0), ground.height)
            self._view.bring_into_view(self.at)
            tool.move(Pointer(self.at, shift=False, alt=False))
            self._view.viewport().update()
            return True
        if self.at and key == Qt.Key.Key_Space and not event.isAutoRepeat():
            pointer = Pointer(self.at, shift=False, alt=False)
            if down:
                tool.press(pointer)
            else:
                tool.release(pointer)
        return self.at is not None and key == Qt.Key.Key_Space

    def hide(self) -> None:
        if self.at:
            self.at = None
            self._view.viewport().update()

    def paint(self, painter: QPainter) -> None:
        if self.at:
            middle = self._view.on_screen(self.at)
            for color, width in ((theme.INK, 4), (theme.TEXT, 2)):
                painter.setPen(QPen(QColor(color), width))
                for arm in (QPoint(10, 0), QPoint(0, 10)):
                    painter.drawLine(middle - arm, middle + arm)
