"""What the map expects of a tool."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from ui.canvas.backdrop import GM_FOG
from ui.focus import Focus
from ui.marks import starts_in_the_open
from ui.table import Table
from vtt.grid import Point
from vtt.sight.lookout import Lookout
from vtt.view import Mark

if TYPE_CHECKING:
    from ui.canvas.gm_canvas import GmCanvas


@dataclass(frozen=True)
class Pointer:
    at: Point  # in the scene
    shift: bool
    alt: bool
    ctrl: bool = False


class Tool:
    """A gesture is only a preview until it ends; then it is one operation."""

    hint = ""
    banner = ""  # over the map, while it waits for the GM
    cursor = Qt.CursorShape.ArrowCursor
    shows_walls = shows_light = shows_grid = False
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
        """Whether a press there is its own, when it lies over the tool in use."""
        return False

    def tip_at(self, at: Point) -> str:
        return ""

    def add_stop(self) -> None:
        """Space was pressed during a drag."""

    def leave(self) -> None:
        """The pointer has left the map."""

    def right_click(self, pointer: Pointer) -> None: ...

    def key(self, key: Qt.Key) -> bool:
        """Whether the tool took the key."""
        return False

    def cancel(self) -> None: ...

    def paint(self, painter: QPainter) -> None: ...


class MapTool(Tool):
    """Esc ends what it is in the middle of, and then the tool itself."""

    def __init__(
        self, table: Table, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        self._table, self._focus, self._view, self._leave = table, focus, view, leave

    @property
    def lookout(self) -> Lookout:
        assert self._focus.scene_id is not None
        return self._table.campaign.lookout(self._focus.scene_id)

    def in_the_open(self, at: Point) -> bool:
        scene = self.lookout.scene
        return starts_in_the_open(
            self._table.campaign, scene.id, self._table.viewer.cover(scene), at
        )

    def ping(self, at: Point) -> None:
        self._focus.marks.ping(Mark("ping", at, at, self.in_the_open(at)))

    @property
    def busy(self) -> bool:
        return False

    def key(self, key: Qt.Key) -> bool:
        if key == Qt.Key.Key_Escape:
            (self.cancel if self.busy else self._leave)()
        return key == Qt.Key.Key_Escape


def outline(painter: QPainter, color: str, width: float = 1.5) -> None:
    """Sets up a thin line and a faint fill, whatever the zoom."""
    pen = QPen(QColor(color), width)
    pen.setCosmetic(True)
    fill = QColor(color)
    fill.setAlpha(50)
    painter.setPen(pen)
    painter.setBrush(fill)
