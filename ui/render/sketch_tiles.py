"""Many drawings, kept as tiles of pixels, so that a zoom or a pan does not stroke them all anew."""

import math
from collections import OrderedDict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain, compress, product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QRegion, QTransform

from ui.render.drawing_art import draft_sketches, paint_sketches, sketch_box
from ui.render.sketch_changes import changed_boxes
from ui.render.tile_cache import tiles_kept
from vtt.drawables.gm import PrivateSketch
from vtt.drawables.values import Sketch
from vtt.geometry.rasters import Floats
from vtt.media.tiles import TILE

_MOST_STROKED = 1000  # points; stroking so many takes about as long as scaling a screen of tiles
_MOST_AT_ONCE = 10_000  # points; tiles that lack more are drafted first
_LETTER = 25  # points that the outline of one is worth
# Pixels of its neighbours around a tile. Scaling needs two to leave no seam, and each halving of
# finer tiles fills only half of the rim that they have.
_RIM = 8
_HALVED_SCALES = 0.5, 0.25
_MOST_MENDED = 600  # parts that differ; a tile with more is made from nothing
_BLEED = 2  # pixels beyond its box that smoothing may take a thin line
_MOST_UNSHOWN = 48  # tiles
_SIDE = TILE + 2 * _RIM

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


@lru_cache(maxsize=32)
def are_many(sketches: tuple[Sketch, ...]) -> bool:
    """Return whether so many sketches are drawn from tiles."""
    return _points(sketches) > _MOST_STROKED


def _points(sketches: Iterable[Sketch]) -> int:
    return sum(len(each.points) + _LETTER * len(each.text) for each in sketches)


class SketchTiles(QObject):
    """Draws sketches for both windows. It keeps as many tiles as the screens can show.

    Tiles that would be slow to make are drafted, and then finished between the window's events.
    A stroke costs much the same at any scale, so a crowded tile is halved from finer ones, which
    are then ready for a zoom. One that differs little from another is mended from it.
    """

    ready = Signal()  # drafts have been replaced

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._images: OrderedDict[_Key, QImage] = OrderedDict()
        self._unshown: OrderedDict[_Key, QImage] = OrderedDict()  # made only to be halved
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
        columns = range(math.floor(seen.left() / side), math.ceil(seen.right() / side))
        rows = range(math.floor(seen.top() / side), math.ceil(seen.bottom() / side))
        keys = _keys(scale, product(columns, rows), sketches)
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
        """Return a tile to be shown."""
        if key in self._images and not (self._waits and key in self._drafts):
            self._images.move_to_end(key)
            return self._images[key]
        if as_draft and self._lacking(key):
            image = _blank()
            _stroke(image, key, key.sketches, draft_sketches)
            self._drafts.add(key)
        else:
            for _ in self._finish(key):
                pass
            image = self._images[key] if key in self._images else self._unshown.pop(key)
        self._images[key] = image
        while len(self._images) > tiles_kept():
            self._drafts.discard(self._images.popitem(last=False)[0])
        return image

    def _finished(self, key: _Key) -> QImage | None:
        return None if key in self._drafts else self._images.get(key, self._unshown.get(key))

    def _finish(self, key: _Key) -> Generator[None, None, QImage]:
        """Make a tile in full, keep it and return it. It pauses after each sketch."""
        if (image := self._finished(key)) is not None:
            return image
        if finer := _finer(key):
            image = _blank()
            for each in finer:
                _halve_into(image, each, (yield from self._finish(each)))
        elif (image := self._finished(_before(key))) is not None:
            self._images.pop(_before(key), None)
            self._unshown.pop(_before(key), None)
            _stroke(image, key, key.sketches[-1:], paint_sketches)
        elif like := self._like(key):
            image = _mended(key, *like)
        else:
            image = _blank()
            for sketch in key.sketches:
                _stroke(image, key, [sketch], paint_sketches)
                yield
        self._drafts.discard(key)
        (self._images if key in self._images else self._unshown)[key] = image
        while len(self._unshown) > _MOST_UNSHOWN:
            self._unshown.popitem(last=False)
        return image

    def _lacking(self, key: _Key) -> set[Sketch]:
        """Return the sketches to be stroked for a tile, unless it needs only a little."""
        if self._finished(key) is not None:
            return set()
        if finer := _finer(key):
            return set().union(*map(self._lacking, finer))
        is_quick = self._finished(_before(key)) is not None or self._like(key)
        return set() if is_quick else set(key.sketches)

    def _like(self, key: _Key) -> tuple[QImage, list[QRectF]] | None:
        """Return a finished tile that differs little from one, with boxes around where it does.

        It has no sketch for the GM alone that the other lacks.
        """
        whole = _with_rim(key.scale, key.across, key.down)
        own = set(key.sketches)
        images = {
            each: image
            for each, image in chain(self._unshown.items(), self._images.items())
            if each[:3] == key[:3] and each not in self._drafts and not _is_halved(each)
        }
        extras = {each: own.symmetric_difference(each.sketches) for each in images}
        best = min(extras, key=lambda each: len(extras[each]), default=None)
        if best is None or any(isinstance(each, PrivateSketch) for each in extras[best] - own):
            return None
        boxes = [box for box in changed_boxes(best.sketches, key.sketches) if box.intersects(whole)]
        return (images[best], boxes) if len(boxes) <= _MOST_MENDED else None

    def _is_slow(self, keys: Iterable[_Key]) -> bool:
        """Return whether making these tiles in full would hold the window up."""
        lacking = (self._lacking(key) for key in keys if key not in self._images)
        return _points(set().union(*lacking)) > _MOST_AT_ONCE

    def _finish_drafts(self) -> Iterator[None]:
        """Replace the drafts, those shown last first."""
        while self._drafts:
            key = next(each for each in reversed(self._images) if each in self._drafts)
            yield from self._finish(key)
            if self._drafts and all(each.scale != key.scale for each in self._drafts):
                self.ready.emit()
        self.ready.emit()

    def _go_on(self) -> None:
        try:
            next(self._finishing)
        except StopIteration:
            self._idle.stop()


