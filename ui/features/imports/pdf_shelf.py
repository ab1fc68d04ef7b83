"""The thumbnails of a PDF's pages, or of its pictures, from which the GM picks."""

from collections.abc import Iterable

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from ui.kit import theme
from vtt.importers.pdfs import Pick

THUMBNAIL_SIDE = 256  # twice as shown, or small type turns into black bars
_CARD = QSize(148, 178)
_TICK_SIDE = 22
_MOST_THUMBNAILS = 200  # kept in memory

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Cards(QAbstractListModel):
    """A row for each page or picture, whose text is its caption."""

    def __init__(self, shelf: QListView) -> None:
        super().__init__(shelf)
        self.picks: list[Pick] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.picks)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        pick = self.picks[index.row()]
        if pick.picture is None:
            return str(pick.page + 1)
        return f"p. {pick.page + 1} · {pick.picture.width} × {pick.picture.height}"


class Shelf(QListView):
    """A grid of thumbnails. A click shows one, and its corner or Space ticks it."""

    current_changed = Signal(object)  # this shelf
    ticks_changed = Signal()
    thumbnails_wanted = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.ticked: set[int] = set()  # rows
        self.thumbnails: dict[int, QImage] = {}  # by row; null if it cannot be drawn
        self.placeholder = ""  # what it says while it is empty
        self._cards = _Cards(self)
        self._last_ticked = 0
        self.setAccessibleName(name)
        self.setModel(self._cards)
        self.setItemDelegate(_CardPainter(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumWidth(_CARD.width() + 12)

    @property
    def picks(self) -> list[Pick]:
        return self._cards.picks

    @property
    def current(self) -> Pick | None:
        index = self.currentIndex()
        return self.picks[index.row()] if index.isValid() else None

    def extend(self, picks: list[Pick]) -> None:
        """Add cards at the end. The very first becomes the current one."""
        if not picks:
            return
        self._cards.beginInsertRows(_ROOT, len(self.picks), len(self.picks) + len(picks) - 1)
        self.picks.extend(picks)
        self._cards.endInsertRows()
        if self.current is None:
            self.go_to(0)

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self._cards.index(row))

    def tick(self, rows: Iterable[int], ticked: bool) -> None:
        self.ticked = self.ticked.union(rows) if ticked else self.ticked.difference(rows)
        self.viewport().update()
        self.ticks_changed.emit()

    def row_to_draw(self) -> int | None:
        """Return the first row in view that has no thumbnail yet."""
        if not self.isVisible():
            return None
        in_view = self.viewport().rect()
        across = max(1, in_view.width() // _CARD.width())
        first = max(0, self.verticalOffset() // _CARD.height() - 1) * across
        last = first + (in_view.height() // _CARD.height() + 3) * across
        for row in range(first, min(last, len(self.picks))):
            is_in_view = self.visualRect(self._cards.index(row)).intersects(in_view)
            if is_in_view and row not in self.thumbnails:
                return row
        return None

    def keep_thumbnail(self, row: int, image: QImage) -> None:
        self.thumbnails[row] = image
        if len(self.thumbnails) > _MOST_THUMBNAILS:
            del self.thumbnails[max(self.thumbnails, key=lambda other: abs(other - row))]
        self.update(self._cards.index(row))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.current_changed.emit(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        point = event.position().toPoint()
        index = self.indexAt(point)
        if not index.isValid() or event.button() != Qt.MouseButton.LeftButton:
            return
        row = index.row()
        is_on_tick = tick_box(self.visualRect(index)).adjusted(-6, -6, 6, 6).contains(point)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            first, last = sorted((self._last_ticked, row))
            self.tick(range(first, last + 1), True)
        elif is_on_tick or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.tick([row], row not in self.ticked)
        self._last_ticked = row

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid():
            self.tick([index.row()], index.row() not in self.ticked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Space and row >= 0:
            self.tick([row], row not in self.ticked)
        else:
            super().keyPressEvent(event)

    def selectAll(self) -> None:
        self.tick(range(len(self.picks)), len(self.ticked) < len(self.picks))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.picks:
            self.thumbnails_wanted.emit()
            return
        with QPainter(self.viewport()) as painter:
            painter.setPen(QColor(theme.MUTED))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(
                self.viewport().rect().adjusted(20, 0, -20, 0), flags, self.placeholder
            )


def tick_box(card: QRect) -> QRect:
    """Return where a card's tick is."""
    return QRect(card.left() + 10, card.top() + 10, _TICK_SIDE, _TICK_SIDE)


class _CardPainter(QStyledItemDelegate):
    """Draws a thumbnail with its caption and its tick."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf)
        self._shelf = shelf

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _CARD

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = index.row()
        is_ticked = row in self._shelf.ticked
        is_current = row == self._shelf.currentIndex().row()
        card = QRectF(option.rect).adjusted(3, 3, -3, -3)
        painter.save()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        edge = theme.MUTED if is_current else theme.CARD
        painter.setPen(QPen(QColor(theme.ACCENT if is_ticked else edge), 1.5))
        painter.setBrush(QColor(theme.EDGE if is_current else theme.CARD))
        painter.drawRoundedRect(card, 8, 8)
        self._paint_thumbnail(painter, card.adjusted(7, 7, -7, -27), row)
        painter.setFont(theme.font(12))
        painter.setPen(QColor(theme.TEXT if is_current or is_ticked else theme.MUTED))
        caption = QRectF(card.left(), card.bottom() - 25, card.width(), 22)
        painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, index.data())
        _paint_tick(painter, QRectF(tick_box(option.rect)), is_ticked)
        painter.restore()

    def _paint_thumbnail(self, painter: QPainter, room: QRectF, row: int) -> None:
        image = self._shelf.thumbnails.get(row)
        if image is None:
            return
        if image.isNull():
            painter.setPen(QColor(theme.FAINT))
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, "Cannot be shown")
            return
        place = QRectF()
        place.setSize(
            image.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        place.moveCenter(room.center())
        painter.drawImage(place, image)


def _paint_tick(painter: QPainter, box: QRectF, is_ticked: bool) -> None:
    painter.setPen(QPen(QColor(theme.ACCENT if is_ticked else theme.MUTED), 1.5))
    painter.setBrush(QColor(theme.ACCENT if is_ticked else theme.PANEL))
    painter.drawRoundedRect(box, 6, 6)
    if is_ticked:
        painter.setPen(QPen(QColor(theme.INK), 2.4, c=Qt.PenCapStyle.RoundCap))
        corners = (QPointF(6, 11.5), QPointF(9.5, 15), QPointF(16, 7.5))
        painter.drawPolyline([box.topLeft() + corner for corner in corners])
