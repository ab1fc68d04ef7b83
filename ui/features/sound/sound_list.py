"""A list of sounds and playlists, whose rows can be dragged, played and put to use."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import (
    QEvent,
    QMimeData,
    QModelIndex,
    QPoint,
    QPointF,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QDrag, QHoverEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from rules.numbers import plural
from ui.features.sound.desk import icon_name
from ui.kit import mime, theme
from ui.kit.cards import CENTRE, RIGHT, Index, as_card_list, paint_text
from ui.kit.keys import DELETE, ENTER
from ui.kit.widgets import tip
from vtt.queries.soundtrack import Playable
from vtt.records.soundtrack import Playlist
from vtt.text.running_time import running_time

ROW_HEIGHT = 26
_VERB_WIDTH = 66
_PLAY_WIDTH = 24


def _length(record: Playable) -> str:
    if isinstance(record, Playlist):
        return plural(len(record.tracks), "track")
    return running_time(record.seconds)


class SoundList(QListWidget):
    """The row under the pointer, and the current one, have two buttons: play, and a verb.

    Space is the first, Enter the second, and Delete asks for the selected rows to go.
    """

    play_wanted = Signal(object)  # a record
    verb_wanted = Signal(list)  # records
    removal_wanted = Signal(list)

    def __init__(self, name: str, verb_of: Callable[[Playable], str]) -> None:
        super().__init__()
        as_card_list(self, name)
        self.verb_of = verb_of
        self.records: Sequence[Playable] = ()
        self.playing: Collection[int] = ()
        self._drop_place: int | None = None
        self.setItemDelegate(_SoundRow(self))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setDragEnabled(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    @property
    def chosen(self) -> list[Playable]:
        return [self.records[row] for row in sorted(each.row() for each in self.selectedIndexes())]

    def fill(self, records: Sequence[Playable]) -> None:
        """List records. Those that were selected stay so, and the list stays where it was."""
        if records == self.records:
            return
        chosen = {each.id for each in self.chosen}
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.records = records
        for record in records:
            folder = "" if isinstance(record, Playlist) else record.folder
            QListWidgetItem(record.name, self).setToolTip(tip(f"{record.name}\n{folder}".strip()))
        self.choose(chosen)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def choose(self, record_ids: Collection[int]) -> None:
        """Select the records with those ids, and bring the first into view."""
        rows = [row for row, each in enumerate(self.records) if each.id in record_ids]
        self.clearSelection()
        if rows:
            self.setCurrentRow(rows[0])
        for row in rows:
            self.item(row).setSelected(True)

    def show_playing(self, record_ids: Collection[int]) -> None:
        if record_ids != self.playing:
            self.playing = record_ids
            self.viewport().update()

    def place_at(self, point: QPoint) -> int:
        """Return the row before which a drop at a point of the viewport would go."""
        index = self.indexAt(QPoint(1, point.y() + ROW_HEIGHT // 2))
        return index.row() if index.isValid() else self.count()

    def show_drag(self, point: QPoint | None) -> None:
        self._drop_place = None if point is None else self.place_at(point)
        self.viewport().update()

    def buttons_in(self, row: QRect) -> tuple[QRect, QRect]:
        """Return where a row has its play button and its verb."""
        verb = QRect(row.right() - _VERB_WIDTH - 2, row.y() + 3, _VERB_WIDTH, row.height() - 6)
        return QRect(verb.x() - _PLAY_WIDTH - 2, row.y(), _PLAY_WIDTH, row.height()), verb

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        rows = sorted(self.row(each) for each in items)
        return mime.packed(mime.SOUNDS, [self.records[row].id for row in rows])

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        """Drag the selected rows as an icon, which hides less of a slot than the rows would."""
        if chosen := self.chosen:
            drag = QDrag(self)
            drag.setMimeData(self.mimeData(self.selectedItems()))
            drag.setPixmap(theme.icon(icon_name(chosen[0]), theme.ACCENT).pixmap(24))
            drag.exec(Qt.DropAction.CopyAction)
            # Qt tells of no leaving after a drag, and the row would stay lit.
            self.viewportEvent(QHoverEvent(QEvent.Type.HoverLeave, QPointF(), QPointF(), QPointF()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._press_button(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and self._button_at(index, event) is None:
            self.play_wanted.emit(self.records[index.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chosen = self.chosen
        if chosen and event.key() == Qt.Key.Key_Space:
            self.play_wanted.emit(chosen[0])
        elif chosen and event.key() in ENTER:
            self.verb_wanted.emit(chosen)
        elif chosen and event.key() in DELETE:
            self.removal_wanted.emit(chosen)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drop_place is not None:
            y = max(0, self._drop_place * ROW_HEIGHT - self.verticalOffset() - 1)
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, y, self.viewport().width(), 2, QColor(theme.ACCENT))

    def _button_at(self, index: QModelIndex, event: QMouseEvent) -> int | None:
        buttons = enumerate(self.buttons_in(self.visualRect(index)))
        return next((at for at, box in buttons if box.contains(event.position().toPoint())), None)

    def _press_button(self, event: QMouseEvent) -> bool:
        """Carry out the button that is under a press, and return whether there was one."""
        index = self.indexAt(event.position().toPoint())
        is_click = index.isValid() and event.button() == Qt.MouseButton.LeftButton
        button = self._button_at(index, event) if is_click else None
        if button is None:
            return False
        record = self.records[index.row()]
        if button == 0:
            self.play_wanted.emit(record)
        else:
            self.verb_wanted.emit(self.chosen if record in self.chosen else [record])
        return True


class _SoundRow(QStyledItemDelegate):
    def __init__(self, view: SoundList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        record = view.records[index.row()]
        row = option.rect
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        is_playing = record.id in view.playing
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected or is_hovered:
            _fill(painter, row.adjusted(0, 0, 0, -1), theme.RAISED if is_selected else theme.CARD)
        icon = theme.icon(icon_name(record), theme.GOOD if is_playing else theme.MUTED)
        icon.paint(painter, QRect(row.x() + 5, row.y() + 5, 16, 16))
        room = row.adjusted(27, 0, -6, 0)
        if is_hovered or (is_selected and index.row() == view.currentRow()):
            play, verb = view.buttons_in(row)
            icon = theme.icon("stop" if is_playing else "play", theme.TEXT)
            icon.paint(painter, play.adjusted(3, 4, -3, -4))
            _fill(painter, verb, theme.EDGE)
            paint_text(painter, verb, view.verb_of(record), theme.font(11), theme.TEXT, CENTRE)
            room.setRight(play.left())
        else:
            taken = paint_text(painter, room, _length(record), theme.font(11), theme.MUTED, RIGHT)
            room.setRight(room.right() - taken - 6)
        ink = theme.GOOD if is_playing else theme.TEXT
        paint_text(painter, room, record.name, theme.font(13), ink)


def _fill(painter: QPainter, rect: QRect, color: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(QRectF(rect), 6, 6)
