"""The frame around the selected pictures: where its handles are, and how it is drawn."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QTransform

from ui.kit import theme
from ui.kit.cards import CENTRE, paint_text
from ui.render.wall_art import badge
from vtt.geometry.grid import Point
from vtt.geometry.pose import Pose

# All in pixels of the screen.
_SQUARE = 4  # half of a sizing handle's side
_BADGE = 10  # a button's radius
_STALK = 26
_LEAST_FOR_SIDES = 40  # a shorter side has no handle at its middle
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_ICONS = {
    "turn": "rotate-right",
    "raise": "arrange-bring-forward",
    "lower": "arrange-send-backward",
}
_CURSORS = (
    Qt.CursorShape.SizeHorCursor,
    Qt.CursorShape.SizeFDiagCursor,
    Qt.CursorShape.SizeVerCursor,
    Qt.CursorShape.SizeBDiagCursor,
)


@dataclass(frozen=True)
class Handle:
    """A spot on the frame that sizes, turns or orders the pictures."""

    does: Literal["size", "turn", "raise", "lower"]
    at: QPointF  # on the screen
    on_frame: Point = (0, 0)  # of one that sizes, on the frame's own axes
    cursor: Qt.CursorShape = Qt.CursorShape.PointingHandCursor


def handles_of(frame: Pose, to_screen: QTransform, stretches: bool) -> list[Handle]:
    """Return a frame's handles. Only one that `stretches` has any at the middles of its sides."""

    def place(right: float, down: float) -> QPointF:
        return to_screen.map(QPointF(*frame.in_scene(right, down)))

    zoom = to_screen.m11()
    spots: list[Point] = [*_CORNERS]
    if stretches and frame.width * zoom >= _LEAST_FOR_SIDES:
        spots += [(0, -1), (0, 1)]
    if stretches and frame.height * zoom >= _LEAST_FOR_SIDES:
        spots += [(-1, 0), (1, 0)]
    handles = []
    for right, down in spots:
        eighths = round((math.degrees(math.atan2(down, right)) + frame.angle) / 45)
        handles.append(Handle("size", place(right, down), (right, down), _CURSORS[eighths % 4]))
    above = -1 - 2 * _STALK / (frame.height * zoom)
    aside = 2 * 2.6 * _BADGE / (frame.width * zoom)
    return [
        *handles,
        Handle("turn", place(0, above), cursor=Qt.CursorShape.OpenHandCursor),
        Handle("lower", place(-aside, above)),
        Handle("raise", place(aside, above)),
    ]


def handle_at(handles: Iterable[Handle], point: QPointF) -> Handle | None:
    def is_near(handle: Handle) -> bool:
        return QLineF(handle.at, point).length() <= (
            _SQUARE + 3 if handle.does == "size" else _BADGE
        )

    return next(filter(is_near, handles), None)


def paint_outline(painter: QPainter, pose: Pose, to_screen: QTransform, locked: bool) -> None:
    """Draw a picture's box so that it shows on light ground and on dark."""
    corners = [to_screen.map(QPointF(*each)) for each in pose.corners]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for color, width in ((theme.INK, 3), (theme.MUTED if locked else theme.ACCENT, 1.5)):
        painter.setPen(QPen(QColor(color), width))
        painter.drawPolygon(corners)


def paint_handles(painter: QPainter, handles: Iterable[Handle], ratio: float) -> None:
    painter.setPen(QPen(QColor(theme.INK), 1.5))
    painter.setBrush(QColor(theme.ACCENT))
    for handle in handles:
        half = _SQUARE if handle.does == "size" else _BADGE
        place = QRectF(handle.at.x() - half, handle.at.y() - half, 2 * half, 2 * half)
        if handle.does == "size":
            painter.drawRect(place)
        else:
            color = theme.ACCENT if handle.does == "turn" else theme.TEXT
            painter.drawPixmap(
                place.toRect(), badge(_ICONS[handle.does], color, round(half * ratio))
            )


def paint_readout(painter: QPainter, under: QRectF, text: str) -> None:
    """Draw a few words on a plate, below a part of the screen."""
    font = theme.font(12, True)
    plate = QRect(
        0, round(under.bottom()) + 10, QFontMetrics(font).horizontalAdvance(text) + 14, 20
    )
    plate.moveLeft(round(under.center().x()) - plate.width() // 2)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.INK))
    painter.drawRoundedRect(plate, 6, 6)
    paint_text(painter, plate, text, font, theme.TEXT, CENTRE)
