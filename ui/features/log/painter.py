"""A log entry as a card, with its buttons."""

from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QPointF,
    QRect,
    QRectF,
    QSize,
    QSizeF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from rules.actions.answers import Answer
from rules.actions.log_lines import OUTCOMES
from rules.numbers import plural
from ui.features.log.entries import LogModel, footnote
from ui.kit import theme
from ui.kit.cards import Index, paint_card, paint_text
from ui.render.dice_art import DiceGrid, paint_dice
from vtt.campaign.campaign import Campaign
from vtt.drawables.dice import DieView, die_views
from vtt.queries.corrections import can_correct, open_offers
from vtt.records.log import LogEntry

_MOST_LINES = 12
_BUTTON_HEIGHT = 24
_HEADING_HEIGHT = 24
_DIE = 30  # pixels
_DICE_BESIDE = 3  # with more, a roll's words go under its dice
_WRAP = int(Qt.TextFlag.TextWordWrap)


class _Paragraph(NamedTuple):
    text: str
    font: QFont
    color: str
    dice: tuple[DieView, ...] = ()


class _Placed(NamedTuple):
    """A paragraph laid out in a width."""

    paragraph: _Paragraph
    grid: DiceGrid
    words: QRect
    height: int


class _Laid(NamedTuple):
    """An entry's paragraphs, with the entry, the width and the fullness that they are for."""

    made_from: object
    paragraphs: list[_Placed]


