"""Tells a sound or a video by its bytes, and finds the faults that a decoder would pass over."""

import re
from dataclasses import dataclass
from pathlib import Path

from rules.errors import Refusal
from vtt.disk.windows import open_patiently
from vtt.media.files import check_file_size
from vtt.media.picture_kinds import kind_of
from vtt.media.sound_tags import tag_length

_HEAD = 1 << 16  # bytes that are read of a file's start
_TAIL = 1 << 20  # and of its end
_FORMATS = {
    "MP3": re.compile(rb"\0*\xff[\xe2-\xe5\xf2-\xf5\xfa-\xfd][\x00-\xef]"),
    "AAC": re.compile(rb"\xff[\xf0\xf1\xf8\xf9]"),
    "Ogg": re.compile(rb"OggS\0"),
    "FLAC": re.compile(rb"fLaC"),
    "WAV": re.compile(rb"(RIFF|RF64)....WAVE", re.DOTALL),
    "AIFF": re.compile(rb"FORM....AIF[FC]", re.DOTALL),
    "M4A": re.compile(rb"....ftyp(M4[ABP] |aax )", re.DOTALL),
    "MP4": re.compile(rb"\0...(ftyp|moov|wide)", re.DOTALL),
    "WebM": re.compile(rb"\x1a\x45\xdf\xa3"),
}
_MAY_BE_VIDEO = "Ogg", "MP4", "WebM"
_MP3_COUNT = re.compile(rb"\0*.{4,40}(Xing|Info|VBRI)", re.DOTALL)  # in its first frame
_LOCKED_TRACK = re.compile(rb"stsd\0{7}.{5}(drms|drmi|enca|encv|aavd)", re.DOTALL)
_UNKNOWN_LENGTH = 0x7FFF0000  # and more, in a WAV that was written to a pipe
_OGG_HEADER = 27
_AAC_HEADER = 7
_AAC_END = 1 << 16  # bytes, which hold at least eight of the longest frames
_AAC_RUN = 4  # frames in a row, which is too many for chance


@dataclass(frozen=True)
class MediaFile:
    """A user's file that begins as a sound or a video does."""

    path: Path
    format: str
    states_length: bool  # else a decoder only guesses it from the file's size

    @property
    def may_be_video(self) -> bool:
        return self.format in _MAY_BE_VIDEO


def media_file_at(path: Path) -> MediaFile | None:
    """Return a file as media, or None if it is something else. It reads only the file's ends.

    Refuse one that is too large, locked, or shorter than it says.
    """
    try:
        if not path.is_file():
            return None
        size = path.stat().st_size
        with open_patiently(path) as file:
            head = file.read(_HEAD)
            if tag := tag_length(head):
                file.seek(tag)
                head = file.read(_HEAD)
            known = (name for name, start in _FORMATS.items() if start.match(head))
            name = next(known, "MP3" if tag else None)
            if name is None or kind_of(head) not in (None, "video"):
                return None
            check_file_size(size)
            file.seek(max(0, size - _TAIL))
            tail = file.read(_TAIL)
    except OSError:
        return None  # the reader of other files says why
    if name in ("M4A", "MP4") and (_LOCKED_TRACK.search(head) or _LOCKED_TRACK.search(tail)):
        raise Refusal("it is copy-protected (DRM), so only its seller’s program can play it")
    if (
        (name == "WAV" and _wav_is_cut(head, size))
        or (name == "Ogg" and _ogg_is_cut(tail))
        or (name == "AAC" and _aac_is_cut(tail[-_AAC_END:]))
    ):
        raise Refusal("it is cut short. Download or copy it again")
    guessed = name == "AAC" or (name == "MP3" and not _MP3_COUNT.match(head))
    return MediaFile(path, name, not guessed)


def _wav_is_cut(head: bytes, size: int) -> bool:
    """Say whether a WAV has fewer samples than it announces. A few bytes less are usual."""
    place = 12
    while place + 8 <= len(head):
        length = int.from_bytes(head[place + 4 : place + 8], "little")
        if head[place : place + 4] == b"data":
            return length < _UNKNOWN_LENGTH and place + length > size + 64
        place += 8 + length + length % 2
    return False


def _aac_is_cut(end: bytes) -> bool:
    """Say whether a bare AAC file ends inside a frame. Each frame says how long it is."""
    run_to: dict[int, int] = {}  # by place, how many frames in a row lead there
    for start in _FORMATS["AAC"].finditer(end):
        place = start.start()
        length = int.from_bytes(end[place + 3 : place + 6]) >> 5 & 0x1FFF
        if length >= _AAC_HEADER and place + _AAC_HEADER <= len(end):
            run = run_to.get(place, 0) + 1
            run_to[place + length] = max(run, run_to.get(place + length, 0))
    return any(place > len(end) and run >= _AAC_RUN for place, run in run_to.items())


def _ogg_is_cut(tail: bytes) -> bool:
    """Say whether an Ogg file ends inside a page. Its length is only known from its last one."""
    start = tail.rfind(b"OggS\0")
    page = tail[start:]
    if start < 0 or len(page) < _OGG_HEADER:
        return True
    body = _OGG_HEADER + page[_OGG_HEADER - 1]
    return len(page) < body + sum(page[_OGG_HEADER:body])
