"""A map at one inch a cell, over as many pages as that takes."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPen

from rules.errors import Refusal
from ui.features.exports.paper import PAPERS, pdf_file
from ui.kit import theme
from ui.kit.cards import RIGHT, paint_text
from ui.render.map_pictures import MapArt
from ui.render.pin_art import paint_pin
from ui.render.png import MapPainter
from vtt.drawables.values import SceneView
from vtt.geometry.grid import Point

_INCH = 200  # dots
_MARGIN = _INCH // 2
_OVERLAP = _INCH // 4
_MOST_PAGES = 300


def print_map(
    view: SceneView,
    art: MapArt,
    path: Path,
    paper: str,
    title: str,
    pins: Sequence[tuple[Point, str]] = (),
) -> Iterator[float]:
    """Write a map as a PDF, and yield the share that is done after each page."""
    assert view.ground is not None
    scale = _INCH / view.ground.grid.cell
    whole = QRect(0, 0, round(view.ground.width * scale), round(view.ground.height * scale))
    upright = QPageSize(PAPERS[paper]).sizePixels(_INCH) - QSize(2 * _MARGIN, 2 * _MARGIN)
    room = min((upright, upright.transposed()), key=lambda each: math.prod(_pages(whole, each)))
    across, down = _pages(whole, room)
    if across * down > _MOST_PAGES:
        raise Refusal(f"That would take {across * down:,} pages; {_MOST_PAGES} is the most.")
    map_painter = MapPainter(view, art, scale, _INCH // 7)
    with pdf_file(path, paper, _INCH, room != upright) as writer, QPainter(writer) as painter:
        for done, (row, column) in enumerate(product(range(down), range(across)), 1):
            if done > 1:
                writer.newPage()
            corner = QPoint(column * (room.width() - _OVERLAP), row * (room.height() - _OVERLAP))
            image = map_painter.part(whole & QRect(corner, room))
            with QPainter(image) as brush:
                brush.setRenderHint(QPainter.RenderHint.Antialiasing)
                for at, name in pins:
                    paint_pin(brush, QPointF(*at) * scale - QPointF(corner), name, _INCH / 7)
            box = image.rect().translated(_MARGIN, _MARGIN)
            painter.drawImage(box.topLeft(), image)
            joins = column > 0, row > 0, column < across - 1, row < down - 1
            _mark_overlaps(painter, box, joins)
            place = f"row {row + 1} of {down}, column {column + 1} of {across}"
            _paint_captions(painter, QRect(QPoint(_MARGIN, _MARGIN), room), title, place)
            yield done / (across * down)


def _pages(whole: QRect, room: QSize) -> tuple[int, int]:
    """Return how many overlapping pages it takes, across and down."""
    across, down = (
        max(1, math.ceil((size - _OVERLAP) / (fits - _OVERLAP)))
        for size, fits in ((whole.width(), room.width()), (whole.height(), room.height()))
    )
    return across, down


def _mark_overlaps(painter: QPainter, box: QRect, joins: tuple[bool, bool, bool, bool]) -> None:
    """Draw marks in the margins, at the middle of each strip that the next page repeats.

    `joins` says whether there is a page to the left, above, to the right and below.
    """
    left, top = box.x(), box.y()
    right, bottom = left + box.width(), top + box.height()
    half = _OVERLAP / 2
    joins_left, joins_top, joins_right, joins_bottom = joins
    painter.setPen(QPen(QColor("black"), 2))
    for x, joined in ((left + half, joins_left), (right - half, joins_right)):
        if joined:
            painter.drawLines([QLineF(x, top - 30, x, top), QLineF(x, bottom, x, bottom + 30)])
    for y, joined in ((top + half, joins_top), (bottom - half, joins_bottom)):
        if joined:
            painter.drawLines([QLineF(left - 30, y, left, y), QLineF(right, y, right + 30, y)])


def _paint_captions(painter: QPainter, room: QRect, title: str, place: str) -> None:
    """Draw the title and the page's place above the map, and a bar of one inch below it."""
    font = theme.font(20)
    line = QRect(room.x(), room.y() - 58, room.width(), 26)
    taken = paint_text(painter, line, place, font, "black", RIGHT)
    paint_text(painter, line.adjusted(0, 0, -taken - 30, 0), title, font, "black")
    line.moveTop(room.bottom() + 32)
    painter.fillRect(line.x(), line.center().y(), _INCH, 4, Qt.GlobalColor.black)
    how = "One inch, if printed at 100%. Cut from mark to mark, and lay mark on mark."
    paint_text(painter, line.adjusted(_INCH + 14, 0, 0, 0), how, font, "black")
