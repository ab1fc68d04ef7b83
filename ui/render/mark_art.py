"""Draws rulers, templates, pings and the pointer, alike in both windows."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from ui.kit import theme
from ui.render.cell_outline import region_path
from vtt.drawables.values import CONE, Mark

_PING = 5.0  # its widest ring, in text heights


def mark_box(mark: Mark, to_screen: QTransform, unit: float, room: QSize) -> QRectF:
    """All that it paints. `unit` is the height of its text."""
    pad = unit * (_PING + 1 if mark.kind == "ping" else 1)
    box = _shape(mark, to_screen).boundingRect() | _cells(mark, to_screen).boundingRect()
    box.adjust(-pad, -pad, pad, pad)
    return (
        box.united(_plate(mark, to_screen, unit, room).adjusted(-2, -2, 2, 2))
        if _text(mark)
        else box
    )


def paint_mark(
    painter: QPainter, mark: Mark, to_screen: QTransform, unit: float, room: QSize
) -> None:
    """The painter has no transform. A private one is grey and dashed, and says so."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    color = QColor(
        theme.BAD
        if mark.warns or (mark.public and mark.kind == "pointer")
        else theme.ACCENT
        if mark.public
        else theme.MUTED
    )
    start = to_screen.map(QPointF(*mark.start))
    line = Qt.PenStyle.SolidLine if mark.public else Qt.PenStyle.DashLine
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
        shape = _shape(mark, to_screen)
        fill = QColor(color)
        fill.setAlpha(85)
        painter.fillPath(_cells(mark, to_screen), fill)
        fill.setAlpha(0 if mark.kind in ("ruler", "path") else 20 if mark.cells else 55)
        painter.strokePath(shape, QPen(QColor(0, 0, 0, 130), unit / 6 + 2))
        painter.setPen(QPen(color, unit / 6, line))
        painter.setBrush(fill)
        painter.drawPath(shape)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        for point in (mark.start, *mark.via, mark.end):
            painter.drawEllipse(to_screen.map(QPointF(*point)), unit / 4, unit / 4)
    if text := _text(mark):
        plate = _plate(mark, to_screen, unit, room)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(16, 18, 22, 230))
        painter.drawRoundedRect(plate, unit / 3, unit / 3)
        painter.setFont(theme.font(unit, bold=True))
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def _text(mark: Mark) -> str:
    private = not mark.public and (mark.label or mark.kind != "path")
    return " · ".join(filter(None, (mark.label, mark.aside, "only you" * bool(private))))


def _cells(mark: Mark, to_screen: QTransform) -> QPainterPath:
    return to_screen.map(region_path(mark.cells, mark.cell)) if mark.cells else QPainterPath()


def _plate(mark: Mark, to_screen: QTransform, unit: float, room: QSize) -> QRectF:
    width = QFontMetricsF(theme.font(unit, bold=True)).horizontalAdvance(_text(mark)) + unit
    end = to_screen.map(QPointF(*mark.end))
    left = max(2, min(end.x() + unit, room.width() - width - 2))
    top = max(2, min(end.y() - 2.6 * unit, room.height() - 1.6 * unit - 2))
    return QRectF(left, top, width, 1.6 * unit)


def _shape(mark: Mark, to_screen: QTransform) -> QPainterPath:
    start, end = (to_screen.map(QPointF(*point)) for point in (mark.start, mark.end))
    length = QLineF(start, end).length()
    path = QPainterPath(start)
    aside = QPointF(start.y() - end.y(), end.x() - start.x()) / (length or 1)
    if mark.kind == "circle":
        path.addEllipse(start, length, length)
    elif mark.kind == "box":
        path.addRect(QRectF(start, end).normalized())
    elif mark.kind == "cone":
        half = math.degrees(CONE)
        around = QRectF(start.x() - length, start.y() - length, 2 * length, 2 * length)
        path.arcTo(around, QLineF(start, end).angle() - half, 2 * half)
        path.closeSubpath()
    elif mark.kind == "line":
        side = aside * mark.width * to_screen.m11() / 2
        path.addPolygon(
            QPolygonF([start - side, end - side, end + side, start + side, start - side])
        )
    else:
        for point in mark.via:
            path.lineTo(to_screen.map(QPointF(*point)))
        path.lineTo(end + QPointF(1e-3, 1e-3))  # an empty path has no box
    return path
