"""Where each drop, flake and spark is at a moment. That depends on the time, and on no secret."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QSize

from ui.render.weather import sprites
from ui.render.weather.sprites import Sprite
from vtt.drawables.moods import WeatherView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats

_USUAL = 1920 * 1080  # lengths and counts below are for a picture of so many pixels
_MOST = 1024  # in a flock
_LONGEST = 44  # no sprite reaches farther from its middle
# From far to near: how many there are at full strength, and then their sizes, speed and opacity.
_DROPS = (460, 36, 1.3, 1050, 0.62), (190, 58, 1.9, 1500, 0.78), (30, 84, 2.8, 2100, 0.74)
_FLAKES = (800, 2.5, 0.55, 0.85), (320, 4.1, 0.85, 0.95), (56, 6.6, 1.25, 0.9), (7, 11, 1.9, 0.5)
_SPARKS = (170, 3.8, 0.7), (70, 6.4, 1.0), (14, 10.5, 1.5)
_RIPPLES = 70
_RIPPLE_RADII = 2, 4, 6, 8.5, 11
_RIPPLE_TIME = 0.42  # seconds


@dataclass(frozen=True)
class Flock:
    """Particles that look alike: their places in the picture, and their opacities from 0 to 1."""

    sprite: Sprite
    x: Floats
    y: Floats
    opacity: Floats


def scale_of(size: QSize) -> float:
    """Return how large particles are, so that a television looks the same at any resolution."""
    return max(0.6, math.sqrt(size.width() * size.height() / _USUAL))


def margin_for(size: QSize) -> int:
    """Return how far past a picture's edge a particle can reach."""
    return math.ceil(_LONGEST * scale_of(size)) + 2


@cache
def _lots(flock: int) -> Floats:
    """Return six rows of numbers from 0 to 1, which make each particle of a flock its own."""
    return np.random.default_rng(flock).random((6, _MOST))


class Particles:
    """The particles of one weather on one picture."""

    def __init__(self, weather: WeatherView, size: QSize, origin: Point, is_upright: bool) -> None:
        """They pan with the map's `origin`. An upright picture, a stage, is seen from the side."""
        self._weather = weather
        self._width = size.width()
        self._height = size.height()
        self._origin = origin
        self._is_upright = is_upright
        self._scale = scale_of(size)
        self._share = min(1, self._width * self._height / (_USUAL * self._scale**2))

    def at(self, now: float) -> Iterator[Flock]:
        if self._weather.rain:
            yield from () if self._is_upright else self._ripples(now)
            yield from self._drops(now)
        if self._weather.snow:
            yield from self._flakes(now)
        if self._weather.embers:
            yield from self._sparks(now)

    def _drops(self, now: float) -> Iterator[Flock]:
        strength = self._weather.rain
        x, y = self._blown(fall=0.7, gain=1.1)
        angle = math.atan2(y, x)
        for number, (most, length, width, speed, opacity) in enumerate(_DROPS):
            lots = self._some(number, most, strength)
            # Each falls for a moment only, and then starts again elsewhere.
            lives, age = np.divmod(now * (2 + lots[2]) + lots[3], 1)
            gone = age * (0.36 + 0.08 * lots[4]) * speed
            across = lots[0] + lives * (0.3 + lots[4])
            down = lots[1] + lives * (0.3 + lots[5])
            place = self._place(across, down, gone * math.cos(angle), gone * math.sin(angle))
            long = length * (0.65 + 0.35 * strength) * self._scale
            sprite = sprites.streak(long, width * self._scale, angle)
            yield Flock(sprite, *place, opacity * (0.55 + 0.45 * lots[5]))

    def _ripples(self, now: float) -> Iterator[Flock]:
        lots = self._some(10, _RIPPLES, self._weather.rain)
        lives, age = np.divmod(now / _RIPPLE_TIME + lots[2], 1)
        x, y = self._place(lots[0] + lives * (0.3 + lots[3]), lots[1] + lives * (0.3 + lots[4]))
        opacity = 0.75 - 0.6 * age
        stages = (age * len(_RIPPLE_RADII)).astype(int)
        for stage, radius in enumerate(_RIPPLE_RADII):
            chosen = stages == stage
            sprite = sprites.ripple(radius * self._scale, 1.4 * self._scale)
            yield Flock(sprite, x[chosen], y[chosen], opacity[chosen])

    def _flakes(self, now: float) -> Iterator[Flock]:
        x, y = self._blown(fall=0.16, gain=1)
        force = math.hypot(*self._weather.wind)
        for number, (most, radius, nearness, opacity) in enumerate(_FLAKES):
            lots = self._some(20 + number, most, self._weather.snow)
            place = self._adrift(lots, now, (x, y), speed=480 * nearness, sway=22 * nearness)
            stretch = 1 + 2.4 * force**2
            thin = radius * self._scale / stretch**0.45
            sprite = sprites.flake(thin, stretch, math.atan2(y, x))
            yield Flock(sprite, *place, opacity * (0.65 + 0.35 * lots[5]))

    def _sparks(self, now: float) -> Iterator[Flock]:
        x, y = self._blown(fall=-0.22, gain=1)
        for number, (most, radius, nearness) in enumerate(_SPARKS):
            lots = self._some(30 + number, most, self._weather.embers)
            place = self._adrift(lots, now, (x, y), speed=340 * nearness, sway=34 * nearness)
            glow = 0.85 + 0.85 * np.sin(now * (0.9 + 1.4 * lots[5]) + 40 * lots[4])
            sprite = sprites.spark(radius * self._scale, math.atan2(y, x))
            yield Flock(sprite, *place, np.minimum(glow, 1))

    def _some(self, flock: int, most: int, strength: float) -> Floats:
        return _lots(flock)[:, : math.ceil(most * self._share * strength**1.3)]

    def _blown(self, fall: float, gain: float) -> Point:
        """Return the way that particles go. From above, a strong wind outweighs their fall."""
        x, y = self._weather.wind
        if self._is_upright:
            return gain * x, fall * (1 + math.hypot(x, y))
        calm = 1 - math.hypot(x, y)
        return gain * x, gain * y + fall * calm

    def _adrift(
        self, lots: Floats, now: float, way: Point, speed: float, sway: float
    ) -> tuple[Floats, Floats]:
        """Return the places of particles that wander as they drift, in gusts."""
        gone = (now + 0.3 * math.sin(0.7 * now)) * speed * (0.7 + 0.6 * lots[2])
        turn = now * (0.6 + lots[3]) + 40 * lots[4]
        across = gone * way[0] + sway * np.sin(turn)
        down = gone * way[1] + 0.6 * sway * np.cos(0.7 * turn)
        return self._place(lots[0], lots[1], across, down)

    def _place(
        self, across: Floats, down: Floats, x: Floats | float = 0, y: Floats | float = 0
    ) -> tuple[Floats, Floats]:
        """Return places that are shares of the picture and some usual pixels on, wrapped round."""
        left, top = self._origin
        return (
            (across * self._width + x * self._scale + left) % self._width,
            (down * self._height + y * self._scale + top) % self._height,
        )
