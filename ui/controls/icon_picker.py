"""Picks one of the Material Design icons by its picture."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from rules.loading.icons import icon_names
from ui.kit import theme
from ui.kit.cards import RECORD
from ui.kit.widgets import Label, column, row, tip

_MOST_SHOWN = 120
_SIZE = 24
_USUAL = """alert-circle skull coffin sleep flash snail ghost fire snowflake water
biohazard virus bandage heart-broken eye-off ear-hearing-off volume-off brain emoticon-angry
emoticon-confused emoticon-sick handcuffs link-variant spider-web shield shield-off sword
arm-flex run-fast incognito target weight food-off glass-mug-variant star auto-fix clover
bottle-tonic-skull"""


def _picture_of(name: str) -> QIcon:
    """Return an icon that is lit when it is selected. The theme's would go dark."""
    icon = QIcon()
    for mode, color in ((QIcon.Mode.Normal, theme.TEXT), (QIcon.Mode.Selected, theme.ACCENT)):
        icon.addPixmap(theme.icon(name, color).pixmap(2 * _SIZE), mode)
    return icon


class IconPicker(QWidget):
    """Icons that suit a condition, and a search through all. `name` is the one picked."""

    picked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.search = QLineEdit(placeholderText="Search: heart, eye, fire…")
        self.search.setAccessibleName("Search the icons")
        self.caption = Label(name, "muted")
        self.caption.setFixedWidth(110)
        self.icons = QListWidget()
        self.icons.setAccessibleName("Icon")
        self.icons.setViewMode(QListWidget.ViewMode.IconMode)
        self.icons.setMovement(QListWidget.Movement.Static)
        self.icons.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.icons.setIconSize(QSize(_SIZE, _SIZE))
        self.icons.setFixedHeight(3 * (_SIZE + 6) + 4)
        self.icons.setStyleSheet(
            f"::item:selected {{ border: 1px solid {theme.ACCENT}; border-radius: 5px }}"
        )
        self.setLayout(column(row(self.search, self.caption), self.icons, spacing=4))
        self.search.textChanged.connect(self._search)
        self.icons.itemSelectionChanged.connect(self._pick)

    def display(self, name: str) -> None:
        """Show an icon as the one picked, without emitting `picked`."""
        self.name = name
        self.caption.setText(name)
        if self.isVisible():
            self._search(self.search.text())

    def showEvent(self, event: QShowEvent) -> None:
        self._search(self.search.text())

    def _search(self, text: str) -> None:
        words = text.casefold().split()
        names = list(dict.fromkeys([self.name, *_USUAL.split()]))
        if words:
            matching = (name for name in icon_names() if all(word in name for word in words))
            names = sorted(
                matching, key=lambda name: (words[0] not in name.split("-"), len(name), name)
            )
        self.icons.clear()
        for name in names[:_MOST_SHOWN]:
            item = QListWidgetItem(_picture_of(name), "", self.icons)
            item.setData(RECORD, name)
            item.setToolTip(tip(name))
            item.setSizeHint(QSize(_SIZE + 8, _SIZE + 6))
            if name == self.name:
                self.icons.setCurrentItem(item)

    def _pick(self) -> None:
        for item in self.icons.selectedItems():
            if item.data(RECORD) != self.name:
                self.name = item.data(RECORD)
                self.caption.setText(self.name)
                self.picked.emit()
