"""A window's backdrop on a map that may move: the latest frame, under one cached foreground."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QTransform

from ui.media.frames import Frame, halvings_for
from ui.media.pace import is_dragging
from ui.media.playback import Playback
from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.layers import EVERYWHERE, MapContent, rect_of
from ui.render.picture_art import whole_pixels
from ui.render.video_art import Foreground, StillLayer, paint_frame, pixel_size


class MovingBackdrop(BackdropCache):
    """Is the still's cache until a frame comes, and whenever it does not play.

    A frame is drawn only in `_paint_both`, along with the foreground that holds its fog. It is
    dropped in `show`, along with the content that it belongs to.
    """

    def __init__(
        self, backdrop: Backdrop, owner: QObject, spoil: Callable[[QRect], None], for_players: bool
    ) -> None:
        """`spoil` is told which part of the screen a frame has put out of date.

        For the players only what is in sight moves. For the GM all does, but not during a drag.
        """
        super().__init__(backdrop)
        self._spoil = spoil
        self._for_players = for_players
        self._still_layer = StillLayer()
        self._foreground = Foreground(backdrop, (self._still_layer,) if for_players else ())
        self._foreground_cache = BackdropCache(self._foreground)
        self._plays = False
        self._key: str | None = None
        self._playback: Playback | None = None
        self._frame: Frame | None = None
        self._joined: QPixmap | None = None  # frame and foreground in one, during a drag
        self._joined_from: tuple[int, int] | None = None
        self._moving = QRect()  # the part of the screen, as last painted
        videos = backdrop.art.videos
        viewer = self._viewer = object()  # stands for it, without keeping it alive
        owner.destroyed.connect(lambda: videos.leave(viewer))

    def set_playing(self, plays: bool) -> None:
        """Let the map move, or hold its still."""
        if plays != self._plays:
            self._plays = plays
            if self._follow_video():
                self._spoil(EVERYWHERE)

    def discard(self) -> None:
        super().discard()
        self._foreground_cache.discard()

    def show(self, content: MapContent) -> list[QRect]:
        of_still = super().show(content)
        of_foreground = self._foreground_cache.show(content)
        if self._follow_video():
            return [EVERYWHERE]
        return of_foreground if self._frame else of_still

    def paint(self, painter: QPainter, size: QSize, to_screen: QTransform) -> None:
        if not self._for_players:
            self._backdrop.art.videos.use_gap()
        ground = self._backdrop.ground
        if self._playback is None or ground is None or ground.video is None:
            super().paint(painter, size, to_screen)
            return
        moving = to_screen.mapRect(self._moving_ground()).toAlignedRect().adjusted(-2, -2, 2, 2)
        self._moving = moving & QRect(QPoint(), size)
        halvings = halvings_for(self._still_layer.pixel_size * to_screen.m11())
        if not self._moving.isEmpty():
            self._playback.keep_playing(halvings)
        if self._frame is None:
            super().paint(painter, size, to_screen)
            return
        self._foreground.ratio = self._backdrop.ratio
        foreground = self._foreground_cache.fresh(size, to_screen)
        image = self._frame.halved(halvings)
        if not is_dragging():
            self._joined = None
            self._paint_both(painter, image, foreground, to_screen)
            return
        # A drag repaints more often than frames come, and a copy is cheaper than scaling again.
        if self._joined is None or self._joined.size() != size:
            self._joined = QPixmap(size)
            self._joined_from = None
        if self._joined_from != (sources := (image.cacheKey(), foreground.cacheKey())):
            self._joined_from = sources
            self._joined.setDevicePixelRatio(self._backdrop.ratio)
            with QPainter(self._joined) as joining:
                self._paint_both(joining, image, foreground, to_screen)
        painter.drawPixmap(0, 0, self._joined)

    def _paint_both(
        self, painter: QPainter, image: QImage, foreground: QPixmap, to_screen: QTransform
    ) -> None:
        """Draw a frame, and then the foreground with its fog."""
        ground = self._backdrop.ground
        assert ground is not None
        assert ground.video is not None
        place = whole_pixels(to_screen.mapRect(QRectF(0, 0, ground.width, ground.height)))
        painter.save()
        painter.scale(1 / self._backdrop.ratio, 1 / self._backdrop.ratio)
        painter.setClipRect(self._moving, Qt.ClipOperation.IntersectClip)
        paint_frame(painter, image, place, ground.video.turns)
        painter.restore()
        painter.drawPixmap(0, 0, foreground)

    def _moving_ground(self) -> QRectF:
        """Return the box around the part of the scene that moves. It may be empty."""
        ground, cover = self._backdrop.ground, self._backdrop.cover
        if ground is None:
            return QRectF()
        if self._for_players and cover:
            return rect_of(cover.in_sight.open_box or (0, 0, 0, 0))
        return QRectF(0, 0, ground.width, ground.height)

    def _follow_video(self) -> bool:
        """Watch the video that is to be seen, if any. Return whether that is another."""
        ground = self._backdrop.ground
        video = ground.video if ground and self._plays else None
        key = video.key if video and not self._moving_ground().isEmpty() else None
        is_another = key != self._key
        if is_another:
            videos = self._backdrop.art.videos
            videos.leave(self._viewer)
            self._key = key
            self._playback = videos.watch(self._viewer, key, self._advance) if key else None
            self._frame = self._playback.frame if self._playback else None
            self.discard()
        self._measure_frame()
        return is_another

    def _advance(self) -> None:
        """Take the playback's new frame, or go back to the still if it has failed."""
        assert self._playback is not None
        frame = self._playback.frame
        if frame and self._frame and frame.image.size() == self._frame.image.size():
            if self._for_players or not is_dragging():
                self._frame = frame
                self._spoil(self._moving)
            else:
                self._playback.keep_playing()
            return
        self._frame = frame
        self._measure_frame()
        self.discard()
        self._spoil(EVERYWHERE)

    def _measure_frame(self) -> None:
        if self._frame and (ground := self._backdrop.ground):
            self._still_layer.pixel_size = pixel_size(ground, self._frame.image)
