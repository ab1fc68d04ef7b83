"""Draws handouts on the theme's paper: a picture, or a note a page at a time."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from ui.kit.cards import CENTRE, paint_text
from ui.kit.note_document import NoteDocument
from ui.kit.note_inks import inks_on_paper
from ui.players.paper import paint_paper
from ui.players.plates import Room, new_image, shrunk
from vtt.drawables.players import Exhibit

# In units:
_TYPE_SIZES = (2.1, 1.8, 1.55)  # a note that is too long for the last goes on to more pages
_LONGEST_LINE = 42
_MARGIN = 2.6
_SHADOW = 0.5
_MOUNT = 1.1  # the paper that shows round a picture
_CAPTION = 3

_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
_SMOOTH = Qt.TransformationMode.SmoothTransformation


def draw_exhibit(exhibit: Exhibit, room: Room) -> QImage:
    """Draw a page of a note, or a picture with its caption."""
    return _draw_note(exhibit, room) if exhibit.words else _draw_picture(exhibit, room)


def page_count(exhibit: Exhibit, room: Room) -> int:
    return _laid_out(exhibit.words, exhibit.pictures, room).pageCount() if exhibit.words else 1


def letters_shown(exhibit: Exhibit, room: Room) -> int | None:
    """Return how many letters of a note come before its next page, or None if there is none."""
    if exhibit.page + 1 >= page_count(exhibit, room):
        return None
    note = _laid_out(exhibit.words, exhibit.pictures, room)
    return note.letters_above((exhibit.page + 1) * note.pageSize().height())


def draw_interval(exhibit: Exhibit, room: Room) -> QImage:
    return QImage.fromData(exhibit.picture).scaled(room.size, _KEEP_SHAPE, _SMOOTH)


@lru_cache(maxsize=1)
def _laid_out(words: str, pictures: tuple[tuple[str, bytes], ...], room: Room) -> NoteDocument:
    """Return a note in the largest type that keeps it on one page, or else on several."""
    unit = room.unit
    paper = room.theme.paper
    around = 2 * round((_MARGIN + _SHADOW) * unit)
    page = QSize(min(_LONGEST_LINE * unit, room.size.width() - around), room.size.height() - around)
    page = page.expandedTo(QSize(8 * unit, 6 * unit))
    for size in _TYPE_SIZES:
        note = NoteDocument(
            paper.font(unit * size), inks_on_paper(paper.color, paper.ink, paper.heading)
        )
        note.setDocumentMargin(0)
        note.write(words, dict(pictures), QSize(page.width(), round(page.height() * 0.7)))
        note.setTextWidth(page.width())
        if note.size().height() <= page.height():
            return note
    note.setPageSize(QSizeF(page))
    return note


def _draw_note(exhibit: Exhibit, room: Room) -> QImage:
    unit = room.unit
    paper = room.theme.paper
    note = _laid_out(exhibit.words, exhibit.pictures, room)
    pages = note.pageCount()
    number = min(exhibit.page, pages - 1)
    shown = QRectF(0, 0, min(note.idealWidth(), note.textWidth()), note.size().height())
    if pages > 1:
        shown = QRectF(0, number * note.pageSize().height(), *note.pageSize().toTuple())
    edge = round((_MARGIN + _SHADOW) * unit)

    def paint(painter: QPainter, whole: QRect) -> None:
        _paint_sheet(painter, whole, room)
        if pages > 1:
            foot = QRect(0, whole.height() - edge, whole.width(), round(_MARGIN * unit * 0.85))
            font = paper.font(unit * 1.15, bold=True)
            paint_text(painter, foot, f"{number + 1} of {pages}", font, paper.heading, CENTRE)
        painter.translate(edge, edge - shown.top())
        painter.setClipRect(shown)
        note.paint(painter, shown)

    return new_image(round(shown.width()) + 2 * edge, round(shown.height()) + 2 * edge, paint)


def _draw_picture(exhibit: Exhibit, room: Room) -> QImage:
    unit = room.unit
    paper = room.theme.paper
    edge = round((_MOUNT + _SHADOW) * unit)
    foot = _CAPTION * unit if exhibit.caption else 0
    picture = QImage.fromData(exhibit.picture)
    most = (room.size - QSize(2 * edge, 2 * edge + foot)).expandedTo(QSize(unit, unit))
    picture = picture.scaled(most.boundedTo(picture.size() * (unit / 7)), _KEEP_SHAPE, _SMOOTH)
    width = max(picture.width(), min(most.width(), 16 * unit) if exhibit.caption else 0)

    def paint(painter: QPainter, whole: QRect) -> None:
        _paint_sheet(painter, whole, room)
        painter.drawImage(edge + (width - picture.width()) // 2, edge, picture)
        below = QRect(edge, edge + picture.height(), width, foot + unit // 2)
        font = shrunk(paper.font(unit * 2, bold=True), exhibit.caption, width)
        paint_text(painter, below, exhibit.caption, font, paper.heading, CENTRE)

    return new_image(width + 2 * edge, picture.height() + 2 * edge + foot, paint)


def _paint_sheet(painter: QPainter, whole: QRect, room: Room) -> None:
    shadow = _SHADOW * room.unit
    sheet = QRectF(whole).adjusted(shadow, shadow, -shadow, -shadow)
    paint_paper(painter, sheet, room.theme.paper, room.unit)
