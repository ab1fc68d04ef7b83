"""Many drawings, kept as tiles of pixels, so that a zoom or a pan does not stroke them all anew."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QTransform

from ui.render.drawing_art import draft_sketches, paint_sketches, sketch_box
from ui.render.tile_cache import tiles_kept
from vtt.drawables.values import Sketch
from vtt.media.tiles import TILE

_MOST_STROKED = 1000  # points; stroking so many takes about as long as scaling a screen of tiles
_MOST_AT_ONCE = 10_000  # points; tiles that lack more are drafted first
_LETTER = 25  # points that the outline of one is worth
_RIM = 2  # pixels of its neighbours around a tile, so that scaling leaves no seam

_Paint = Callable[[QPainter, Iterable[Sketch], QRectF], None]


class _Key(NamedTuple):
    """All that decides a tile's pixels. So none goes stale, or shows one window another's lines."""

    scale: float  # its pixels to one of the scene
    across: int
    down: int
    sketches: tuple[Sketch, ...]  # that reach into it

    def __hash__(self) -> int:
        """Leave out the sketches themselves, of which a tile may have hundreds."""
        return hash((self.scale, self.across, self.down, len(self.sketches)))


def are_many(sketches: tuple[Sketch, ...]) -> bool:
    """Return whether so many sketches are drawn from tiles."""
    return _points(sketches) > _MOST_STROKED


def _points(sketches: Iterable[Sketch]) -> int:
    return sum(len(each.points) + _LETTER * len(each.text) for each in sketches)


class SketchTiles(QObject):
    """Draws sketches for both windows. It keeps as many tiles as the screens can show.

    Tiles that would be slow to make are drafted, and then finished between the window's events.
    """

    ready = Signal()  # drafts have been replaced

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._images: OrderedDict[_Key, QImage] = OrderedDict()
        self._drafts: set[_Key] = set()
        self._finishing: Iterator[None] = iter(())
        self._waits = False
        self._idle = QTimer(self)
        self._idle.timeout.connect(self._go_on)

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
        keys = []
        for across, down in product(columns, rows):
            whole = _with_rim(scale, across, down)
            if here := tuple(sketch for box, sketch in boxes if box.intersects(whole)):
                keys.append(_Key(scale, across, down, here))
        as_draft = not self._waits and self._is_slow(keys)
        for key in keys:
            own = to_screen.mapRect(QRectF(key.across * side, key.down * side, side, side))
            corners = own.topLeft().toPoint(), own.bottomRight().toPoint()
            painter.save()
            painter.setClipRect(QRectF(*corners).toRect(), Qt.ClipOperation.IntersectClip)
            whole = _with_rim(scale, key.across, key.down)
            painter.drawImage(to_screen.mapRect(whole), self._image(key, as_draft))
            painter.restore()
        if self._drafts and not self._idle.isActive():
            self._finishing = self._finish_drafts()
            self._idle.start()

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Draw no drafts, however long that takes, as an export must."""
        self._waits = True
        try:
            yield
        finally:
            self._waits = False

    def close(self) -> None:
        self._idle.stop()

    def _image(self, key: _Key, as_draft: bool) -> QImage:
        """Return a tile. If it has only gained its last sketch, only that is stroked."""
        if key in self._drafts and self._waits:
            self._forget(key)
        if key not in self._images:
            if _before(key) in self._images and _before(key) not in self._drafts:
                image = self._images.pop(_before(key))
                _stroke(image, key, key.sketches[-1:], paint_sketches)
            else:
                image = _blank()
                _stroke(image, key, key.sketches, draft_sketches if as_draft else paint_sketches)
                if as_draft:
                    self._drafts.add(key)
            while len(self._images) >= tiles_kept():
                self._forget(next(iter(self._images)))
            self._images[key] = image
        self._images.move_to_end(key)
        return self._images[key]

    def _forget(self, key: _Key) -> None:
        del self._images[key]
        self._drafts.discard(key)

    def _is_slow(self, keys: Iterable[_Key]) -> bool:
        """Return whether making these tiles in full would hold the window up."""
        lacking = {
            sketch
            for key in keys
            if key not in self._images
            and (_before(key) not in self._images or _before(key) in self._drafts)
            for sketch in key.sketches
        }
        return _points(lacking) > _MOST_AT_ONCE

    def _finish_drafts(self) -> Iterator[None]:
        """Replace the drafts, those shown last first, and pause after each sketch."""
        while self._drafts:
            key = next(each for each in reversed(self._images) if each in self._drafts)
            image = _blank()
            for sketch in key.sketches:
                _stroke(image, key, [sketch], paint_sketches)
                yield
            if key in self._drafts:
                self._drafts.remove(key)
                self._images[key] = image
            if all(each.scale != key.scale for each in self._drafts):
                self.ready.emit()

    def _go_on(self) -> None:
        try:
            next(self._finishing)
        except StopIteration:
            self._idle.stop()


def _before(key: _Key) -> _Key:
    """Return the key that a tile had before its last sketch was drawn."""
    return key._replace(sketches=key.sketches[:-1])


def _blank() -> QImage:
    side = TILE + 2 * _RIM
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image


def _stroke(image: QImage, key: _Key, sketches: Iterable[Sketch], paint: _Paint) -> None:
    whole = _with_rim(key.scale, key.across, key.down)
    with QPainter(image) as painter:
        painter.scale(key.scale, key.scale)
        painter.translate(-whole.topLeft())
        paint(painter, sketches, whole)


def _with_rim(scale: float, across: int, down: int) -> QRectF:
    """Return the part of the scene that a tile's image holds."""
    side = (TILE + 2 * _RIM) / scale
    return QRectF((across * TILE - _RIM) / scale, (down * TILE - _RIM) / scale, side, side)
