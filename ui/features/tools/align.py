"""Fits the grid to a picture, from a box around a few of its cells."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.map_tool import MapTool
from ui.kit import theme
from ui.kit.forms import spin
from ui.kit.keys import ENTER
from ui.kit.widgets import Label, button, framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.grid_fit import aligned
from vtt.geometry.grid import Grid, Point
from vtt.operations.scenes import set_grid
from vtt.text.key_names import native_keys

_HAND_ERROR = 2.5  # screen pixels by which a dragged box may be off


class AlignTool(MapTool):
    """The tool that sets a scene's grid from a box dragged around some of the picture's cells."""

    hint = native_keys(
        "Zoom in, and box exactly that many of the picture’s cells · Enter when it fits"
    )
    cursor = Qt.CursorShape.CrossCursor
    fog = 0.0
    shows_grid = True

    def __init__(
        self, live: LiveCampaign, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(live, focus, view, leave)
        self.cells = spin("Cells in the box", 1, 200, 3)
        words = Label("Box"), self.cells, Label("cells across (flat hexes: down)")
        self.options = framed(row(*words, button("Done", leave, "option")))
        self._box: tuple[Point, Point] | None = None

    @property
    def busy(self) -> bool:
        return self._box is not None

    def press(self, pointer: Pointer) -> None:
        self._box = pointer.at, pointer.at
        self._view.preview_grid(replace(self.scene_sight.scene.grid, drawn=False))

    def move(self, pointer: Pointer) -> None:
        if self._box:
            self._box = self._box[0], pointer.at
            self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        if self._box and self._box[0] != self._box[1]:
            self._live.do(set_grid, self.scene_sight.scene.id, self._fitted_grid(self._box))
        self.cancel()

    def key(self, key: Qt.Key) -> bool:
        return super().key(Qt.Key.Key_Escape if key in ENTER else key)

    def cancel(self) -> None:
        self._box = None
        self._view.preview_grid(None)

    def paint(self, painter: QPainter) -> None:
        if self._box:
            outline(painter, theme.ACCENT)
            start, end = self._box
            painter.drawRect(QRectF(QPointF(*start), QPointF(*end)).normalized())

    def _fitted_grid(self, box: tuple[Point, Point]) -> Grid:
        return aligned(
            self.scene_sight.scene, *box, self.cells.value(), _HAND_ERROR / self._view.zoom
        )
