"""The players' picture cut into JPEG tiles, as screens on the network get it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QRegion

from ui.features.phones.jpeg import as_jpeg, is_black

LARGEST = QSize(1920, 1080)
_SIDE = 256  # pixels
_QUALITY = 91  # from here up Qt keeps colour at full resolution, without which text has fringes

Tiles = dict[str, bytes | None]  # by the name of each one's part; None is a black tile


@dataclass(frozen=True)
class TileGrid:
    """Where the tiles of a picture of that size lie.

    They never move, so what is sent depends on the pixels alone, and not on what was repainted.
    """

    width: int
    height: int

    @cached_property
    def shrink(self) -> int:
        """How many of the picture's pixels make one that is sent, along each side."""
        excess = self.width * self.height / (LARGEST.width() * LARGEST.height())
        return max(1, round(math.sqrt(excess)))

    @cached_property
    def places(self) -> dict[str, QRect]:
        """The part of the picture that each tile covers, by the tile's name."""
        side = _SIDE * self.shrink
        whole = QRect(0, 0, self._sent.width() * self.shrink, self._sent.height() * self.shrink)
        return {
            f"screen {column} {row}": QRect(column * side, row * side, side, side) & whole
            for row in range(math.ceil(whole.height() / side))
            for column in range(math.ceil(whole.width() / side))
        }

    @property
    def part(self) -> dict[str, int]:
        """What the page needs to put the tiles together."""
        return {"width": self._sent.width(), "height": self._sent.height(), "tile": _SIDE}

    @property
    def _sent(self) -> QSize:
        return QSize(self.width // self.shrink, self.height // self.shrink)

    def cut(self, image: QImage, region: QRegion) -> dict[str, QImage]:
        """Return copies of the tiles that a region touches."""
        places = self.places.items()
        return {name: image.copy(place) for name, place in places if region.intersects(place)}


class TileEncoder:
    """Encodes the tiles whose pixels differ from the last that it was given, on any one thread."""

    def __init__(self, grid: TileGrid) -> None:
        self.grid = grid
        self._latest: dict[str, QImage] = {}

    def encode(self, cut: dict[str, QImage], is_cancelled: Callable[[], bool]) -> Tiles:
        tiles: Tiles = {}
        for name, pixels in cut.items():
            if is_cancelled():
                break
            if name not in self._latest or pixels != self._latest[name]:
                self._latest[name] = pixels
                tiles[name] = None if is_black(pixels) else _jpeg(pixels, self.grid.shrink)
        return tiles


def _jpeg(pixels: QImage, shrink: int) -> bytes:
    if shrink > 1:
        pixels = pixels.scaled(
            pixels.size() / shrink, mode=Qt.TransformationMode.SmoothTransformation
        )
    return as_jpeg(pixels, _QUALITY)
