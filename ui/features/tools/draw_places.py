"""Drawing a place that acts: a box, a circle, a polygon or a whole room."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.map_tool import MapTool
from ui.features.tools.snapping import MAGNET, snapped
from ui.kit import theme
from ui.kit.keys import ENTER
from ui.kit.widgets import button, framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.operations.tripwires import add_place
from vtt.queries.room_shapes import shape_of_room
from vtt.sight.rooms import Room
from vtt.text.key_names import native_keys

_KINDS = {
    "Box": "Drag over cells, or click one",
    "Circle": "Drag from its middle",
    "Polygon": "Click each corner, and then the first again",
    "Room": "Click a room that walls and doors enclose",
}


class DrawPlaceTool(MapTool):
    """The tool that draws one place, and then hands it to `pick` to be set up."""

    hint = native_keys(
        "Draw where it acts · A polygon ends on its first corner, or with Enter · Alt: no grid"
    )
    cursor = Qt.CursorShape.CrossCursor
    shows_walls = True

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        pick: Callable[[int], None],
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._pick = pick
        self._points: list[Point] = []  # where a drag began, or a polygon's corners
        self._shape: AreaTemplate | None = None  # as it would be made now
        self._room: tuple[Room, AreaTemplate | None] | None = None  # the last that was outlined
        self._buttons = {
            kind: button(kind, partial(self._choose, kind), "option", hint)
            for kind, hint in _KINDS.items()
        }
        self.options = framed(row(*self._buttons.values(), spacing=4))
        self._kind = "Box"
        self._check_kind()

    def _choose(self, kind: str) -> None:
        self._kind = kind
        self._check_kind()
        self.cancel()

    def _check_kind(self) -> None:
        for kind, each in self._buttons.items():
            each.setCheckable(True)
            each.setChecked(kind == self._kind)

    @property
    def busy(self) -> bool:
        return bool(self._points)

    def press(self, pointer: Pointer) -> None:
        if self._kind != "Polygon":
            self._points = [pointer.at]
            self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        if (shape := self._shape_to(pointer)) != self._shape:
            self._shape = shape
            self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        if self._kind == "Polygon":
            self._add_corner(pointer)
        elif self._points:
            self._finish(self._shape_to(pointer))

    def _add_corner(self, pointer: Pointer) -> None:
        """Add a corner. A click on the first or on the last closes the polygon."""
        corner = snapped(self.scene_sight, pointer, self._view.zoom)
        ends = self._points[:1] + self._points[-1:]
        if not any(math.dist(corner, each) * self._view.zoom <= MAGNET / 2 for each in ends):
            self._points.append(corner)
        elif len(self._points) > 2:
            self._finish(_polygon(self._points))

    def key(self, key: Qt.Key) -> bool:
        if key in ENTER and len(self._points) > 2:
            self._finish(_polygon(self._points))
            return True
        return super().key(key)

    def cancel(self) -> None:
        self._points = []
        self._shape = None
        self._view.viewport().update()

    def _finish(self, shape: AreaTemplate | None) -> None:
        self.cancel()
        if shape is None:
            self._live.refused.emit("There is no room there. Click on its floor.")
        elif zone := self._live.do(add_place, self.scene_sight.scene.id, shape):
            self._pick(zone.id)

    def _shape_to(self, pointer: Pointer) -> AreaTemplate | None:
        if self._kind == "Room":
            return self._room_at(pointer.at)
        if self._kind == "Polygon":
            corner = snapped(self.scene_sight, pointer, self._view.zoom)
            return _polygon([*self._points, corner]) if self._points else None
        grid = self.scene_sight.scene.grid
        start = self._points[0] if self._points else pointer.at
        end = pointer.at
        is_free = pointer.alt or grid.kind == "none"
        if self._kind == "Circle":
            x, y = start if is_free else grid.snap(start)
            cells = math.dist(start, end) / grid.cell
            radius = (max(cells, 0.5) if is_free else round(cells) + 0.5) * grid.cell
            return AreaTemplate("circle", (x, y), (x + radius, y), cut=True)
        if is_free and math.dist(start, end) * self._view.zoom > MAGNET:
            return AreaTemplate("box", start, end)
        xs, ys = zip(grid.snap(start), grid.snap(end), strict=True)
        half = grid.cell / 2
        return AreaTemplate(
            "box", (min(xs) - half, min(ys) - half), (max(xs) + half, max(ys) + half)
        )

    def _room_at(self, at: Point) -> AreaTemplate | None:
        room = self.scene_sight.rooms.at(at)
        if room is None:
            return None
        if self._room is None or self._room[0] is not room:
            self._room = room, shape_of_room(room, self.scene_sight.scene.grid.cell)
        return self._room[1]

    def paint(self, painter: QPainter) -> None:
        if self._shape:
            outline(painter, theme.ACCENT, 2)
            painter.drawPolygon([QPointF(*each) for each in self._shape.corners.tolist()])


def _polygon(corners: list[Point]) -> AreaTemplate:
    first, *via, last = corners
    return AreaTemplate("polygon", first, last, via=tuple(via))
