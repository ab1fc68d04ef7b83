"""Weather on the roofs and the other pictures that lie over the tokens."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPainter, QPixmap, QTransform

from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.cutout_art import paint_cutouts
from ui.render.layers import MapContent, rect_of
from ui.render.weather.air import Air
from ui.render.weather.backdrop import WeatherBackdrop
from ui.render.weather.sheet import CLEAR, OPAQUE
from vtt.drawables.moods import WeatherView
from vtt.drawables.values import CutoutView, MapBase

_Mode = QPainter.CompositionMode
_EAVES = 0.5  # cells around a roof, in which open air is looked for
_SAMPLES = 48  # along each side of that


class OverheadWeather(BackdropCache):
    """Those pictures, with the weather of the ground going on over them.

    A roof has it while open air is seen beside it, and any other picture where it is over open air.
    """

    def __init__(
        self, backdrop: Backdrop, below: WeatherBackdrop, spoil: Callable[[QRect], None]
    ) -> None:
        super().__init__(backdrop)
        self._below = below
        self._spoil = spoil
        self._air: Air | None = None
        self._place = QRect()  # around the pictures, as last painted with weather
        self._image = QImage()  # of that place
        self._laid: object = None  # what the air was made from
        self._drawn: tuple[float, float] | None = None  # the time and the flash in that image
        below.clock.ticked.connect(self._tick)

    def show(self, content: MapContent) -> list[QRect]:
        is_same = content.mood.weather == self._backdrop.content.mood.weather
        return [*super().show(content), *([] if is_same else [self._place])]

    def paint(self, painter: QPainter, size: QSize, to_screen: QTransform) -> None:
        pictures = self.fresh(size, to_screen)
        content = self._backdrop.content
        weather = content.mood.weather
        self._place = QRect()
        if weather and self._below.has_weather_in_view:
            for each in content.overhead:
                box = to_screen.mapRect(rect_of(each.pose.box)).toAlignedRect()
                self._place |= box.adjusted(-2, -2, 2, 2) & QRect(QPoint(), size)
        if weather is None or self._place.isEmpty():
            self._air = self._laid = None
            painter.drawPixmap(0, 0, pictures)
            return
        inputs = pictures.cacheKey(), weather, size, to_screen
        if inputs != self._laid:
            self._laid = inputs
            self._lay(pictures, weather, to_screen)
        if self._drawn != (self._below.clock.now, self._below.flash):
            self._draw(pictures)
        painter.drawImage(self._place.topLeft(), self._image)

    def _lay(self, pictures: QPixmap, weather: WeatherView, to_screen: QTransform) -> None:
        ground = self._backdrop.ground
        assert ground is not None
        if self._air is None or self._air.size != pictures.size():
            self._air = Air(pictures.size())
        self._air.set_weather(weather, ground, to_screen, self._below.clock.mist_time)
        self._air.cut(self._place, self._stencil(weather, ground, pictures, to_screen))
        self._air.end_flash()
        self._air.lay(self._place, partial(_paint_solid, pictures, self._place))
        self._drawn = None

    def _stencil(
        self, weather: WeatherView, ground: MapBase, pictures: QPixmap, to_screen: QTransform
    ) -> QPixmap:
        """Return the ground's stencil, opened on each roof under the sky as far as that is lit."""
        stencil = self._below.stencil(pictures.size(), to_screen).copy()
        seen = to_screen.inverted()[0].mapRect(self._place.toRectF())
        images = self._backdrop.art.cutouts
        with QPainter(stencil) as painter:
            painter.setClipRect(self._place)
            painter.setCompositionMode(_Mode.CompositionMode_DestinationOut)
            for each in self._backdrop.content.overhead:
                if each.tier == "roof" and _is_under_sky(each, weather, ground):
                    painter.setOpacity(each.level / 255)
                    paint_cutouts(painter, [each], images, to_screen, seen)
        return stencil

    def _draw(self, pictures: QPixmap) -> None:
        """Move the weather on, and cut the pictures' shapes out of it."""
        air, clock, flash = self._air, self._below.clock, self._below.flash
        assert air is not None
        if self._drawn:
            air.drift(self._place, clock.mist_time)
        air.put_particles(clock.now)
        self._drawn = clock.now, flash
        self._image = air.image.copy(self._place)
        self._image.reinterpretAsFormat(CLEAR)
        with QPainter(self._image) as painter:
            painter.translate(-self._place.topLeft())
            if flash:
                painter.setOpacity(flash)
                painter.drawImage(0, 0, air.flash())
                painter.setOpacity(1)
            painter.setCompositionMode(_Mode.CompositionMode_DestinationIn)
            painter.drawPixmap(0, 0, pictures)

    def _tick(self) -> None:
        content = self._backdrop.content
        weather = content.mood.weather if content.overhead else None
        if weather and self._drawn and (weather.moves or self._drawn[1] or self._below.flash):
            self._spoil(self._place)


def _paint_solid(pictures: QPixmap, part: QRect, painter: QPainter) -> None:
    """Draw a part of the pictures in their full colours, also where they are half clear."""
    solid = pictures.copy(part).toImage().convertToFormat(QImage.Format.Format_ARGB32)
    painter.drawImage(part.topLeft(), solid.convertToFormat(OPAQUE))


def _is_under_sky(roof: CutoutView, weather: WeatherView, ground: MapBase) -> bool:
    left, top, right, bottom = roof.pose.box
    eaves = _EAVES * ground.grid.cell
    xs = np.linspace(left - eaves, right + eaves, _SAMPLES)
    ys = np.linspace(top - eaves, bottom + eaves, _SAMPLES)
    return bool(weather.open_air.shows(np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 2)).any())
