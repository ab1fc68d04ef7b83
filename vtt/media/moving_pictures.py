"""A moving map on its way in: its video, and the frame that is chosen as its still."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

import numpy as np

from vtt.media.files import IncomingFile
from vtt.media.picture_kinds import kind_of
from vtt.media.pictures import Picture, PicturePreview, read_picture, vips

ANIMATIONS = "GIF", "WebP"  # the kinds of picture that can play
_TYPICAL = 0.05  # how far a frame's contrast may be from the usual, as a share of that


@dataclass(frozen=True, kw_only=True)
class MovingPicture(Picture):
    """One frame of a video or an animation, with the whole of that."""

    video: IncomingFile
    sound_seconds: float = 0  # of its own sound track, if it has one

    @classmethod
    def of(
        cls,
        still: Picture,
        video: IncomingFile,
        sound_seconds: float = 0,
        remarks: Sequence[str] = (),
    ) -> "MovingPicture":
        frame = still.data, still.width, still.height, still.preview
        return cls(*frame, remarks=tuple(remarks), video=video, sound_seconds=sound_seconds)


def frames_in(picture: Picture) -> int:
    """Return how many frames a GIF or WebP has, and 1 for any other picture."""
    if kind_of(picture.data) not in ANIMATIONS:
        return 1
    image = vips().Image.new_from_buffer(picture.data, "")
    return int(image.get("n-pages")) if image.get_typeof("n-pages") else 1


def still_among(samples: Sequence[PicturePreview]) -> Picture:
    """Return the first of a video's frames that looks as most do: no fade from black, no flash."""
    contrasts = [_contrast(each) for each in samples]
    usual = median_high(contrasts)
    is_typical = [abs(each - usual) <= _TYPICAL * usual for each in contrasts]
    frame = samples[is_typical.index(True)]
    image = vips().Image.new_from_memory(frame.rgb, frame.width, frame.height, 3, "uchar")
    return read_picture(bytes(image.copy(interpretation="srgb").pngsave_buffer(compression=2)))


def _contrast(frame: PicturePreview) -> float:
    pixels = np.frombuffer(frame.rgb, np.uint8).reshape(frame.height, frame.width, 3)
    step = max(1, frame.width // 200)
    return float(pixels[::step, ::step].mean(axis=2).std())
