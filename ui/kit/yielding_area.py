"""A list of rows that gives up height on a small screen, where a fixed one would not fit."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSizePolicy

from ui.kit.widgets import framed, growing

_LEAST_HEIGHT = 60


class YieldingArea(QScrollArea):
    """Rows that scroll. It asks for a height, and makes do with less where room is short."""

    def __init__(self, rows: QLayout) -> None:
        super().__init__()
        self._height = 0
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setWidget(growing(framed(rows)))

    def ask_for_height(self, height: int) -> None:
        self._height = height
        self.setMaximumHeight(height)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(super().minimumSizeHint().width(), min(self._height, _LEAST_HEIGHT))
