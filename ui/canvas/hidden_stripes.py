"""Shows the GM what is hidden by hand, which with sight on would look like all else unseen."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from vtt.geometry.rasters import TILE
from vtt.records.scenes import FogTile
from vtt.sight import fog

_STRIPE = 0x60284060  # premultiplied


def paint_hidden_stripes(
    painter: QPainter, tiles: Iterable[FogTile], step: int, part: QRectF
) -> None:
    """Draw stripes over what is hidden by hand in that part of the scene."""
    painter.save()
    painter.setClipRect(part)
    for tile in tiles:
        place = QRectF(tile.across * TILE * step, tile.down * TILE * step, TILE * step, TILE * step)
        image = _striped(tile.states) if place.intersects(part) else None
        if image:
            painter.drawImage(place, image)
    painter.restore()


@lru_cache(maxsize=128)
def _striped(states: bytes) -> QImage | None:
    """Return a fog tile's stripes, or None if nothing in it is hidden by hand."""
    hidden = fog.unpack(states) & fog.BY_HAND == fog.HIDDEN
    if not hidden.any():
        return None
    on_stripe = np.add.outer(np.arange(TILE), np.arange(TILE)) % 16 < 6
    pixels = np.where(hidden & on_stripe, np.uint32(_STRIPE), np.uint32(0))
    return QImage(pixels.data, TILE, TILE, QImage.Format.Format_ARGB32_Premultiplied).copy()
