"""Making a picture of any shape fill a stage."""

from typing import Any

from vtt.geometry.stage_places import HEIGHT, WIDTH
from vtt.media.pictures import Picture, Watch, decoded, read_picture, unwatched

_WIDEST = 3840
_MOST_CUT = 0.26  # of its width or height, which lets a picture of 4 by 3 fill the stage
_BLURRED_WIDTH = 96
_BLURRED_BRIGHTNESS = 0.45


def stage_picture(data: bytes, watch: Watch = unwatched) -> Picture:
    """Return a user's picture in the shape of a stage, or refuse it.

    One of nearly that shape is trimmed. Any other is shown whole, before a blur of itself.
    """
    given = read_picture(data, watch)
    widths = given.width, given.height * WIDTH / HEIGHT
    width = round(min(_WIDEST, max(*widths, WIDTH)))
    height = round(width * HEIGHT / WIDTH)
    image = decoded(given.data).thumbnail_image(2 * width, height=2 * height, size="down")
    image = image.colourspace("srgb")
    image = (image.flatten() if image.hasalpha() else image).copy_memory()
    if min(widths) >= (1 - _MOST_CUT) * max(widths):
        full = image.thumbnail_image(width, height=height, crop="centre")
    else:
        whole = image.thumbnail_image(width, height=height)
        corner = (width - whole.width) // 2, (height - whole.height) // 2
        full = _blurred(image, width, height).insert(whole, *corner)
    return read_picture(bytes(full.jpegsave_buffer(Q=93, keep="none")), watch)


def _blurred(image: Any, width: int, height: int) -> Any:
    size = {"height": _BLURRED_WIDTH * HEIGHT // WIDTH, "size": "force"}
    small = image.thumbnail_image(_BLURRED_WIDTH, **size).gaussblur(3) * _BLURRED_BRIGHTNESS
    return small.cast("uchar").thumbnail_image(width, height=height, size="force")
