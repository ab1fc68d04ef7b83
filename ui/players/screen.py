"""The players' picture, in device pixels. It is handed a players' view, so it knows no secret."""

import time
from collections.abc import Sequence
from dataclasses import replace

import msgspec
from PySide6.QtCore import (
    QEasingCurve,
    QObject,
    QPoint,
    QRect,
    QRectF,
    QSize,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QImage, QPainter, QRegion, QTransform

from ui.players import camera
from ui.players.camera_move import CameraMove
from ui.players.earlier import with_vitals
from ui.players.effects import Effects
from ui.players.fade import CrossFade, fade_time, takes_back
from ui.players.layout import Layout
from ui.players.plates import unit_of
from ui.players.stage_art import StageArt
from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.effect_art import Surface
from ui.render.layers import MapContent, rect_of
from ui.render.map_layers import PLAYERS_LAYERS
from ui.render.map_pictures import MapArt
from ui.render.mark_art import mark_parts, paint_mark, paint_wash, words_disturbed
from ui.render.overhead import Overhead
from ui.render.shown_tokens import ShownTokens
from ui.render.themes import THEMES
from ui.render.token_sprite import Sizing
from ui.render.weather.backdrop import WeatherBackdrop
from ui.render.weather.overhead import OverheadWeather
from vtt.drawables.cues import Beat
from vtt.drawables.fog import FogMask
from vtt.drawables.players import Glide, PlayersMark, PlayersView
from vtt.drawables.presentation import SIDES, PresentationSettings
from vtt.drawables.values import MapBase, TokenView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box

_ROLL_TIME = 45  # seconds that a roll stays up
# Milliseconds for each step of a move, and for all of it at the most.
_GLIDE_TIME = 15, 800
_FILE_TIME = 25, 2500


class PlayersScreen(QObject):
    """Draws the players' view into an image, again only where it has changed."""

    spoiled = Signal(QRect)  # that part is out of date
    camera_moved = Signal()

    def __init__(self, art: MapArt, parent: QObject) -> None:
        super().__init__(parent)
        self.view = PlayersView()
        self.settings = PresentationSettings()
        self.backdrop = Backdrop(art, PLAYERS_LAYERS)
        self.layout = Layout()
        self.to_screen = QTransform()
        self._stage = StageArt()
        self.fade = CrossFade(self)
        self.fade.stepped.connect(lambda: self.spoiled.emit(QRect(QPoint(), self.size)))
        self._aimed = QTransform()  # where `to_screen` is, or is on its way to
        self._move = CameraMove(self)
        self._move.valueChanged.connect(self._follow_move)
        self._move.finished.connect(self._end_move)
        self._move.finished.connect(self._invalidate_all)  # sharp again
        self._is_camera_held = False
        self._carried: dict[int, Point] = {}  # where the players are holding their tokens, by id
        self._cache = WeatherBackdrop(self.backdrop, self, self._invalidate, for_players=True)
        self.weather_clock = self._cache.clock
        self.pieces = ShownTokens[TokenView](self._invalidate_tokens)
        self._overhead = Overhead(art, self._blit)
        self._overhead.cache = OverheadWeather(
            self._overhead.backdrop, self._cache, self._invalidate
        )
        self._image = QImage(16, 9, QImage.Format.Format_RGB32)
        self._stale = QRegion(self._image.rect())
        self._true_cell = 0.0
        self._marks: Sequence[PlayersMark] = ()
        self._glides: Sequence[Glide] = ()
        self._gliding = QVariantAnimation(
            self, easingCurve=QEasingCurve(QEasingCurve.Type.InOutSine)
        )
        self._gliding.setObjectName("glides")
        self._gliding.setStartValue(0.0)
        self._gliding.setEndValue(1.0)
        self._gliding.valueChanged.connect(self._glide)
        self._gliding.finished.connect(self._end_glides)
        self._roll_timer = QTimer(self, singleShot=True)
        self._roll_timer.timeout.connect(self._lay_out)
        self.effects = Effects(self)
        self.effects.spoiled.connect(self._invalidate)
        self.effects.doors_changed.connect(self._show_map)
        self.effects.vitals_changed.connect(self._show_vitals)
        art.ready.connect(self.redraw)

    @property
    def size(self) -> QSize:
        return self._image.size()

    @property
    def drawn(self) -> PlayersView:
        """The view as it is drawn: without the harm or summary of blows that are yet to land."""
        view = with_vitals(self.view, self.effects.vitals)
        is_early = view.roll and view.roll.sums_up and self.effects.blows_to_come
        return replace(view, roll=None) if is_early else view

    @property
    def busy(self) -> bool:
        """Whether a move, of a token or the camera, or a change of scene is being animated."""
        return bool(self._glides) or self._move.under_way or self.fade.running

    @property
    def in_view(self) -> QRectF:
        """The part of the scene that the picture covers."""
        return self.to_screen.inverted()[0].mapRect(QRectF(self._image.rect()))

    @property
    def free(self) -> QRectF:
        """The part of the picture that the overlays leave for the map."""
        return self.layout.free(self.size)

    def resize(self, size: QSize, true_cell: float) -> None:
        """Set the picture's size, and how many pixels wide a cell is at true scale."""
        if (size, true_cell) != (self.size, self._true_cell):
            self.fade.stop()
            self._image = QImage(size, QImage.Format.Format_RGB32)
            self._image.fill(0)
            self._true_cell = true_cell
            self._lay_out(afresh=True)
            self.redraw()

    def display(
        self, view: PlayersView, settings: PresentationSettings, glides: Sequence[Glide] = ()
    ) -> None:
        """Show a view, with these moves animated. The camera's new frame is left in `settings`."""
        self._fade_to(view, settings)
        seconds_left = view.roll.time + _ROLL_TIME - time.time() if view.roll else 0
        if seconds_left > 0:
            self._roll_timer.start(round(1000 * min(seconds_left, _ROLL_TIME)))
        else:
            self._roll_timer.stop()
        afresh = settings.camera != self.settings.camera
        if settings.camera in ("action", "shown") and _has_shrunk(self.view.cover, view.cover):
            afresh = True  # or the empty space would still tell where something was taken back
        smooth = (
            not afresh and view.ground == self.view.ground and _may_ease(self.settings, settings)
        )
        is_same_map = (view.ground, settings.scene_id) == (self.view.ground, self.settings.scene_id)
        moved = _places(view) != _places(self.view)
        if not is_same_map:
            self.effects.stop()
            self._is_camera_held = False
        self.view = view
        self.settings = settings
        self.effects.reduced_motion = settings.reduced_motion
        self._show_map()
        self._cache.set_playing(not settings.reduced_motion)
        if glides or moved:
            glides = [each for each in glides if each.piece.id not in self._carried]
            self._start_glides(() if settings.reduced_motion else glides)
        self._show_pieces()
        self._lay_out(afresh, smooth)
        self.show_marks(view.marks)

    def play(self, beats: Sequence[Beat]) -> None:
        """Play effects on the view that is shown, once its moves have ended."""
        if self.settings.side_of("turns") is None:
            beats = [beat for beat in beats if beat[0].kind != "banner"]
        if beats:
            self._place_effects()
            self.effects.play(beats, after=self._gliding.duration() / 1000 if self._glides else 0)

    def play_now(self, beat: Beat) -> None:
        """Play an effect ahead of any that are waiting."""
        self._place_effects()
        self.effects.play_now(beat)

    def show_marks(self, marks: Sequence[PlayersMark]) -> None:
        for mark in set(marks) ^ set(self._marks):
            self._invalidate(*mark_parts(mark, self.to_screen, unit_of(self.size), self.size))
        self._marks = marks

    def carry(self, token_id: int, place: Point | None) -> None:
        """Show a token where a player is holding it, or with None where it stands."""
        if place == self._carried.get(token_id):
            return
        if place:
            self._carried[token_id] = place
        else:
            del self._carried[token_id]
        self._glide(self._gliding.currentValue() or 0.0)

    def hold_camera(self, held: bool) -> None:
        """Keep the map where it is, as under a finger, or let the camera catch up."""
        if held != self._is_camera_held:
            self._is_camera_held = held
            if held and self._move.under_way:
                self._move.stop()
                self._invalidate_all()
            self._lay_out(smooth=_may_ease(self.settings, self.settings))

    def redraw(self) -> None:
        self._cache.discard()
        self._overhead.cache.discard()
        self._invalidate_all()

    def image(self) -> QImage:
        """Return the picture, brought up to date."""
        if self.effects.playing:
            self._place_effects()
        if not self._stale.isEmpty():
            stale = self._stale
            self._stale = QRegion()
            with QPainter(self._image) as painter:
                part = stale.boundingRect()
                painter.setClipRegion(stale)
                self._blit(painter, self._cache)
                for mark in self._marks:
                    paint_wash(painter, mark, self.to_screen)
                self.effects.paint(painter, part, under_tokens=True)
                self._stage.paint(painter)
                self.pieces.paint(painter, stale, self.to_screen, self._overhead.paint)
                self.effects.paint(painter, part, under_tokens=False)
                plates = self.pieces.name_plates
                for mark in self._marks:
                    paint_mark(painter, mark, self.to_screen, unit_of(self.size), self.size, plates)
                self.layout.paint(painter, part)
        return self.fade.over(self._image)

    def _fade_to(self, view: PlayersView, settings: PresentationSettings) -> None:
        """Start a cross-fade to a view that is about to be shown, or cut one short."""
        is_new_scene = settings.scene_id != self.settings.scene_id
        milliseconds = 0 if settings.reduced_motion else fade_time(self.view, view, is_new_scene)
        if milliseconds:
            self.fade.start(self._image, milliseconds)
        elif settings.reduced_motion or takes_back(self.view, view):
            self.fade.stop()

    def _blit(self, painter: QPainter, cache: BackdropCache) -> None:
        if not self._move.under_way:
            cache.paint(painter, self.size, self.to_screen)
            return
        wide = self._move.wide
        painter.save()
        painter.setTransform(wide.inverted()[0] * self.to_screen)
        cache.paint(painter, self.size, wide)
        painter.restore()

    def _lay_out(self, afresh: bool = False, smooth: bool = False) -> None:
        """Place the overlays, and aim the camera at the room that they leave."""
        view = self.drawn if self._roll_timer.isActive() else replace(self.drawn, roll=None)
        self._invalidate(*self.layout.arrange(view, self.settings, self.size))
        self._aim(self.view, afresh, smooth)
        self._invalidate(*self._stage.arrange(view, self.to_screen, unit_of(self.size)))

    def _aim(self, view: PlayersView, afresh: bool, smooth: bool) -> None:
        if view.stage and view.ground:  # it fills the picture, whatever the camera is set to
            stage = QRectF(0, 0, view.ground.width, view.ground.height)
            whole = camera.fitted(stage, self.size, QRectF(self._image.rect()))
            self._look_through(camera.to_screen(whole, view.ground, self.size), view.ground, False)
            return
        frame = camera.aimed(self.settings, view, self.size, self.free, afresh)
        self.settings = msgspec.structs.replace(self.settings, frame=frame)
        ground = view.ground
        if ground is None or frame is None:
            self._end_move()
            return
        true_cell = self._true_cell if self.settings.true_scale else 0
        self._look_through(camera.to_screen(frame, ground, self.size, true_cell), ground, smooth)

    def _look_through(self, aimed: QTransform, ground: MapBase, smooth: bool) -> None:
        if self._is_camera_held:
            aimed = self.to_screen
        moved = aimed != self._aimed
        self._aimed = aimed
        if not smooth:
            self._end_move()
        elif moved:
            self._move.begin(self.to_screen, aimed, self.size)
        name_size = round(unit_of(self.size) * 0.8) + 3
        sizing = Sizing(ground.grid.cell, aimed.m11(), name_size=name_size)
        self.pieces.resize(sizing, _box_of(aimed.inverted()[0].mapRect(self.free)))
        if moved:
            self.camera_moved.emit()

    def _follow_move(self) -> None:
        if self._move.under_way:
            self.to_screen = self._move.to_screen
            self._invalidate_all()

    def _end_move(self) -> None:
        """Put the camera where it is aimed."""
        self._move.stop()
        if self.to_screen != self._aimed:
            self.to_screen = self._aimed
            self._invalidate_all()

    def _show_map(self) -> None:
        view = self.view
        lines = self.effects.without_swinging_doors(view.lines)
        mood = view.mood.still if self.settings.reduced_motion else view.mood
        content = MapContent(
            view.ground, view.cover, lines, cutouts=view.cutouts, props=view.props, mood=mood
        )
        self._invalidate(*self._cache.show(content), *self._overhead.show_content(content))

    def _place_effects(self) -> None:
        ground = self.view.ground
        surface = Surface(
            to_screen=self.to_screen,
            cell=ground.grid.cell * self.to_screen.m11() if ground else 0,
            unit=unit_of(self.size),
            free=self.free,
            look=THEMES[self.view.theme],
            turn=90 * SIDES.index(self.settings.side_of("turns") or "bottom"),
        )
        self.effects.place_on(surface)

    def _show_vitals(self) -> None:
        self._show_pieces()
        self._lay_out(smooth=_may_ease(self.settings, self.settings))

    def _show_pieces(self) -> None:
        """Show the view's tokens. One who walks out of sight is kept until they have."""
        pieces = {glide.piece.id: glide.piece for glide in self._glides}
        pieces |= {piece.id: piece for piece in self.drawn.pieces}
        if self.view.stage:  # which draws its own
            pieces = {}
        figures = self.settings.figures
        self.pieces.show_only(each for each in pieces.values() if not (each.hero and figures))
        self._glide(self._gliding.currentValue() or 0.0)

    def _start_glides(self, glides: Sequence[Glide]) -> None:
        self._gliding.stop()
        self._glides = glides
        if glides:
            steps = max(each.steps for each in glides)
            is_file = any(each.waits for each in glides)
            pace, longest = _FILE_TIME if is_file else _GLIDE_TIME
            self._gliding.setDuration(min(longest, 150 + pace * steps))
            self._gliding.start()

    def _glide(self, share: float) -> None:
        steps = max((each.steps for each in self._glides), default=0)
        gliding = {each.piece.id: each.at(share * steps) for each in self._glides}
        self.pieces.preview(gliding | self._carried)

    def _end_glides(self) -> None:
        self._glides = ()
        self._show_pieces()

    def _invalidate_tokens(self, part: QRectF | None) -> None:
        if part is None:
            self._invalidate_all()
        else:
            size = self.size
            words = words_disturbed(self._marks, part, self.to_screen, unit_of(size), size)
            self._invalidate(self.to_screen.mapRect(part).toAlignedRect(), *words)

    def _invalidate_all(self) -> None:
        self._invalidate(self._image.rect())

    def _invalidate(self, *parts: QRect) -> None:
        for part in parts:
            part = part & self._image.rect()
            if not part.isEmpty():
                self._stale += part
                self.spoiled.emit(part)


def _may_ease(before: PresentationSettings, now: PresentationSettings) -> bool:
    """Return whether a move of the camera is eased. What the GM does by hand is obeyed at once."""
    steered = (before.scene_id, before.frame) != (now.scene_id, now.frame)
    return not (steered or before.true_scale or now.true_scale or now.reduced_motion)


def _box_of(rect: QRectF) -> Box:
    return rect.left(), rect.top(), rect.right(), rect.bottom()


def _places(view: PlayersView) -> dict[int, Point]:
    return {piece.id: piece.at for piece in view.pieces}


def _has_shrunk(before: FogMask | None, now: FogMask | None) -> bool:
    """Return whether the box around all that shows has lost any part."""
    if not (before and before.open_box and now and now.open_box):
        return False
    return not rect_of(now.open_box).contains(rect_of(before.open_box))
