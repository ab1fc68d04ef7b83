"""What the table sees, as a frame on the GM's map. Its tab moves it and its corner sizes it."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QMargins, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QImage, QPainter, QPixmap, QRegion

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool
from ui.features.projector.control import Projector
from ui.kit import theme
from ui.state.live_campaign import LiveCampaign

_THICK = 2  # pixels, as are the next three
_DASH = 10
_GAP = 2
_CORNER = 6  # from the middle of that handle to its edge


@dataclass(frozen=True)
class _Drag:
    start: QPointF  # in the scene
    frame: QRectF  # as it was at the start
    resizes: bool


class FrameHandle(Tool):
    """Draws the players' frame over any tool, and lets the GM drag it."""

    def __init__(self, live: LiveCampaign, projector: Projector, canvas: GmCanvas) -> None:
        self._live = live
        self._projector = projector
        self._canvas = canvas
        self._frame: QRectF | None = None  # in the scene
        self._drawn_label = ""
        self._drag: _Drag | None = None
        canvas.over_tools.append(self)
        projector.changed.connect(self._follow)

    def tab(self) -> QRect | None:
        """Return the place of the tab that moves the frame. It is kept inside the viewport."""
        frame = self._on_screen()
        room = self._canvas.viewport().rect()
        if frame is None or not frame.intersects(room):
            return None
        tab = QRect(_tab_for(self._drawn_label))
        tab.moveBottomLeft(frame.intersected(room).bottomLeft())
        return tab

    def corner(self) -> QRect | None:
        """Return the place of the handle that sizes the frame, if it may be sized."""
        frame = self._on_screen()
        settings = self._projector.settings
        if frame is None or settings.true_scale or settings.locked:
            return None
        return QRect(frame.right() - _CORNER, frame.bottom() - _CORNER, 2 * _CORNER, 2 * _CORNER)

    def pinned_parts(self) -> list[QRect]:
        return [tab] if (tab := self.tab()) else []

    def grabs(self, pointer: Pointer) -> bool:
        spot = self._canvas.on_screen(pointer.at)
        return any(each and each.contains(spot) for each in (self.tab(), self.corner()))

    def press(self, pointer: Pointer) -> None:
        if self._frame:
            corner = self.corner()
            resizes = bool(corner and corner.contains(self._canvas.on_screen(pointer.at)))
            self._drag = _Drag(QPointF(*pointer.at), self._frame, resizes)

    def move(self, pointer: Pointer) -> None:
        """Aim the players' camera at the frame as it is being dragged."""
        if self._drag is None:
            return
        frame = self._drag.frame
        moved = QPointF(*pointer.at) - self._drag.start
        if self._drag.resizes:
            scale = max(0.05, 1 + (moved.x() + moved.y()) / (frame.width() + frame.height()))
            box = QRectF(frame.topLeft(), frame.size() * scale)
        else:
            box = frame.translated(moved)
        self._live.do(lambda _: self._projector.aim("held", box, clear=False))

    def release(self, pointer: Pointer) -> None:
        self._drag = None

    def paint(self, painter: QPainter) -> None:
        """Draw the frame, its corner and its tab."""
        if (frame := self._on_screen()) is None:
            return
        painter.save()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # its lines are upright
        _paint_dashes(painter, frame, self._canvas.viewport().rect())
        if corner := self.corner():
            painter.fillRect(corner, QColor(theme.SIDES["party"]))
        if tab := self.tab():
            ratio = self._canvas.devicePixelRatioF()
            painter.drawPixmap(tab.topLeft(), _tab_pixmap(self._drawn_label, ratio))
        painter.restore()

    @property
    def _label(self) -> str:
        presenter = self._projector.presenter
        when = "see" if presenter.is_live or presenter.frozen else "will see"
        return f"Players {when} this · " + ("locked" if self._projector.settings.locked else "drag")

    def _on_screen(self) -> QRect | None:
        frame = self._frame
        return None if frame is None else self._canvas.viewportTransform().mapRect(frame).toRect()

    def _follow(self) -> None:
        projector = self._projector
        frame = projector.framed if projector.on_this_scene else None
        if (frame, self._label) != (self._frame, self._drawn_label):
            before = self._drawn_on()
            self._frame = frame
            self._drawn_label = self._label
            self._canvas.viewport().update(before | self._drawn_on())

    def _drawn_on(self) -> QRegion:
        """Return a part of the viewport that has the frame's outline, its corner and its tab."""
        if (frame := self._on_screen()) is None:
            return QRegion()
        reach = QMargins(*[_CORNER + 1] * 4)
        outline = QRegion(frame.marginsAdded(reach)) - QRegion(frame.marginsRemoved(reach))
        return outline + (self.tab() or QRect())


def _paint_dashes(painter: QPainter, frame: QRect, room: QRect) -> None:
    """Outline a frame with strips of a pattern, which is far quicker than a dashed pen."""
    left, top = frame.left() - _THICK // 2, frame.top() - _THICK // 2
    wide, high = frame.width(), frame.height()
    level, upright = _dashes(theme.SIDES["party"])
    painter.setBrushOrigin(left, top)
    for y in (top, top + high):
        painter.fillRect(QRect(left, y, wide + _THICK, _THICK) & room, level)
    for x in (left, left + wide):
        painter.fillRect(QRect(x, top, _THICK, high + _THICK) & room, upright)


@cache
def _dashes(color: str) -> tuple[QBrush, QBrush]:
    """Return the patterns of a level line and of an upright one."""
    brushes = []
    for width, height in ((_DASH, _DASH + _GAP), (_DASH + _GAP, _DASH)):
        tile = QImage(_DASH + _GAP, _DASH + _GAP, QImage.Format.Format_ARGB32_Premultiplied)
        tile.fill(Qt.GlobalColor.transparent)
        with QPainter(tile) as painter:
            painter.fillRect(0, 0, width, height, QColor(color))
        brushes.append(QBrush(tile))
    return brushes[0], brushes[1]


@cache
def _tab_for(label: str) -> QRect:
    words = QFontMetrics(theme.font(11, bold=True)).boundingRect(label)
    return QRect(0, 0, words.width() + 16, words.height() + 6)


@cache
def _tab_pixmap(label: str, ratio: float) -> QPixmap:
    tab = _tab_for(label)
    pixmap = QPixmap(tab.size() * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(theme.SIDES["party"]))
    with QPainter(pixmap) as painter:
        painter.setFont(theme.font(11, bold=True))
        painter.setPen(QColor(theme.INK))
        painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, label)
    return pixmap
