"""Flickering light, drawn as a shade that comes and goes on the ground that a flame lights."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from ui.render.fog_art import Softening, glow_image, levels_of
from ui.render.picture_art import whole_pixels
from ui.render.weather.sheet import CLEAR, image_of
from vtt.drawables.fog import REMEMBERED_LEVEL, FogMask
from vtt.drawables.moods import Flame
from vtt.drawables.values import MapBase
from vtt.geometry.rasters import Box, box_of, shrunk

_DEEPEST = 0.26  # the shade's opacity
_WAVES = (0.43, 0.3), (1.13, 0.28), (1.87, 0.24), (2.71, 0.18)  # times a second, and their shares
_MOST_SHADED = 3  # pictures' worth; the flames beyond that, the farthest from the middle, are still
_FINEST = 2  # screen pixels to a point of the shade, at the least
_SETTLING = 3  # frames that a fog and a camera last before each flame is given a picture
# The shade for each sway. It is a dark red, since a flame reddens as it sinks.
_COLORS = np.array([sway << 24 | sway // 9 << 16 for sway in range(256)], np.uint32)


def dimness(flame: Flame, now: float) -> float:
    """Return how far a flame has sunk, from 0 to 1. Its phase comes from its own place alone."""
    phase = 0.0137 * flame.at[0] + 0.0291 * flame.at[1]
    pace = 0.9 + 0.2 * (phase * 5.3 % 1)
    waves = (share * math.sin(rate * (math.tau * pace * now + 9 * phase)) for rate, share in _WAVES)
    return math.pow(abs(0.5 + 0.5 * sum(waves)), 1.4)


class Flicker:
    """Where flames flicker on a picture, with one fog and one camera.

    A shade is soft, so those of all the flames are put together on one coarse raster. That is cut
    to the ground in sight, and stretched over the picture. Stretching is slow, so once they have
    lasted a few frames the flames are stretched singly, one in each frame, and those pictures kept.
    """

    def __init__(
        self,
        flames: Sequence[Flame],
        ground: MapBase,
        cover: FogMask,
        fog: Softening,
        to_screen: QTransform,
        size: QSize,
    ) -> None:
        """`fog` is how the cover is drawn. The shade keeps the same margin."""
        self._ground = ground
        self._cover = cover
        self._to_screen = to_screen
        self._softening = fog.coarser() if fog.size * to_screen.m11() < _FINEST else fog
        on_map = whole_pixels(to_screen.mapRect(QRectF(0, 0, ground.width, ground.height)))
        self._room = on_map & QRect(QPoint(), size)
        self._shaded = self._choose(flames, size)
        self._shade: _Shade | None = None
        self._stretched: list[QImage] = []  # for the first of `_shaded`, each at its darkest
        self._frames = 0
        self._painted_at: float | None = None

    @property
    def places(self) -> list[QRect]:
        return [place for _, place in self._shaded]

    def changes_from(self, before: "Flicker") -> list[QRect]:
        """Return where the flames differ from earlier ones, under the same camera.

        That leaves out what has come into sight or left it, where the fog differs too.
        """
        unmatched = list(before._shaded)
        parts = []
        for flame, place in self._shaded:
            alike = (each for each in unmatched if _is_same_light(each[0], flame))
            if (old := next(alike, None)) is None:
                parts.append(place)
                continue
            unmatched.remove(old)
            if old[0] is not flame and (box := box_of(old[0].sway != flame.sway)):
                parts.append(self._place_of(box, flame))
        return [*parts, *(place for _, place in unmatched)]

    def paint(self, painter: QPainter, now: float) -> None:
        """Draw the shade as it is at that time, with a painter in device pixels."""
        if not self._shaded:
            return
        if self._shade is None:
            around = QRectF(reduce(QRect.united, self.places))
            part = self._to_screen.inverted()[0].mapRect(around)
            flames = [flame for flame, _ in self._shaded]
            self._shade = _Shade(flames, self._ground, self._cover, self._softening, part)
        if now != self._painted_at:
            self._painted_at = now
            self._frames += 1
            if self._frames > _SETTLING and len(self._stretched) < len(self._shaded):
                self._stretch_another(self._shade)
        painter.save()
        if len(self._stretched) == len(self._shaded):
            for (flame, place), image in zip(self._shaded, self._stretched, strict=True):
                painter.setOpacity(_opacity(flame, now))
                painter.drawImage(place.topLeft(), image)
        else:
            painter.setClipRect(self._room, Qt.ClipOperation.IntersectClip)
            self._stretch(painter, self._shade, [_opacity(each, now) for each, _ in self._shaded])
        painter.restore()

    def _stretch_another(self, shade: "_Shade") -> None:
        index = len(self._stretched)
        _, place = self._shaded[index]
        image = QImage(place.size(), CLEAR)
        image.fill(0)
        with QPainter(image) as painter:
            painter.translate(-place.topLeft())
            self._stretch(painter, shade, [each == index for each in range(len(self._shaded))])
        self._stretched.append(image)

    def _stretch(self, painter: QPainter, shade: "_Shade", opacities: Sequence[float]) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self._to_screen.mapRect(shade.place), shade.image(opacities))

    def _choose(self, flames: Sequence[Flame], size: QSize) -> list[tuple[Flame, QRect]]:
        """Return the flames that flicker on a picture of that size, each with its place."""
        middle = self._to_screen.inverted()[0].map(QRect(QPoint(), size).center()).toTuple()
        pixels_left = _MOST_SHADED * size.width() * size.height()
        shaded = []
        for flame in sorted(flames, key=lambda each: math.dist(each.at, middle)):
            place = self._place_of(flame.swaying, flame)
            pixels_left -= place.width() * place.height()
            if pixels_left >= 0 and not place.isEmpty():
                shaded.append((flame, place))
        return shaded

    def _place_of(self, box: Box, flame: Flame) -> QRect:
        """Return the part of the screen that a box of a flame's lattice has a say in."""
        spread = 2 * self._softening.size
        part = _in_scene(box, flame).adjusted(-spread, -spread, spread, spread)
        return self._to_screen.mapRect(part).toAlignedRect() & self._room


