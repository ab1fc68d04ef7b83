"""Flickering light, drawn as a shade that comes and goes on the ground that a flame lights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QRegion, QTransform

from ui.render.weather.sheet import CLEAR, image_of
from vtt.drawables.moods import Flame
from vtt.geometry.rasters import Box, box_of

_DEEPEST = 0.26  # the shade's opacity
_WAVES = (0.43, 0.3), (1.13, 0.28), (1.87, 0.24), (2.71, 0.18)  # times a second, and their shares
_MOST_SHADED = 3  # pictures' worth; the flames beyond that, the farthest from the middle, are still
_BAND = 4  # rows of a flame's lattice that are taken together in `_lit_part`


@dataclass(frozen=True)
class _Shade:
    """A flame's shade. Its image has room for all its reach, and is up to date only in `place`."""

    flame: Flame
    place: QRect
    room: QRect
    image: QImage


def dimness(flame: Flame, now: float) -> float:
    """Return how far a flame has sunk, from 0 to 1. Its phase comes from its own place alone."""
    phase = 0.0137 * flame.at[0] + 0.0291 * flame.at[1]
    pace = 0.9 + 0.2 * (phase * 5.3 % 1)
    waves = (share * math.sin(rate * (math.tau * pace * now + 9 * phase)) for rate, share in _WAVES)
    return math.pow(abs(0.5 + 0.5 * sum(waves)), 1.4)


class Flicker:
    """The shade of each flame on one picture."""

    def __init__(self) -> None:
        self._shades: list[_Shade] = []

    @property
    def places(self) -> list[QRect]:
        return [each.place for each in self._shades]

    def changes(self, flames: Sequence[Flame], to_screen: QTransform, size: QSize) -> list[QRect]:
        """Return the places where the shades would come, go or differ with those flames."""
        unmatched = list(self._shades)
        parts = []
        for flame, place in _shaded(flames, to_screen, size):
            index = _index_of(flame, unmatched)
            if index is None:
                parts.append(place)
                continue
            # Those that it overtakes count as gone, since the order of shades shows.
            parts += [each.place for each in unmatched[:index]]
            parts.append(_difference(unmatched[index].flame, flame, to_screen))
            del unmatched[: index + 1]
        parts += [each.place for each in unmatched]
        whole = QRect(QPoint(), size)
        return [part & whole for part in parts if part.intersects(whole)]

    def arrange(
        self, flames: Sequence[Flame], to_screen: QTransform, unseen: QPixmap, changed: QRegion
    ) -> None:
        """Make the shades, less what is `unseen`.

        Old ones are drawn only where that `changed`, and where their flame differs.
        """
        unmatched = self._shades
        self._shades = []
        for flame, place in _shaded(flames, to_screen, unseen.size()):
            side = len(flame.sway)
            room = _place_of((0, 0, side, side), flame, to_screen) & unseen.rect()
            part = QRegion(place)
            index = _index_of(flame, unmatched)
            old = None if index is None else unmatched.pop(index)
            if old and old.room == room:
                image = old.image
                part -= QRegion(old.place) - changed - _difference(old.flame, flame, to_screen)
            else:
                image = QImage(room.size(), CLEAR)
            shade = _Shade(flame, place, room, image)
            if not part.isEmpty():
                _draw_shade(shade, part, to_screen, unseen)
            self._shades.append(shade)

    def paint(self, painter: QPainter, now: float) -> None:
        for shade in self._shades:
            painter.setOpacity(_DEEPEST * dimness(shade.flame, now))
            in_image = shade.place.translated(-shade.room.topLeft())
            painter.drawImage(shade.place.topLeft(), shade.image, in_image)
        painter.setOpacity(1)


def _index_of(flame: Flame, shades: Sequence[_Shade]) -> int | None:
    """Return which is the first shade of a flame with the same place and reach."""
    for index, shade in enumerate(shades):
        if (shade.flame.at, shade.flame.reach) == (flame.at, flame.reach):
            return index
    return None


def _difference(old: Flame, new: Flame, to_screen: QTransform) -> QRect:
    """Return the part of the screen where two flames of one place and reach differ."""
    box = None if old is new else box_of(old.sway != new.sway)
    return _place_of(box, new, to_screen) if box else QRect()


def _shaded(
    flames: Sequence[Flame], to_screen: QTransform, size: QSize
) -> list[tuple[Flame, QRect]]:
    """Return the flames that flicker on a picture of that size, each with its place."""
    whole = QRect(QPoint(), size)
    middle = to_screen.inverted()[0].map(whole.center()).toTuple()
    room = _MOST_SHADED * size.width() * size.height()
    shaded = []
    for flame in sorted(flames, key=lambda each: math.dist(each.at, middle)):
        place = _place_of(flame.swaying, flame, to_screen) & whole
        room -= place.width() * place.height()
        if room >= 0 and not place.isEmpty():
            shaded.append((flame, place))
    return shaded


def _place_of(box: Box, flame: Flame, to_screen: QTransform) -> QRect:
    """Return the part of the screen that a box of a flame's lattice has a say in."""
    square = _square(flame, to_screen)
    step = square.width() / len(flame.sway)
    left, top, right, bottom = box
    lit = QRectF(left, top, right - left, bottom - top)
    to_square = QTransform(step, 0, 0, step, square.x(), square.y())
    return to_square.mapRect(lit.adjusted(-0.5, -0.5, 0.5, 0.5)).toAlignedRect()


def _square(flame: Flame, to_screen: QTransform) -> QRectF:
    x, y = flame.at
    return to_screen.mapRect(QRectF(x - flame.reach, y - flame.reach, *[2 * flame.reach] * 2))


def _lit_part(flame: Flame, square: QRectF) -> QRegion:
    """Return a region around all that flickers. Among walls it is about half of its box."""
    side = len(flame.sway)
    step = square.width() / side
    x, y = square.x() - step / 2, square.y() - step / 2  # a point fades out at its neighbours
    tops = range(0, side, _BAND)
    lit = QRegion()
    for top, band in zip(tops, np.maximum.reduceat(flame.sway, tops), strict=True):
        points = band.tobytes().lstrip(b"\0")
        if wide := len(points.rstrip(b"\0")):
            corner = x + (side - len(points)) * step, y + top * step
            lit += QRectF(*corner, (wide + 1) * step, (_BAND + 1) * step).toAlignedRect()
    return lit


def _draw_shade(shade: _Shade, part: QRegion, to_screen: QTransform, unseen: QPixmap) -> None:
    sway = shade.flame.sway.astype(np.uint32)
    # It is a dark red, since a flame reddens as it sinks.
    colors = np.asarray(sway << 24 | sway // 9 << 16, np.uint32)
    box = part.boundingRect()
    square = _square(shade.flame, to_screen)
    with QPainter(shade.image) as painter:
        painter.translate(-shade.room.topLeft())
        painter.setClipRegion(part)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.fillRect(box, Qt.GlobalColor.transparent)
        painter.setClipRegion(part & _lit_part(shade.flame, square))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(square, image_of(colors))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
        painter.drawPixmap(box, unseen, box)
