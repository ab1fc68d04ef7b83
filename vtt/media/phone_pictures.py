"""A stored picture, encoded afresh for a phone."""

from typing import NamedTuple

from rules.errors import Refusal
from vtt.media.pictures import vips, with_opacity

_SIDE = 2048  # pixels; enough to zoom into
_THUMBNAIL_SIDE = 192
_PAPER = [232, 224, 206]  # behind transparent parts, since ink on them is usually dark


class PhonePicture(NamedTuple):
    """Two JPEGs with nothing but visible pixels: no metadata, and nothing under transparency."""

    whole: bytes
    thumbnail: bytes


def phone_picture(stored: bytes) -> PhonePicture:
    try:
        opaque = with_opacity(stored, _SIDE).flatten(background=_PAPER)
        whole = opaque.thumbnail_image(_SIDE, size="down").cast("uchar").copy_memory()
        small = whole.thumbnail_image(_THUMBNAIL_SIDE, size="down")
        return PhonePicture(
            *(bytes(each.jpegsave_buffer(Q=85, keep="none")) for each in (whole, small))
        )
    except vips().Error:
        raise Refusal("A picture in this campaign is damaged.") from None
