"""What an importer is told of a sound or a video, by a decoder that is handed to it."""

from typing import Protocol

import msgspec

from vtt.media.files import Opener
from vtt.media.pictures import PicturePreview, Watch


class Tracks(msgspec.Struct, frozen=True):
    """What a media file says that it holds."""

    sound: bool
    video: bool  # cover art is none
    seconds: float  # 0 if it does not say


class Footage(msgspec.Struct, frozen=True):
    """What came of decoding the frames of a video or an animation."""

    frames: int  # that were decoded
    seconds: float  # at which the last of those ends
    samples: tuple[PicturePreview, ...]  # a few, at full size; none if they make no image
    codec: str = ""
    first_gap: float | None = None  # the second at which frames are missing, as after damage


class Prober(Protocol):
    """Decodes media for importers, which know no Qt. `ui/media/prober.py` has the real one.

    Each method runs on any thread, and refuses with a clause such as "it is damaged".
    """

    def tracks_of(self, opener: Opener, watch: Watch) -> Tracks:
        """Open a file, and say what it holds."""

    def seconds_of_sound(self, opener: Opener, watch: Watch) -> float:
        """Decode all of a file's sound, and return how long it really lasts."""

    def footage_of_video(self, opener: Opener, watch: Watch) -> Footage:
        """Decode a video's frames: all, or of a very long one the start and the end."""

    def footage_of_animation(self, opener: Opener, frames: int, watch: Watch) -> Footage:
        """Decode a GIF or WebP that says that it has so many frames."""
