"""Draws a door for the players: a wooden leaf with iron bands, hung between two posts."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

REACH = 1.4  # cells that an open leaf can stand out from its doorway
_THICKNESS = 0.17  # cells
_LONGEST_LEAF = 1.25  # cells; a wider doorway has two
_OPEN = 80  # degrees
_OUTLINE = "#17110c"
_IRON = "#2f3137"


def paint_door(painter: QPainter, doorway: QLineF, cell: float, opened: float) -> None:
    """Draw a door, from shut at 0 to open at 1. Its line and `cell` are in device pixels."""
    length = doorway.length()
    thickness = max(4, cell * _THICKNESS)
    is_double = length > _LONGEST_LEAF * cell
    leaf = length / 2 if is_double else length
    # The leaves of a great gate are drawn shorter as they open, or they would sweep a room.
    leaf += opened * (min(leaf, _LONGEST_LEAF * cell) - leaf)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(doorway.p1())
    painter.rotate(math.degrees(math.atan2(doorway.dy(), doorway.dx())))
    for hinge, way in ((0, 1), (length, -1))[: 1 + is_double]:
        painter.save()
        painter.translate(hinge, 0)
        painter.scale(way, 1)
        painter.rotate(-_OPEN * opened)
        _paint_leaf(painter, leaf, thickness)
        painter.restore()
    if length > cell / 2:  # not one piece of a curved door
        painter.setPen(QPen(QColor(_OUTLINE), thickness / 8))
        painter.setBrush(QColor("#55565c"))
        for post in (0, length):
            box = QRectF(post - thickness * 0.4, -thickness * 0.7, thickness * 0.8, thickness * 1.4)
            painter.drawRoundedRect(box, thickness / 6, thickness / 6)
    painter.restore()


def _paint_leaf(painter: QPainter, length: float, thickness: float) -> None:
    leaf = QRectF(0, -thickness / 2, length, thickness)
    painter.fillRect(leaf.translated(0, thickness / 3), QColor(0, 0, 0, 80))
    wood = QLinearGradient(leaf.topLeft(), leaf.bottomLeft())
    wood.setColorAt(0, QColor("#a9774a"))
    wood.setColorAt(1, QColor("#5d3b20"))
    painter.setPen(QPen(QColor(_OUTLINE), max(1, thickness / 8)))
    painter.setBrush(wood)
    painter.drawRect(leaf)
    planks = max(1, round(length / thickness / 1.2))
    painter.setPen(QPen(QColor(30, 18, 8, 130), thickness / 14))
    for plank in range(1, planks):
        along = length * plank / planks
        painter.drawLine(QPointF(along, leaf.top()), QPointF(along, leaf.bottom()))
    if planks > 2:
        band = QRectF(0, -thickness * 0.58, thickness * 0.36, thickness * 1.16)
        for share in (0.2, 0.72):
            painter.fillRect(band.translated(length * share, 0), QColor(_IRON))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#a88a4c"))
        for side in (-0.55, 0.55):
            painter.drawEllipse(
                QPointF(length * 0.86, side * thickness), thickness / 7, thickness / 7
            )
