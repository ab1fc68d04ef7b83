"""Many drawings, kept as tiles of pixels, so that a zoom or a pan does not stroke them all anew."""

import math
from collections import OrderedDict
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from ui.render.drawing_art import paint_sketches, sketch_box
from ui.render.tile_cache import tiles_kept
from vtt.drawables.values import Sketch
from vtt.media.tiles import TILE

_MOST_STROKED = 1000  # points; stroking so many takes about as long as scaling a screen of tiles
_LETTER = 25  # points that the outline of one is worth
_RIM = 2  # pixels of its neighbours around a tile, so that scaling leaves no seam


class _Key(NamedTuple):
    """All that decides a tile's pixels. So none goes stale, or shows one window another's lines."""

    scale: float  # its pixels to one of the scene
    across: int
    down: int
    sketches: tuple[Sketch, ...]  # that reach into it


def are_many(sketches: tuple[Sketch, ...]) -> bool:
    """Return whether so many sketches are drawn from tiles."""
    return sum(len(each.points) + _LETTER * len(each.text) for each in sketches) > _MOST_STROKED


class SketchTiles:
    """Draws sketches for both windows. It keeps as many tiles as the screens can show."""

    def __init__(self) -> None:
        self._images: OrderedDict[_Key, QImage] = OrderedDict()

    def paint(
        self, painter: QPainter, sketches: tuple[Sketch, ...], seen: QRectF, to_screen: QTransform
    ) -> None:
        """Draw the `seen` part of the scene, with a painter in device pixels."""
        slack = 1 / to_screen.m11()
        seen = seen.adjusted(-slack, -slack, slack, slack)
        if not are_many(sketches):
            painter.setTransform(to_screen, combine=True)
            paint_sketches(painter, sketches, seen)
            return
        scale = 2.0 ** math.ceil(math.log2(to_screen.m11()) - 1e-9)  # never coarser than the screen
        side = TILE / scale
        boxes = [(sketch_box(each), each) for each in sketches]
        columns = range(math.floor(seen.left() / side), math.ceil(seen.right() / side))
        rows = range(math.floor(seen.top() / side), math.ceil(seen.bottom() / side))
        for across, down in product(columns, rows):
            whole = _with_rim(scale, across, down)
            if here := tuple(sketch for box, sketch in boxes if box.intersects(whole)):
                own = to_screen.mapRect(QRectF(across * side, down * side, side, side))
                corners = own.topLeft().toPoint(), own.bottomRight().toPoint()
                painter.save()
                painter.setClipRect(QRectF(*corners).toRect(), Qt.ClipOperation.IntersectClip)
                image = self._image(_Key(scale, across, down, here))
                painter.drawImage(to_screen.mapRect(whole), image)
                painter.restore()

    def _image(self, key: _Key) -> QImage:
        image = self._images.pop(key, None)
        if image is None:
            image = self._drawn(key)
            while len(self._images) >= tiles_kept():
                self._images.popitem(last=False)
        self._images[key] = image
        return image

    def _drawn(self, key: _Key) -> QImage:
        """Return a new tile. If it has only gained its last sketch, only that is stroked."""
        image = self._images.pop(key._replace(sketches=key.sketches[:-1]), None)
        lacking = key.sketches[-1:]
        if image is None:
            side = TILE + 2 * _RIM
            image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            lacking = key.sketches
        whole = _with_rim(key.scale, key.across, key.down)
        with QPainter(image) as painter:
            painter.scale(key.scale, key.scale)
            painter.translate(-whole.topLeft())
            paint_sketches(painter, lacking, whole)
        return image


def _with_rim(scale: float, across: int, down: int) -> QRectF:
    """Return the part of the scene that a tile's image holds."""
    side = (TILE + 2 * _RIM) / scale
    return QRectF((across * TILE - _RIM) / scale, (down * TILE - _RIM) / scale, side, side)
