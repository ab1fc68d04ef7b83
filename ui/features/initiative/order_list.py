"""The turn order's rows. Dragging one is a preview until it is let go."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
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
    QApplication,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ui.features.initiative.phase_chart import paint_track
from ui.features.initiative.rows import OrderRow
from ui.kit import theme
from ui.kit.cards import CENTRE, RIGHT, Index, as_card_list, paint_card, paint_health, paint_text
from ui.kit.keys import ENTER
from ui.kit.widgets import tip

_FOLD = 30  # the width of a group's arrow
_SIDE_ICONS = {"party": "shield", "enemy": "sword-cross", "neutral": "circle-outline"}


class OrderList(QListWidget):
    picked = Signal(OrderRow)
    rescore_wanted = Signal(OrderRow)
    menu_wanted = Signal(OrderRow)
    fold_wanted = Signal(OrderRow)
    moved = Signal(OrderRow, int)  # and its place among the others

    def __init__(self) -> None:
        super().__init__()
        as_card_list(self, "Turn order")
        self.rows: list[OrderRow] = []
        self.setItemDelegate(_RowPainter(self))
        self._held: tuple[int, QPoint] | None = None
        self._gap: int | None = None

    def show_rows(self, rows: list[OrderRow]) -> None:
        shape = [(row.slot_id, row.acting) for row in self.rows if not row.inner]
        while self.count() > len(rows):  # first: Qt may measure the rows that are left
            self.takeItem(self.count() - 1)
        self.rows = rows
        self.addItems([""] * (len(rows) - self.count()))
        for place, row in enumerate(rows):
            words = f"{row.score}  {row.look.name} ({row.look.side})  {row.status}".strip()
            words += f"  {row.track.words}" if row.track else ""
            self.item(place).setData(Qt.ItemDataRole.AccessibleTextRole, words)
            how = "Drag to reorder." + " Double-click to type a number." * bool(row.score)
            self.item(place).setToolTip(tip(words if row.track else f"{words}\n{how}"))
        self.scheduleDelayedItemsLayout()
        if shape != [(row.slot_id, row.acting) for row in rows if not row.inner]:
            self._show_acting()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_acting()

    def _show_acting(self) -> None:
        for place in (place for place, row in enumerate(self.rows) if row.acting):
            self.scrollToItem(self.item(place))

    def mark(self, character_id: int | None) -> None:
        """Without scrolling: the acting row stays in view."""
        places = [
            i for i, row in enumerate(self.rows) if character_id in (row.character_id, *row.members)
        ]
        self.setAutoScroll(self.hasFocus())
        self.setCurrentRow(places[-1] if places else -1)

    def _place(self, row: OrderRow, gap: int) -> None:
        self.moved.emit(row, sum(not each.inner and each != row for each in self.rows[:gap]))

    def _row_at(self, position: QPoint) -> OrderRow | None:
        place = self.indexAt(position).row()
        return self.rows[place] if place >= 0 else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and (row := self._row_at(at)):
            if row.members and at.x() > self.viewport().width() - _FOLD:
                self.fold_wanted.emit(row)
                return
            self._held = None if row.track or row.inner else (self.rows.index(row), at)
            self.picked.emit(row)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._held is None:
            return
        if (
            self._gap is not None
            or (at - self._held[1]).manhattanLength() >= QApplication.startDragDistance()
        ):
            middles = (self.visualItemRect(self.item(i)).center().y() for i in range(self.count()))
            self._gap = sum(middle < at.y() for middle in middles)
            self.scrollToItem(self.item(min(self._gap, self.count() - 1)))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held = self._held
        gap = self._gap
        self._let_go()
        if held and gap is not None and held[0] < len(self.rows):
            self._place(self.rows[held[0]], gap)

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
            if (
                event.modifiers() & Qt.KeyboardModifier.AltModifier
                and place >= 0
                and not (self.rows[place].track or self.rows[place].inner)
            ):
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
        self._held = self._gap = None
        self.viewport().update()


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: OrderList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 34 if self._view.rows[index.row()].track else 40)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._view.rows[index.row()]
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        room = paint_card(
            painter,
            option.rect.adjusted(18 * row.inner, 0, 0, 0),
            selected,
            theme.ACCENT if row.acting else "",
        )
        if row.members:
            arrow = QRect(room.right() - 14, option.rect.top() + (1 if row.track else 9), 18, 18)
            theme.icon("chevron-up" if row.unfolded else "chevron-down").paint(painter, arrow)
            room.setRight(room.right() - 18)
        if row.track:
            self._paint_phases(painter, option.rect, row)
            return
        score = QRect(room.left() - 5, room.top(), 31, room.height())
        paint_text(
            painter,
            score,
            row.score,
            theme.font(14 if len(row.score) < 4 else 10, True),
            theme.MUTED,
            CENTRE,
        )
        room.setLeft(room.left() + (28 if row.score else 0))
        _paint_side(painter, room.left() - 1, room.center().y(), row)
        line = QRect(room.left() + 17, room.top(), room.width() - 17, 19)
        names = line.adjusted(0, 0, -line.width() // 3 if row.status and not row.members else 0, 0)
        color = theme.FAINT if row.look.out else theme.TEXT
        taken = paint_text(painter, names, row.look.name, theme.font(13, True), color)
        color = theme.ACCENT if row.acting else theme.MUTED
        paint_text(
            painter, line.adjusted(taken + 8, 0, 0, 0), row.status, theme.font(12), color, RIGHT
        )
        paint_health(
            painter, QRectF(line.left(), room.bottom() - 5, line.width(), 4), row.look.health or 0
        )

    def _paint_phases(self, painter: QPainter, rect: QRect, row: OrderRow) -> None:
        assert row.track is not None
        line = QRect(
            rect.left() + 22, rect.top() + 1, rect.width() - 64 - 18 * bool(row.members), 15
        )
        _paint_side(painter, rect.left() + 6, line.center().y(), row)
        color = theme.FAINT if row.look.out else theme.TEXT
        taken = paint_text(painter, line, row.look.name, theme.font(12, True), color)
        color = theme.ACCENT if row.acting else theme.MUTED
        paint_text(painter, line.adjusted(taken + 6, 0, 0, 0), row.status, theme.font(11), color)
        paint_health(painter, QRectF(line.right() + 5, line.top() + 6, 30, 4), row.look.health or 0)
        paint_track(painter, rect, rect.top() + 22.5, row.track, theme.SIDES[row.look.side])


def _paint_side(painter: QPainter, left: int, middle: int, row: OrderRow) -> None:
    icon = theme.icon(_SIDE_ICONS[row.look.side], theme.SIDES[row.look.side])
    icon.paint(painter, QRect(left, middle - 6, 14, 14))
