"""Turns a PDF's pages, and the pictures embedded in them, into pixels and picture files.

A picture is drawn by PDFium with all else on its page switched off, a pixel to a pixel. So its
mask and its colours are the page's, whatever way the file has of storing them.
"""

import hashlib
import math
from dataclasses import dataclass

import numpy as np

from rules.errors import Refusal
from vtt.geometry.rasters import Box, Floats
from vtt.importers.pdf_document import OpenPage, PageObject, Pdf, Pixels
from vtt.importers.pdf_tiles import tiles_together
from vtt.media.pictures import MAX_SIDE, Watch, vips, watched

MOST_PIXELS = 150_000_000  # of one picture
MOST_TILES = 5000  # on one page
_SMALLEST_PICTURE = 48  # pixels on its shorter side: any less is a bullet or a rule
_PAGE_FINENESS = 200 / 72  # pixels to a point
_MOST_PAGE_PIXELS = 50_000_000  # unless a picture on it has more
_DARK_INK = 70  # of 255
_LOSSY = {"DCTDecode", "JPXDecode"}
# PDFium rounds a picture's box outward, so one that is a hair too large is stretched by a pixel.
_HAIR = 0.05


@dataclass(frozen=True)
class Tile:
    """One stored image: a whole picture, or a piece of one."""

    index: int  # among its page's objects
    box: Box  # on the page, once it is straightened to the nearest quarter turn
    width: int  # in pixels, the way up that the page shows it
    height: int
    tilt: float = 0  # by how many radians it was straightened


@dataclass(frozen=True)
class EmbeddedPicture:
    """A picture on a page, with its own size in pixels."""

    page: int
    tiles: tuple[Tile, ...]
    box: Box
    width: int
    height: int
    share: float  # of its page's area
    fingerprint: str  # the same wherever a book repeats it, as it does its paper
    lossy: bool  # it is stored as a JPEG or the like


def pictures_on(pdf: Pdf, index: int) -> list[EmbeddedPicture]:
    """Return the pictures on a page, the largest first."""
    with pdf.page(index) as page:
        objects = page.objects()
        places = [place for place, each in enumerate(objects) if each.is_picture]
        if len(places) > MOST_TILES:
            return []
        tiles = [tile for place in places if (tile := _tile(page, objects[place], place))]
        groups = [
            [tiles[row] for row in rows]
            for rows in tiles_together(
                np.array([tile.box for tile in tiles]).reshape(-1, 4),
                np.array([(tile.width, tile.height) for tile in tiles]).reshape(-1, 2),
            )
        ]
        found = [_picture_of(page, index, objects, group) for group in groups]
    large = [each for each in found if min(each.width, each.height) >= _SMALLEST_PICTURE]
    return sorted(large, key=lambda each: -each.share)


def draw_page(pdf: Pdf, index: int, side: float, text: bool = True) -> Pixels:
    """Return a page on white paper, with so many pixels on its longer side."""
    with pdf.page(index) as page:
        scale = side / max(page.width, page.height)
        width = max(1, round(page.width * scale))
        height = max(1, round(page.height * scale))
        if not text:
            for each in page.objects():
                each.show(not each.is_text)
        pixels = np.full((height, width, 4), 255, np.uint8)
        matrix = np.diag([width / page.width, height / page.height, 1])
        page.draw(pixels, matrix, (0, 0, width, height), annotations=text)
    return pixels


def draw_picture(pdf: Pdf, picture: EmbeddedPicture, side: float = math.inf) -> Pixels:
    """Return a picture alone, at its own size or with at most `side` pixels on its longer one."""
    if picture.width * picture.height > MOST_PIXELS:
        raise Refusal(f"the picture has over {MOST_PIXELS // 10**6} million pixels")
    scale = min(1, min(side, MAX_SIDE) / max(picture.width, picture.height))
    width = max(1, round(picture.width * scale))
    height = max(1, round(picture.height * scale))
    pixels = np.zeros((height, width, 4), np.uint8)
    onto_pixels = _box_onto_box(picture.box, (0, 0, width, height))
    with pdf.page(picture.page) as page:
        objects = page.objects()
        for each in objects:
            each.show(False)
        for tile in picture.tiles:
            target = _whole_pixels(tile.box, onto_pixels)
            left, top, right, bottom = target
            inset = left + _HAIR, top + _HAIR, right - _HAIR, bottom - _HAIR
            matrix = _box_onto_box(tile.box, inset) @ _turning(-tile.tilt)
            objects[tile.index].show(True)
            page.draw(pixels, matrix, target, annotations=False)
            objects[tile.index].show(False)
        is_cropped = any(objects[tile.index].is_cropped for tile in picture.tiles)
    return _on_paper_if_dark(_trimmed(pixels) if is_cropped else pixels)


def page_file(pdf: Pdf, index: int, text: bool, watch: Watch) -> bytes:
    """Return a page as a picture file, at least as fine as a picture that fills most of it."""
    large = [each for each in pictures_on(pdf, index) if each.share >= 0.5]
    with pdf.page(index) as page:
        area = page.width * page.height
        longer = max(page.width, page.height)
    usual = min(_PAGE_FINENESS, math.sqrt(_MOST_PAGE_PIXELS / area))
    finest = max([usual, *(each.width / (each.box[2] - each.box[0]) for each in large)])
    side = min(MAX_SIDE, longer * min(finest, math.sqrt(MOST_PIXELS / area)))
    return _encoded(draw_page(pdf, index, side, text), any(each.lossy for each in large), watch)


