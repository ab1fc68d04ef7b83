"""The thumbnails of the pictures that a search has found."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QAbstractListModel,
    QMimeData,
    QModelIndex,
    QObject,
    QPoint,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QDrag, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ui.controls.thumbnails import Thumbnails
from ui.kit import mime, theme
from ui.kit.cards import CENTRE, Index, as_card_list, paint_text
from ui.kit.widgets import tip
from vtt.importers.art_folders import ArtFile
from vtt.importers.art_index import ArtIndex, Found
from vtt.text.names import storable

_PAGE = 120  # rows are added as the GM scrolls, since Qt would lay out every one at each key
_LEAST_TILE = 76
_CAPTION = 16
_DRAGGED_SIDE = 72
_TOP = QModelIndex()


class _Rows(QAbstractListModel):
    def __init__(self, thumbnails: Thumbnails, parent: QObject) -> None:
        super().__init__(parent)
        self._thumbnails = thumbnails
        self._found = ArtIndex().search("")
        self.files: list[ArtFile] = []

    def show(self, found: Found) -> None:
        self.beginResetModel()
        self._found = found
        self.files = found.first(_PAGE)
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.files)

    def canFetchMore(self, parent: Index) -> bool:
        return not parent.isValid() and len(self.files) < self._found.count

    def fetchMore(self, parent: Index) -> None:
        files = self._found.first(2 * len(self.files))
        if len(files) > len(self.files):
            self.beginInsertRows(_TOP, len(self.files), len(files) - 1)
            self.files = files
            self.endInsertRows()

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        file = self.files[index.row()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return storable(file.name).replace("_", " ")
        if role == Qt.ItemDataRole.ToolTipRole:
            problem = self._thumbnails.problems.get(file.path)
            lines = file.name, file.folders, f"It cannot be used: {problem}." if problem else ""
            return tip(storable("\n".join(filter(None, lines))))
        return None


class Gallery(QListView):
    """Tiles that can be dragged onto the map. Only those in view have their thumbnails made."""

    def __init__(self) -> None:
        super().__init__()
        as_card_list(self, "Pictures")
        self.thumbnails = Thumbnails(self)
        self._rows = _Rows(self.thumbnails, self)
        self.setModel(self._rows)
        self.setItemDelegate(_Tile(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.thumbnails.ready.connect(self.viewport().update)
        self.verticalScrollBar().valueChanged.connect(self._want_only_those_in_view)

    @property
    def files(self) -> list[ArtFile]:
        """Those that are listed so far."""
        return self._rows.files

    @property
    def chosen(self) -> list[ArtFile]:
        return [self.files[row] for row in sorted(each.row() for each in self.selectedIndexes())]

    def show_found(self, found: Found) -> None:
        self._rows.show(found)
        self.scrollToTop()
        self._want_only_those_in_view()

    def drag_data(self, files: Sequence[ArtFile]) -> QMimeData:
        return mime.packed(mime.ART, [each.path for each in files])

    def startDrag(self, actions: Qt.DropAction) -> None:
        chosen = self.chosen
        drag = QDrag(self)
        drag.setMimeData(self.drag_data(chosen))
        if pixmap := self.thumbnails.pixmap(chosen[0].path):
            fit = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            pixmap = pixmap.scaled(_DRAGGED_SIDE, _DRAGGED_SIDE, *fit)
            drag.setPixmap(pixmap)
            drag.setHotSpot(QPoint(pixmap.width() // 2, pixmap.height() // 2))
        drag.exec(Qt.DropAction.CopyAction)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 1  # shown or not
        side = room // max(1, room // _LEAST_TILE)
        self.setGridSize(QSize(side, side + _CAPTION))
        super().resizeEvent(event)

    def _want_only_those_in_view(self) -> None:
        self.thumbnails.forget_wanted()
        self.viewport().update()


class _Tile(QStyledItemDelegate):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        card = option.rect.adjusted(2, 2, -2, -_CAPTION - 2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.ACCENT if selected else theme.RAISED))
        painter.setBrush(QColor(theme.EDGE if selected else theme.RAISED))
        painter.drawRoundedRect(card, 6, 6)
        path = self._gallery.files[index.row()].path
        self._gallery.thumbnails.paint(painter, card.adjusted(4, 4, -4, -4), path)
        caption = option.rect.adjusted(2, card.height() + 2, -2, -2)
        color = theme.TEXT if selected else theme.MUTED
        paint_text(painter, caption, index.data(), theme.font(11), color, CENTRE)
