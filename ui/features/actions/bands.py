"""The chance of each result of an action, side by side."""

from collections.abc import Mapping
from itertools import accumulate

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from rules.numbers import show_chance
from ui.kit import theme
from ui.kit.cards import CENTRE, paint_text


class Bands(QWidget):
    """A row of boxes, each with the name of a result and its chance."""

    def __init__(self) -> None:
        super().__init__()
        self._bands: Mapping[str, float] = {}
        self._is_exact = True
        self.setFixedHeight(42)
        self.hide()

    @property
    def chances(self) -> list[str]:
        return [show_chance(each, self._is_exact) for each in self._bands.values()]

    def show_bands(self, bands: Mapping[str, float], is_exact: bool = True) -> None:
        self._is_exact = is_exact
        self._bands = bands
        self.setAccessibleName(", ".join(map(" ".join, zip(bands, self.chances, strict=True))))
        self.setVisible(bool(bands))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = QFontMetrics(theme.font(11))
        widths = [max(36, metrics.horizontalAdvance(name)) for name in self._bands]
        edges = [0, *((self.width() + 3) * end // sum(widths) for end in accumulate(widths))]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (name, chance) in enumerate(self._bands.items()):
                box = QRect(edges[place], 3, edges[place + 1] - edges[place] - 3, 35)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.CARD))
                painter.drawRoundedRect(QRectF(box), 5, 5)
                words = box.adjusted(0, 2, 0, -19)
                figure = box.adjusted(0, 15, 0, -2)
                paint_text(painter, words, name, theme.font(11), theme.MUTED, CENTRE)
                color = theme.TEXT if chance else theme.FAINT
                paint_text(
                    painter, figure, self.chances[place], theme.font(13, True), color, CENTRE
                )
