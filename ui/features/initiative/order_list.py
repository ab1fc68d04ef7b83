"""The turn order's rows. Dragging one is a preview until it is let go."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QListWidget,
    QListWidgetItem,
)

from ui.features.initiative.row_painter import RowPainter
from ui.features.initiative.rows import OrderRow
from ui.kit import theme
from ui.kit.cards import Index, as_card_list
from ui.kit.keys import ENTER
from ui.kit.widgets import tip

_FOLD = 30  # the width of a group's arrow


class OrderList(QListWidget):
    """The list of a fight's rows. It changes nothing itself, but signals what the GM wants."""

    picked = Signal(OrderRow)
    rescore_wanted = Signal(OrderRow)
    menu_wanted = Signal(OrderRow)
    fold_wanted = Signal(OrderRow)
    moved = Signal(OrderRow, int)  # and its place among the others

    def __init__(self) -> None:
        super().__init__()
        as_card_list(self, "Turn order")
        self.rows: list[OrderRow] = []
        self._painter = RowPainter(self, lambda place: self.rows[place])
        self.setItemDelegate(self._painter)
        self._width = 0  # in which the rows were measured
        self._held: tuple[int, QPoint] | None = None  # the pressed row's place, and where
        self._gap: int | None = None  # while dragging, the place before which it would drop

    def show_rows(self, rows: list[OrderRow]) -> None:
        """Show these rows, and scroll to the acting one if the order or the turn has changed.

        Only rows that are new objects are described, measured and painted again.
        """
        if rows == self.rows:
            return
        shape = _shape(self.rows)
        for place, (was, row) in enumerate(zip(self._make_room(rows), rows, strict=True)):
            if was is row:
                continue
            item = self.item(place)
            if was is None or not _differ_only_in_time(was, row):
                _describe(item, row)
                self._measure(item, row)
            self.update(self.indexFromItem(item))
        self.executeDelayedItemsLayout()  # Qt would do it while painting, and then paint again
        if shape != _shape(rows):
            self._show_acting()

    def _make_room(self, rows: list[OrderRow]) -> list[OrderRow | None]:
        """Add or take items where rows have come or gone. Return the row that each had, if any."""
        old = self.rows
        alike = [_identity(was) == _identity(row) for was, row in zip(old, rows, strict=False)]
        head = [*alike, False].index(False)
        more = len(rows) - len(old)
        for _ in range(-more):
            self.takeItem(head)
        self.rows = rows
        self.insertItems(head, [""] * more)
        if more < 0:
            return [*old[:head], *old[head - more :]]
        return [*old[:head], *[None] * more, *old[head:]]

    def _measure(self, item: QListWidgetItem, row: OrderRow) -> None:
        """Keep a row's size in its item, from where Qt lays out hundreds without asking."""
        size = QSize(100, self._painter.height_of(row, self._width))
        if size != item.sizeHint():
            item.setSizeHint(size)
            self.scheduleDelayedItemsLayout()

    def dataChanged(self, top: Index, bottom: Index, roles: Sequence[int] = ()) -> None:
        """Paint only that row again. A list would lay out and paint all, even for a tooltip."""
        QAbstractItemView.dataChanged(self, top, bottom, list(roles))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._width != self.viewport().width():
            self._width = self.viewport().width()
            for place, row in enumerate(self.rows):
                self._measure(self.item(place), row)
        self._show_acting()

    def _show_acting(self) -> None:
        for place in (place for place, row in enumerate(self.rows) if row.acting):
            self.scrollToItem(self.item(place))

    def mark(self, character_id: int | None) -> None:
        """Highlight a character's row. It does not scroll, so the acting row stays in view."""
        places = [
            place
            for place, row in enumerate(self.rows)
            if character_id == row.character_id or character_id in row.members
        ]
        self.setAutoScroll(self.hasFocus())
        self.setCurrentRow(places[-1] if places else -1)

    def _drop(self, row: OrderRow, gap: int) -> None:
        self.moved.emit(row, sum(not each.inner and each != row for each in self.rows[:gap]))

    def _row_at(self, position: QPoint) -> OrderRow | None:
        place = self.indexAt(position).row()
        return self.rows[place] if place >= 0 else None

    def character_at(self, position: QPoint) -> int | None:
        """Return the one character whose row is at a point. A group's row has none."""
        row = self._row_at(position)
        return row.character_id if row and not row.members else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        row = self._row_at(at)
        if row and event.button() == Qt.MouseButton.LeftButton:
            if row.members and at.x() > self.viewport().width() - _FOLD:
                self.fold_wanted.emit(row)
                return
            self._held = (self.rows.index(row), at) if _can_reorder(row) else None
            self.picked.emit(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._held is None:
            return
        _, pressed_at = self._held
        far_enough = (at - pressed_at).manhattanLength() >= QApplication.startDragDistance()
        if self._gap is not None or far_enough:
            middles = (self.visualItemRect(self.item(i)).center().y() for i in range(self.count()))
            self._gap = sum(middle < at.y() for middle in middles)
            self.scrollToItem(self.item(min(self._gap, self.count() - 1)))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held = self._held
        gap = self._gap
        self._let_go()
        if held and gap is not None and held[0] < len(self.rows):
            self._drop(self.rows[held[0]], gap)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().x() > self.viewport().width() - _FOLD:
            self.mousePressEvent(event)
        elif row := self._row_at(event.position().toPoint()):
            self.rescore_wanted.emit(row)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if row := self._row_at(event.pos()):
            self.menu_wanted.emit(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        place = self.currentRow()
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()), 0)
        if event.key() == Qt.Key.Key_Escape:
            self._let_go()
        elif event.key() in ENTER and place >= 0:
            self.rescore_wanted.emit(self.rows[place])
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space) and place >= 0:
            self.fold_wanted.emit(self.rows[place])
        elif step and 0 <= place + step < len(self.rows):
            with_alt = event.modifiers() & Qt.KeyboardModifier.AltModifier
            if with_alt and place >= 0 and _can_reorder(self.rows[place]):
                outer = [row for row in self.rows if not row.inner]
                self.moved.emit(self.rows[place], outer.index(self.rows[place]) + step)
            else:
                self.picked.emit(self.rows[place + step])
                self.setCurrentRow(place + step)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None and self.count():
            near = self.visualItemRect(self.item(min(self._gap, self.count() - 1)))
            y = max(0, (near.top() if self._gap < self.count() else near.bottom() + 1) - 3)
            with QPainter(self.viewport()) as painter:
                painter.fillRect(QRect(0, y, near.width(), 2), QColor(theme.ACCENT))

    def _let_go(self) -> None:
        self._held = None
        self._gap = None
        self.viewport().update()


