"""Pictures that keep their transparency: those that lie on a map, and figures seen from above."""

from typing import Any

import msgspec
import numpy as np

from rules.errors import Refusal
from vtt.geometry.silhouettes import SIDE, silhouette_of
from vtt.media.picture_kinds import check_readable
from vtt.media.pictures import check_size, read_picture, reason_for, vips, with_opacity

LARGEST = 4096  # pixels a side; a larger picture is stored at this size
_FIGURE_SIDE = 512
_SURVEY_SIDE = 1024


class Art(msgspec.Struct, frozen=True):
    """A user's picture, ready to be stored and laid on a map."""

    name: str  # its file's, without the ending
    data: bytes
    width: int  # as the file had it
    height: int
    silhouette: bytes


class Pixels(msgspec.Struct, frozen=True):
    """A decoded picture: red, green, blue and opacity, a byte each."""

    rgba: bytes
    width: int
    height: int
    is_whole: bool  # the picture has no more detail than this


def make_art(name: str, data: bytes) -> Art:
    """Return a picture with its silhouette, or refuse it. Only a very large one is changed."""
    picture = read_picture(data)
    data = picture.data
    if max(picture.width, picture.height) > LARGEST:
        data = bytes(_fitted(data, LARGEST).webpsave_buffer(Q=92, effort=1, keep="none"))
    alpha = _fitted(data, _SURVEY_SIDE)[3].copy_memory() / 255
    small = alpha.resize(SIDE / alpha.width, vscale=SIDE / alpha.height, kernel="linear")
    opacity = small.embed(0, 0, SIDE, SIDE, extend="copy").numpy()
    if opacity.max() < 0.01:
        raise Refusal("all of it is transparent")
    return Art(name, data, picture.width, picture.height, silhouette_of(opacity))


def pixels_of(data: bytes, side: int) -> Pixels:
    """Return a picture at no more than `side` pixels each way, or refuse a damaged one."""
    try:
        whole = with_opacity(data)
        image = _fitted(data, side)
        is_whole = max(whole.width, whole.height) <= side
        return Pixels(bytes(image.write_to_memory()), image.width, image.height, is_whole)
    except vips().Error as error:
        raise Refusal(reason_for(error)) from None


def make_small_copy(data: bytes, side: int) -> bytes:
    """Return a user's picture as a PNG of at most `side` pixels each way, or refuse it."""
    check_readable(data)
    try:
        check_size(data)
        return bytes(_fitted(data, side).pngsave_buffer(keep="none", compression=1))
    except vips().Error as error:
        raise Refusal(reason_for(error)) from None


def make_figure(data: bytes) -> bytes:
    """Return a top-down picture as a square PNG in which it can turn without losing any part.

    Its middle stays the middle, since artists put the head there. Refuse a picture that is unsound.
    """
    image = _fitted(read_picture(data).data, _SURVEY_SIDE).copy_memory()
    rows, columns = np.nonzero(image[3].numpy().reshape(image.height, image.width) > 40)
    if not len(rows):
        raise Refusal("all of it is transparent")
    radius = np.hypot(columns + 0.5 - image.width / 2, rows + 0.5 - image.height / 2).max()
    side = 2 * int(radius) + 2
    square = image.embed((side - image.width) // 2, (side - image.height) // 2, side, side)
    return bytes(square.thumbnail_image(_FIGURE_SIDE, size="down").pngsave_buffer(keep="none"))


def turned_figure(figure: bytes) -> bytes:
    """Return a stored figure turned clockwise by a quarter."""
    image = vips().Image.new_from_buffer(figure, "")
    return bytes(image.rot90().pngsave_buffer(keep="none"))


def _fitted(data: bytes, side: int) -> Any:
    return with_opacity(data, side).thumbnail_image(side, size="down")
