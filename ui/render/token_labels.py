"""The names by the tokens: how each looks, and which give way in a crowd."""

import math
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QGraphicsLineItem, QGraphicsPixmapItem, QGraphicsScene

from ui.kit import theme
from ui.render.token_art import rim_color
from vtt.drawables.values import TokenView

WIDEST = 16  # a label, in heights of its type
_DEPTH = 3  # over all tokens
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_BROKEN = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWrapAnywhere


@dataclass(frozen=True)
class LabelLook:
    """All that decides how a label is drawn."""

    text: str
    size: int
    ratio: float
    acting: bool
    dim: bool


def precedence(piece: TokenView, selected: bool) -> tuple[int, ...]:
    """Return a key by which the labels that matter most come first, and those of props last."""
    look = piece.look
    return not piece.acting, not selected, bool(look.icon), not piece.hero, look.out, piece.id


@lru_cache(maxsize=1024)
def label_pixmap(look: LabelLook) -> QPixmap:
    """Return a name on a plate. A very long one is cut short, or wrapped for one who is acting."""
    font = theme.font(look.size, look.acting)
    metrics = QFontMetrics(font)
    padding = round(look.size * 0.35)
    most = QRect(0, 0, WIDEST * look.size - 2 * padding, 0)
    text = look.text
    if not look.acting:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, most.width())
    flags = (
        _WRAPPED if metrics.boundingRect(most, _WRAPPED, text).width() <= most.width() else _BROKEN
    )
    words = metrics.boundingRect(most, flags, text)
    plate = QRect(0, 0, words.width() + 2 * padding, words.height() + 2)
    pixmap = QPixmap(plate.size() * look.ratio)
    pixmap.setDevicePixelRatio(look.ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    dark = QColor(16, 18, 22, 150 if look.dim else 225)
    light = theme.MUTED if look.dim else theme.TEXT
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ACCENT) if look.acting else dark)
        painter.drawRoundedRect(plate, padding, padding)
        painter.setFont(font)
        painter.setPen(QColor(theme.INK if look.acting else light))
        painter.drawText(plate.adjusted(padding - 1, 0, 1 - padding, 0), flags, text)
    return pixmap


class TokenLabel:
    """A token's name in a graphics scene. Unless it is right under the token, a line joins them."""

    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self._line: QGraphicsLineItem | None = None
        self.place = QRectF()  # in pixels of the screen, from the token's centre
        self.look: LabelLook | None = None
        self.plate = QGraphicsPixmapItem()
        self.plate.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self.plate.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        self.plate.setZValue(_DEPTH)
        self.plate.hide()
        self._middle = QPointF()  # in the scene, from the token's centre
        scene.addItem(self.plate)

    @property
    def items(self) -> list[QGraphicsItem]:
        return [self.plate, self._line] if self._line else [self.plate]

    def show(
        self, look: LabelLook, place: QRectF, piece: TokenView, cell: float, zoom: float
    ) -> None:
        """Show the label at a `place`, which is in pixels of the screen from its token's centre."""
        self.look = look
        self.place = place
        self._middle = place.center() / zoom
        self.plate.setPixmap(label_pixmap(look))
        self.plate.setOffset(-round(place.width() / 2), -round(place.height() / 2))
        self.plate.show()
        self._drop_line()
        radius = 0.45 * piece.size * cell * zoom
        if abs(place.center().x()) < 1 and 0 < place.top() < 1.25 * radius + 3:
            return
        x = min(max(0, place.left() + 3), place.right() - 3)
        y = min(max(0, place.top() + 1), place.bottom() - 1)
        end = QPointF(x, y) / zoom
        color = QColor(theme.ACCENT if look.acting else rim_color(piece.look))
        pen = QPen(color, max(2, look.size / 7) / zoom, c=Qt.PenCapStyle.FlatCap)
        self._line = self._scene.addLine(QLineF(end * (radius / math.hypot(x, y)), end), pen)
        self._line.setZValue(_DEPTH - 0.5)
        self._line.setOpacity(self.plate.opacity())

    def hide(self) -> None:
        self.look = None
        self.place = QRectF()
        self.plate.hide()
        self._drop_line()

    def follow(self, centre: QPointF) -> None:
        """Go along with the token, whose centre is there in the scene."""
        self.plate.setPos(centre + self._middle)
        if self._line:
            self._line.setPos(centre)

    def _drop_line(self) -> None:
        if self._line:
            self._scene.removeItem(self._line)
            self._line = None