def _keys(
    scale: float, places: Iterable[tuple[int, int]], sketches: tuple[Sketch, ...]
) -> list[_Key]:
    """Return the keys of the tiles at those places that any sketch reaches into."""
    lefts, tops, rights, bottoms = _edges(sketches)
    keys = []
    for across, down in places:
        whole = _with_rim(scale, across, down)
        reaches = (lefts < whole.right()) & (rights > whole.left())
        reaches &= (tops < whole.bottom()) & (bottoms > whole.top())
        if here := tuple(compress(sketches, reaches.tolist())):
            keys.append(_Key(scale, across, down, here))
    return keys


@lru_cache(maxsize=32)
def _edges(sketches: tuple[Sketch, ...]) -> Floats:
    """Return the left, top, right and bottom edges of the sketches' boxes, as four rows."""
    return np.array([sketch_box(each).getCoords() for each in sketches]).reshape(-1, 4).T


def _is_halved(key: _Key) -> bool:
    return key.scale in _HALVED_SCALES and are_many(key.sketches)


def _finer(key: _Key) -> list[_Key]:
    """Return the tiles that one is halved from, or none if it is stroked itself."""
    if not _is_halved(key):
        return []
    quarters = product((2 * key.across, 2 * key.across + 1), (2 * key.down, 2 * key.down + 1))
    return _keys(2 * key.scale, quarters, key.sketches)


def _halve_into(image: QImage, finer: _Key, finer_image: QImage) -> None:
    """Draw a finer tile on its quarter of an image."""
    half = _SIDE // 2
    column = finer.across % 2
    row = finer.down % 2
    with QPainter(image) as painter:
        painter.setClipRect(column * half, row * half, half, half)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        corner = (_RIM + column * TILE) / 2, (_RIM + row * TILE) / 2
        painter.drawImage(QRectF(*corner, half, half), finer_image)


def _before(key: _Key) -> _Key:
    """Return the key that a tile had before its last sketch was drawn."""
    return key._replace(sketches=key.sketches[:-1])


def _mended(key: _Key, like: QImage, boxes: Iterable[QRectF]) -> QImage:
    """Return a tile, from one that is like it but in some boxes.

    The parts that reach those are stroked whole on a blank, since Qt would smooth them differently
    within a clip.
    """
    whole = _with_rim(key.scale, key.across, key.down)
    to_tile = QTransform.fromScale(key.scale, key.scale).translate(-whole.left(), -whole.top())
    slack = (2 * _BLEED + 1) / key.scale  # that of what has changed, and of what is beside it
    in_tile = QRegion()
    in_scene = QRegion()
    for box in boxes:
        in_tile += to_tile.mapRect(box).toAlignedRect().adjusted(-_BLEED, -_BLEED, _BLEED, _BLEED)
        in_scene += box.adjusted(-slack, -slack, slack, slack).toAlignedRect()
    stroked = _blank()
    _stroke(stroked, key, key.sketches, partial(paint_sketches, only=in_scene))
    with QPainter(stroked) as painter:
        painter.setClipRegion(QRegion(like.rect()) - in_tile)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.drawImage(0, 0, like)
    return stroked


def _blank() -> QImage:
    image = QImage(_SIDE, _SIDE, QImage.Format.Format_ARGB32_Premultiplied)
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
    side = _SIDE / scale
    return QRectF((across * TILE - _RIM) / scale, (down * TILE - _RIM) / scale, side, side)