def _identity(row: OrderRow) -> tuple[int, bool]:
    return row.character_id, row.inner


def _shape(rows: list[OrderRow]) -> list[tuple[int, bool]]:
    return [(row.slot_id, row.acting) for row in rows if not row.inner]


def _differ_only_in_time(was: OrderRow, row: OrderRow) -> bool:
    """Return whether two rows read alike but for the count, which changes all of them at once."""
    if not (was.track and row.track):
        return False
    return was.track.words == row.track.words and vars(was) | {"track": row.track} == vars(row)


def _describe(item: QListWidgetItem, row: OrderRow) -> None:
    """Give a row its words, for a screen reader and a tooltip."""
    name = f"{row.look.name} ({row.look.side})"
    parts = row.score, name, row.hit_points, row.defences, row.status
    words = "  ".join(filter(None, parts))
    words += f"  {row.track.words}" if row.track else ""
    item.setData(Qt.ItemDataRole.AccessibleTextRole, words)
    how = "Drag to reorder."
    if row.score:
        how += f" Double-click to type {'a card' if row.is_card else 'a number'}."
    item.setToolTip(tip(words if row.track else f"{words}\n{how}"))


def _can_reorder(row: OrderRow) -> bool:
    """Return whether the GM may move a row. Phases give their own order."""
    return not (row.track or row.inner)
