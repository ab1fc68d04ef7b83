"""Painting the rows of the turn order."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QRect, QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ui.features.initiative.phase_chart import Track, paint_track
from ui.features.initiative.rows import OrderRow
from ui.kit import theme
from ui.kit.cards import CENTRE, RIGHT, Index, paint_card, paint_health, paint_text

_SIDE_ICONS = {"party": "shield", "enemy": "sword-cross", "neutral": "circle-outline"}
_INDENT = 18  # of a group's member
_ARROW = 18  # the size of a group's arrow


class RowPainter(QStyledItemDelegate):
    """Paints a row as a card with its score or, in a game with phases, with its track."""

    def __init__(self, parent: QObject, row_at: Callable[[int], OrderRow]) -> None:
        super().__init__(parent)
        self._row_at = row_at

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row = self._row_at(index.row())
        if row.track:
            return QSize(100, 34)
        return QSize(100, 54 if row.is_card else 40)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Paint the card, a group's arrow, and then the row's contents."""
        row = self._row_at(index.row())
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        card = option.rect.adjusted(_INDENT if row.inner else 0, 0, 0, 0)
        room = paint_card(painter, card, selected, theme.ACCENT if row.acting else "")
        if row.members:
            top = option.rect.top() + (1 if row.track else 9)
            arrow = QRect(room.right() - 14, top, _ARROW, _ARROW)
            theme.icon("chevron-up" if row.unfolded else "chevron-down").paint(painter, arrow)
            room.setRight(room.right() - _ARROW)
        if row.track:
            _paint_with_track(painter, option.rect, row, row.track)
        elif row.is_card:
            _paint_with_card(painter, room, row)
        else:
            _paint_with_score(painter, room, row)


def _paint_with_score(painter: QPainter, room: QRect, row: OrderRow) -> None:
    score = QRect(room.left() - 5, room.top(), 31, room.height())
    score_font = theme.font(14 if len(row.score) < 4 else 10, True)
    paint_text(painter, score, row.score, score_font, theme.MUTED, CENTRE)
    if row.score:
        room = room.adjusted(28, 0, 0, 0)
    _paint_side(painter, room.left() - 1, room.center().y(), row)
    line = QRect(room.left() + 17, room.top(), room.width() - 17, 19)
    name = line
    if row.status and not row.members:
        name = line.adjusted(0, 0, -line.width() // 3, 0)
    taken = paint_text(painter, name, row.look.name, theme.font(13, True), _name_color(row))
    status = line.adjusted(taken + 8, 0, 0, 0)
    paint_text(painter, status, row.status, theme.font(12), _status_color(row), RIGHT)
    bar = QRectF(line.left(), room.bottom() - 5, line.width(), 4)
    if row.look.health is not None:
        paint_health(painter, bar, row.look.health)


def _paint_with_card(painter: QPainter, room: QRect, row: OrderRow) -> None:
    """Paint a row whose card has a name, which takes a line of its own."""
    below = QRect(room.left() + 17, room.top() + 17, room.width() - 17, 15)
    paint_text(painter, below, row.score, theme.font(12), theme.MUTED)
    _paint_with_score(painter, room, replace(row, score=""))


def _paint_with_track(painter: QPainter, rect: QRect, row: OrderRow, track: Track) -> None:
    line = QRect(rect.left() + 22, rect.top() + 1, rect.width() - 64, 15)
    if row.members:
        line.setWidth(line.width() - _ARROW)
    _paint_side(painter, rect.left() + 6, line.center().y(), row)
    taken = paint_text(painter, line, row.look.name, theme.font(12, True), _name_color(row))
    status = line.adjusted(taken + 6, 0, 0, 0)
    paint_text(painter, status, row.status, theme.font(11), _status_color(row))
    if row.look.health is not None:
        paint_health(painter, QRectF(line.right() + 5, line.top() + 6, 30, 4), row.look.health)
    paint_track(painter, rect, rect.top() + 22.5, track, theme.SIDES[row.look.side])


def _name_color(row: OrderRow) -> str:
    return theme.FAINT if row.look.out else theme.TEXT


def _status_color(row: OrderRow) -> str:
    return theme.ACCENT if row.acting else theme.MUTED


def _paint_side(painter: QPainter, left: int, middle: int, row: OrderRow) -> None:
    icon = theme.icon(_SIDE_ICONS[row.look.side], theme.SIDES[row.look.side])
    icon.paint(painter, QRect(left, middle - 6, 14, 14))
