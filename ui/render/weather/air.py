"""A backdrop with the weather on it, kept so that a frame redoes as little as it can."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap, QTransform

from ui.render.weather.haze import draw_haze, has_haze
from ui.render.weather.particles import Particles, margin_for
from ui.render.weather.scatter import Scatter
from ui.render.weather.sheet import CLEAR, OPAQUE, Sheet, pixels_of
from vtt.drawables.moods import WeatherView
from vtt.drawables.values import MapBase

_Mode = QPainter.CompositionMode
# Mist is so soft that a frame need move only every eighth row of it. This is their order.
_FIELDS = 0, 4, 2, 6, 1, 5, 3, 7
# In a gentle wind it drifts under half as fast as it can, and each row can wait twice as long.
_GENTLE = 0.4
_GENTLE_FIELDS = tuple(2 * each + odd for odd in (0, 1) for each in _FIELDS)
_FLASH = QColor(168, 192, 255, 96)  # over ground that is much brighter than it was
# In dim light, weather is still plain to see.
_SHOWN = (255 * (np.arange(255, -1, -1) / 255) ** 0.6).astype(np.uint8)


class Air:
    """The weather on a picture of one size. `image` is that picture, up to the tokens."""

    def __init__(self, size: QSize) -> None:
        self.size = size
        self._plain = Sheet(size, OPAQUE)  # the backdrop alone
        self._haze = Sheet(size, CLEAR)
        self._stencil = Sheet(size, CLEAR)
        self._whole = Sheet(size, OPAQUE, margin_for(size))
        self.image = self._whole.image
        self._shown = np.zeros(len(self._whole.flat), np.uint8)
        self._scatter = Scatter(self._whole)
        self._small_haze: QImage | None = None
        self._frames = 0
        self._flash: QImage | None = None

    def set_weather(
        self, weather: WeatherView, ground: MapBase, to_screen: QTransform, now: float
    ) -> None:
        """Take the weather and the camera, before the parts that they change are cut and laid."""
        self._weather = weather
        self._ground = ground
        self._to_screen = to_screen
        origin = to_screen.dx(), to_screen.dy()
        self._particles = Particles(weather, self.size, origin, ground.curtain is not None)
        self._small_haze = self._draw_haze(now) if has_haze(weather) else None

    def cut(self, part: QRect, stencil: QPixmap) -> None:
        """Take a part of the stencil, which is solid where no weather may be."""
        with QPainter(self._stencil.image) as painter:
            painter.setCompositionMode(_Mode.CompositionMode_Source)
            painter.drawPixmap(part, stencil, part)
        box = np.s_[part.top() : part.bottom() + 1, part.left() : part.right() + 1]
        margin = self._whole.margin
        shown = self._shown.reshape(-1, self._whole.stride)[margin:, margin:]
        shown[box] = _SHOWN.take(pixels_of(self._stencil.image)[box] >> 24)
        self._stretch_haze(part, 0, 1)

    def lay(self, part: QRect, paint_backdrop: Callable[[QPainter], None]) -> None:
        """Draw a part of the backdrop again, with the haze on it. That lifts the particles."""
        self._scatter.lift()
        with QPainter(self._plain.image) as painter:
            painter.setClipRect(part)
            paint_backdrop(painter)
        self._join(part, 0, 1)

    def drift(self, part: QRect, now: float) -> None:
        """Move the mist on, within a part that has all of the open air. That lifts them too."""
        self._scatter.lift()
        if self._weather.mist:
            fields = _GENTLE_FIELDS if math.hypot(*self._weather.wind) <= _GENTLE else _FIELDS
            turn = self._frames % len(fields)
            self._frames += 1
            if turn == 0:
                self._small_haze = self._draw_haze(now)
            self._stretch_haze(part, fields[turn], len(fields))
            self._join(part, fields[turn], len(fields))

    def put_particles(self, now: float) -> None:
        self._scatter.put(self._particles.at(now), self._shown)

    def flash(self) -> QImage:
        """Return the open ground as lightning lights it. It is kept until `end_flash`."""
        if self._flash is None:
            self._flash = self._plain.image.convertToFormat(CLEAR)
            with QPainter(self._flash) as painter:
                painter.setCompositionMode(_Mode.CompositionMode_Screen)
                painter.drawImage(0, 0, self._plain.image)
                painter.setCompositionMode(_Mode.CompositionMode_SourceOver)
                painter.fillRect(self._flash.rect(), _FLASH)
                painter.setCompositionMode(_Mode.CompositionMode_DestinationOut)
                painter.drawImage(0, 0, self._stencil.image)
        return self._flash

    def end_flash(self) -> None:
        self._flash = None

    def _draw_haze(self, now: float) -> QImage:
        return draw_haze(self._weather, self._ground, self.size, self._to_screen, now)

    def _stretch_haze(self, part: QRect, first: int, every: int) -> None:
        if self._small_haze is None:
            return
        field = self._haze.field(first, every)
        whole = QRectF(0, -first / every, self.size.width(), self.size.height() / every)
        with QPainter(field) as painter:
            painter.setClipRect(_in_field(part, first, every))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setCompositionMode(_Mode.CompositionMode_Source)
            painter.drawImage(whole.adjusted(0, 0, 0, 1 - 1 / every), self._small_haze)
            painter.setCompositionMode(_Mode.CompositionMode_DestinationOut)
            painter.drawImage(0, 0, self._stencil.field(first, every))

    def _join(self, part: QRect, first: int, every: int) -> None:
        field = self._whole.field(first, every)
        with QPainter(field) as painter:
            painter.setClipRect(_in_field(part, first, every))
            painter.drawImage(0, 0, self._plain.field(first, every))
            if self._small_haze is not None:
                painter.drawImage(0, 0, self._haze.field(first, every))


def _in_field(part: QRect, first: int, every: int) -> QRect:
    """Return where a part's rows are in a field."""
    top = -((first - part.top()) // every)
    return QRect(part.left(), top, part.width(), (part.bottom() - first) // every + 1 - top)
