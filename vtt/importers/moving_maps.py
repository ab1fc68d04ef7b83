"""Reads a map's picture, which may move. One that does is decoded now, and not on the night."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

from rules.errors import Refusal
from vtt.disk.os_errors import reason_of
from vtt.disk.windows import open_patiently
from vtt.importers.media_files import media_file_at
from vtt.importers.reading import read_bytes
from vtt.media.files import IncomingFile, Opener, opener_of
from vtt.media.moving_pictures import ANIMATIONS, MovingPicture, frames_in, still_among
from vtt.media.picture_kinds import HEAD, kind_of
from vtt.media.pictures import Picture, Watch, read_picture
from vtt.media.probing import Footage, Prober, Tracks
from vtt.media.video_files import ends_in_zeros, has_clear_parts, is_cut_short
from vtt.text.running_time import running_time

VIDEO_ENDINGS = (".webm", ".mp4", ".m4v", ".mov", ".mkv")
_AGAIN = "Download or copy it again"
_CUT_SHORT = f"it is damaged or cut short. {_AGAIN}"
_SLACK = 0.3  # seconds by which the frames may end before the file says
_CLEAR_PARTS = "its transparency is left out, so what was clear shows its hidden colour"
_SOUND = "its sound plays as the scene’s ambience, while the players are shown it"


def read_map_picture(path: Path, prober: Prober | None, watch: Watch) -> Picture:
    """Return the picture in a file. That of a video or an animation is a frame, with the video."""
    if prober and has_video_start(path) and media_file_at(path):
        return read_video(path, prober.tracks_of(opener_of(path), watch), prober, watch)
    return read_still_or_animation(read_bytes(path), prober, watch)


def has_video_start(path: Path) -> bool:
    """Return whether a file begins as a video does."""
    with suppress(OSError):
        if path.is_file():
            with open_patiently(path) as file:
                return kind_of(file.read(HEAD)) == "video"
    return False


def read_still_or_animation(data: bytes, prober: Prober | None, watch: Watch) -> Picture:
    """Return a picture, which moves if it is a GIF or WebP of several frames."""
    first = read_picture(data, watch)
    if kind_of(data) in ANIMATIONS and is_cut_short(BytesIO(data)):
        raise Refusal(_CUT_SHORT)
    count = frames_in(first)
    if prober is None or count < 2:
        return first
    file = IncomingFile.of_bytes(data, first.key)
    footage = prober.footage_of_animation(file.open, count, watch)
    if footage.frames < count:
        raise Refusal(_CUT_SHORT)
    return MovingPicture.of(still_among(footage.samples), file)


def read_video(path: Path, tracks: Tracks, prober: Prober, watch: Watch) -> Picture:
    """Return a frame of a video, with the video, or refuse one that would not play to its end."""
    opener = opener_of(path)
    if not tracks.video:
        raise Refusal("it holds only sound")
    try:
        with opener() as file:
            is_cut = is_cut_short(file)
            is_padded = ends_in_zeros(file)
            remarks = [_CLEAR_PARTS] if has_clear_parts(file) else []
    except OSError as error:
        raise Refusal(reason_of(error)) from None
    if is_cut:
        raise Refusal(_CUT_SHORT)
    footage = prober.footage_of_video(opener, lambda share: watch(0.8 * share))
    _check(footage, tracks, is_padded)
    still = still_among(footage.samples)
    if footage.frames == 1:
        return still
    if footage.first_gap is not None:
        remarks.append(
            f"frames are missing at {running_time(footage.first_gap)}."
            " If it stutters or smears there, download or copy it again"
        )
    seconds = 0.0
    if tracks.sound:
        seconds = _seconds_of_sound(opener, prober, lambda share: watch(0.8 + 0.1 * share))
        remarks.append(_SOUND if seconds else "its sound cannot be played, and was left out")
    video = IncomingFile.at(path, lambda share: watch(0.9 + 0.1 * share))
    return MovingPicture.of(still, video, seconds, remarks)


def _check(footage: Footage, tracks: Tracks, is_padded: bool) -> None:
    """Refuse a video whose frames cannot be shown, or end early. Its sound may outlast them."""
    advice = "Export it as H.264 (MP4) or VP9 (WebM)"
    if not footage.frames and not is_padded:
        kind = f"is {footage.codec}, which" if footage.codec else "is of a kind that"
        raise Refusal(f"its video {kind} this computer cannot decode. {advice}")
    ends_early = footage.seconds < tracks.seconds - _SLACK
    if not footage.frames or (ends_early and (is_padded or not tracks.sound)):
        raise Refusal(_CUT_SHORT)
    if not footage.samples:
        raise Refusal(f"its 10-bit or HDR colours cannot be shown here. {advice}, in 8 bits")


def _seconds_of_sound(opener: Opener, prober: Prober, watch: Watch) -> float:
    try:
        return prober.seconds_of_sound(opener, watch)
    except Refusal:
        return 0
