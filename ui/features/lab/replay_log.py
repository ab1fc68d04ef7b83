"""The log beside a fight of the lab that is being watched."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from rules.actions.log_lines import OUTCOMES
from ui.kit import theme
from ui.kit.cards import Index, as_card_list, paint_card
from vtt.lab.recording import Moment

_WRAP = int(Qt.TextFlag.TextWordWrap)
_YET_TO_COME = 0.4  # how opaque the cards after the present one are


class ReplayLog(QListWidget):
    """A card for each moment of a fight. The current one is on the map."""

    def __init__(self) -> None:
        super().__init__()
        as_card_list(self, "The fight’s log")
        self.moments: Sequence[Moment] = ()
        self.setItemDelegate(_MomentCard(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def fill(self, moments: Sequence[Moment]) -> None:
        self.moments = moments
        self.addItems([each.title for each in moments])

    def go_to(self, place: int) -> None:
        """Make a moment the current one. One that was clicked stays under the pointer."""
        if place != self.currentRow():
            self.setCurrentRow(place)
            self.scrollTo(self.currentIndex(), QListWidget.ScrollHint.PositionAtCenter)
        self.viewport().update()


class _MomentCard(QStyledItemDelegate):
    def __init__(self, log: ReplayLog) -> None:
        super().__init__(log)
        self._log = log

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        heights = (self._height(text, font) for text, font, _ in self._paragraphs(index))
        return QSize(100, sum(heights) + 13)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        is_current = index.row() == self._log.currentRow()
        painter.save()
        painter.setOpacity(_YET_TO_COME if index.row() > self._log.currentRow() else 1)
        room = paint_card(painter, option.rect, is_current, theme.ACCENT if is_current else "")
        top = room.top()
        for text, font, color in self._paragraphs(index):
            box = QRect(room.left(), top, room.width(), self._height(text, font))
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(box, _WRAP, text)
            top += box.height()
        painter.restore()

    def _paragraphs(self, index: Index) -> Iterator[tuple[str, QFont, str]]:
        """Yield a moment's title and lines, each with its font and colour."""
        moment = self._log.moments[index.row()]
        if moment.title:
            yield moment.title, theme.font(13, bold=True), theme.TEXT
        for line in moment.lines:
            if line.text:
                color = theme.ACCENT if line.kind in OUTCOMES else theme.MUTED
                yield line.text, theme.font(12), color

    def _height(self, text: str, font: QFont) -> int:
        width = self._log.viewport().width() - 16
        return QFontMetrics(font).boundingRect(0, 0, width, 0, _WRAP, text).height() + 1
