"""Drawing walls: by chained clicks, or a room in one drag."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.map_tool import MapTool
from ui.features.tools.snapping import MAGNET, snapped
from ui.features.tools.wall_bar import WallBar
from ui.kit.keys import ENTER
from ui.render.wall_art import ARROW, LOOKS, arrows_across
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.operations.lights import set_sight
from vtt.operations.walls import add_walls, name_of_kind
from vtt.records.scenes import FogTile
from vtt.sight.fog import Polygon


class DrawWallsTool(MapTool):
    """The tool that draws walls of the kind picked in its bar."""

    hint = "Click corner to corner, or drag a room · Enter ends · 1-8 pick the kind · Alt frees"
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
        """Add walls from point to point.

        A scene's first wall turns sight on, unless its fog is already being painted by hand.
        """
        campaign = self._live.campaign
        scene = self.scene_sight.scene
        first = not (self.scene_sight.walls.walls or scene.sight)
        by_hand = bool(campaign.find(FogTile, scene_id=scene.id))

        def draw(campaign: Campaign) -> None:
            with campaign.step(f"Draw {name_of_kind(self._bar.kind)}"):
                add_walls(
                    campaign,
                    scene.id,
                    pairwise(points),
                    self._bar.kind,
                    see_through=self._bar.see_through.isChecked(),
                    one_way=self._bar.one_way.isChecked(),
                )
                if first and not by_hand:
                    set_sight(campaign, scene.id, True)

        # With one wall drawn, the heroes would see nearly all of the map.
        exposing = first and not by_hand and campaign.audience.watches(scene.id)
        if exposing:
            self._focus.freeze_wanted.emit()
        self._live.do(draw)
        if not (first and self.scene_sight.walls.walls):
            return
        if by_hand:
            news = "Walls stop sight once you turn on Sight > Line of sight."
        elif exposing:
            news = "Line of sight is now on. The players’ picture is frozen until you press F."
        else:
            news = "Line of sight is now on: the players see what their heroes see."
        self._live.said.emit(news)

    def _follow_undo(self) -> None:
        """Take back the chain's last corners, if their walls have been undone."""
        while (
            len(self._chain) > 1 and self.scene_sight.walls.nearest(self._chain[-1], 1e-3) is None
        ):
            self._chain.pop()
