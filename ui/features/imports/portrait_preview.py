"""Shows which character each of a folder of portraits would go to, and lets the GM change that."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QCompleter,
    QDialog,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from rules.numbers import plural
from ui.controls.thumbnails import Thumbnails
from ui.kit import theme
from ui.kit.cards import Index
from ui.kit.forms import combo, tick
from ui.kit.widgets import Label, button, column, growing, row, tip
from vtt.importers.art_folders import ArtFile
from vtt.records.characters import Character
from vtt.text.names import storable

_HEADINGS = "", "File", "Goes to", ""
_PICTURE, _FILE, _WHO, _REMARK = range(4)
_NOBODY = 0
_ROW_HEIGHT = 44
_TOP = QModelIndex()


class _Matches(QAbstractTableModel):
    """A row for each file, with the character that it goes to. No character has two."""

    def __init__(
        self,
        files: Sequence[ArtFile],
        characters: Sequence[Character],
        matched: Mapping[ArtFile, int],
        thumbnails: Thumbnails,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.files = sorted(files, key=lambda each: each not in matched)
        self.characters = {each.id: each for each in characters}
        self.matched = dict(matched)
        self.thumbnails = thumbnails
        self.are_figures = False

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.files)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(_HEADINGS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft
        is_heading = (
            orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        )
        return _HEADINGS[section] if is_heading else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() != _WHO:
            return Qt.ItemFlag.ItemIsEnabled
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        file = self.files[index.row()]
        who = self.characters.get(self.matched.get(file, _NOBODY))
        problem = self.thumbnails.problems.get(file.path, "")
        remark = self._remark_on(who) if who else ""
        if role == Qt.ItemDataRole.DisplayRole:
            name = who.name if who else "Choose…"
            return ("", storable(file.name), name, "cannot be read" if problem else remark)[
                index.column()
            ]
        if role == Qt.ItemDataRole.ForegroundRole and index.column() in (_WHO, _REMARK):
            return QColor(theme.ACCENT if who and index.column() == _WHO else theme.MUTED)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(storable(f"{file.path}\n{problem}".strip()))
        return None

    def _remark_on(self, character: Character) -> str:
        if self.are_figures:
            return "replaces a token" if character.figure else ""
        return "replaces a portrait" if character.picture else ""

    def take_as_figures(self, are_figures: bool) -> None:
        self.are_figures = are_figures
        self._show_matches()

    def give(self, place: int, character_id: int) -> None:
        """Match a row to a character, who gives up any other file, or to nobody."""
        file = self.files[place]
        self.matched = {
            f: who for f, who in self.matched.items() if f != file and who != character_id
        }
        if character_id != _NOBODY:
            self.matched[file] = character_id
        self._show_matches()

    def _show_matches(self) -> None:
        self.dataChanged.emit(self.index(0, _WHO), self.index(len(self.files) - 1, _REMARK))


class _Cells(QStyledItemDelegate):
    """Draws the thumbnails, and edits a match in a list that can be typed into."""

    def __init__(self, matches: _Matches) -> None:
        super().__init__(matches)
        self._matches = matches

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.column() == _PICTURE:
            path = self._matches.files[index.row()].path
            self._matches.thumbnails.paint(painter, option.rect.adjusted(3, 3, -3, -3), path)
        else:
            super().paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        names = {each.id: each.name for each in self._matches.characters.values()}
        chosen = self._matches.matched.get(self._matches.files[index.row()])
        box = combo("Character", {_NOBODY: "Nobody", **names}, chosen)
        box.setParent(parent)
        box.setEditable(True)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if completer := box.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        box.activated.connect(lambda: self._finish(box))
        if line := box.lineEdit():  # the list of completions keeps Enter from the table
            line.returnPressed.connect(lambda: self._finish(box))
        return box

    def _finish(self, editor: QWidget) -> None:
        if editor.isVisible():
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QComboBox) and (line := editor.lineEdit()):
            line.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Take the name that was chosen, or else the first that has what was typed."""
        assert isinstance(editor, QComboBox)
        typed = editor.currentText().strip()
        place = editor.currentIndex()
        if typed != editor.itemText(place):
            place = editor.findText(typed, Qt.MatchFlag.MatchFixedString)
        if place < 0:
            place = editor.findText(typed, Qt.MatchFlag.MatchContains)
        if place >= 0:
            self._matches.give(index.row(), editor.itemData(place))


class PortraitPreview(QDialog):
    """A window that lists portraits beside their characters. It changes nothing itself."""

    chosen = Signal(object, bool)  # characters' ids by their files, and whether those are figures
    import_wanted = Signal()  # the pictures are maps after all

    def __init__(
        self,
        files: Sequence[ArtFile],
        characters: Sequence[Character],
        matched: Mapping[ArtFile, int],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Portraits")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._thumbnails = Thumbnails(self)
        self._matches = _Matches(files, characters, matched, self._thumbnails, self)
        self.table = self._make_table()
        self._thumbnails.ready.connect(self.table.viewport().update)
        self._count = Label(role="muted")
        self._apply = button("Set the portraits", self._finish, "primary")
        as_maps = button("They are maps", self._import, hint="Import each as a scene")
        foot = row(growing(self._count), as_maps, button("Cancel", self.close), self._apply)
        about = Label(
            "Each picture is matched to a character by its name. Click a match to change it.",
            wrap=True,
        )
        self.from_above = tick("They are tokens, drawn from above. Keep the portraits.")
        self.from_above.toggled.connect(self._matches.take_as_figures)
        self.setLayout(column(about, self.table, self.from_above, foot, margins=(14, 12)))
        self._matches.dataChanged.connect(self._show_count)
        self._show_count()
        self.resize(640, 520)

    def _make_table(self) -> QTableView:
        table = QTableView()
        table.setAccessibleName("Portraits")
        table.setModel(self._matches)
        table.setItemDelegate(_Cells(self._matches))
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        triggers = QAbstractItemView.EditTrigger
        table.setEditTriggers(triggers.AnyKeyPressed | triggers.EditKeyPressed)
        table.clicked.connect(lambda index: self._edit(index.row()))
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        table.setColumnWidth(_PICTURE, _ROW_HEIGHT + 8)
        table.setColumnWidth(_REMARK, 135)
        for each in (_FILE, _WHO):
            table.horizontalHeader().setSectionResizeMode(each, QHeaderView.ResizeMode.Stretch)
        table.setCurrentIndex(self._matches.index(0, _WHO))
        return table

    def _edit(self, place: int) -> None:
        index = self._matches.index(place, _WHO)
        self.table.setCurrentIndex(index)
        self.table.edit(index)

    def _show_count(self) -> None:
        count = len(self._matches.matched)
        self._count.setText(f"{count:,} of {plural(len(self._matches.files), 'picture')} matched")
        self._apply.setEnabled(count > 0)
        self._apply.setText("Set the tokens" if self._matches.are_figures else "Set the portraits")

    def _finish(self) -> None:
        self.table.setCurrentIndex(_TOP)  # which takes in a name that is half typed
        self.chosen.emit(self._matches.matched, self._matches.are_figures)
        self.close()

    def _import(self) -> None:
        self.import_wanted.emit()
        self.close()

    def done(self, result: int) -> None:
        self._thumbnails.close()
        super().done(result)
