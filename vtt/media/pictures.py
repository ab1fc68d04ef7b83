"""Decoding pictures. Everything that a user supplies is decoded by libvips, and only here."""

import hashlib
import math
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import msgspec

from rules.errors import Cancelled, Refusal
from vtt.media.picture_kinds import check_readable, is_marked_animated, kind_of
from vtt.media.turned import file_and_turns, with_turns

MAX_SIDE = 50_000
FLOOR = (24, 26, 32)  # behind a picture's transparent parts
_SCREEN_SIDE = 2560
_PREVIEW_SIDE = 2048
_JPEG_SCAN = b"\xff\xda"
_JPEG_END = b"\xff\xd9"
# libvips limits these to less than sound maps need. `read_picture` has limits of its own.
_UNLIMITED = ("PNG", "TIFF", "AVIF")
_DECODED_WHOLE = ("TIFF", "AVIF")  # a TIFF may be all one strip
_OUT_OF_MEMORY = "out of memory", "insufficient memory", "cannot allocate"
_DAMAGED = "the picture is damaged or cut short"
_TOO_LARGE = (
    "the picture is too large for this computer’s memory. Save it smaller, or not interlaced"
)


Watch = Callable[[float], bool]  # takes the share done, and says whether to go on


def unwatched(share: float) -> bool:
    """The `Watch` that never stops the work."""
    return True


class PicturePreview(msgspec.Struct, frozen=True):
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
    remarks: tuple[str, ...] = ()  # for the GM, on what of the file is not shown

    @cached_property
    def key(self) -> str:
        return key_of(self.data)


def key_of(data: bytes) -> str:
    """Return the hash under which a picture is stored and cached."""
    return hashlib.sha256(data).hexdigest()


def is_picture(data: bytes) -> bool:
    """Return whether a file begins as a picture does, even one that `read_picture` refuses."""
    return kind_of(data) is not None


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
    return _DAMAGED


def decoded(data: bytes, **options: int) -> Any:
    """Return a picture as a libvips image: upright, 8-bit sRGB and opaque.

    Nothing is decoded until its pixels are asked for.
    """
    return _opaque(_upright(data, **options))


def with_opacity(data: bytes, side: float | None = None) -> Any:
    """Return a picture as `decoded` does, but with a fourth band for its opacity.

    Given a `side`, it may come smaller, though no smaller than that.
    """
    image = _upright(data) if side is None else _at_least(data, side)
    return image if image.hasalpha() else image.addalpha()


def _opened(file: bytes, **options: object) -> Any:
    """Return a file's pixels as they are stored."""
    if kind_of(file) in _UNLIMITED:
        options["unlimited"] = True
    source = vips().Source.new_from_memory(file)  # `new_from_buffer` would copy the file
    return vips().Image.new_from_source(source, "", **{"fail_on": "truncated", **options})


def _upright(data: bytes, **options: int) -> Any:
    """Return a picture in 8-bit sRGB, turned as its camera and its scene say."""
    file, quarters = file_and_turns(data)
    image = _opened(file, access="sequential", **options)
    if quarters or (image.get_typeof("orientation") and image.get("orientation") != 1):
        image = _opened(file, **options).autorot().rot(f"d{90 * quarters}")
    return _in_srgb(image)


def _in_srgb(image: Any) -> Any:
    """Return an image in the colours that its profile means, with one band of alpha at most."""
    colours = {"b-w": 1, "grey16": 1, "cmyk": 4}.get(image.interpretation, 3)
    if image.bands > colours + 1:  # an editor's saved selections, which must not darken the map
        image = image[:colours]
    if _has_other_profile(image):
        return image.icc_transform("srgb", embedded=True, depth=8)
    return image.colourspace("srgb")