class _Shade:
    """The shade of some flames on the points that lie over a `part` of the scene."""

    def __init__(
        self,
        flames: Sequence[Flame],
        ground: MapBase,
        cover: FogMask,
        softening: Softening,
        part: QRectF,
    ) -> None:
        columns, rows = softening.points_over(part)
        self.place = softening.place_of(columns, rows)
        levels = levels_of(ground, cover, softening, columns, rows, softening.margin)
        self._is_in_sight = shrunk(levels, softening.margin) > REMEMBERED_LEVEL
        self._sways = [(flame, image_of(_COLORS.take(flame.sway))) for flame in flames]
        self._to_points = QTransform.fromScale(1 / softening.size, 1 / softening.size)
        self._to_points *= QTransform.fromTranslate(-columns.start, -rows.start)
        self._pixels = np.empty(self._is_in_sight.shape, np.uint32)
        self._drawn_with: Sequence[float] = ()

    def image(self, opacities: Sequence[float]) -> QImage:
        """Return it with those opacities, one for each flame. The image must not outlive it."""
        if opacities != self._drawn_with:
            self._drawn_with = opacities
            self._draw(opacities)
        return glow_image(self._pixels)

    def _draw(self, opacities: Sequence[float]) -> None:
        self._pixels.fill(0)
        image = glow_image(self._pixels)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for (flame, sway), opacity in zip(self._sways, opacities, strict=True):
                lit = self._to_points.mapRect(_in_scene(flame.swaying, flame))
                painter.setClipRect(lit.toAlignedRect())
                painter.setOpacity(opacity)
                painter.drawImage(self._to_points.mapRect(_square(flame)), sway)
        self._pixels *= self._is_in_sight


def _opacity(flame: Flame, now: float) -> float:
    return _DEEPEST * dimness(flame, now)


def _is_same_light(one: Flame, other: Flame) -> bool:
    return (one.at, one.reach) == (other.at, other.reach)


def _square(flame: Flame) -> QRectF:
    x, y = flame.at
    return QRectF(x - flame.reach, y - flame.reach, 2 * flame.reach, 2 * flame.reach)


def _in_scene(box: Box, flame: Flame) -> QRectF:
    """Return the ground of a box of a flame's lattice. A point fades out at its neighbours."""
    left, top, right, bottom = box
    step = 2 * flame.reach / len(flame.sway)
    x = flame.at[0] - flame.reach + (left - 0.5) * step
    y = flame.at[1] - flame.reach + (top - 0.5) * step
    return QRectF(x, y, (right - left + 1) * step, (bottom - top + 1) * step)
