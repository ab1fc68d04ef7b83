"""An icon that is one character of the icon font, and so is sharp at any size."""

from functools import cache

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from resources.icon_font import font_file

_FILL = 0.875  # of the icon's height, which leaves room for the font's bearings


@cache
def _family() -> str:
    font = QFontDatabase.addApplicationFontFromData(font_file().read_bytes())
    return QFontDatabase.applicationFontFamilies(font)[0]


class GlyphEngine(QIconEngine):
    """Draws a character in one colour as a rule, one on a lit ground, and one when disabled."""

    def __init__(self, character: str, usual: str, lit: str, disabled: str) -> None:
        super().__init__()
        self._character = character
        self._usual = usual
        self._lit = lit
        self._disabled = disabled

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(_family())
        font.setPixelSize(max(1, round(_FILL * rect.height())))
        painter.save()
        painter.setOpacity(1)
        painter.setPen(QColor(self._color(mode, state)))
        painter.setFont(font)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._character)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        if not pixmap.isNull():
            with QPainter(pixmap) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def _color(self, mode: QIcon.Mode, state: QIcon.State) -> str:
        if mode == QIcon.Mode.Disabled:
            return self._disabled
        is_lit = state == QIcon.State.On or mode != QIcon.Mode.Normal
        return self._lit if is_lit else self._usual
