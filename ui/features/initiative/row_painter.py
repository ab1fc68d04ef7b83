"""Painting the rows of the turn order."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ui.features.initiative.phase_chart import paint_track
from ui.features.initiative.rows import OrderRow
from ui.kit import theme
from ui.kit.cards import CENTRE, RIGHT, Index, paint_card, paint_health, paint_text
from ui.render.kept_pixmaps import kept

_SIDE_ICONS = {"party": "shield", "enemy": "sword-cross", "neutral": "circle-outline"}
_INDENT = 18  # of a group's member
_ARROW = 18  # the size of a group's arrow
_MARGIN = 8
_SCORE = 27  # the width of an initiative number
_ICON = 17
_GAP = 7
_NAME_LINE = 17
_LINE = 14
_SHORTEST_BAR = 24
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft


@dataclass(frozen=True)
class _Places:
    """Where a row's parts go, from its top left corner. A part that it lacks has no height."""

    name: QRect
    beside: str  # the words at the right of the name
    vitals: QRect
    defences: str  # if they fit on the line of the hit points
    below: str  # all that fitted nowhere else
    notes: QRect
    height: int


class RowPainter(QStyledItemDelegate):
    """Paints a row as a card, which grows a line rather than cut what it has to say."""

    def __init__(self, view: QListView, row_at: Callable[[int], OrderRow]) -> None:
        super().__init__(view)
        self._row_at = row_at
        # A new turn scrolls the list, which paints every row again, but alters only two.
        self._kept_card = kept(megabytes=6)(self._draw_card)
        self._name_font = theme.font(13, bold=True)
        self._number_font = theme.font(12, bold=True)
        self._small_font = theme.font(11)
        self._name_metrics = QFontMetrics(self._name_font)
        self._number_metrics = QFontMetrics(self._number_font)
        self._small_metrics = QFontMetrics(self._small_font)

    def height_of(self, row: OrderRow, width: int) -> int:
        return self._places(row, width).height

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place = option.rect
        row = self._row_at(index.row())
        selected = QStyle.StateFlag.State_Selected in option.state
        ratio = painter.device().devicePixelRatioF()
        card = self._kept_card(row, selected, place.width(), place.height(), ratio)
        painter.drawPixmap(place.topLeft(), card)

    def _draw_card(
        self, row: OrderRow, selected: bool, width: int, height: int, ratio: float
    ) -> QPixmap:
        pixmap = QPixmap(math.ceil(width * ratio), math.ceil(height * ratio))
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(theme.PANEL))  # opaque, so that text is as sharp as on the pane itself
        with QPainter(pixmap) as painter:
            self._paint_card(painter, QRect(0, 0, width, height), row, selected)
        return pixmap

    def _paint_card(self, painter: QPainter, whole: QRect, row: OrderRow, selected: bool) -> None:
        """Paint the card, and then each part of the row in its place."""
        places = self._places(row, whole.width())
        card = whole.adjusted(_INDENT if row.inner else 0, 0, 0, 0)
        room = paint_card(painter, card, selected, theme.ACCENT if row.acting else "")
        if _has_number(row):
            box = QRect(room.left() - 6, room.top(), _SCORE + 4, room.height())
            font = theme.font(14 if len(row.score) < 4 else 10, True)
            paint_text(painter, box, row.score, font, theme.MUTED, CENTRE)
        self._paint_name(painter, row, places)
        self._paint_vitals(painter, row, places)
        painter.setFont(self._small_font)
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(places.notes, _WRAPPED, places.below)
        if row.track:
            paint_track(
                painter, whole, whole.bottom() - 11.5, row.track, theme.SIDES[row.look.side]
            )

    def _places(self, row: OrderRow, width: int) -> _Places:
        left = _MARGIN + _ICON + (_INDENT if row.inner else 0) + (_SCORE if _has_number(row) else 0)
        room = width - _MARGIN - left
        name = QRect(left, 3, room - (_ARROW if row.members else 0), _NAME_LINE)
        below = [row.score] if row.is_card else []
        name_width = _width(row.look.name, self._name_metrics) + _GAP
        numbers = _width(row.hit_points, self._number_metrics) + _GAP

        spare = room - numbers - (0 if row.look.health is None else _SHORTEST_BAR + _GAP)
        defences = row.defences if self._fits(row.defences, spare) else ""
        if not defences:
            below.append(row.defences)
        has_vitals = row.look.health is not None or row.hit_points or defences
        vitals = QRect(left, name.bottom() + 1, room, _LINE if has_vitals else 0)
        numbers += _width(defences, self._small_metrics)
        if row.track and name_width + numbers <= name.width():  # the track has the second line
            vitals = name.adjusted(name.width() - numbers, 0, 0, 0)
            name = name.adjusted(0, 0, -numbers - _GAP, 0)

        spare = name.width() - name_width
        beside = next((each for each in (row.status, row.states) if self._fits(each, spare)), "")
        if not beside:
            below.append(row.states)  # the outline says who is acting

        words = " · ".join(filter(None, below))
        notes = QRect(left, vitals.bottom() + 1, room, 0)
        if words:
            needed = self._small_metrics.boundingRect(notes, _WRAPPED, words)
            notes.setHeight(needed.height())
        height = notes.bottom() + (17 if row.track else 9)
        return _Places(name, beside, vitals, defences, words, notes, height)

    def _fits(self, text: str, room: int) -> bool:
        return _width(text, self._small_metrics) <= room

    def _paint_name(self, painter: QPainter, row: OrderRow, places: _Places) -> None:
        line = places.name
        side = theme.icon(_SIDE_ICONS[row.look.side], theme.SIDES[row.look.side])
        side.paint(painter, QRect(line.left() - _ICON - 1, line.top() + 2, 14, 14))
        # A name that is too long keeps its end, which has a copy's number or a group's count.
        paint_text(
            painter,
            line,
            row.look.name,
            self._name_font,
            theme.FAINT if row.look.out else theme.TEXT,
            cut=Qt.TextElideMode.ElideMiddle,
        )
        color = theme.ACCENT if row.acting else theme.MUTED
        paint_text(painter, line, places.beside, self._small_font, color, RIGHT)
        if row.members:
            arrow = QRect(places.notes.right() - _ARROW + 4, line.top(), _ARROW, _ARROW)
            theme.icon("chevron-up" if row.unfolded else "chevron-down").paint(painter, arrow)

    def _paint_vitals(self, painter: QPainter, row: OrderRow, places: _Places) -> None:
        """Paint the hit points, the defences at the right, and the bar in the room between."""
        line = places.vitals
        color = theme.FAINT if row.look.out else theme.TEXT
        health = row.look.health
        has_bar = line.top() > places.name.top()
        ink = color if has_bar or not health else theme.health_color(health).name()
        left = paint_text(painter, line, row.hit_points, self._number_font, ink)
        right = paint_text(painter, line, places.defences, self._small_font, color, RIGHT)
        if has_bar and health is not None:
            # Bars start and end alike where the texts allow, so that they can be compared.
            left = max(left + _GAP, 44) if left else 0
            right = (right // 12 + 1) * 12 + 2 if right else 0
            length = max(_SHORTEST_BAR - 12, line.width() - left - right)
            bar = QRectF(line.left() + left, line.center().y() - 1, length, 4)
            paint_health(painter, bar, health)


def _has_number(row: OrderRow) -> bool:
    return bool(row.score) and not (row.is_card or row.track)


def _width(text: str, metrics: QFontMetrics) -> int:
    """Return a width in which a text is not cut. Qt measures in fractions, and rounds them."""
    return metrics.horizontalAdvance(text) + 1 if text else 0
