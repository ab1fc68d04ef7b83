"""The library's list: a row for each character, painted only when it is in view."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QMimeData, QPoint, QSize, Qt
from PySide6.QtGui import QDrag, QHelpEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from ui.kit import mime, theme
from ui.kit.cards import RIGHT, Index, as_card_list, paint_card, paint_text
from ui.kit.widgets import tip
from ui.render.token_art import face_pixmap
from ui.state.gifts import GiftDrops
from ui.state.live_campaign import LiveCampaign
from vtt.queries.library_search import summary_of
from vtt.records.characters import Character

_FACE_SIZE = 26


class Shelf(QListWidget):
    """The characters that a search has found. `aside` gives a word for the end of a row."""

    def __init__(self, live: LiveCampaign, aside: Callable[[Character], str]) -> None:
        super().__init__()
        self.aside = aside
        self._live = live
        as_card_list(self, "Library")
        self._ids: list[int] = []  # by row
        self.setUniformItemSizes(True)  # or each of thousands would be measured
        self.setDragEnabled(True)
        self.setItemDelegate(_RowPainter(live, self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        GiftDrops(live, self.viewport(), self._character_at)

    def fill(self, rows: list[tuple[int, str]]) -> None:
        """List characters, given their ids and names, without a signal."""
        self.blockSignals(True)
        self.clear()
        self._ids = [character_id for character_id, _ in rows]
        self.addItems([name for _, name in rows])
        self.blockSignals(False)

    def id_at(self, place: int) -> int:
        return self._ids[place]

    def _character_at(self, position: QPoint) -> int | None:
        place = self.indexAt(position).row()
        return self._ids[place] if place >= 0 else None

    def choose(self, character_id: int | None) -> None:
        """Make a character's row current, or none if it is not listed, without a signal."""
        self.blockSignals(True)
        self.setCurrentRow(self._ids.index(character_id) if character_id in self._ids else -1)
        self.blockSignals(False)

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        return mime.packed(mime.CHARACTER, self.id_at(self.row(items[0])))

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag = QDrag(self)
        drag.setMimeData(self.mimeData([self.currentItem()]))
        look = self._live.gm_views.look(self.id_at(self.currentRow()))
        drag.setPixmap(face_pixmap(look, 40, self.devicePixelRatioF()))
        drag.setHotSpot(QPoint(20, 20))
        drag.exec(Qt.DropAction.CopyAction)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, live: LiveCampaign, view: Shelf) -> None:
        super().__init__(view)
        self._live = live
        self._view = view

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        """Show a row's whole name and summary as its tooltip."""
        if event.type() != QEvent.Type.ToolTip or not index.isValid():
            return False
        summary = summary_of(self._live.campaign.sheet(self._view.id_at(index.row())))
        text = f"{index.data()}\n{summary}".strip()
        QToolTip.showText(event.globalPos(), tip(text), view, option.rect)
        return True

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 41 if self._live.campaign.game.system.library.summary else 35)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Draw a character's face, name and summary, and mark a hero as one."""
        character = self._live.campaign.get(Character, self._view.id_at(index.row()))
        room = paint_card(
            painter, option.rect, bool(option.state & QStyle.StateFlag.State_Selected)
        )
        face = face_pixmap(
            self._live.gm_views.look(character.id), _FACE_SIZE, painter.device().devicePixelRatioF()
        )
        painter.drawPixmap(room.left(), room.center().y() - _FACE_SIZE // 2 + 1, face)
        aside = self._view.aside(character) or ("hero" if character.role == "hero" else "")
        taken = paint_text(painter, room, aside, theme.font(12), theme.MUTED, RIGHT)
        room.adjust(_FACE_SIZE + 8, 0, -taken - 6, 0)
        if summary := summary_of(self._live.campaign.sheet(character.id)):
            paint_text(painter, room.adjusted(0, 15, 0, 2), summary, theme.font(11), theme.MUTED)
            room.adjust(0, -2, 0, -13)
        paint_text(painter, room, character.name, theme.font(13, True), theme.TEXT)