def _has_other_profile(image: Any) -> bool:
    """Return whether an image has a usable colour profile that is not sRGB under some name.

    Most profiles are, and applying one takes longer than decoding. So it is tried on a few colours.
    """
    if not image.get_typeof("icc-profile-data") or image.format not in ("uchar", "ushort"):
        return False
    if image.interpretation not in ("srgb", "rgb16"):
        return image.interpretation in ("b-w", "grey16", "cmyk")
    levels = bytes(
        level for colour in product((0, 60, 128, 200, 255), repeat=3) for level in colour
    )
    chart = vips().Image.new_from_memory(levels, len(levels) // 3, 1, 3, "uchar")
    chart = chart.copy(interpretation="srgb")
    chart.set_type(vips().GValue.blob_type, "icc-profile-data", image.get("icc-profile-data"))
    try:
        return bool((chart.icc_transform("srgb", embedded=True) - chart).abs().max() > 2)
    except vips().Error:
        return False


def _opaque(image: Any) -> Any:
    return image.flatten(background=list(FLOOR)) if image.hasalpha() else image


def _at_least(data: bytes, side: float) -> Any:
    """Return `_upright`, but a JPEG shrunk towards `side`, which skips most of its decoding."""
    image = _upright(data)
    halvings = math.floor(math.log2(min(image.width, image.height) / side))
    if halvings > 0 and kind_of(file_and_turns(data)[0]) == "JPEG":
        return _upright(data, shrink=min(8, 2**halvings))
    return image


def stretched(data: bytes, width: int, height: int) -> Any:
    """Return `decoded`, but at that size, whatever its own shape."""
    image = _opaque(_at_least(data, 2 * max(width, height)))
    return image.thumbnail_image(width, height=height, size="force").cast("uchar")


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

    Making the preview reads all of it, so a damaged picture never gets into a campaign. It is
    hashed meanwhile on another core, so that the window's thread need not do that.
    """
    with ThreadPoolExecutor(1) as other_core:
        key = other_core.submit(key_of, data)
        picture = _with_preview(data, watch)
    is_mended = picture.data is not data
    vars(picture)["key"] = key_of(picture.data) if is_mended else key.result()
    return picture


def _with_preview(data: bytes, watch: Watch) -> Picture:
    file, quarters = file_and_turns(data)
    check_readable(file)
    if _is_unfinished_download(file):
        raise Refusal(_DAMAGED)
    try:
        image = decoded(data)
        check_size(file)
        try:
            preview = _make_preview(file, quarters, watch)
        except vips().Error:
            if not _lacks_only_its_end(file, watch):
                raise
            data += _JPEG_END
            preview = _make_preview(file + _JPEG_END, quarters, watch)
        return Picture(data, image.width, image.height, preview, remarks=_remarks_on(file))
    except vips().Error as error:
        raise Refusal(reason_for(error)) from None


def check_size(file: bytes) -> None:
    """Refuse a picture that is too large to decode, from its header alone."""
    header = _opened(file)
    if max(header.width, header.height) > MAX_SIDE:
        raise Refusal(f"the picture is over {MAX_SIDE:,} pixels on a side")
    if _bytes_held_whole(file) > _memory_to_spare():
        raise Refusal(_TOO_LARGE)


def size_of(stored: bytes) -> tuple[int, int]:
    """Return the upright width and height of a picture that has been read before."""
    image = _upright(stored)
    return image.width, image.height


def turned_picture(stored: bytes, quarters: int) -> Picture:
    """Return a picture that has been read before, turned clockwise by so many quarters."""
    data = with_turns(stored, quarters)
    return Picture(data, *size_of(data), remarks=_remarks_on(file_and_turns(data)[0]))


def _is_unfinished_download(file: bytes) -> bool:
    """Return whether a file is a JPEG whose last part is zeros, which would decode as pixels."""
    if kind_of(file) != "JPEG" or not file.endswith(bytes(1024)):
        return False
    return file.rfind(_JPEG_END) < file.rfind(_JPEG_SCAN)


def _lacks_only_its_end(file: bytes, watch: Watch) -> bool:
    """Return whether a file is a JPEG with all of its pixels, but no end marker.

    With the marker, one that is cut short runs out of data, of which the decoder only warns.
    """
    if kind_of(file) != "JPEG" or file.endswith(_JPEG_END):
        return False
    image = _opened(file + _JPEG_END, access="sequential", fail_on="warning")
    try:
        with watched(image, watch):
            image.avg()
    except vips().Error:
        return False
    return True


def _remarks_on(file: bytes) -> tuple[str, ...]:
    image = _opened(file)
    pages = image.get("n-pages") if image.get_typeof("n-pages") else 1
    if is_marked_animated(file) or (pages > 1 and kind_of(file) in ("GIF", "WebP")):
        return ("it is animated, and came in as a still of its first frame",)
    if pages > 1:
        return (f"it holds {pages} pictures, and only the first came in",)
    return ()


def _make_preview(file: bytes, quarters: int, watch: Watch) -> PicturePreview:
    image = decoded(file)
    side = max(image.width, image.height)
    if kind_of(file) == "JPEG" and side > _PREVIEW_SIDE:  # a JPEG can skip most of its decoding
        halvings = math.ceil(math.log2(side / _PREVIEW_SIDE))
        image = decoded(file, shrink=min(8, 2**halvings))
    factor = math.ceil(max(image.width, image.height) / _PREVIEW_SIDE)
    small = image.shrink(min(factor, image.width), min(factor, image.height)).cast("uchar")
    with watched(small, watch):
        rgb = small.write_to_memory()
    if not quarters:
        return PicturePreview(bytes(rgb), small.width, small.height)
    whole = vips().Image.new_from_memory(rgb, small.width, small.height, 3, "uchar")
    turned = whole.rot(f"d{90 * quarters}")
    return PicturePreview(bytes(turned.write_to_memory()), turned.width, turned.height)


def _bytes_held_whole(file: bytes) -> int:
    """Return the memory that a picture takes if it cannot be read a strip at a time, or else 0."""
    image = _opened(file)
    if not (image.get_typeof("interlaced") or kind_of(file) in _DECODED_WHOLE):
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


def screen_sized(data: bytes) -> Any:
    """Return a picture as a libvips image no larger than a screen needs, or refuse it."""
    image = _at_least(read_picture(data).data, _SCREEN_SIDE)
    return image.thumbnail_image(_SCREEN_SIDE, size="down")


def make_handout(data: bytes) -> bytes:
    """Return a picture as a JPEG no larger than a screen needs, or refuse it."""
    return bytes(_opaque(screen_sized(data)).jpegsave_buffer(Q=92, keep="none"))


def render_svg(drawing: bytes) -> Picture:
    """Turn an SVG into a picture. It is for the program's own drawings, never a user's."""
    image = vips().Image.svgload_buffer(drawing, unlimited=True).flatten()
    return Picture(image.jpegsave_buffer(Q=90), image.width, image.height)


def make_thumbnail(data: bytes, side: int) -> bytes:
    """Return a stored picture as a PNG of at most `side` pixels each way."""
    file, quarters = file_and_turns(data)
    try:
        small = _at_least(file, side).thumbnail_image(side).copy_memory()
        return bytes(small.rot(f"d{90 * quarters}").pngsave_buffer(keep="none"))
    except vips().Error:
        raise Refusal("A picture in this campaign is damaged.") from None
