"""All the streams that are being decoded."""

import io
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal, Slot

from ui.audio.feed import Feed
from ui.audio.samples import frames_in
from ui.audio.stream import Stream
from vtt.drawables.sounds import Voice

_AHEAD = 6.0  # seconds: for this long the window may be too busy to hand over a file's bytes


class Decoders(QObject):
    """Decodes on the thread that it is moved to, so that a slow file cannot hold up the mixer."""

    _wanted = Signal(object, object)
    _drained = Signal()

    def __init__(self, open_file: Callable[[str], io.RawIOBase]) -> None:
        super().__init__()
        self._open_file = open_file
        self._streams: list[Stream] = []
        self._wanted.connect(self._start, Qt.ConnectionType.QueuedConnection)
        self._drained.connect(self._tend, Qt.ConnectionType.QueuedConnection)

    def open_feed(self, voice: Voice) -> Feed:
        """Return a feed that will soon fill with a voice's sound. Any thread may ask.

        It runs ahead by a whole fade too, so that a track's end is known in time, and exactly.
        """
        feed = Feed(frames_in(_AHEAD + (0 if voice.loops else voice.fade)))
        self._wanted.emit(voice, feed)
        return feed

    def tend(self) -> None:
        """Have the feeds filled again, and those that are done with let go. Any thread may ask."""
        self._drained.emit()

    @Slot(object, object)
    def _start(self, voice: Voice, feed: Feed) -> None:
        self._streams.append(Stream(feed, partial(self._open_file, voice.file), voice.loops, self))

    @Slot()
    def _tend(self) -> None:
        for stream in list(self._streams):
            if stream.feed.is_closed or stream.feed.is_complete:
                stream.close()
                stream.deleteLater()
                self._streams.remove(stream)
            else:
                stream.top_up()
