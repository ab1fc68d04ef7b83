"""One line of chips, whose height never changes. Those that do not fit go into a menu."""

from collections.abc import Iterable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ui.kit.widgets import button

_GAP = 4


class Strip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chips: list[QPushButton] = []
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_the_rest)
        self.more = button("More…", lambda: None, "chip")
        self.more.setMenu(self._menu)
        self.more.setParent(self)
        self.more.ensurePolished()
        self.setFixedHeight(self.more.sizeHint().height())

    def fill(self, chips: Iterable[QPushButton]) -> None:
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = list(chips)
        for chip in self.chips:
            chip.setParent(self)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        widths = [chip.sizeHint().width() for chip in self.chips]
        crowded = sum(widths) + _GAP * (len(widths) - 1) > self.width()
        room = self.width() - (self.more.sizeHint().width() + _GAP) * crowded
        x = 0
        for chip, width in zip(self.chips, widths, strict=True):
            chip.setGeometry(x, 0, width, self.height())
            chip.setVisible(x + width <= room)
            x += width + _GAP
        self.more.setGeometry(room + _GAP, 0, self.width() - room - _GAP, self.height())
        self.more.setVisible(crowded)

    def _list_the_rest(self) -> None:
        self._menu.clear()
        hidden = [chip for chip in self.chips if chip.isHidden()]
        for chip in hidden:
            self._menu.addAction(chip.text(), chip.click)
        if own := [action for chip in hidden for action in chip.actions()]:
            self._menu.addSeparator()
            self._menu.addActions(own)
