"""What the map expects of a tool."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from vtt.grid import Point


@dataclass(frozen=True)
class Pointer:
    at: Point  # in the scene
    shift: bool
    alt: bool


class Tool:
    """A gesture is only a preview until it ends; then it is one operation."""

    hint = ""
    cursor = Qt.CursorShape.ArrowCursor

    def press(self, pointer: Pointer) -> None: ...

    def move(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)

    def key(self, key: Qt.Key) -> bool:
        """Whether the tool took the key."""
        return False

    def cancel(self) -> None: ...

    def paint(self, painter: QPainter) -> None: ...


def outline(painter: QPainter, color: str) -> None:
    """Sets up a thin line and a faint fill, whatever the zoom."""
    pen = QPen(QColor(color), 1.5)
    pen.setCosmetic(True)
    fill = QColor(color)
    fill.setAlpha(50)
    painter.setPen(pen)
    painter.setBrush(fill)
