"""Draws a Dungeon Scrawl map's floor, walls, stairs and furniture. All lengths are in cells."""

import base64
import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from rules.errors import Refusal
from vtt.geometry.grid import Cell, Point, Segment
from vtt.geometry.rasters import Floats
from vtt.importers.scrawl_file import Layer, Scrawl, Stamp
from vtt.importers.scrawl_walls import outlines_of
from vtt.importers.stonework import (
    INK,
    cell_for,
    floor_within_walls,
    lines,
    rendered,
    ring,
    stroke,
    wall_tops,
)
from vtt.media.pictures import Picture, is_picture, make_thumbnail, vips

_MOST_IMAGE_PIXELS = 50_000_000  # of one image
_MOST_PIXELS = 200_000_000  # of all the images together
_LARGEST_IMAGE = 4096  # pixels on a side, as drawn


def draw_scrawl(
    scrawl: Scrawl, walls: list[Segment], columns: int, rows: int
) -> tuple[Picture, int]:
    """Return the picture of a drawing with these walls, and how many images could not be read."""
    floor = "".join(map(_path, scrawl.layers))
    water = "".join(
        f'<path d="{_path(layer)}" fill="#3f7f9c" opacity="0.62"/>'
        for layer in scrawl.layers
        if layer.water
    )
    unwalled = [each for layer in scrawl.layers if not layer.walled for each in _strokes(layer)]
    marks = stroke(lines(map(_points, [*scrawl.stairs, *unwalled])), INK, 0.05, 0.55, "butt")
    images = _Images(cell_for(columns, rows))
    parts = [
        floor_within_walls(floor, _cells_under(scrawl.layers), walls, water),
        marks,
        *images.elements(scrawl.stamps),
        wall_tops(walls),
    ]
    return rendered(columns, rows, parts), images.unread


def _points(points: Floats) -> list[Point]:
    return [(x, y) for x, y in points.tolist()]


def _strokes(layer: Layer) -> list[Floats]:
    return [*outlines_of(layer), *layer.lines]


def _path(layer: Layer) -> str:
    return "".join(
        ring(_points(points), hole=place > 0)
        for rings in layer.polygons
        for place, points in enumerate(rings)
    )


def _cells_under(layers: list[Layer]) -> set[Cell]:
    """Return the cells in the box around each polygon."""
    boxes = {
        (*np.floor(rings[0].min(axis=0)).astype(int), *np.ceil(rings[0].max(axis=0)).astype(int))
        for layer in layers
        for rings in layer.polygons
    }
    cells = set[Cell]()
    for left, top, right, bottom in boxes:
        cells.update(product(range(left, right), range(top, bottom)))
    return cells


class _Images:
    """Turns stamps into SVG. A user's image is decoded and saved anew before it goes in."""

    def __init__(self, cell: int) -> None:
        self.unread = 0
        self._cell = cell
        self._pixels = 0

    def elements(self, stamps: list[Stamp]) -> Iterator[str]:
        sides: dict[str, float] = {}
        for stamp in stamps:
            side = np.hypot(*stamp.matrix[:2, :2]).max()
            sides[stamp.source] = max(side, sides.get(stamp.source, 0))
        names = {}
        for number, (source, side) in enumerate(sides.items()):
            if png := self._as_png(source, side):
                names[source] = f"image{number}"
                box = 'width="1" height="1" preserveAspectRatio="none"'
                address = f"data:image/png;base64,{base64.b64encode(png).decode()}"
                yield f'<defs><image id="image{number}" {box} href="{address}"/></defs>'
        for stamp in stamps:
            if stamp.source not in names:
                self.unread += 1
            elif abs(np.linalg.det(stamp.matrix)) > 1e-6:
                matrix = " ".join(f"{each:f}" for each in stamp.matrix[:2].T.flat)
                yield f'<use href="#{names[stamp.source]}" transform="matrix({matrix})"/>'

    def _as_png(self, source: str, side: float) -> bytes | None:
        """Return the image in a data address, or None if it cannot be read or is too large."""
        try:
            data = base64.b64decode(source.partition("base64,")[2])
            if not is_picture(data):
                return None
            header = vips().Image.new_from_buffer(data, "")
            pixels = header.width * header.height
            if pixels > _MOST_IMAGE_PIXELS or self._pixels + pixels > _MOST_PIXELS:
                return None
            self._pixels += pixels
            wanted = min(math.ceil(side * self._cell), max(header.width, header.height))
            return make_thumbnail(data, max(1, min(wanted, _LARGEST_IMAGE)))
        except (ValueError, Refusal, vips().Error):
            return None
