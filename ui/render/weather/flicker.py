"""Flickering light, drawn as a shade that comes and goes on the ground that a flame lights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QTransform

from ui.render.weather.sheet import CLEAR, image_of
from vtt.drawables.moods import Flame

_DEEPEST = 0.26  # the shade's opacity
_WAVES = (0.43, 0.3), (1.13, 0.28), (1.87, 0.24), (2.71, 0.18)  # times a second, and their shares
_MOST_SHADED = 3  # pictures' worth; the flames beyond that, the farthest from the middle, are still


@dataclass(frozen=True)
class _Shade:
    flame: Flame
    place: QRect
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
        """Return the places of the shades that would come, go or differ with those flames."""
        before = [(each.flame, each.place) for each in self._shades]
        after = _shaded(flames, to_screen, size)
        kept_before = [each for each in before if each in after]
        kept_after = [each for each in after if each in before]
        kept = [one for one, other in zip(kept_before, kept_after, strict=False) if one == other]
        return [place for flame, place in (*before, *after) if (flame, place) not in kept]

    def arrange(
        self, flames: Sequence[Flame], to_screen: QTransform, unseen: QPixmap, changed: QRect
    ) -> None:
        """Make the shades, less what is `unseen`. Old ones are drawn only where that `changed`."""
        before = self._shades
        self._shades = []
        for flame, place in _shaded(flames, to_screen, unseen.size()):
            shade = next((e for e in before if e.place == place and e.flame == flame), None)
            part = place & changed if shade else place
            shade = shade or _Shade(flame, place, QImage(place.size(), CLEAR))
            if not part.isEmpty():
                _draw_shade(shade, part, to_screen, unseen)
            self._shades.append(shade)

    def paint(self, painter: QPainter, now: float) -> None:
        for shade in self._shades:
            painter.setOpacity(_DEEPEST * dimness(shade.flame, now))
            painter.drawImage(shade.place.topLeft(), shade.image)
        painter.setOpacity(1)


def _shaded(
    flames: Sequence[Flame], to_screen: QTransform, size: QSize
) -> list[tuple[Flame, QRect]]:
    """Return the flames that flicker on a picture of that size, each with its place."""
    whole = QRect(QPoint(), size)
    middle = to_screen.inverted()[0].map(whole.center()).toTuple()
    room = _MOST_SHADED * size.width() * size.height()
    shaded = []
    for flame in sorted(flames, key=lambda each: math.dist(each.at, middle)):
        place = _place_of(flame, to_screen) & whole
        room -= place.width() * place.height()
        if room >= 0 and not place.isEmpty():
            shaded.append((flame, place))
    return shaded


def _place_of(flame: Flame, to_screen: QTransform) -> QRect:
    """Return the part of the screen that flickers with a flame."""
    square = _square(flame, to_screen)
    step = square.width() / len(flame.sway)
    left, top, right, bottom = flame.swaying
    lit = QRectF(left, top, right - left, bottom - top)
    to_square = QTransform(step, 0, 0, step, square.x(), square.y())
    return to_square.mapRect(lit.adjusted(-0.5, -0.5, 0.5, 0.5)).toAlignedRect()


def _square(flame: Flame, to_screen: QTransform) -> QRectF:
    x, y = flame.at
    return to_screen.mapRect(QRectF(x - flame.reach, y - flame.reach, *[2 * flame.reach] * 2))


def _draw_shade(shade: _Shade, part: QRect, to_screen: QTransform, unseen: QPixmap) -> None:
    sway = shade.flame.sway.astype(np.uint32)
    # It is a dark red, since a flame reddens as it sinks.
    colors = np.asarray(sway << 24 | sway // 9 << 16, np.uint32)
    with QPainter(shade.image) as painter:
        painter.translate(-shade.place.topLeft())
        painter.setClipRect(part)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.fillRect(part, Qt.GlobalColor.transparent)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(_square(shade.flame, to_screen), image_of(colors))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
        painter.drawPixmap(part, unseen, part)
