"""Drawing walls: by chained clicks, or a room in one drag."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.first_walls import put_up_walls
from ui.features.tools.map_tool import MapTool
from ui.features.tools.snapping import MAGNET, snapped
from ui.features.tools.wall_bar import WallBar
from ui.kit.keys import ENTER
from ui.render.wall_art import ARROW, LOOKS, arrows_across
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations.walls import draw_walls
from vtt.sight.fog import Polygon
from vtt.text.key_names import native_keys


class DrawWallsTool(MapTool):
    """The tool that draws walls of the kind picked in its bar."""

    hint = native_keys(
        "Click corner to corner, or drag a room · Enter ends · 1-8 pick the kind · Alt frees"
    )
    cursor = Qt.CursorShape.CrossCursor
    shows_walls = True
    fog = 0.25

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        bar: WallBar,
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._bar = bar
        self.options = bar
        self._chain: list[Point] = []
        self._hover: Point | None = None
        self._pressed = False  # at the start of a chain, so that it may yet be a drag
        live.walls_changed.connect(self._follow_undo)

    @property
    def busy(self) -> bool:
        return bool(self._chain)

    def press(self, pointer: Pointer) -> None:
        """Add a corner, and a wall up to it. A closed loop or a door ends the chain."""
        self.move(pointer)
        assert self._hover is not None
        self._pressed = not self._chain
        if self._chain:
            self._add_walls([self._chain[-1], self._hover])
        closed = len(self._chain) > 1 and self._hover == self._chain[0]
        self._chain.append(self._hover)
        if closed or (len(self._chain) > 1 and self._bar.kind.endswith("door")):
            self.cancel()

    def move(self, pointer: Pointer) -> None:
        self._hover = snapped(self.scene_sight, pointer, self._view.zoom)
        self._view.viewport().update()

    def release(self, pointer: Pointer) -> None:
        if self._pressed and len(points := self._pending_corners()) > 1:
            self._add_walls(points)
            self.cancel()
        self._pressed = False

    def double_click(self, pointer: Pointer) -> None:
        self.cancel()

    def right_click(self, pointer: Pointer) -> None:
        self.cancel()

    def key(self, key: Qt.Key) -> bool:
        if key in ENTER:
            self.cancel()
            return True
        return self._bar.pick_by_key(key) or super().key(key)

    def cancel(self) -> None:
        self._chain = []
        self._pressed = False
        self._view.viewport().update()

    def paint(self, painter: QPainter) -> None:
        self._bar.paint_gaps(painter)
        outline(painter, LOOKS[self._bar.kind][0], 2.5)
        painter.drawPolyline([QPointF(*point) for point in self._pending_corners()])
        if self._bar.one_way.isChecked():
            pending = np.array(list(pairwise(self._pending_corners()))).reshape(-1, 4)
            strokes = arrows_across(pending, ARROW / self._view.zoom)
            painter.drawLines([QLineF(*each) for each in strokes.tolist()])
        if self._hover:
            painter.drawEllipse(QPointF(*self._hover), 4 / self._view.zoom, 4 / self._view.zoom)

    def _pending_corners(self) -> list[Point]:
        """Return the corners of what letting go, or the next click, would draw."""
        if not self._chain or self._hover is None:
            return []
        x, y = self._chain[-1]
        to = self._hover
        slack = MAGNET / self._view.zoom
        if math.dist((x, y), to) < slack:
            return []
        is_box = min(abs(x - to[0]), abs(y - to[1])) > slack
        if self._pressed and self._bar.kind in ("wall", "terrain", "foliage") and is_box:
            return [*Polygon.box((x, y), to).points, (x, y)]
        return [(x, y), to]

    def _add_walls(self, points: list[Point]) -> None:
        """Add walls from point to point."""
        scene_id = self.scene_sight.scene.id
        draw = partial(
            draw_walls,
            scene_id=scene_id,
            segments=list(pairwise(points)),
            kind=self._bar.kind,
            see_through=self._bar.see_through.isChecked(),
            one_way=self._bar.one_way.isChecked(),
        )
        put_up_walls(self._live, self._focus, scene_id, draw)

    def _follow_undo(self) -> None:
        """Take back the chain's last corners, if their walls have been undone."""
        while (
            len(self._chain) > 1 and self.scene_sight.walls.nearest(self._chain[-1], 1e-3) is None
        ):
            self._chain.pop()
