"""Draws fog: darkness with a margin around all that is covered, and the colour of lights."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion, QTransform

from vtt.drawables.fog import FogMask, FogPatch, Glow
from vtt.drawables.values import MapBase
from vtt.geometry.rasters import TILE, Levels, blurred, shrunk

_FINEST = 1.0  # screen pixels to a point; finer would only cost time
_JAGGED = 1.5  # screen pixels to a point; from here on an edge's steps would show
_VEIL = 0x0C1640  # of fog that is seen through: blue tells it from a room that is only dark
_Window = tuple[slice, slice]  # rows and columns


@dataclass(frozen=True)
class Softening:
    """How coarsely fog is drawn at one zoom, and how its edge is treated, in pooled points."""

    pool: int  # so many of the mask's points, each way, make one
    size: int  # of such a point, in the scene's pixels
    margin: int  # kept wholly dark, so that no covered pixel tints one that shows
    blur: int  # 0 or 1

    @staticmethod
    def of(ground: MapBase, cover: FogMask, scale: float, reach: float) -> "Softening":
        """Return the softening for a zoom.

        `reach` is how far, in the scene's pixels, scaling can carry a pixel's colour.
        """
        pool = 2 ** min(7, max(0, math.ceil(math.log2(_FINEST / (cover.step * scale)))))
        size = cover.step * pool
        blur = 1 if pool == 1 and size * scale >= _JAGGED else 0
        if ground.picture is None:  # all is drawn at the screen's size, so no colour is carried
            return Softening(pool, size, 1, blur)
        return Softening(pool, size, math.ceil(reach / size + 0.5), blur)

    @property
    def spill(self) -> int:
        """How far, in the scene's pixels, a change in the cover can be seen."""
        return (self.margin + self.blur + 2) * self.size

    def coarser(self) -> "Softening":
        """Return a softening with points twice as wide, whose changes are seen no farther."""
        return Softening(2 * self.pool, 2 * self.size, self.margin // 2, 0)

    def points_over(self, part: QRectF) -> tuple[range, range]:
        """Return the columns and rows that have a say in a part of the scene."""
        size = self.size
        columns = range(int(part.left() / size) - 1, math.ceil(part.right() / size) + 1)
        rows = range(int(part.top() / size) - 1, math.ceil(part.bottom() / size) + 1)
        return columns, rows

    def place_of(self, columns: range, rows: range) -> QRectF:
        """Return the part of the scene that those points cover."""
        size = self.size
        return QRectF(columns[0] * size, rows[0] * size, len(columns) * size, len(rows) * size)


def paint_fog(
    painter: QPainter,
    ground: MapBase,
    cover: FogMask,
    seen: QRectF,
    to_screen: QTransform,
    softening: Softening,
    darkest: float,
) -> None:
    """Draw the fog over the `seen` part of the scene. `darkest` is its opacity where covered.

    Around all that shows, which on a large map is most of it, the fog is one plain colour.
    """
    whole = painter.clipBoundingRect().toAlignedRect()
    uneven = _uneven_part(cover, softening, darkest) & seen
    inner = to_screen.mapRect(uneven).toAlignedRect() & whole
    for around in QRegion(whole).subtracted(QRegion(inner)):  # type: ignore[attr-defined]
        painter.fillRect(around, QColor.fromRgba(_alphas(darkest)[0]))
    if not inner.isEmpty():
        painter.save()
        painter.setClipRect(inner, Qt.ClipOperation.IntersectClip)
        part = to_screen.inverted()[0].mapRect(QRectF(inner)) & seen
        _paint_levels(painter, ground, cover, part, to_screen, softening, darkest)
        painter.restore()


def _uneven_part(cover: FogMask, softening: Softening, darkest: float) -> QRectF:
    """Return a box of the scene around all that shows, and any glow that shows through the fog."""
    if cover.open_box is None:
        return QRectF()
    left, top, right, bottom = cover.open_box
    box = QRectF(left, top, right - left, bottom - top)
    if darkest < 1:
        side = TILE * cover.step
        for (across, down), patch in cover.patches.items():
            if patch.glow is not None:
                box |= QRectF(across * side, down * side, side, side)
    spill = softening.spill
    return box.adjusted(-spill, -spill, spill, spill)


def _paint_levels(
    painter: QPainter,
    ground: MapBase,
    cover: FogMask,
    seen: QRectF,
    to_screen: QTransform,
    softening: Softening,
    darkest: float,
) -> None:
    columns, rows = softening.points_over(seen)
    level = levels_of(ground, cover, softening, columns, rows, softening.margin + softening.blur)
    glow = glow_of(cover, softening, columns, rows)
    if not level.any():
        painter.fillRect(painter.clipBoundingRect(), QColor.fromRgba(_alphas(darkest)[0]))
        return
    if glow is None and level.min() == 255:
        return
    image = _darkness(_smoothed(shrunk(level, softening.margin), softening.blur), darkest)
    if glow is not None:
        darkness, image = image, glow_image(glow)
        with QPainter(image) as over:
            over.drawImage(0, 0, darkness)
    painter.drawImage(to_screen.mapRect(softening.place_of(columns, rows)), image)


def _smoothed(level: Levels, by: int) -> Levels:
    """Return levels whose edges are rounded off, smaller by `by` on every side.

    No point gets lighter, and only the outermost get darker, to spare the face of a wall.
    """
    if by == 0:
        return level
    inner = level[by:-by, by:-by]
    dimmed = np.minimum(inner, blurred(level, by))
    return dimmed - np.minimum(dimmed // np.uint8(2), inner - dimmed)


def _padded(span: range, by: int) -> range:
    return range(span.start - by, span.stop + by)


def glow_image(pixels: Glow) -> QImage:
    """Return an image that shares the array's memory, so the array must outlive it."""
    rows, columns = pixels.shape
    return QImage(
        pixels.data, columns, rows, 4 * columns, QImage.Format.Format_ARGB32_Premultiplied
    )


def _darkness(level: Levels, darkest: float) -> QImage:
    """Return fog, as clear as each level is high. Qt looks colours up faster than numpy."""
    level = np.ascontiguousarray(level)
    rows, columns = level.shape
    image = QImage(level.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(_alphas(darkest))
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache
def _alphas(darkest: float) -> list[int]:
    """Return the colour of fog for each level."""
    # Through the GM's thinner fog, what is remembered needs more of the range to stand out.
    shares = (1 - np.arange(256) / 255) ** (1 if darkest == 1 else 1.6)
    color = 0 if darkest == 1 else _VEIL
    return [int(alpha) << 24 | color for alpha in np.round(255 * darkest * shares)]


def levels_of(
    ground: MapBase, cover: FogMask, softening: Softening, columns: range, rows: range, pad: int = 0
) -> Levels:
    """Return the levels of those points and `pad` more all round. The map's edge goes on."""
    columns, rows = _padded(columns, pad), _padded(rows, pad)
    level = np.zeros((len(rows), len(columns)), np.uint8)
    for patch, source, target in _patches_over(cover, softening, columns, rows):
        level[target] = patch.pooled(softening.pool)[source]
    for view, span, length in ((level, rows, ground.height), (level.T, columns, ground.width)):
        first = -span.start
        last = math.ceil(length / softening.size) - span.start
        if first > 0:
            view[:first] = view[first]
        if last < len(span):
            view[last:] = view[last - 1]
    return level


def glow_of(cover: FogMask, softening: Softening, columns: range, rows: range) -> Glow | None:
    """Return the colour of the light on those points, unless there is none."""
    glow = None
    for patch, source, target in _patches_over(cover, softening, columns, rows):
        if patch.glow is not None:
            if glow is None:
                glow = np.zeros((len(rows), len(columns)), np.uint32)
            glow[target] = patch.glow[:: softening.pool, :: softening.pool][source]
    return glow


def _patches_over(
    cover: FogMask, softening: Softening, columns: range, rows: range
) -> Iterator[tuple[FogPatch, _Window, _Window]]:
    """Yield each patch that has some of those points, with where they are in it and among them."""
    side = TILE // softening.pool
    upright = list(_cut(columns, side))
    for down, source_rows, target_rows in _cut(rows, side):
        for across, source_columns, target_columns in upright:
            if patch := cover.patches.get((across, down)):
                yield patch, (source_rows, source_columns), (target_rows, target_columns)


def _cut(span: range, side: int) -> Iterator[tuple[int, slice, slice]]:
    """Yield the number of each tile along a span, with what they share in the one and the other."""
    for number in range(span.start // side, (span.stop - 1) // side + 1):
        edge = number * side
        start, stop = max(span.start, edge), min(span.stop, edge + side)
        yield number, slice(start - edge, stop - edge), slice(start - span.start, stop - span.start)
