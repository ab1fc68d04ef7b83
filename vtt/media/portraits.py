"""Portraits: the whole picture, and the face that is cut from it for tokens."""

from typing import Any

import msgspec
import numpy as np

from vtt.geometry.crop import Crop
from vtt.geometry.rasters import Mask
from vtt.media.pictures import screen_sized, vips

_FACE_SIDE = 384
_SURVEY_SIDE = 160  # of the small copy in which the figure is looked for
_TALL = 1.25  # a figure so many times as high as it is wide is shown by its head and shoulders
_BUST = 0.4  # of a standing figure's height


class Portrait(msgspec.Struct, frozen=True):
    """A face for tokens, with the picture that it was cut from, and where."""

    face: bytes
    original: bytes | None = None
    crop: Crop | None = None


def make_portrait(data: bytes) -> Portrait:
    """Return a portrait that is cropped to the likely face, or refuse the picture."""
    image = screen_sized(data).copy_memory()
    if image.hasalpha():
        original = bytes(image.pngsave_buffer(keep="none", compression=3))
    else:
        original = bytes(image.jpegsave_buffer(Q=94, keep="none"))
    return cropped(original, likely_crop(original))


def cropped(original: bytes, crop: Crop) -> Portrait:
    """Return the portrait that shows that square of a stored picture."""
    image = vips().Image.new_from_buffer(original, "").colourspace("srgb")
    crop = crop.within(image.width, image.height)
    side = round(crop.side)
    if side > min(image.width, image.height) and not image.hasalpha():
        image = image.addalpha()
    square = image.embed(round(side / 2 - crop.x), round(side / 2 - crop.y), side, side)
    face = square.thumbnail_image(_FACE_SIDE)
    return Portrait(bytes(face.pngsave_buffer(keep="none")), original, crop)


def likely_crop(original: bytes) -> Crop:
    """Return the square of a stored picture that best tells who it is.

    That is the head and shoulders of a standing figure, all of any other figure, and the most
    striking part of a picture that has a painted background.
    """
    image = vips().Image.new_from_buffer(original, "").colourspace("srgb")
    small = image.thumbnail_image(_SURVEY_SIDE, size="down").copy_memory()
    figure = _figure_in(small)
    found = _striking_part(small) if figure is None else _crop_of_figure(figure)
    scale = max(image.width, image.height) / max(small.width, small.height)
    return Crop(*(float(each * scale) for each in found)).within(image.width, image.height)


def _figure_in(image: Any) -> Mask | None:
    """Return which pixels stand out from a clear or plain background, if there is one."""
    pixels = image.numpy().reshape(image.height, image.width, -1).astype(int)
    if image.hasalpha() and pixels[..., -1].min() < 128:
        figure = pixels[..., -1] >= 128
    else:
        figure = np.abs(pixels - np.median(pixels[0], axis=0)).max(axis=2) > 24
    border = np.concatenate([figure[0], figure[:, 0], figure[:, -1]])
    return np.asarray(figure) if figure.any() and border.mean() < 0.25 else None


def _crop_of_figure(figure: Mask) -> Crop:
    rows = np.flatnonzero(figure.any(axis=1))
    columns = np.flatnonzero(figure.any(axis=0))
    height = rows[-1] + 1 - rows[0]
    width = columns[-1] + 1 - columns[0]
    if height < _TALL * width:
        return Crop(columns[0] + width / 2, rows[0] + height / 2, max(width, height))
    # The head begins where the figure is wider than a raised spear.
    widths = figure.sum(axis=1)
    body = np.median(widths[rows])
    top = int(np.argmax(widths >= 0.3 * body))
    side = max(_BUST * (rows[-1] + 1 - top), 1.1 * body)
    middle = np.median(np.nonzero(figure[top : top + max(1, round(side / 2))])[1])
    return Crop(float(middle) + 0.5, top + 0.42 * side, side)


def _striking_part(image: Any) -> Crop:
    """Return the square that draws the eye. In a tall picture, a face is near the top."""
    side = min(image.width, image.height)
    if image.height >= _TALL * image.width:
        side = max(1, min(side, round(0.45 * image.height)))
        image = image.crop(0, 0, image.width, min(image.height, round(1.1 * side)))
    square = image.smartcrop(side, side, interesting="attention")
    return Crop(side / 2 - square.xoffset, side / 2 - square.yoffset, side)
