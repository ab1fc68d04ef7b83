"""The names by the tokens: how each looks, and which give way in a crowd."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap

from ui.kit import theme
from ui.render.kept_pixmaps import kept
from vtt.drawables.values import TokenView

WIDEST = 16  # a label, in heights of its type
_ONE_LINE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_BROKEN = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWrapAnywhere


class LabelLook(NamedTuple):
    """All that decides how a label is drawn."""

    text: str
    size: int
    ratio: float
    acting: bool
    dim: bool


class Plate(NamedTuple):
    """A label's text as it is set, and the size of the plate that it needs."""

    text: str
    flags: int
    width: int
    height: int


def precedence(piece: TokenView, selected: bool) -> int:
    """Return a rank by which the labels that matter most come first, and those of props last."""
    look = piece.look
    group = 16 * (not piece.acting) + 8 * (not selected) + 4 * bool(look.icon)
    group += 2 * (not piece.hero) + look.out
    return (group << 64) + piece.id


@lru_cache(maxsize=8192)
def plate_for(text: str, size: int, acting: bool) -> Plate:
    """Measure a name. A very long one is cut short, or wrapped for one who is acting."""
    _, metrics, line_height = _type(size, acting)
    margins = 2 * _padding(size)
    most = WIDEST * size - margins
    width = metrics.horizontalAdvance(text)
    if width <= most:
        return Plate(text, _ONE_LINE, width + margins, line_height + 2)
    if not acting:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, most)
    room = QRect(0, 0, most, 0)
    flags = _WRAPPED if metrics.boundingRect(room, _WRAPPED, text).width() <= most else _BROKEN
    words = metrics.boundingRect(room, flags, text)
    return Plate(text, flags, words.width() + margins, words.height() + 2)


@kept(megabytes=12)
def label_pixmap(look: LabelLook) -> QPixmap:
    """Return a name on its plate, in device pixels."""
    text, flags, width, height = plate_for(look.text, look.size, look.acting)
    padding = _padding(look.size)
    pixmap = _blank_plate(width, height, look._replace(text="")).copy()
    light = theme.MUTED if look.dim else theme.TEXT
    with QPainter(pixmap) as painter:
        painter.setFont(_type(look.size, look.acting)[0])
        painter.setPen(QColor(theme.INK if look.acting else light))
        painter.drawText(padding - 1, 0, width + 2 - 2 * padding, height, flags, text)
    pixmap.setDevicePixelRatio(1)
    return pixmap


@kept(megabytes=2)
def _blank_plate(width: int, height: int, look: LabelLook) -> QPixmap:
    plate = QRect(0, 0, width, height)
    pixmap = QPixmap(plate.size() * look.ratio)
    pixmap.setDevicePixelRatio(look.ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    dark = QColor(16, 18, 22, 150 if look.dim else 225)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ACCENT) if look.acting else dark)
        painter.drawRoundedRect(plate, _padding(look.size), _padding(look.size))
    return pixmap


def _padding(size: int) -> int:
    return round(size * 0.35)


@lru_cache(maxsize=64)
def _type(size: int, bold: bool) -> tuple[QFont, QFontMetrics, int]:
    """Return a font, its metrics, and the height of a line."""
    font = theme.font(size, bold)
    metrics = QFontMetrics(font)
    return font, metrics, metrics.boundingRect(QRect(), _ONE_LINE, "x").height()