class EntryPainter(QStyledItemDelegate):
    """The delegate that measures and paints log entries, and takes clicks on their buttons."""

    pencil_clicked = Signal()
    offer_clicked = Signal(object, object)  # the entry, and its answers with that option taken

    def __init__(self, campaign: Campaign, model: LogModel, view: QListView) -> None:
        super().__init__(view)
        self._campaign = campaign
        self._model = model
        self._view = view
        self._laid: dict[int, _Laid] = {}  # by entry, of those that the model has
        model.modelReset.connect(self._forget_unlisted)
        model.rowsRemoved.connect(self._forget_unlisted)
        view.selectionModel().currentChanged.connect(self.sizeHintChanged)

    def _card_rect(self, index: Index) -> QRect:
        return self._view.visualRect(index).adjusted(0, self._heading_height(index), 0, 0)

    def _heading_height(self, index: Index) -> int:
        return _HEADING_HEIGHT if self._model.night_over(index.row()) else 0

    def pencil(self, index: Index) -> QRect | None:
        """Return where the button that corrects an entry is, while it can be corrected."""
        if not can_correct(self._campaign, self._model.entries[index.row()]):
            return None
        card = self._card_rect(index)
        return QRect(card.right() - 25, card.top() + 2, 24, 24)

    def offers(self, index: Index) -> list[tuple[QRect, tuple[Answer, ...]]]:
        """Return the buttons under the title, each with the answers that it would replay.

        They are the choices that nobody was made to wait for.
        """
        found = open_offers(self._campaign, self._model.entries[index.row()])
        if not found:
            return []
        card = self._card_rect(index)
        top = card.top() + 7 + self._laid_out(index)[0].height
        return [
            (
                QRect(
                    card.left() + 7,
                    top + place * _BUTTON_HEIGHT,
                    card.width() - 14,
                    _BUTTON_HEIGHT - 3,
                ),
                answers,
            )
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
        heights = (each.height for each in self._laid_out(index))
        buttons = len(open_offers(self._campaign, self._model.entries[index.row()]))
        return QSize(
            100, sum(heights) + buttons * _BUTTON_HEIGHT + 14 + self._heading_height(index)
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Paint any night's heading, then the card with its text and buttons."""
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        head = QRect(option.rect.topLeft(), QSize(option.rect.width(), self._heading_height(index)))
        paint_text(
            painter, head, self._model.night_over(index.row()), theme.font(12, True), theme.MUTED
        )
        room = paint_card(painter, option.rect.adjusted(0, head.height(), 0, 0), selected)
        top = room.top() + 1
        offers = self.offers(index)
        for place, (paragraph, grid, words, height) in enumerate(self._laid_out(index)):
            if -height <= top <= self._view.viewport().height():  # an entry can be pages long
                paint_dice(painter, QPointF(room.left(), top), grid, paragraph.dice)
                painter.setFont(paragraph.font)
                painter.setPen(QColor(paragraph.color))
                painter.drawText(words.translated(room.left(), top), _WRAP, paragraph.text)
            top += height
            if place == 0:
                top += len(offers) * _BUTTON_HEIGHT
        for box, answers in offers:
            _paint_offer(painter, box, answers[-1].text)
        if pencil := self.pencil(index):
            theme.icon("pencil-outline").paint(painter, pencil.adjusted(4, 4, -4, -4))

    def _laid_out(self, index: Index) -> list[_Placed]:
        """Return an entry's paragraphs. Qt asks for every entry's at each change to any."""
        entry = self._model.entries[index.row()]
        width = self._view.viewport().width()
        in_full = index == self._view.currentIndex()
        laid = self._laid.get(entry.id)
        if laid is None or laid.made_from != (entry, width, in_full):
            paragraphs = [
                _arranged(each, width - (16 if place else 36))  # the first leaves the pencil room
                for place, each in enumerate(_paragraphs(entry, in_full))
            ]
            laid = self._laid[entry.id] = _Laid((entry, width, in_full), paragraphs)
        return laid.paragraphs

    def _forget_unlisted(self) -> None:
        listed = {each.id for each in self._model.entries}
        self._laid = {key: laid for key, laid in self._laid.items() if key in listed}


def _paragraphs(entry: LogEntry, in_full: bool) -> list[_Paragraph]:
    """Return an entry's title, lines and footnote. One that no longer stands has no lines."""
    void = entry.undone or entry.corrected
    paragraphs = []
    if entry.title:
        font = theme.font(13, bold=True)
        font.setStrikeOut(void)
        color = theme.FAINT if void else theme.TEXT
        paragraphs.append(_Paragraph(entry.title[:200], font, color))
    if not void:
        paragraphs += _body(entry, in_full)
    if note := footnote(entry):
        paragraphs.append(_Paragraph(note, theme.font(11), theme.FAINT))
    return paragraphs


def _arranged(paragraph: _Paragraph, width: int) -> _Placed:
    """Return how a paragraph's dice are laid out, and the place of its words."""
    count = len(paragraph.dice)
    grid = DiceGrid.fitted(count, QSizeF(width, 2 * _DIE), _DIE, _DIE * 0.8)
    is_beside = 0 < count <= _DICE_BESIDE
    left = round(grid.width) + 5 if is_beside else 0
    metrics = QFontMetrics(paragraph.font)
    height = metrics.boundingRect(0, 0, width - left, 0, _WRAP, paragraph.text).height()
    top = max(0, (grid.height - height) / 2) if is_beside else grid.height
    words = QRect(left, round(top), width - left, height)
    return _Placed(paragraph, grid, words, max(round(grid.height), round(top) + height) + 1)


def _body(entry: LogEntry, in_full: bool) -> list[_Paragraph]:
    """Return an entry's lines. A long one shows only its results, unless asked for `in_full`.

    Then its rolls have their notation too.
    """
    has_summary = any(line.kind == "summary" for line in entry.lines)
    colors: dict[str, str] = dict.fromkeys(OUTCOMES, theme.ACCENT)
    if has_summary:
        colors["result"] = theme.TEXT
    # In a long entry, what came of it would be out of sight below the dice.
    first = ("summary", "condition") if has_summary else ()
    summary = [line for kind in first for line in entry.lines if line.kind == kind]
    shown = summary + [line for line in entry.lines if line.kind not in first]
    if len(shown) > _MOST_LINES and not in_full:
        results = [line for line in shown if line.kind in colors]
        shown = summary if summary and len(results) > _MOST_LINES else results
    some_rolled_here = any(line.by == "program" for line in entry.lines)
    paragraphs = []
    for line in shown:
        is_short = (line.dice or line.fate) and not in_full
        text = (line.sum or line.text if is_short else line.text)[:600]
        if some_rolled_here and line.by == "table":
            text += " (real)"
        color = theme.TEXT if line.fate else colors.get(line.kind, theme.MUTED)
        paragraphs.append(_Paragraph(text, theme.font(12), color, die_views(line.dice)))
    if len(shown) < len(entry.lines):
        more = plural(len(entry.lines) - len(shown), "more line")
        paragraphs.append(_Paragraph(f"Click for {more}", theme.font(11), theme.MUTED))
    return paragraphs


def _paint_offer(painter: QPainter, box: QRect, text: str) -> None:
    painter.setPen(QColor(theme.FAINT))
    painter.setBrush(QColor(theme.RAISED))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    theme.icon("clover", theme.GOOD).paint(painter, QRect(box.x() + 4, box.y() + 3, 15, 15))
    room = box.adjusted(23, 0, -3, 0)
    font = theme.font(12)
    # Whose it is and what it does are its two ends.
    fitted = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
    paint_text(painter, room, fitted, font, theme.TEXT)
