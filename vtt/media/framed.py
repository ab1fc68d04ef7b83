"""Gives a stored picture as a file of an exact size, which any program can show."""

from rules.errors import Refusal
from vtt.geometry.rasters import Box
from vtt.media.picture_kinds import kind_of
from vtt.media.pictures import FLOOR, decoded, reason_for, vips
from vtt.media.turned import file_and_turns

_COMMON = ("PNG", "JPEG", "WebP")


def framed(stored: bytes, place: Box, width: int, height: int) -> bytes:
    """Return a picture of this size, in which a stored one is stretched over the box `place`.

    A file that is already so is given as it is, and loses nothing. Any other becomes a JPEG.
    """
    left, top, right, bottom = map(round, place)
    try:
        image = decoded(stored)
        fills = (left, top, right, bottom) == (0, 0, width, height)
        if fills and (image.width, image.height) == (width, height) and _is_plain(stored):
            return stored
        across = max(1, right - left) / image.width
        down = max(1, bottom - top) / image.height
        image = image.resize(across, vscale=down)
        whole = image.embed(left, top, width, height, background=list(FLOOR))
        return bytes(whole.jpegsave_buffer(Q=92, keep="none"))
    except vips().Error as error:
        raise Refusal(f"The map cannot be exported: {reason_for(error)}.") from None


def _is_plain(stored: bytes) -> bool:
    """Return whether a picture is of a common kind, and is shown the way up that it is stored."""
    file, quarters = file_and_turns(stored)
    if quarters or kind_of(file) not in _COMMON:
        return False
    header = vips().Image.new_from_buffer(file, "")
    return not header.get_typeof("orientation") or header.get("orientation") == 1
