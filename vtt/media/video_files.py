"""What a video's container tells with no decoder: where it starts and ends, and if it is clear."""

import io
import re
from collections.abc import Iterator
from typing import IO

from vtt.media.picture_kinds import HEAD, kind_of

_MATROSKA = b"\x1a\x45\xdf\xa3"  # of which WebM is a kind
_SEGMENT = b"\x18\x53\x80\x67"
_INFO = b"\x15\x49\xa9\x66"
_CLUSTER = b"\x1f\x43\xb6\x75"
_TICK = b"\x2a\xd7\xb1"  # in nanoseconds
_TIMESTAMP = b"\xe7"  # in ticks
_MOST_ELEMENTS = 1000  # before the first frame
_ALPHA_MODE = b"\x53\xc0\x81\x01"
_BOX_NAME = re.compile(rb"[ -~]{4}")
_MOST_BOXES = 100_000
_ZEROS = 64  # bytes


def is_cut_short(file: IO[bytes]) -> bool:
    """Return whether a WebM, MP4, GIF or WebP stops midway. A decoder would only loop early."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    head = file.read(HEAD)
    if kind_of(head) == "GIF":
        return _gif_is_cut(file)
    if kind_of(head) == "WebP":
        return _webp_is_cut(file, int.from_bytes(head[4:8], "little") + 8)
    return size < (_end_of_segment(head) if head.startswith(_MATROSKA) else _end_of_boxes(file))


def ends_in_zeros(file: IO[bytes]) -> bool:
    """Return whether a file ends as a download does that was given its full size at the start."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - _ZEROS))
    return not any(file.read())


def has_clear_parts(file: IO[bytes]) -> bool:
    """Return whether a file is a WebM with transparency, which the decoder leaves out."""
    file.seek(0)
    head = file.read(HEAD)
    return head.startswith(_MATROSKA) and _ALPHA_MODE in head


def start_offset(file: IO[bytes]) -> float:
    """Return the second at which a WebM or MKV starts, as one that was cut out of a longer may.

    The length that it states counts from 0, but it plays from its first frame.
    """
    file.seek(0)
    if file.read(len(_MATROSKA)) != _MATROSKA:
        return 0
    file.seek(0)
    tick = 1_000_000
    for name, value in _matroska_elements(file):
        if name == _TICK:
            tick = value
        elif name == _TIMESTAMP:
            return value * tick / 1e9
    return 0


def _matroska_elements(file: IO[bytes]) -> Iterator[tuple[bytes, int]]:
    """Yield the name of each of the first elements, and its start as a number."""

    def read_coded() -> bytes:
        first = file.read(1)
        return first + file.read(8 - first[0].bit_length()) if any(first) else b""

    for _ in range(_MOST_ELEMENTS):
        name, size = read_coded(), read_coded()
        if not (name and size):
            return
        if name not in (_SEGMENT, _INFO, _CLUSTER):  # which are gone into
            length = int.from_bytes(size) & ((1 << 7 * len(size)) - 1)
            start = file.tell()
            yield name, int.from_bytes(file.read(min(length, 8)))
            file.seek(min(start + length, file.seek(0, io.SEEK_END)))


def _gif_is_cut(file: IO[bytes]) -> bool:
    """Walk a GIF's blocks. The mark that should follow the last is often missing."""

    def skip_palette(flags: bytes) -> None:
        if flags and flags[0] & 0x80:
            file.seek(6 << (flags[0] & 7), io.SEEK_CUR)

    file.seek(10)
    skip_palette(file.read(3))
    is_frame = False  # or an extension, which tells of the frame after it
    while (mark := file.read(1)) in (b"!", b","):
        if is_frame := mark == b",":
            skip_palette(file.read(9)[8:])
        file.read(1)
        while (length := file.read(1)) != b"\0":
            if not length:
                return True
            file.seek(length[0], io.SEEK_CUR)
    rest = mark + file.read(_ZEROS)
    return not any(rest) and (len(rest) > _ZEROS or not is_frame)


def _webp_is_cut(file: IO[bytes], end: int) -> bool:
    """Walk a WebP's chunks, up to where it says that it ends."""
    start = 12
    while start + 8 <= end:
        file.seek(start)
        header = file.read(8)
        length = int.from_bytes(header[4:], "little")
        if not _BOX_NAME.fullmatch(header[:4]) or (header[:4] == b"ANMF" and not length):
            return True
        start += 8 + length + length % 2
    return start > file.seek(0, io.SEEK_END) + 1


def _end_of_segment(head: bytes) -> int:
    """Return where a WebM says that it ends, or 0 if it does not, as one that was streamed."""
    start = head.find(_SEGMENT) + len(_SEGMENT)
    if not (len(_SEGMENT) <= start < len(head) and head[start]):
        return 0
    digits = 9 - head[start].bit_length()  # the first bit that is set tells how many bytes
    unknown = (1 << 7 * digits) - 1
    length = int.from_bytes(head[start : start + digits]) & unknown
    return 0 if length == unknown else start + digits + length


def _end_of_boxes(file: IO[bytes]) -> int:
    """Return where the last of an MP4's boxes with pictures, or with their index, ends."""
    size = file.seek(0, io.SEEK_END)
    start = end = 0
    for _ in range(_MOST_BOXES):
        file.seek(min(start, size))
        header = file.read(16)
        length = int.from_bytes(header[:4])
        if length == 1:
            length = int.from_bytes(header[8:])
        if length < 8 or not _BOX_NAME.fullmatch(header[4:8]):
            break
        start += length
        if header[4:8] in (b"mdat", b"moov", b"moof"):  # phones append notes of their own
            end = start
    return end
