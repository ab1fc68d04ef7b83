"""One line of chips, whose height never changes. Those that do not fit go into a menu."""

from PySide6.QtWidgets import QMenu

from ui.kit.chips import GAP, Chips
from ui.kit.widgets import button


class Strip(Chips):
    """A single line of chips, ending in a More menu when they do not all fit."""

    def __init__(self) -> None:
        super().__init__()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_the_rest)
        self.more = button("More…", lambda: None, "chip")
        self.more.setMenu(self._menu)
        self.more.setParent(self)
        self.more.ensurePolished()
        self.setFixedHeight(self.more.sizeHint().height())

    def _arrange(self) -> None:
        widths = [chip.sizeHint().width() for chip in self.chips]
        crowded = sum(widths) + GAP * (len(widths) - 1) > self.width()
        room = self.width()
        if crowded:
            room -= self.more.sizeHint().width() + GAP
        x = 0
        for chip, width in zip(self.chips, widths, strict=True):
            chip.setGeometry(x, 0, width, self.height())
            chip.setVisible(x + width <= room)
            x += width + GAP
        self.more.setGeometry(room + GAP, 0, self.width() - room - GAP, self.height())
        self.more.setVisible(crowded)

    def _list_the_rest(self) -> None:
        self._menu.clear()
        hidden = [chip for chip in self.chips if chip.isHidden()]
        for chip in hidden:
            self._menu.addAction(chip.text(), chip.click)
        chip_actions = [action for chip in hidden for action in chip.actions()]
        if chip_actions:
            self._menu.addSeparator()
            self._menu.addActions(chip_actions)
