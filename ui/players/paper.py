"""Paints a theme's sheet of paper. The same sheet always has the same blots and edge."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from ui.render.themes import Paper

_SHADOW_STEPS = 6
_STAIN_POINTS = 4  # to a unit


def paint_paper(painter: QPainter, sheet: QRectF, paper: Paper, unit: int) -> None:
    """Paint a sheet, with a shadow that reaches half a unit beyond it."""
    rng = np.random.default_rng(7)
    outline = QPainterPath()
    if paper.stain:
        outline.addPolygon(_worn_edge(sheet, unit, rng))
        outline.closeSubpath()
    else:
        outline.addRoundedRect(sheet, unit / 6, unit / 6)
    for step in range(1, _SHADOW_STEPS + 1):
        pen = QPen(QColor(0, 0, 0, 40), unit * step / _SHADOW_STEPS)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(outline, pen)
    painter.fillPath(outline, QColor(paper.color))
    painter.save()
    painter.setClipPath(outline)
    if paper.stain:
        painter.drawImage(sheet, _stains(sheet, QColor(paper.stain), unit, rng))
    if paper.band:
        painter.fillRect(
            QRectF(sheet.x(), sheet.y(), sheet.width(), 0.7 * unit), QColor(paper.band)
        )
    painter.restore()


def _worn_edge(sheet: QRectF, unit: int, rng: np.random.Generator) -> QPolygonF:
    corners = sheet.topLeft(), sheet.topRight(), sheet.bottomRight(), sheet.bottomLeft()
    points = []
    for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
        along = end - start
        inward = QPointF(-along.y(), along.x()) / max(1, along.manhattanLength())
        count = max(1, round(along.manhattanLength() / (0.7 * unit)))
        for step, depth in enumerate(rng.exponential(0.07 * unit, count).tolist()):
            points.append(start + along * (step / count) + inward * depth)
    return QPolygonF(points)


def _stains(sheet: QRectF, color: QColor, unit: int, rng: np.random.Generator) -> QImage:
    """Return a small image of blots, faint under the words and strong at the edges."""
    across, down = (max(2, round(side / unit * _STAIN_POINTS)) for side in sheet.size().toTuple())
    pace = np.hypot(*np.meshgrid(np.fft.rfftfreq(across), np.fft.fftfreq(down)))
    spectrum = np.fft.rfft2(rng.normal(size=(down, across))) / (pace + 0.01) ** 1.5
    clouds = np.fft.irfft2(spectrum, (down, across))
    clouds = (clouds - clouds.mean()) / clouds.std()
    x, y = (np.minimum(np.arange(size), np.arange(size)[::-1]) for size in (across, down))
    rim = np.exp(-x / 5)[None, :] + np.exp(-y / 5)[:, None]
    strength = np.clip(0.05 + 0.035 * clouds + rim * (0.34 + 0.11 * clouds), 0, 0.8)
    argb = (strength * 255).astype(np.uint32) << 24 | np.uint32(color.rgb() & 0xFFFFFF)
    return QImage(argb.tobytes(), across, down, QImage.Format.Format_ARGB32).copy()
