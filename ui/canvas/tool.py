"""What the map expects of a tool."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from ui.render.backdrop import GM_FOG
from vtt.geometry.grid import Point


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is, and which keys are held."""

    at: Point  # in the scene
    shift: bool
    alt: bool
    ctrl: bool = False


class Tool:
    """Takes the mouse and keys on the GM's map, and says how the map should look meanwhile.

    A gesture is only a preview until it ends; then it is one operation.
    """

    hint = ""
    banner = ""  # over the map, while it waits for the GM
    cursor = Qt.CursorShape.ArrowCursor
    shows_walls = False
    shows_light = False
    shows_grid = False
    takes_delete = False  # the key is for its own selection, and not for tokens
    takes_arrows = False  # or they move a pointer
    targets: tuple[int, ...] = ()  # the characters in an area that it shows
    fog = GM_FOG  # how dark the GM sees it
    options: QWidget | None = None  # float over the map while it is in use

    def press(self, pointer: Pointer) -> None: ...

    def move(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)

    def grabs(self, pointer: Pointer) -> bool:
        """Return whether a press there is its own, when it lies over the tool in use."""
        return False

    def tip_at(self, at: Point) -> str:
        return ""

    def add_stop(self) -> None:
        """Handle Space being pressed during a drag."""

    def leave(self) -> None:
        """Handle the pointer leaving the map."""

    def right_click(self, pointer: Pointer) -> None: ...

    def key(self, key: Qt.Key) -> bool:
        """Handle a key, and return whether the tool took it."""
        return False

    def cancel(self) -> None: ...

    def paint(self, painter: QPainter) -> None: ...

    def pinned_parts(self) -> list[QRect]:
        """Return the parts of the viewport where it paints what does not pan with the map."""
        return []


def outline(painter: QPainter, color: str, width: float = 1.5) -> None:
    """Give the painter a thin line and a faint fill, whatever the zoom."""
    pen = QPen(QColor(color), width)
    pen.setCosmetic(True)
    fill = QColor(color)
    fill.setAlpha(50)
    painter.setPen(pen)
    painter.setBrush(fill)
