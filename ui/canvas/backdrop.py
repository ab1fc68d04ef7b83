"""All that lies under the tokens: picture, grid and fog, drawn together into one image."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from ui.canvas.art import MapArt
from ui.kit import theme
from vtt.masks import Mask, grown
from vtt.tiles import TILE
from vtt.view import Cover, Ground

_FLOOR = "#565a5e"
_GM_FOG = 0.55


@dataclass
class Backdrop:
    art: MapArt
    opaque: bool  # the players' fog is; the GM sees through
    ground: Ground | None = None
    cover: Cover | None = None
    bright_grid: bool = False  # while it is being fitted
    _grown: tuple[Cover, int, Mask] | None = None

    def render(self, size: QSize, to_screen: QTransform) -> QImage:
        """`size` and `to_screen` are in device pixels."""
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(QColor("black" if self.opaque else theme.INK))
        if self.ground is None or self.cover is None:
            return image
        whole = QRectF(0, 0, self.ground.width, self.ground.height)
        seen = to_screen.inverted()[0].mapRect(QRectF(image.rect())).intersected(whole)
        if not seen.isEmpty():
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.setClipRect(_pixels(to_screen.mapRect(whole)))
                reach = self._picture(painter, self.ground, seen, to_screen)
                self._grid(painter, self.ground, seen, to_screen)
                self._fog(painter, self.cover, seen, to_screen, reach)
        return image

    def _picture(
        self, painter: QPainter, ground: Ground, seen: QRectF, to_screen: QTransform
    ) -> float:
        """Gives how far, in the scene's pixels, scaling can carry a pixel's colour."""
        slack = 1.5 / to_screen.m11()
        pyramid = self.art.pyramid(ground.picture) if ground.picture else None
        if ground.picture is None or pyramid is None:
            painter.fillRect(
                to_screen.mapRect(seen), QColor(theme.CARD if ground.picture else _FLOOR)
            )
            return slack
        level = pyramid.level_for(to_screen.m11() * ground.width / pyramid.width)
        wide, high = (
            2**level * ground.width / pyramid.width,
            2**level * ground.height / pyramid.height,
        )
        downs = range(int(seen.top() / high / TILE), math.ceil(seen.bottom() / high / TILE - 1e-9))
        acrosses = range(
            int(seen.left() / wide / TILE), math.ceil(seen.right() / wide / TILE - 1e-9)
        )
        for down in downs:
            for across in acrosses:
                if (tile := self.art.tile(ground.picture, level, across, down)) is not None:
                    corner = across * TILE * wide, down * TILE * high
                    place = QRectF(*corner, tile.width() * wide, tile.height() * high)
                    painter.drawImage(_pixels(to_screen.mapRect(place)), tile)
        return float(slack + 1.5 * max(wide, high))

    def _grid(self, painter: QPainter, ground: Ground, seen: QRectF, to_screen: QTransform) -> None:
        if ground.grid.drawn and ground.grid.cell * to_screen.m11() >= 6:
            lines = ground.grid.lines(seen.left(), seen.top(), seen.right(), seen.bottom())
            painter.setPen(
                QPen(QColor("#00ffff"), 2) if self.bright_grid else QPen(QColor(0, 0, 0, 110), 1)
            )
            painter.drawLines([to_screen.map(QLineF(QPointF(*a), QPointF(*b))) for a, b in lines])

    def _fog(
        self, painter: QPainter, cover: Cover, seen: QRectF, to_screen: QTransform, reach: float
    ) -> None:
        mask, step = cover.mask, cover.step
        margin = math.ceil(reach / step) + 1
        if self.opaque:
            # Grown by the filters' reach, so that no covered pixel tints one that shows.
            if self._grown is None or self._grown[:2] != (cover, margin):
                self._grown = cover, margin, grown(mask, margin)
            mask = self._grown[2]
        rows = np.arange(int(seen.top() / step) - margin, math.ceil(seen.bottom() / step) + margin)
        columns = np.arange(
            int(seen.left() / step) - margin, math.ceil(seen.right() / step) + margin
        )
        part = mask.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
        alpha = np.ascontiguousarray(
            part.view(np.uint8) * np.uint8(255 if self.opaque else 255 * _GM_FOG)
        )
        shade = QImage(
            alpha.data, len(columns), len(rows), len(columns), QImage.Format.Format_Alpha8
        )
        place = QRectF(
            int(columns[0]) * step, int(rows[0]) * step, len(columns) * step, len(rows) * step
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawImage(to_screen.mapRect(place), shade)


def _pixels(rect: QRectF) -> QRect:
    """Each edge rounded alone, so that neighbouring tiles meet without a seam."""
    left, top = round(rect.left()), round(rect.top())
    return QRect(left, top, round(rect.right()) - left, round(rect.bottom()) - top)
