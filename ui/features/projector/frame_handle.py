"""What the table sees, as a frame on the GM's map. Its tab moves it and its corner sizes it."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool
from ui.features.projector.control import Projector
from ui.kit import theme
from ui.state.live_campaign import LiveCampaign


class FrameHandle(Tool):
    def __init__(self, table: LiveCampaign, projector: Projector, canvas: GmCanvas) -> None:
        self._table = table
        self._projector = projector
        self._canvas = canvas
        self._shown: tuple[QRectF | None, str] = None, ""
        self._held: tuple[QPointF, QRectF, bool] | None = (
            None  # where, which frame, and whether by its corner
        )
        canvas.over_tools.append(self)
        projector.changed.connect(self._follow)

    def tab(self) -> QRect | None:
        """On the screen, and kept on it."""
        frame = self._on_screen()
        room = self._canvas.viewport().rect()
        if frame is None or not frame.intersects(room):
            return None
        tab = (
            QFontMetrics(theme.font(11, bold=True)).boundingRect(self._label).adjusted(-8, -3, 8, 3)
        )
        tab.moveBottomLeft(frame.intersected(room).bottomLeft())
        return tab

    def corner(self) -> QRect | None:
        frame = self._on_screen()
        showing = self._projector.showing
        return (
            None
            if frame is None or showing.true_scale or showing.locked
            else QRect(frame.right() - 6, frame.bottom() - 6, 12, 12)
        )

    def grabs(self, pointer: Pointer) -> bool:
        spot = self._canvas.on_screen(pointer.at)
        return any(each and each.contains(spot) for each in (self.tab(), self.corner()))

    def press(self, pointer: Pointer) -> None:
        corner = self.corner()
        if frame := self._shown[0]:
            self._held = (
                QPointF(*pointer.at),
                frame,
                bool(corner and corner.contains(self._canvas.on_screen(pointer.at))),
            )

    def move(self, pointer: Pointer) -> None:
        if self._held is None:
            return
        grip, frame, by_corner = self._held
        moved = QPointF(*pointer.at) - grip
        scale = max(0.05, 1 + (moved.x() + moved.y()) / (frame.width() + frame.height()))
        box = (
            QRectF(frame.topLeft(), frame.size() * scale) if by_corner else frame.translated(moved)
        )
        self._table.do(lambda _: self._projector.aim("held", box))

    def release(self, pointer: Pointer) -> None:
        self._held = None

    def paint(self, painter: QPainter) -> None:
        if (frame := self._on_screen()) is None:
            return
        color = QColor(theme.SIDES["party"])
        painter.resetTransform()
        painter.setPen(QPen(color, 2, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
        if corner := self.corner():
            painter.fillRect(corner, color)
        if tab := self.tab():
            painter.fillRect(tab, color)
            painter.setFont(theme.font(11, bold=True))
            painter.setPen(QColor(theme.INK))
            painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, self._label)

    @property
    def _label(self) -> str:
        when = "see" if self._projector.live or self._projector.frozen else "will see"
        return f"Players {when} this · " + ("locked" if self._projector.showing.locked else "drag")

    def _on_screen(self) -> QRect | None:
        frame = self._shown[0]
        return None if frame is None else self._canvas.viewportTransform().mapRect(frame).toRect()

    def _follow(self) -> None:
        projector = self._projector
        frame = projector.framed if projector.on_this_scene else None
        if (frame, self._label) != self._shown:
            self._shown = frame, self._label
            self._canvas.viewport().update()
