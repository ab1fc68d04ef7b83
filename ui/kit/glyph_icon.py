"""An icon that is one character of the icon font, and so is sharp at any size."""

from functools import cache, lru_cache

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from resources.icon_font import font_file

_FILL = 0.875  # of the icon's height, which leaves room for the font's bearings


@cache
def _family() -> str:
    font = QFontDatabase.addApplicationFontFromData(font_file().read_bytes())
    return QFontDatabase.applicationFontFamilies(font)[0]


def _paint_glyph(painter: QPainter, rect: QRect, character: str, color: str) -> None:
    font = QFont(_family())
    font.setPixelSize(max(1, round(_FILL * rect.height())))
    painter.save()
    painter.setOpacity(1)
    painter.setPen(QColor(color))
    painter.setFont(font)
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, character)
    painter.restore()


@lru_cache(maxsize=256)
def _pixmap(character: str, color: str, width: int, height: int) -> QPixmap:
    """Return a character alone. Buttons that lie over the map ask for theirs at each frame."""
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    if not pixmap.isNull():
        with QPainter(pixmap) as painter:
            _paint_glyph(painter, QRect(QPoint(), pixmap.size()), character, color)
    return pixmap


class GlyphEngine(QIconEngine):
    """Draws a character in one colour as a rule, one on a lit ground, and one when disabled."""

    def __init__(self, character: str, usual: str, lit: str, disabled: str) -> None:
        super().__init__()
        self._character = character
        self._usual = usual
        self._lit = lit
        self._disabled = disabled

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        _paint_glyph(painter, rect, self._character, self._color(mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return _pixmap(self._character, self._color(mode, state), size.width(), size.height())

    def _color(self, mode: QIcon.Mode, state: QIcon.State) -> str:
        if mode == QIcon.Mode.Disabled:
            return self._disabled
        is_lit = state == QIcon.State.On or mode != QIcon.Mode.Normal
        return self._lit if is_lit else self._usual
