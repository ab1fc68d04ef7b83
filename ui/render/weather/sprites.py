"""The shapes of raindrops, ripples, flakes and sparks, as lists of pixels."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ui.render.weather.sheet import Pixels
from vtt.geometry.rasters import Floats

_FAINTEST = 0.05  # a fainter pixel is not worth its time
Color = tuple[float | Floats, float | Floats, float | Floats]


@dataclass(frozen=True, eq=False)
class Sprite:
    """The pixels of one particle, by their offsets from its middle."""

    across: NDArray[np.intp]
    down: NDArray[np.intp]
    opacity: Pixels  # 0 to 256
    color: Pixels


def _sprite(reach: float, shade: Callable[[Floats, Floats], tuple[Floats, Color]]) -> Sprite:
    """Return the sprite whose opacity and colour at each offset a function gives."""
    span = np.arange(-math.ceil(reach), math.ceil(reach) + 1)
    across, down = np.meshgrid(span, span)
    opacity, channels = shade(across.astype(float), down.astype(float))
    red, green, blue = (np.broadcast_to(each, across.shape).astype(np.uint32) for each in channels)
    kept = opacity >= _FAINTEST
    color = np.asarray(red << 16 | green << 8 | blue, np.uint32)
    return Sprite(across[kept], down[kept], (256 * opacity[kept]).astype(np.uint32), color[kept])


def _turned(x: Floats, y: Floats, angle: float) -> tuple[Floats, Floats]:
    """Return how far offsets are along a direction, and how far to its side."""
    return x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)


@lru_cache(maxsize=32)
def streak(length: float, width: float, angle: float) -> Sprite:
    """Return a falling drop, which is brightest near its head."""

    def shade(x: Floats, y: Floats) -> tuple[Floats, Color]:
        along, aside = _turned(x, y, angle)
        body = np.interp(along / length, (-0.5, 0.3, 0.5), (0, 1, 0))
        return body * np.clip(width / 2 + 0.5 - abs(aside), 0, 1), (214, 228, 248)

    return _sprite(length / 2, shade)


@lru_cache(maxsize=32)
def ripple(radius: float, width: float) -> Sprite:
    """Return the ring that spreads from where a drop has landed."""

    def shade(x: Floats, y: Floats) -> tuple[Floats, Color]:
        return np.clip(width / 2 + 0.5 - abs(np.hypot(x, y) - radius), 0, 1), (206, 222, 244)

    return _sprite(radius + width, shade)


@lru_cache(maxsize=32)
def flake(radius: float, stretch: float, angle: float) -> Sprite:
    """Return a soft flake, drawn out by the wind. Its grey rim sets it off from a snowy map."""

    def shade(x: Floats, y: Floats) -> tuple[Floats, Color]:
        along, aside = _turned(x, y, angle)
        away = np.hypot(along / stretch, aside) / radius
        grey = np.interp(away, (0.55, 1), (0, 70))
        opacity = np.interp(away, (0, 0.45, 0.8, 1.1), (1, 0.92, 0.42, 0))
        return opacity, (255 - grey, 255 - 0.85 * grey, 255 - 0.6 * grey)

    return _sprite(1.1 * radius * stretch, shade)


@lru_cache(maxsize=32)
def spark(radius: float, angle: float) -> Sprite:
    """Return an ember: a yellow heart in a red glow, with a short tail."""

    def shade(x: Floats, y: Floats) -> tuple[Floats, Color]:
        along, aside = _turned(x, y, angle)
        away = np.hypot(np.where(along < 0, along / 1.9, along), aside) / radius
        marks = 0, 0.2, 0.42, 1
        green = np.interp(away, marks, (244, 200, 118, 48))
        blue = np.interp(away, marks, (190, 80, 16, 0))
        return np.interp(away, marks, (1, 1, 0.55, 0)), (255, green, blue)

    return _sprite(1.9 * radius, shade)
