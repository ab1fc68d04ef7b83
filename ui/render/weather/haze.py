"""Mist, and the gloom under rain, as one small image that is stretched over the picture."""

import math
from functools import cache

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform

from ui.render.weather.sheet import CLEAR, image_of
from vtt.drawables.moods import WeatherView
from vtt.drawables.values import MapBase

_SIDE = 256  # of the clouds' texture
_HEIGHT = 135  # of the small image
_MIST = 222, 229, 236
_MOONLIT = QColor(104, 124, 166)
# Two banks slide over one another, and so change shape: each one's width in the map's cells, its
# share of the wind, and its own drift in cells a second.
_BANKS = (34, 0.7, (0.07, 0.03)), (19, 1.2, (-0.06, -0.05))
_WIND_SPEED = 0.35  # cells a second; any faster, and its rows show as stripes
_STAGE_CELLS = 26  # across a stage, whose own cells mean nothing


def has_haze(weather: WeatherView) -> bool:
    return bool(weather.mist) or any(each.alpha() for each in _washes(weather))


def draw_haze(
    weather: WeatherView, ground: MapBase, size: QSize, to_screen: QTransform, now: float
) -> QImage:
    """Return the haze over a whole picture of that size, whatever is seen of it."""
    shrink = _HEIGHT / min(size.width(), size.height())
    image = QImage(size * shrink, CLEAR)
    image.fill(0)
    to_image = to_screen * QTransform.fromScale(
        image.width() / size.width(), image.height() / size.height()
    )
    cell = ground.width / _STAGE_CELLS if ground.curtain else ground.grid.cell
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setOpacity(0.72 * weather.mist**0.75)
        for number, (cells, share, drift) in enumerate(_BANKS if weather.mist else ()):
            width = cells * cell
            x, y = (
                math.fmod((own + wind * share * _WIND_SPEED) * cell * now, width)
                for own, wind in zip(drift, weather.wind, strict=True)
            )
            clouds = QBrush(_clouds(number))
            clouds.setTransform(QTransform(width / _SIDE, 0, 0, width / _SIDE, x, y) * to_image)
            painter.fillRect(image.rect(), clouds)
        painter.setOpacity(0.7 * (1 - weather.daylight))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.fillRect(image.rect(), _MOONLIT)
        painter.setOpacity(0.15 + 0.85 * weather.daylight)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        for wash in _washes(weather):
            painter.fillRect(image.rect(), wash)
    return image


def _washes(weather: WeatherView) -> list[QColor]:
    """Return the even colours of the air. Against them, drops and sparks show on a sunny map."""
    overcast = max(weather.rain, 0.8 * weather.lightning)
    return [
        QColor(12, 22, 42, round(104 * overcast**0.7)),
        QColor(84, 108, 150, round(72 * weather.snow**0.7)),
        QColor(36, 8, 4, round(84 * weather.embers**0.7)),
    ]


@cache
def _clouds(bank: int) -> QImage:
    """Return wisps that repeat without a seam: noise with its fine waves damped, and then bent."""
    random = np.random.default_rng(7 + bank)
    waves = np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)) * _SIDE

    def noise(damping: float) -> np.ndarray:
        spectrum = np.fft.rfft2(random.normal(size=(_SIDE, _SIDE))) / np.hypot(waves, 3) ** damping
        field = np.fft.irfft2(spectrum)
        return np.asarray((field - field.mean()) / field.std())

    rows, columns = ((each + 7 * noise(3)).astype(int) % _SIDE for each in np.indices((_SIDE,) * 2))
    thickness = 1 / (1 + np.exp(0.55 - 1.3 * noise(2.05)[rows, columns]))
    parts = [(thickness * each).astype(np.uint32) for each in (255, *_MIST)]
    return image_of(parts[0] << 24 | parts[1] << 16 | parts[2] << 8 | parts[3])
