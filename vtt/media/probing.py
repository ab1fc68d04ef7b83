"""What an importer is told of a sound or a video, by a decoder that is handed to it."""

from dataclasses import dataclass
from typing import Protocol

from vtt.media.files import Opener
from vtt.media.pictures import Watch


@dataclass(frozen=True)
class Tracks:
    """What a media file says that it holds."""

    sound: bool
    video: bool  # cover art is none
    seconds: float  # 0 if it does not say


class Prober(Protocol):
    """Decodes media for importers, which know no Qt. `ui/media/prober.py` has the real one.

    Each method runs on any thread, and refuses with a clause such as "it is damaged".
    """

    def tracks_of(self, opener: Opener, watch: Watch) -> Tracks:
        """Open a file, and say what it holds."""

    def seconds_of_sound(self, opener: Opener, watch: Watch) -> float:
        """Decode all of a file's sound, and return how long it really lasts."""
