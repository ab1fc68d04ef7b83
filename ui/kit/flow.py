"""A row of chips that wraps, which Qt has no layout for."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtWidgets import QSizePolicy

from ui.kit.chips import GAP, Chips


class FlowLayout(Chips):
    """Chips in rows, which wrap to the widget's width."""

    def __init__(self) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(100, self.heightForWidth(10_000))

    def _arrange(self) -> None:
        for chip, place in zip(self.chips, self._places(self.width()), strict=True):
            chip.setGeometry(place)
        self.updateGeometry()

    def _places(self, width: int) -> list[QRect]:
        """Return each chip's rectangle, were the widget this chip_width."""
        height = max((chip.sizeHint().height() for chip in self.chips), default=0)
        places = []
        x = y = 0
        for chip in self.chips:
            chip_width = min(chip.sizeHint().width(), width)
            if x and x + chip_width > width:
                x, y = 0, y + height + GAP
            places.append(QRect(x, y, chip_width, height))
            x += chip_width + GAP
        return places
