"""Parts that give up height and scroll on a small screen, where they would not fit whole."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent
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


class YieldingBody(YieldingArea):
    """The middle of a card: as high as its content, unless the card is given less."""

    def __init__(self, content: QLayout) -> None:
        self._content = content
        super().__init__(content)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max(self._content.totalHeightForWidth(width), self._content.minimumSize().height())

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # the arrows are the card's
