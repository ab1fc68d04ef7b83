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
_PORTRAIT_SIDE = 256
_HANDOUT_SIDE = 2560
_PREVIEW_SIDE = 2048
_JPEG = b"\xff\xd8\xff"
_SIGNATURES = (b"\x89PNG", _JPEG, b"GIF8", b"II*\0", b"MM\0*")
_OUT_OF_MEMORY = "out of memory", "insufficient memory", "cannot allocate"
_TOO_LARGE = (
    "the picture is too large for this computer’s memory. Save it smaller, or not interlaced"
)


Watch = Callable[[float], bool]  # takes the share done, and says whether to go on


def unwatched(share: float) -> bool:
    """The `Watch` that never stops the work."""
    return True


@dataclass(frozen=True)
class PicturePreview:
    """A small copy of a picture, as raw pixels of three bytes each."""

    rgb: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Picture:
    """A picture file's bytes, known to be sound, with its upright size in pixels."""

    data: bytes
    width: int
    height: int
    preview: PicturePreview | None = None
    path: Path | None = None  # if it lay beside a map's own file

    @cached_property
    def key(self) -> str:
        return key_of(self.data)


def key_of(data: bytes) -> str:
    """Return the hash under which a picture is stored and cached."""
    return hashlib.sha256(data).hexdigest()


def is_picture(data: bytes) -> bool:
    """Return whether a file begins as a PNG, JPEG, WebP, GIF or TIFF does."""
    return data.startswith(_SIGNATURES) or (data[:4], data[8:12]) == (b"RIFF", b"WEBP")


def vips() -> Any:
    """Return the pyvips module, importing it on first use."""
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
    """Return a picture as a libvips image: upright, 8-bit sRGB and opaque.

    Nothing is decoded until its pixels are asked for.
    """
    image = vips().Image.new_from_buffer(
        data, "", access="sequential", fail_on="truncated", **options
    )
    if image.get_typeof("orientation") and image.get("orientation") != 1:
        image = vips().Image.new_from_buffer(data, "", fail_on="truncated", **options).autorot()
    image = image.colourspace("srgb")
    return image.flatten(background=list(FLOOR)) if image.hasalpha() else image


@contextmanager
def watched(image: Any, watch: Watch) -> Iterator[None]:
    """Tell `watch` how far the work on an image is, and raise `Cancelled` if it says to stop."""
    stopped = []

    def on_progress(working: Any, progress: Any) -> None:
        if not watch(progress.percent / 100):
            stopped.append(True)
            working.set_kill(True)

    image.set_progress(True)
    image.signal_connect("eval", on_progress)
    try:
        yield
    except vips().Error:
        if not stopped:
            raise
    if stopped:
        raise Cancelled


def read_picture(data: bytes, watch: Watch = unwatched) -> Picture:
    """Return a user's picture with a preview, or refuse it.

    Making the preview reads all of it, so a damaged picture never gets into a campaign.
    """
    if not is_picture(data):
        raise Refusal("it is not a PNG, JPEG, WebP, GIF or TIFF picture")
    try:
        image = decoded(data)
        if max(image.width, image.height) > MAX_SIDE:
            raise Refusal(f"the picture is over {MAX_SIDE:,} pixels on a side")
        if _bytes_held_whole(data) > _memory_to_spare():
            raise Refusal(_TOO_LARGE)
        preview = _make_preview(data, image, watch)
    except vips().Error as error:
        raise Refusal(reason_for(error)) from None
    picture = Picture(data, image.width, image.height, preview)
    _ = picture.key  # hashed now, while still off the window's thread
    return picture


def _make_preview(data: bytes, image: Any, watch: Watch) -> PicturePreview:
    side = max(image.width, image.height)
    if data.startswith(_JPEG) and side > _PREVIEW_SIDE:  # a JPEG can skip most of its decoding
        halvings = math.ceil(math.log2(side / _PREVIEW_SIDE))
        image = decoded(data, shrink=min(8, 2**halvings))
    factor = math.ceil(max(image.width, image.height) / _PREVIEW_SIDE)
    small = image.shrink(min(factor, image.width), min(factor, image.height)).cast("uchar")
    with watched(small, watch):
        return PicturePreview(bytes(small.write_to_memory()), small.width, small.height)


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
    """Return a small square PNG of a picture's most striking part, or refuse the picture."""
    read_picture(data)
    image = vips().Image.thumbnail_buffer(
        data, _PORTRAIT_SIDE, height=_PORTRAIT_SIDE, crop="attention"
    )
    return bytes(image.colourspace("srgb").pngsave_buffer(keep="none"))


def make_handout(data: bytes) -> bytes:
    """Return a picture as a JPEG no larger than a screen needs, or refuse it."""
    read_picture(data)
    image = vips().Image.thumbnail_buffer(data, _HANDOUT_SIDE, size="down").colourspace("srgb")
    image = image.flatten(background=list(FLOOR)) if image.hasalpha() else image
    return bytes(image.jpegsave_buffer(Q=92, keep="none"))


def render_svg(drawing: bytes) -> Picture:
    """Turn an SVG into a picture. It is for the program's own drawings, never a user's."""
    image = vips().Image.svgload_buffer(drawing, unlimited=True).flatten()
    return Picture(image.jpegsave_buffer(Q=90), image.width, image.height)


def make_thumbnail(data: bytes, side: int) -> bytes:
    """Return a stored picture as a PNG of at most `side` pixels each way."""
    try:
        return bytes(vips().Image.thumbnail_buffer(data, side).pngsave_buffer(keep="none"))
    except vips().Error:
        raise Refusal("A picture in this campaign is damaged.") from None
