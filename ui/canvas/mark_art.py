"""Draws rulers, templates, pings and the pointer, alike in both windows."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from ui.kit import theme
from vtt.view import Mark

_PING = 5.0  # its widest ring, in text heights


def mark_box(mark: Mark, to_screen: QTransform, unit: float) -> QRectF:
    """All that it paints. `unit` is the height of its text."""
    pad = unit * (_PING + 1 if mark.kind == "ping" else 1)
    box = _shape(mark, to_screen).boundingRect().adjusted(-pad, -pad, pad, pad)
    return box.united(_plate(mark, to_screen, unit).adjusted(-2, -2, 2, 2)) if _text(mark) else box


def paint_mark(painter: QPainter, mark: Mark, to_screen: QTransform, unit: float) -> None:
    """The painter has no transform. A private one is grey and dashed, and says so."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    color = QColor(
        theme.MUTED if not mark.public else theme.BAD if mark.kind == "pointer" else theme.ACCENT
    )
    start, line = (
        to_screen.map(QPointF(*mark.start)),
        Qt.PenStyle.SolidLine if mark.public else Qt.PenStyle.DashLine,
    )
    if mark.kind == "ping":
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for ring in range(3):
            if 0 < (share := mark.age * 1.6 - ring * 0.3) < 1:
                color.setAlphaF(1 - share * share)
                painter.setPen(QPen(color, unit / 3, line))
                painter.drawEllipse(start, share * _PING * unit, share * _PING * unit)
    elif mark.kind == "pointer":
        painter.setPen(QPen(QColor("white"), unit / 8))
        painter.setBrush(color)
        painter.drawEllipse(start, unit / 2, unit / 2)
    else:
        shape, fill = _shape(mark, to_screen), QColor(color)
        fill.setAlpha(0 if mark.kind in ("ruler", "path") else 55)
        painter.strokePath(shape, QPen(QColor(0, 0, 0, 130), unit / 6 + 2))
        painter.setPen(QPen(color, unit / 6, line))
        painter.setBrush(fill)
        painter.drawPath(shape)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        for end in (start, to_screen.map(QPointF(*mark.end))):
            painter.drawEllipse(end, unit / 4, unit / 4)
    if text := _text(mark):
        plate = _plate(mark, to_screen, unit)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(16, 18, 22, 230))
        painter.drawRoundedRect(plate, unit / 3, unit / 3)
        painter.setFont(theme.font(unit, bold=True))
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def _text(mark: Mark) -> str:
    return " · ".join(filter(None, (mark.label, "only you" * (not mark.public))))


def _plate(mark: Mark, to_screen: QTransform, unit: float) -> QRectF:
    width = QFontMetricsF(theme.font(unit, bold=True)).horizontalAdvance(_text(mark)) + unit
    end = to_screen.map(QPointF(*mark.end))
    return QRectF(end.x() + unit, end.y() - 2.6 * unit, width, 1.6 * unit)


def _shape(mark: Mark, to_screen: QTransform) -> QPainterPath:
    start, end = (to_screen.map(QPointF(*point)) for point in (mark.start, mark.end))
    length, path = QLineF(start, end).length(), QPainterPath(start)
    aside = QPointF(start.y() - end.y(), end.x() - start.x()) / (length or 1)
    if mark.kind == "circle":
        path.addEllipse(start, length, length)
    elif mark.kind == "box":
        path.addRect(QRectF(start, end).normalized())
    elif mark.kind == "cone":  # as wide at its end as it is long
        half = math.degrees(math.atan(0.5))
        around = QRectF(start.x() - length, start.y() - length, 2 * length, 2 * length)
        path.arcTo(around, QLineF(start, end).angle() - half, 2 * half)
        path.closeSubpath()
    elif mark.kind == "line":
        side = aside * mark.width * to_screen.m11() / 2
        path.addPolygon(
            QPolygonF([start - side, end - side, end + side, start + side, start - side])
        )
    else:
        path.lineTo(end + QPointF(1e-3, 1e-3))  # an empty path has no box
    return path
