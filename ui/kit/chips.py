"""What the two ways of laying out chips share."""

from collections.abc import Iterable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

GAP = 4


class Chips(QWidget):
    """A widget that holds small buttons, called chips. A subclass arranges them."""

    def __init__(self) -> None:
        super().__init__()
        self.chips: list[QPushButton] = []

    def fill(self, chips: Iterable[QPushButton]) -> None:
        """Replace all the chips."""
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = list(chips)
        for chip in self.chips:
            chip.setParent(self)
            chip.show()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        raise NotImplementedError
