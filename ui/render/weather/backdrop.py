"""A window's backdrop with weather and flickering light on it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce

from PySide6.QtCore import QObject, QPoint, QRect, QSize
from PySide6.QtGui import QPainter, QPixmap, QTransform

from ui.render.backdrop import Backdrop
from ui.render.layers import EVERYWHERE, MapContent, Projection, rect_of
from ui.render.map_layers import FogLayer
from ui.render.moving_backdrop import MovingBackdrop
from ui.render.weather.air import Air
from ui.render.weather.clock import WeatherClock
from ui.render.weather.flicker import Flicker
from ui.render.weather.lightning import Lightning
from ui.render.weather.stencil import Stencil
from vtt.drawables.moods import WeatherView


class WeatherBackdrop(MovingBackdrop):
    """Is the plain backdrop while no weather and no flame is in sight, and then has no timer.

    Weather is cut by a stencil that is swapped along with the fog, so no frame has one without
    the other.
    """

    def __init__(
        self, backdrop: Backdrop, owner: QObject, spoil: Callable[[QRect], None], for_players: bool
    ) -> None:
        super().__init__(backdrop, owner, self._backdrop_moved, for_players)
        self._repaint = spoil
        self.clock = WeatherClock(owner)
        self.clock.ticked.connect(self._tick)
        backdrop.art.videos.gap_came.connect(self.clock.use_gap)
        self._weather: WeatherView | None = None
        self._air: Air | None = None
        self._open_air = Stencil(backdrop.art)
        self._flicker: Flicker | None = None  # for the camera as last painted
        self._lightning = Lightning()
        self.flash = 0.0  # how bright the lightning is now
        self._camera: tuple[QSize, QTransform] | None = None  # as last painted
        self._weather_place = QRect()
        self._drawn_at = 0.0
        # What is out of date: of the backdrop in the air, and of the air's stencil.
        self._to_lay = QRect()
        self._to_cut = QRect()

    @property
    def has_weather_in_view(self) -> bool:
        """Whether it was last painted with weather."""
        return self._air is not None

    def stencil(self, size: QSize, to_screen: QTransform) -> QPixmap:
        """Return a picture that is solid wherever the ground has no weather."""
        return self._open_air.fresh(size, to_screen)

    def discard(self) -> None:
        super().discard()
        self._open_air.discard()
        self._camera = None

    def show(self, content: MapContent) -> list[QRect]:
        before = self._backdrop.content
        parts = [*super().show(content), *self._show_weather(content)]
        self._to_lay |= _around(parts)
        return [*parts, *self._show_flames(before, content)]

    def paint(self, painter: QPainter, size: QSize, to_screen: QTransform) -> None:
        if not (self._weather or self._backdrop.content.mood.flames):
            super().paint(painter, size, to_screen)
            return
        whole = QRect(QPoint(), size)
        if self._camera != (size, to_screen):
            self._camera = size, to_screen
            self._to_cut = whole
            self._flicker = self._new_flicker()
        air = self._fresh_air(size, to_screen)
        if air is None:
            super().paint(painter, size, to_screen)
        painter.save()
        painter.scale(1 / self._backdrop.ratio, 1 / self._backdrop.ratio)
        if air:
            painter.drawImage(0, 0, air.image)
        if self._flicker:
            self._flicker.paint(painter, self.clock.now)
        if air and self.flash:
            painter.setOpacity(self.flash)
            painter.drawImage(0, 0, air.flash())
        painter.restore()
        if air or self._flickering():
            self.clock.ask_for_tick()

    def _show_weather(self, content: MapContent) -> list[QRect]:
        before = self._weather
        weather = self._weather = content.mood.weather
        if not (before or weather):
            return []
        parts = self._open_air.show(content.ground, weather.open_air if weather else None)
        if not (before and weather) or replace(before, open_air=weather.open_air) != weather:
            parts = [EVERYWHERE]
        if weather is None:
            self._air = None
            self._lightning.brightness(self.clock.now, 0)
        if not (parts or self._camera is None):
            return []
        self._to_cut |= _around(parts)
        self._lightning.cut_short()
        self.flash = 0
        return [*parts, self._weather_place]  # a particle shows only while its middle does

    def _show_flames(self, before: MapContent, content: MapContent) -> list[QRect]:
        if not (before.mood.flames or content.mood.flames):
            return []
        is_same_map = before.ground == content.ground
        has_same_flames = before.mood.flames == content.mood.flames
        if is_same_map and has_same_flames and before.cover == content.cover:
            return []
        earlier = self._flicker
        self._flicker = self._new_flicker()
        if is_same_map and earlier and self._flicker:
            return self._flicker.changes_from(earlier)
        return [EVERYWHERE]

    def _new_flicker(self) -> Flicker | None:
        backdrop = self._backdrop
        flames, ground, cover = backdrop.content.mood.flames, backdrop.ground, backdrop.cover
        if not (flames and ground and cover and self._camera):
            return None
        size, to_screen = self._camera
        on = Projection(backdrop.art, ground, to_screen, backdrop.ratio)
        return Flicker(flames, ground, cover, FogLayer().softening(cover, on), to_screen, size)

    def _flickering(self) -> list[QRect]:
        return self._flicker.places if self._flicker else []

    def _fresh_air(self, size: QSize, to_screen: QTransform) -> Air | None:
        """Return the backdrop with its weather up to date, unless none of that is on the screen."""
        weather, ground = self._weather, self._backdrop.ground
        if weather is None or ground is None:
            return None
        whole = QRect(QPoint(), size)
        open_box = to_screen.mapRect(rect_of(weather.open_air.open_box or (0, 0, 0, 0)))
        self._weather_place = open_box.toAlignedRect() & whole
        if self._weather_place.isEmpty():
            self._air = None
            return None
        if self._air is None or self._air.size != size:
            self._air = Air(size)
            self._to_cut = whole
        air = self._air
        now = self.clock.now
        to_cut = self._to_cut & whole
        to_lay = (self._to_lay & whole) | to_cut
        self._to_cut, self._to_lay = QRect(), QRect()
        if not to_cut.isEmpty():
            air.set_weather(weather, ground, to_screen, self.clock.mist_time)
            air.cut(to_cut, self.stencil(size, to_screen))
        if not to_cut.isEmpty() or not self.flash:
            air.end_flash()
        if not to_lay.isEmpty():
            air.lay(to_lay, partial(self._paint_plain, size, to_screen))
        if now != self._drawn_at and to_cut != whole:
            air.drift(self._weather_place, self.clock.mist_time)
        if now != self._drawn_at or not to_lay.isEmpty():
            air.put_particles(now)
        self._drawn_at = now
        return air

    def _paint_plain(self, size: QSize, to_screen: QTransform, painter: QPainter) -> None:
        painter.scale(self._backdrop.ratio, self._backdrop.ratio)
        super().paint(painter, size, to_screen)

    def _backdrop_moved(self, part: QRect) -> None:
        self._to_lay |= part
        self._repaint(part)

    def _tick(self) -> None:
        """Spoil what moves. Between two flashes of a dry storm, that is nothing."""
        parts = self._flickering()
        if (weather := self._weather) and not self._weather_place.isEmpty():
            was_lit = self.flash
            self.flash = self._lightning.brightness(self.clock.now, weather.lightning)
            if weather.moves or was_lit or self.flash:
                parts.append(self._weather_place)
            elif not parts:
                self.clock.ask_for_tick()
        for part in parts:
            self._repaint(part)


def _around(parts: Iterable[QRect]) -> QRect:
    return reduce(QRect.united, parts, QRect())
