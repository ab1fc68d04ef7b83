"""Decoding pictures. Everything that a user supplies is decoded by libvips, and only here."""

from dataclasses import dataclass
from typing import Any

from rules.errors import Refusal

MAX_SIDE = 50_000
FLOOR = (24, 26, 32)  # behind a picture's transparent parts
_PORTRAIT = 256
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")


@dataclass(frozen=True)
class Picture:
    data: bytes
    width: int
    height: int


def is_picture(data: bytes) -> bool:
    return data.startswith(_SIGNATURES) or (data[:4], data[8:12]) == (b"RIFF", b"WEBP")


def vips() -> Any:
    import pyvips  # slow to import, and not needed once a scene's tiles exist

    pyvips.cache_set_max(0)
    return pyvips


def decoded(data: bytes) -> Any:
    """Upright, 8-bit sRGB and opaque. Nothing is decoded until its pixels are asked for."""
    image = vips().Image.new_from_buffer(data, "", access="sequential", fail_on="truncated")
    if image.get_typeof("orientation") and image.get("orientation") != 1:
        image = vips().Image.new_from_buffer(data, "", fail_on="truncated").autorot()
    image = image.colourspace("srgb")
    return image.flatten(background=list(FLOOR)) if image.hasalpha() else image


def read_picture(data: bytes) -> Picture:
    """Decodes all of it once, so that a damaged picture never gets into a campaign."""
    if not is_picture(data):
        raise Refusal("it is not a PNG, JPEG, WebP, GIF or TIFF picture")
    try:
        image = decoded(data)
        if max(image.width, image.height) > MAX_SIDE:
            raise Refusal(f"the picture is over {MAX_SIDE:,} pixels on a side")
        image.avg()
    except vips().Error:
        raise Refusal("the picture is damaged or cut short") from None
    return Picture(data, image.width, image.height)


def make_portrait(data: bytes) -> bytes:
    """A small square PNG."""
    read_picture(data)
    image = vips().Image.thumbnail_buffer(data, _PORTRAIT, height=_PORTRAIT, crop="attention")
    return bytes(image.colourspace("srgb").pngsave_buffer(keep="none"))


def render_svg(drawing: bytes) -> Picture:
    """For the program's own drawings, never a user's."""
    image = vips().Image.svgload_buffer(drawing).flatten()
    return Picture(image.jpegsave_buffer(Q=90), image.width, image.height)