def picture_file(pdf: Pdf, picture: EmbeddedPicture, watch: Watch) -> bytes:
    """Return an embedded picture as a picture file, at its own size."""
    pixels = draw_picture(pdf, picture)
    if is_blank(pixels):
        raise Refusal("the picture is damaged, or lies in a layer that is switched off")
    return _encoded(pixels, picture.lossy, watch)


def is_blank(pixels: Pixels) -> bool:
    return not pixels[..., 3].any()


def _tile(page: OpenPage, image: PageObject, index: int) -> Tile | None:
    """Return where an image lies, or None if it has no size."""
    matrix = page.placement(image)
    width, height = image.handle.get_px_size()
    if not (width and height and np.isfinite(matrix).all() and abs(np.linalg.det(matrix)) > 1e-6):
        return None
    angle = math.atan2(matrix[1, 0], matrix[0, 0])
    quarters = round(angle / (math.pi / 2))
    tilt = angle - quarters * math.pi / 2
    xs, ys, _ = _turning(-tilt) @ matrix @ [[0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]]
    box = float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max())
    if quarters % 2:
        return Tile(index, box, height, width, tilt)
    return Tile(index, box, width, height, tilt)


def _picture_of(
    page: OpenPage, index: int, objects: list[PageObject], tiles: list[Tile]
) -> EmbeddedPicture:
    """Return the picture that some tiles make."""
    boxes = np.array([tile.box for tile in tiles])
    left, top = boxes[:, :2].min(axis=0).tolist()
    right, bottom = boxes[:, 2:].max(axis=0).tolist()
    across = sum(tile.width for tile in tiles) / (boxes[:, 2] - boxes[:, 0]).sum()
    down = sum(tile.height for tile in tiles) / (boxes[:, 3] - boxes[:, 1]).sum()
    images = [objects[tile.index].handle for tile in tiles]
    fingerprint = hashlib.sha256()
    for image in images:
        fingerprint.update(image.get_data())
    if any(objects[tile.index].is_cropped for tile in tiles):  # another page may show another part
        fingerprint.update(str((round(left), round(top))).encode())
    return EmbeddedPicture(
        page=index,
        tiles=tuple(tiles),
        box=(left, top, right, bottom),
        width=round((right - left) * across),
        height=round((bottom - top) * down),
        share=(right - left) * (bottom - top) / (page.width * page.height),
        fingerprint=fingerprint.hexdigest(),
        lossy=any(_LOSSY.intersection(image.get_filters()) for image in images),
    )


def _turning(angle: float) -> Floats:
    cos = math.cos(angle)
    sin = math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _box_onto_box(source: Box, target: Box) -> Floats:
    """Return the matrix that stretches one box to fill another."""
    across = (target[2] - target[0]) / (source[2] - source[0])
    down = (target[3] - target[1]) / (source[3] - source[1])
    x = target[0] - source[0] * across
    y = target[1] - source[1] * down
    return np.array([[across, 0, x], [0, down, y], [0, 0, 1]])


def _whole_pixels(box: Box, matrix: Floats) -> Box:
    """Return where a matrix puts a box, rounded, and at least a pixel each way."""
    left, top, _ = np.rint(matrix @ (box[0], box[1], 1))
    right, bottom, _ = np.rint(matrix @ (box[2], box[3], 1))
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _trimmed(pixels: Pixels) -> Pixels:
    """Return pixels without their empty margins."""
    rows = np.flatnonzero(pixels[..., 3].any(axis=1))
    columns = np.flatnonzero(pixels[..., 3].any(axis=0))
    if not rows.size:
        return pixels
    return np.ascontiguousarray(pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])


def _on_paper_if_dark(pixels: Pixels) -> Pixels:
    """Put white behind a drawing in dark ink, which would be lost on the table's dark floor."""
    step = max(1, min(pixels.shape[:2]) // 300)
    sample = pixels[::step, ::step]
    opacity = sample[..., 3]
    if opacity.min() == 255 or not opacity.any():
        return pixels
    if np.average(sample[..., :3].max(axis=2), weights=opacity) > _DARK_INK:
        return pixels
    on_paper = vips().Image.new_from_array(pixels, interpretation="srgb").flatten(background=255)
    return np.asarray(on_paper.bandjoin(255).numpy(), np.uint8)


def _encoded(pixels: Pixels, lossy: bool, watch: Watch) -> bytes:
    """Return pixels as a PNG, or as a fine JPEG if they came from one and are opaque."""
    height, width, bands = pixels.shape
    image = vips().Image.new_from_memory(pixels.data, width, height, bands, "uchar")
    image = image.copy(interpretation="srgb")
    is_opaque = pixels[..., 3].min() == 255
    if is_opaque:
        image = image[:3]
    with watched(image, watch):
        if lossy and is_opaque:
            return bytes(image.jpegsave_buffer(Q=95, keep="none"))
        return bytes(image.pngsave_buffer(compression=3, keep="none"))
