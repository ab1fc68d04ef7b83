"""Four handles for keystone. They lie over the test pattern, and in small in the GM's dialog."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ui.kit import theme
from ui.kit.keys import ARROWS
from ui.players.lens import Lens

_NUDGE = 1 / 1000


class CornerHandles(QWidget):
    """A handle on each corner of the picture, moved with the mouse or the arrows."""

    moved = Signal(Lens)
    picked = Signal(int)

    def __init__(self, parent: QWidget | None = None, margin: int = 0) -> None:
        super().__init__(parent)
        self._lens = Lens()
        self._margin = margin
        self._chosen = 0
        self._grip = QPointF()
        self.setAccessibleName("Corners: Space picks one, and the arrows move it")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def display(self, lens: Lens) -> None:
        self._lens = lens
        self.update()

    def pick(self, corner: int) -> None:
        self._chosen = corner
        self.update()

    def place(self, corner: int) -> QPointF:
        """Return where a corner's handle is in this widget."""
        room = self._room()
        x, y = self._lens.corners[corner]
        return QPointF(room.left() + x * room.width(), room.top() + y * room.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        self._chosen = min(range(4), key=lambda each: QLineF(self.place(each), at).length())
        self._grip = self.place(self._chosen) - at
        self.picked.emit(self._chosen)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        room = self._room()
        to = event.position() + self._grip - room.topLeft()
        self.moved.emit(
            self._lens.with_corner(self._chosen, to.x() / room.width(), to.y() / room.height())
        )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            x, y = self._lens.corners[self._chosen]
            self.moved.emit(
                self._lens.with_corner(self._chosen, x + step[0] * _NUDGE, y + step[1] * _NUDGE)
            )
        elif event.key() == Qt.Key.Key_Space:
            self.pick((self._chosen + 1) % 4)
            self.picked.emit(self._chosen)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        places = list(map(self.place, range(4)))
        radius = max(7, self.height() / 40)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._margin:
                painter.fillRect(self._room(), QColor("black"))
                painter.setPen(QPen(QColor(theme.TEXT), 1.5))
                painter.setBrush(QColor(theme.RAISED))
                painter.drawPolygon(places)
            for corner, place in enumerate(places):
                painter.setPen(QPen(QColor(theme.ACCENT), 2.5))
                painter.setBrush(QColor(theme.ACCENT if corner == self._chosen else theme.INK))
                painter.drawEllipse(place, radius, radius)

    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(
            self._margin, self._margin, -self._margin, -self._margin
        )
