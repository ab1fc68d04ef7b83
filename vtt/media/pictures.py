"""Decoding pictures. Everything that a user supplies is decoded by libvips, and only here."""

import hashlib
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rules.errors import Cancelled, Refusal

MAX_SIDE = 50_000
FLOOR = (24, 26, 32)  # behind a picture's transparent parts
_PORTRAIT = 256
_HANDOUT = 2560
_PREVIEW = 2048
_JPEG = b"\xff\xd8\xff"
_SIGNATURES = (b"\x89PNG", _JPEG, b"GIF8", b"II*\0", b"MM\0*")
_OUT_OF_MEMORY = "out of memory", "insufficient memory", "cannot allocate"
_TOO_LARGE = (
    "the picture is too large for this computer’s memory. Save it smaller, or not interlaced"
)


Watch = Callable[[float], bool]  # takes the share done, and says whether to go on


def unwatched(share: float) -> bool:
    return True


@dataclass(frozen=True)
class PicturePreview:
    rgb: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Picture:
    data: bytes
    width: int
    height: int
    preview: PicturePreview | None = None
    path: Path | None = None  # if it lay beside a map's own file

    @cached_property
    def key(self) -> str:
        return key_of(self.data)


def key_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_picture(data: bytes) -> bool:
    return data.startswith(_SIGNATURES) or (data[:4], data[8:12]) == (b"RIFF", b"WEBP")


def vips() -> Any:
    import pyvips  # slow to import, and not needed once a scene's tiles exist

    pyvips.cache_set_max(0)
    return pyvips


def reason_for(error: Exception) -> str:
    """Put an error of libvips into words for the GM."""
    text = str(error).lower()
    if any(sign in text for sign in _OUT_OF_MEMORY):
        return _TOO_LARGE
    if "no space left" in text:
        return "the disk is full"
    if "write error" in text or "write failed" in text:
        return "the disk is full or has failed"
    return "the picture is damaged or cut short"


def decoded(data: bytes, **options: int) -> Any:
    """Upright, 8-bit sRGB and opaque. Nothing is decoded until its pixels are asked for."""
    image = vips().Image.new_from_buffer(
        data, "", access="sequential", fail_on="truncated", **options
    )
    if image.get_typeof("orientation") and image.get("orientation") != 1:
        image = vips().Image.new_from_buffer(data, "", fail_on="truncated", **options).autorot()
    image = image.colourspace("srgb")
    return image.flatten(background=list(FLOOR)) if image.hasalpha() else image


@contextmanager
def watched(image: Any, watch: Watch) -> Iterator[None]:
    """While its pixels are worked out, `watch` is told how far that is, and can stop it."""
    stopped = []

    def told(working: Any, progress: Any) -> None:
        if not watch(progress.percent / 100):
            stopped.append(True)
            working.set_kill(True)

    image.set_progress(True)
    image.signal_connect("eval", told)
    try:
        yield
    except vips().Error:
        if not stopped:
            raise
    if stopped:
        raise Cancelled


def read_picture(data: bytes, watch: Watch = unwatched) -> Picture:
    """Making its preview reads all of it, so a damaged picture never gets into a campaign."""
    if not is_picture(data):
        raise Refusal("it is not a PNG, JPEG, WebP, GIF or TIFF picture")
    try:
        image = small = decoded(data)
        if (side := max(image.width, image.height)) > MAX_SIDE:
            raise Refusal(f"the picture is over {MAX_SIDE:,} pixels on a side")
        if _bytes_held_whole(data) > _memory_to_spare():
            raise Refusal(_TOO_LARGE)
        if data.startswith(_JPEG) and side > _PREVIEW:  # which can skip most of its decoding
            small = decoded(data, shrink=min(8, 2 ** math.ceil(math.log2(side / _PREVIEW))))
        by = math.ceil(max(small.width, small.height) / _PREVIEW)
        small = small.shrink(min(by, small.width), min(by, small.height)).cast("uchar")
        with watched(small, watch):
            preview = PicturePreview(bytes(small.write_to_memory()), small.width, small.height)
    except vips().Error as error:
        raise Refusal(reason_for(error)) from None
    picture = Picture(data, image.width, image.height, preview)
    _ = picture.key  # while still off the window's thread
    return picture


def _bytes_held_whole(data: bytes) -> int:
    """Return the memory that an interlaced picture takes. Any other is read a strip at a time."""
    image = vips().Image.new_from_buffer(data, "")
    if not image.get_typeof("interlaced"):
        return 0
    depth = 1 if image.format == "uchar" else 2
    return int(image.width * image.height * image.bands * depth)


def _memory_to_spare() -> float:
    """Return half of this computer's memory.

    Linux and macOS grant more than there is, and then end the program. Windows refuses it.
    """
    if sys.platform == "win32":
        return math.inf
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2


def make_portrait(data: bytes) -> bytes:
    """A small square PNG."""
    read_picture(data)
    image = vips().Image.thumbnail_buffer(data, _PORTRAIT, height=_PORTRAIT, crop="attention")
    return bytes(image.colourspace("srgb").pngsave_buffer(keep="none"))


def make_handout(data: bytes) -> bytes:
    """No larger than a screen needs."""
    read_picture(data)
    image = vips().Image.thumbnail_buffer(data, _HANDOUT, size="down").colourspace("srgb")
    image = image.flatten(background=list(FLOOR)) if image.hasalpha() else image
    return bytes(image.jpegsave_buffer(Q=92, keep="none"))


def render_svg(drawing: bytes) -> Picture:
    """For the program's own drawings, never a user's."""
    image = vips().Image.svgload_buffer(drawing, unlimited=True).flatten()
    return Picture(image.jpegsave_buffer(Q=90), image.width, image.height)


def make_thumbnail(data: bytes, side: int) -> bytes:
    try:
        return bytes(vips().Image.thumbnail_buffer(data, side).pngsave_buffer(keep="none"))
    except vips().Error:
        raise Refusal("A picture in this campaign is damaged.") from None
