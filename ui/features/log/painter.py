"""A log entry as a card, with its buttons."""

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from rules.actions.cup import OUTCOMES, Answer
from rules.numbers import plural
from ui.features.log.entries import LogModel, footnote
from ui.kit import theme
from ui.kit.cards import Index, paint_card, paint_text
from vtt.campaign.campaign import Campaign
from vtt.queries.corrections import can_correct, open_offers

_LONG = 12
_BUTTON = _HEADING = 24
_WRAP = int(Qt.TextFlag.TextWordWrap)


class EntryPainter(QStyledItemDelegate):
    pencil_clicked = Signal()
    offer_clicked = Signal(object, object)  # the entry, and its answers with that option taken

    def __init__(self, campaign: Campaign, model: LogModel, view: QListView) -> None:
        super().__init__(view)
        self._campaign = campaign
        self._model = model
        self._view = view
        view.selectionModel().currentChanged.connect(lambda index: self.sizeHintChanged.emit(index))

    def _card(self, index: Index) -> QRect:
        return self._view.visualRect(index).adjusted(0, self._heading(index), 0, 0)

    def _heading(self, index: Index) -> int:
        return _HEADING * bool(self._model.night_over(index.row()))

    def pencil(self, index: Index) -> QRect | None:
        """Where the button that corrects an entry is, while it can be corrected."""
        if not can_correct(self._campaign, self._model.entries[index.row()]):
            return None
        card = self._card(index)
        return QRect(card.right() - 25, card.top() + 2, 24, 24)

    def offers(self, index: Index) -> list[tuple[QRect, tuple[Answer, ...]]]:
        """The buttons of the choices that nobody was made to wait for. They follow the title."""
        found = open_offers(self._campaign, self._model.entries[index.row()])
        card = self._card(index)
        top = card.top() + 7 + self._lines(index)[0][3] if found else 0
        return [
            (QRect(card.left() + 7, top + place * _BUTTON, card.width() - 14, _BUTTON - 3), answers)
            for place, answers in enumerate(found)
        ]

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            at = event.position().toPoint()
            pencil = self.pencil(index)
            if pencil and pencil.contains(at):
                self.pencil_clicked.emit()
            for place, answers in self.offers(index):
                if place.contains(at):
                    self.offer_clicked.emit(self._model.entries[index.row()], answers)
                    return True
        return False

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        heights = (height for _, _, _, height in self._lines(index))
        buttons = len(open_offers(self._campaign, self._model.entries[index.row()]))
        return QSize(100, sum(heights) + buttons * _BUTTON + 14 + self._heading(index))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        head = QRect(option.rect.topLeft(), QSize(option.rect.width(), self._heading(index)))
        paint_text(
            painter, head, self._model.night_over(index.row()), theme.font(12, True), theme.MUTED
        )
        room = paint_card(painter, option.rect.adjusted(0, head.height(), 0, 0), selected)
        top = room.top() + 1
        offers = self.offers(index)
        for place, (text, font, color, height) in enumerate(self._lines(index)):
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(QRect(room.left(), top, self._width(place), height), _WRAP, text)
            top += height + len(offers) * _BUTTON * (place == 0)
        for box, answers in offers:
            painter.setPen(QColor(theme.FAINT))
            painter.setBrush(QColor(theme.RAISED))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            theme.icon("clover", theme.GOOD).paint(painter, QRect(box.x() + 4, box.y() + 3, 15, 15))
            words = box.adjusted(23, 0, -3, 0)
            # Whose it is and what it does are its two ends.
            fitted = QFontMetrics(theme.font(12)).elidedText(
                answers[-1].text, Qt.TextElideMode.ElideMiddle, words.width()
            )
            paint_text(painter, words, fitted, theme.font(12), theme.TEXT)
        if pencil := self.pencil(index):
            theme.icon("pencil-outline").paint(painter, pencil.adjusted(4, 4, -4, -4))

    def _width(self, place: int) -> int:
        return self._view.viewport().width() - (16 if place else 36)

    def _lines(self, index: Index) -> list[tuple[str, QFont, str, int]]:
        entry = self._model.entries[index.row()]
        headed = any(line.kind == "summary" for line in entry.lines)
        colors = dict.fromkeys(OUTCOMES, theme.ACCENT)
        colors |= {"result": theme.TEXT} if headed else {}
        mixed = any(line.by == "program" for line in entry.lines)
        void = entry.undone or entry.corrected
        title = theme.font(13, bold=True)
        title.setStrikeOut(void)
        lines = [(entry.title[:200], title, theme.FAINT if void else theme.TEXT)] * bool(
            entry.title
        )
        # In a long entry, what came of it would be out of sight below the dice.
        first = ("summary", "condition") if headed else ()
        summary = [line for kind in first for line in entry.lines if line.kind == kind]
        shown = summary + [line for line in entry.lines if line.kind not in first]
        if len(shown) > _LONG and index != self._view.currentIndex():
            results = [line for line in shown if line.kind in colors]
            shown = summary if summary and len(results) > _LONG else results
        for line in () if void else shown:
            lines.append(
                (
                    line.text[:600] + " (real)" * (mixed and line.by == "table"),
                    theme.font(12),
                    colors.get(line.kind, theme.MUTED),
                )
            )
        if len(shown) < len(entry.lines) and not void:
            more = plural(len(entry.lines) - len(shown), "more line")
            lines.append((f"Click for {more}", theme.font(11), theme.MUTED))
        if note := footnote(entry):
            lines.append((note, theme.font(11), theme.FAINT))
        return [
            (
                text,
                font,
                color,
                QFontMetrics(font).boundingRect(0, 0, self._width(place), 0, _WRAP, text).height()
                + 1,
            )
            for place, (text, font, color) in enumerate(lines)
        ]
