"""Lists whose rows are painted as cards."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ui.kit import mime, theme
from ui.kit.widgets import tip

Index = QModelIndex | QPersistentModelIndex
RECORD = Qt.ItemDataRole.UserRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def as_card_list(view: QListView, name: str) -> None:
    """Set a list up for cards: smooth scrolling, no sideways bar, and an accessible name."""
    view.setAccessibleName(name)
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setResizeMode(QListView.ResizeMode.Adjust)
    view.verticalScrollBar().setSingleStep(16)


def paint_card(painter: QPainter, rect: QRect, selected: bool, outline: str = "") -> QRect:
    """Paint a card's background, and return the room inside it."""
    card = QRectF(rect).adjusted(0.5, 0.5, -0.5, -4.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    edge = outline or (theme.FAINT if selected else "")
    painter.setPen(QPen(QColor(edge), 1) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.RAISED if selected else theme.CARD))
    painter.drawRoundedRect(card, 7, 7)
    return rect.adjusted(8, 4, -8, -8)


def paint_text(
    painter: QPainter,
    rect: QRect,
    text: str,
    font: QFont,
    color: str,
    align: Qt.AlignmentFlag = LEFT,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> int:
    """Paint one line, cut to fit, and return the width that it took."""
    if not text:
        return 0
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(text, cut, rect.width())
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(rect, align, shown)
    return metrics.horizontalAdvance(shown)


def paint_health(painter: QPainter, bar: QRectF, health: float) -> None:
    """Paint a bar filled to `health`, from 0 to 1."""
    radius = bar.height() / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.INK))
    painter.drawRoundedRect(bar, radius, radius)
    if health > 0:
        painter.setBrush(theme.health_color(health))
        width = max(bar.height(), bar.width() * health)
        painter.drawRoundedRect(QRectF(bar.x(), bar.y(), width, bar.height()), radius, radius)


class CardList(QListWidget):
    """A list of records as cards, each with a name and a line under it.

    Cards can be dragged if `dragged_as` names a MIME type.
    """

    def __init__(self, name: str, dragged_as: str = "") -> None:
        super().__init__()
        as_card_list(self, name)
        self._dragged_as = dragged_as
        self._rows: list[tuple[int, str, str]] = []
        self.setDragEnabled(bool(dragged_as))
        self.setItemDelegate(_TwoLineCard(self))
        self.setUniformItemSizes(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def chosen(self) -> int | None:
        """The id of the current record."""
        return None if self.currentRow() < 0 else self._rows[self.currentRow()][0]

    def choose(self, record_id: int | None) -> None:
        """Make a record current, or the first one if that record is not listed."""
        ids = [row[0] for row in self._rows]
        self.setCurrentRow(ids.index(record_id) if record_id in ids else 0)

    def fill(self, rows: list[tuple[int, str, str]]) -> None:
        """Show rows of (id, name, second line), keeping the current record."""
        if rows != self._rows:
            chosen = self.chosen
            self.clear()
            self._rows = rows
            for _, name, second_line in rows:
                item = QListWidgetItem(name, self)
                item.setData(RECORD, second_line)
                item.setToolTip(tip(name))
            self.choose(chosen)

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        return mime.packed(self._dragged_as, self._rows[self.row(items[0])][0])


class _TwoLineCard(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 45)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        room = paint_card(painter, option.rect, selected)
        upper = room.adjusted(0, 0, 0, -15)
        lower = room.adjusted(0, 17, 0, 0)
        paint_text(painter, upper, index.data(), theme.font(13, bold=True), theme.TEXT)
        paint_text(painter, lower, index.data(RECORD), theme.font(11), theme.MUTED)
