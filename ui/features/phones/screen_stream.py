"""Sends the players' picture to screens, a frame at a time."""

import time
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, QRect, Qt, QTimer
from PySide6.QtGui import QRegion

from ui.features.phones.screen_tiles import TileEncoder, TileGrid, Tiles
from ui.kit.worker import Worker, raise_again
from ui.media.pace import is_dragging, rest_after
from ui.players.screen import PlayersScreen

_FRAME = 1 / 30  # seconds
_FRAME_IN_A_DRAG = 1 / 10
_BYTES_A_SECOND = 8_000_000  # more than this, a home network would not carry


class ScreenStream(QObject):
    """Publishes the tiles of a picture that have changed. With no picture, it does no work.

    One frame is encoded at a time, off the window's thread, and a rest follows it. What changes
    meanwhile goes into the next.
    """

    def __init__(self, publish: Callable[[Mapping[str, object]], None], parent: QObject) -> None:
        super().__init__(parent)
        self._publish = publish
        self._picture: PlayersScreen | None = None
        self._encoder: TileEncoder | None = None
        self._published: set[str] = set()  # the names of the tiles that screens may hold
        self._stale = QRegion()
        self._is_encoding = False
        self._is_hurried = False
        self._rests_until = 0.0
        self._worker = Worker(self)
        self._due = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._due.timeout.connect(self._start_frame)

    @property
    def busy(self) -> bool:
        """Whether a change is yet to be published."""
        return self._is_encoding or self._due.isActive()

    def show(self, picture: PlayersScreen | None) -> None:
        """Follow another picture. With None, the screens go black before this returns."""
        if picture is self._picture:
            return
        if self._picture:
            self._picture.spoiled.disconnect(self._note_change)
        self._picture = picture
        self._drop_frame()
        if picture:
            picture.spoiled.connect(self._note_change)
            self._plan_frame()
        else:
            self._publish(dict.fromkeys(self._published))
            self._published = set()

    def hurry(self) -> None:
        """Have the next frame skip the rest, unless the GM is dragging."""
        if not is_dragging():
            self._is_hurried = True
            self._plan_frame()

    def close(self) -> None:
        self.show(None)
        self._worker.close()

    def _drop_frame(self) -> None:
        """Forget the frame under way, and all that was encoded, so that the next is whole."""
        self._worker.cancel()
        self._due.stop()
        self._encoder = None
        self._is_encoding = False
        self._rests_until = 0

    def _note_change(self, part: QRect) -> None:
        self._stale += part
        if not self.busy:
            self._plan_frame()

    def _plan_frame(self) -> None:
        has_news = self._encoder is None or not self._stale.isEmpty()
        if self._picture and has_news and not self._is_encoding:
            rest = 0 if self._is_hurried else max(0, self._rests_until - time.monotonic())
            self._due.start(round(1000 * rest))

    def _start_frame(self) -> None:
        assert self._picture is not None
        began = time.monotonic()
        self._is_encoding = True
        self._is_hurried = False
        image = self._picture.image()
        grid = TileGrid(image.width(), image.height())
        if self._encoder is None or self._encoder.grid != grid:
            self._encoder = TileEncoder(grid)
            self._stale = QRegion(image.rect())
        cut = self._encoder.grid.cut(image, self._stale)
        self._stale = QRegion()
        self._worker.run(
            partial(self._encoder.encode, cut), partial(self._end_frame, began), raise_again
        )

    def _end_frame(self, began: float, tiles: Tiles) -> None:
        assert self._encoder is not None
        grid = self._encoder.grid
        left_over = dict.fromkeys(self._published - grid.places.keys())  # of a larger picture
        self._publish({"screen": grid.part, **tiles, **left_over})
        self._published = set(grid.places)
        size = sum(len(tile) for tile in tiles.values() if tile)
        self._rests_until = began + frame_time(time.monotonic() - began, size)
        self._is_encoding = False
        self._plan_frame()


def frame_time(cost: float, size: int) -> float:
    """Return the seconds from the start of a frame to that of the next.

    `cost` is the seconds that it took, and `size` its bytes. Half of the time is always left free.
    """
    shortest = _FRAME_IN_A_DRAG if is_dragging() else _FRAME
    return max(shortest, 2 * cost, cost + rest_after(cost), size / _BYTES_A_SECOND)
