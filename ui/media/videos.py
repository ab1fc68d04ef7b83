"""The moving maps that are playing, each with one decoder for all the windows that show it."""

from collections.abc import Callable
from functools import partial
from io import RawIOBase

from PySide6.QtCore import QObject, Signal

from rules.errors import Refusal
from ui.kit.worker import Worker
from ui.media.decoder import DAMAGED_VIDEO, Decoder
from ui.media.library import multimedia
from ui.media.playback import Playback
from vtt.media.picture_kinds import HEAD, kind_of


def decoder_of(open_file: Callable[[str], RawIOBase], key: str) -> Decoder:
    """Return the decoder that suits a stored file, or refuse and say what is missing."""
    from ui.media.animation_decoder import AnimationDecoder
    from ui.media.device import MediaDevice

    file = open_file(key)
    try:
        if kind_of(file.read(HEAD) or b"") != "video":
            return AnimationDecoder(MediaDevice(file))
        multimedia()
    except (Refusal, OSError) as reason:
        file.close()
        raise Refusal(str(reason) if isinstance(reason, Refusal) else DAMAGED_VIDEO) from None
    from ui.media.video_decoder import VideoDecoder

    return VideoDecoder(MediaDevice(file))


class Videos(QObject):
    """Keeps a playback of each video that some viewer watches, and of no other."""

    failed = Signal(str, str)  # a video's key, and why it does not play
    slowed = Signal(str)
    gap_came = Signal()  # for weather, whose frames wait for one too

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # Until this is set, as in an export, every map is its still.
        self.open_decoder: Callable[[str], Decoder] | None = None
        self.playbacks: dict[str, Playback] = {}
        self._converter = Worker(self)  # one for all: Qt sets up a graphics context for each thread
        self._watched: dict[object, tuple[str, Callable[[], None]]] = {}  # by viewer

    def watch(self, viewer: object, key: str, advanced: Callable[[], None]) -> Playback | None:
        """Return a video's playback, which lasts until the last of its viewers has left.

        `advanced` is called at each new frame.
        """
        if self.open_decoder is None:
            return None
        self._watched[viewer] = key, advanced
        if key not in self.playbacks:
            playback = self.playbacks[key] = Playback(
                partial(self.open_decoder, key), self._converter, self
            )
            playback.advanced.connect(partial(self._tell_viewers, key))
            playback.failed.connect(partial(self.failed.emit, key))
            playback.slowed.connect(partial(self.slowed.emit, key))
        return self.playbacks[key]

    def leave(self, viewer: object) -> None:
        self._watched.pop(viewer, None)
        for key in self.playbacks.keys() - {key for key, _ in self._watched.values()}:
            playback = self.playbacks.pop(key)
            playback.close()
            playback.deleteLater()

    def use_gap(self) -> None:
        """Say that the GM's map has been painted, so that the mouse's next move is furthest off."""
        self.gap_came.emit()
        for playback in self.playbacks.values():
            playback.use_gap()

    def close(self) -> None:
        self.open_decoder = None
        for playback in self.playbacks.values():
            playback.close()
        self.playbacks.clear()
        self._watched.clear()
        self._converter.close()

    def _tell_viewers(self, key: str) -> None:
        for watched, advanced in list(self._watched.values()):
            if watched == key:
                advanced()
