"""Draws walls and doors. Each kind has its own line as well as its own colour."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QTransform

from ui.kit import theme
from ui.render import door_art
from vtt.drawables.values import STYLES, Lines
from vtt.geometry.rasters import Floats, distinct
from vtt.sight.nearby import starts_and_ends
from vtt.sight.obstacles import bounds_of, overlap_box

_WOOD = "#c98d4b"
_SECRET = "#c08cf0"
_GLASS = "#6fd0f5"
_STONE = "#b9cf4a"
_SOLID = Qt.PenStyle.SolidLine
_DASH = Qt.PenStyle.DashLine
_DOT = Qt.PenStyle.DotLine
# Colour, line, share of a wall's width, and the icon of the GM's button.
LOOKS = {
    "wall": ("#d5d8e0", _SOLID, 1.0, ""),
    "window": (_GLASS, _SOLID, 0.5, ""),
    "curtain": ("#e88ab8", _DASH, 0.6, ""),
    "fence": (theme.GOOD, _DOT, 0.6, ""),
    "terrain": (_STONE, _SOLID, 0.7, ""),
    "foliage": (_STONE, _DASH, 0.6, ""),
    "cut": (theme.ACCENT, Qt.PenStyle.DashDotLine, 0.3, ""),
    "door": (_WOOD, _SOLID, 1.2, "door-closed"),
    "secret_door": (_SECRET, _SOLID, 1.0, "alpha-s"),
    "open door": (_WOOD, _DOT, 0.35, "door-open"),
    "open secret_door": (_SECRET, _DOT, 0.35, "door-open"),
    "locked door": (_WOOD, _SOLID, 1.2, "lock"),
    "locked secret_door": (_SECRET, _SOLID, 1.0, "lock"),
    "barred door": (_WOOD, _SOLID, 2.0, "fence"),
    "barred secret_door": (_SECRET, _SOLID, 2.0, "fence"),
    "see-through": (_GLASS, _DOT, 0.7, ""),
    "one-way": ("#ffffff", _SOLID, 0.4, ""),
}
_WIDTH = 0.12  # cells
ARROW = 7  # pixels to each side of a one-way wall
_MOST_SMOOTHED = 1500  # walls at once; more are drawn plainly, for speed


def button_radius(cell: float) -> float:
    """Return the radius of a door's button for a cell of so many pixels; 0 if it is too small."""
    return 0 if cell < 9 else min(11, max(6.5, cell * 0.24))


def line_spill(cell: float, ratio: float) -> float:
    """Return how far, in device pixels, a wall or its button can reach from its line."""
    return max(cell * _WIDTH, 13 * ratio) + 2


def door_spill(cell: float, ratio: float) -> float:
    """Return how far, in device pixels, the players' walls can reach: an open door sticks out."""
    return line_spill(cell, ratio) + door_art.REACH * cell


def paint_gm_walls(
    painter: QPainter, lines: Lines, to_screen: QTransform, cell: float, ratio: float
) -> None:
    """Draw walls as thin outlined lines, with a button on each door. `cell` is in device pixels."""
    groups = _by_style(painter, lines, to_screen, line_spill(cell, ratio))
    few = sum(map(len, groups.values())) < _MOST_SMOOTHED
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
    width = max(2 * ratio, min(cell * _WIDTH, 5 * ratio))
    for style, ends in groups.items():
        strokes = arrows_across(ends, ARROW * ratio) if style == "one-way" else ends
        _paint_lines(painter, style, strokes, width, ratio, few and style != "see-through")
    radius = round(button_radius(cell / ratio) * ratio)
    for style, ends in groups.items():
        color, _, _, icon = LOOKS[style]
        if not (radius and icon):
            continue
        for x1, y1, x2, y2 in ends.tolist():
            if abs(x2 - x1) + abs(y2 - y1) > cell / 3:  # not the ends of a door drawn as a box
                corner = round((x1 + x2) / 2) - radius, round((y1 + y2) / 2) - radius
                painter.drawPixmap(*corner, badge(icon, color, radius))


def arrows_across(walls: Floats, reach: float) -> Floats:
    """Return the strokes of arrows that show which way one passes through one-way walls.

    A long wall gets two, which leaves its middle for a door's button.
    """
    starts, ends = starts_and_ends(walls)
    run = ends - starts
    is_long = np.abs(run) > 6 * reach
    places = np.concatenate([starts + run * np.where(is_long, 0.2, 0.5), (ends - run / 5)[is_long]])
    run = np.concatenate([run, run[is_long]])
    ahead = -1j * reach * run / (np.abs(run) + 1e-300)  # from the wall's right to its left
    tips = places + ahead
    tails = np.concatenate([tips - ahead * each for each in (2, 0.8 + 0.6j, 0.8 - 0.6j)])
    heads = np.tile(tips, 3)
    return np.column_stack([tails.real, tails.imag, heads.real, heads.imag])


def paint_players_walls(
    painter: QPainter, lines: Lines, to_screen: QTransform, cell: float, ratio: float
) -> None:
    """Draw walls as thick lines, since the players' fog hides the far half of each."""
    # Smoothed lines would be a shade darker where they join, and so show up a secret door.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    width = max(4 * ratio, cell * _WIDTH)
    groups = _by_style(painter, lines, to_screen, door_spill(cell, ratio))
    doors = [groups.pop(style, np.empty((0, 4))) for style in ("door", "open door")]
    for style, ends in groups.items():
        _paint_lines(painter, style, ends, width, ratio, outlined=False)
    for opened, doorways in enumerate(doors):
        for doorway in doorways.tolist():
            door_art.paint_door(painter, QLineF(*doorway), cell, opened)


def _by_style(
    painter: QPainter, lines: Lines, to_screen: QTransform, spill: float
) -> dict[str, Floats]:
    """Return, for each style, the ends on the screen of the walls near the painter's clip."""
    room = painter.clipBoundingRect().adjusted(-spill, -spill, spill, spill)
    part = to_screen.inverted()[0].mapRect(room)
    box = part.left(), part.top(), part.right(), part.bottom()
    near = overlap_box(bounds_of(lines.rows[:, :4]), box)
    rows = lines.rows.compress(near, axis=0)
    ends = rows[:, :4] * to_screen.m11() + (to_screen.dx(), to_screen.dy()) * 2
    styles = rows[:, 4].astype(int)
    return {STYLES[style]: ends[styles == style] for style in distinct(styles).tolist()}


def _paint_lines(
    painter: QPainter, style: str, ends: Floats, width: float, ratio: float, outlined: bool
) -> None:
    color, pattern, share, _ = LOOKS[style]
    cap = Qt.PenCapStyle.SquareCap if style == "wall" else Qt.PenCapStyle.FlatCap
    lines = [QLineF(*each) for each in ends.tolist()]
    if outlined:
        painter.setPen(QPen(QColor(theme.INK), width * share + 2 * ratio, _SOLID, cap))
        painter.drawLines(lines)
    painter.setPen(QPen(QColor(color), max(ratio, width * share), pattern, cap))
    painter.drawLines(lines)


@lru_cache(maxsize=64)
def badge(icon: str, color: str, radius: int) -> QPixmap:
    """Return a round button with that icon."""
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
