"""Decoding a picture with its transparency."""

from typing import Any

from rules.errors import Refusal
from vtt.media import pictures


def with_opacity(data: bytes, side: float | None = None) -> Any:
    """Return a picture as `decoded` does, but with a fourth band for its opacity.

    Given a `side`, it may come smaller, though no smaller than that.
    """
    image = pictures._upright(data) if side is None else pictures._at_least(data, side)
    return image if image.hasalpha() else image.addalpha()


def check_size(file: bytes) -> None:
    """Refuse a picture that is too large to decode, from its header alone."""
    header = pictures._opened(file)
    if max(header.width, header.height) > pictures.MAX_SIDE:
        raise Refusal(f"the picture is over {pictures.MAX_SIDE:,} pixels on a side")
    if pictures._bytes_held_whole(file) > pictures._memory_to_spare():
        raise Refusal(pictures._TOO_LARGE)
