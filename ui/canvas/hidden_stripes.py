"""Shows the GM what is hidden by hand, which with sight on would look like all else unseen."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from vtt.geometry.rasters import TILE
from vtt.records import FogTile
from vtt.sight import fog

_STRIPE = 0x60284060  # premultiplied


def paint_hidden_stripes(
    painter: QPainter, tiles: Iterable[FogTile], step: int, part: QRectF
) -> None:
    painter.save()
    painter.setClipRect(part)
    for tile in tiles:
        place = QRectF(tile.across * TILE * step, tile.down * TILE * step, TILE * step, TILE * step)
        if place.intersects(part) and (image := _striped(tile.states)):
            painter.drawImage(place, image)
    painter.restore()


@lru_cache(maxsize=128)
def _striped(states: bytes) -> QImage | None:
    hidden = fog.unpack(states) & fog.BY_HAND == fog.HIDDEN
    if not hidden.any():
        return None
    pixels = (hidden & (np.add.outer(*[np.arange(TILE)] * 2) % 16 < 6)) * np.uint32(_STRIPE)
    return QImage(pixels.data, TILE, TILE, QImage.Format.Format_ARGB32_Premultiplied).copy()
