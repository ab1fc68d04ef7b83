"""Draws walls and doors. Each kind has its own line as well as its own colour."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QTransform

from ui.kit import theme
from vtt.drawables.values import STYLES, Lines

_WOOD, _SECRET = "#c98d4b", "#c08cf0"
_SOLID = Qt.PenStyle.SolidLine
_DASH = Qt.PenStyle.DashLine
_DOT = Qt.PenStyle.DotLine
# Colour, line, share of a wall's width, and the icon of the GM's button.
LOOKS = {
    "wall": ("#d5d8e0", _SOLID, 1.0, ""),
    "window": ("#6fd0f5", _SOLID, 0.5, ""),
    "curtain": ("#e88ab8", _DASH, 0.6, ""),
    "fence": (theme.GOOD, _DOT, 0.6, ""),
    "cut": (theme.ACCENT, Qt.PenStyle.DashDotLine, 0.3, ""),
    "door": (_WOOD, _SOLID, 1.2, "door-closed"),
    "secret_door": (_SECRET, _SOLID, 1.0, "alpha-s"),
    "open door": (_WOOD, _DOT, 0.35, "door-open"),
    "open secret_door": (_SECRET, _DOT, 0.35, "door-open"),
    "locked door": (_WOOD, _SOLID, 1.2, "lock"),
    "locked secret_door": (_SECRET, _SOLID, 1.0, "lock"),
}
_WIDTH = 0.12  # cells


def button_radius(cell: float) -> float:
    """On the screen, for a cell of so many of its pixels. Too small a map has no buttons."""
    return 0 if cell < 9 else min(11, max(6.5, cell * 0.24))


def line_spill(cell: float, ratio: float) -> float:
    return max(cell * _WIDTH, 13 * ratio) + 2


def _line_width(cell: float, ratio: float, for_gm: bool) -> float:
    """Return a wall's width in device pixels. The players' fog hides the far half of it."""
    if for_gm:
        return max(2 * ratio, min(cell * _WIDTH, 5 * ratio))
    return max(4 * ratio, cell * _WIDTH)


def paint_lines(
    painter: QPainter, lines: Lines, to_screen: QTransform, cell: float, ratio: float, for_gm: bool
) -> None:
    """`cell` is in device pixels."""
    ends = lines.rows[:, :4] * to_screen.m11() + (to_screen.dx(), to_screen.dy()) * 2
    spill = line_spill(cell, ratio)
    room = painter.clipBoundingRect()
    (x, y) = (ends[:, ::2], ends[:, 1::2])
    near = (x.max(axis=1) > room.left() - spill) & (x.min(axis=1) < room.right() + spill)
    near &= (y.max(axis=1) > room.top() - spill) & (y.min(axis=1) < room.bottom() + spill)
    ends = ends[near]
    styles = lines.rows[near, 4].astype(int)
    width = _line_width(cell, ratio, for_gm)
    # Smoothed lines would be a shade darker where they join, and so show up a secret door.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, for_gm and len(ends) < 1500)
    groups = {style: ends[styles == style] for style in np.unique(styles).tolist()}
    for style, group in groups.items():
        color, line, share, _ = LOOKS[STYLES[style]]
        drawn = [QLineF(*each) for each in group.tolist()]
        pens = [(theme.INK, width * share + 2 * ratio, _SOLID)] * (for_gm and len(ends) < 1500)
        for ink, wide, pattern in (*pens, (color, max(ratio, width * share), line)):
            cap = Qt.PenCapStyle.FlatCap if style else Qt.PenCapStyle.SquareCap
            painter.setPen(QPen(QColor(ink), wide, pattern, cap))
            painter.drawLines(drawn)
    radius = round(button_radius(cell / ratio) * ratio)
    for style, group in groups.items() if for_gm and radius else ():
        color, _, _, icon = LOOKS[STYLES[style]]
        for x1, y1, x2, y2 in group.tolist() if icon else ():
            if abs(x2 - x1) + abs(y2 - y1) > cell / 3:  # not the ends of a door drawn as a box
                corner = round((x1 + x2) / 2) - radius, round((y1 + y2) / 2) - radius
                painter.drawPixmap(*corner, badge(icon, color, radius))


@lru_cache(maxsize=64)
def badge(icon: str, color: str, radius: int) -> QPixmap:
    pixmap = QPixmap(2 * radius, 2 * radius)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(color), max(1, radius / 7)))
        painter.setBrush(QColor(theme.INK))
        painter.drawEllipse(QRectF(pixmap.rect()).center(), radius * 0.9, radius * 0.9)
        inset = round(radius * (-0.1 if icon.startswith("alpha") else 0.35))
        theme.icon(icon, color).paint(painter, pixmap.rect().adjusted(inset, inset, -inset, -inset))
    return pixmap
