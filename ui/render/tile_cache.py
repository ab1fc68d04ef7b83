"""The tiles that are in memory, ready to draw, for both windows."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage

from ui.kit.worker import Worker
from ui.render.brightening import brightened
from vtt.media.tiles import TILE, Pyramid


class TileKey(NamedTuple):
    """All that decides a tile's pixels."""

    pyramid: Pyramid
    gain: float  # by which it is brightened
    level: int
    across: int
    down: int


class TileCache:
    """Keeps as many tiles as the screens can show, and drops those used longest ago."""

    def __init__(self, owner: QObject) -> None:
        self._images: OrderedDict[TileKey, QImage] = OrderedDict()
        self._being_read: set[TileKey] = set()
        self._reader = Worker(owner)

    def image(self, key: TileKey) -> QImage | None:
        """Return a tile, from the disk if need be, or None if it is missing there."""
        if key not in self._images:
            self._keep({key: _read(key)})
        if key in self._images:
            self._images.move_to_end(key)
        return self._images.get(key)

    def read_ahead(self, keys: Iterable[TileKey]) -> None:
        """Read these tiles in the background."""
        missing = []
        for key in keys:
            if key in self._images:
                self._images.move_to_end(key)
            elif key not in self._being_read:
                missing.append(key)
        if missing:
            self._being_read.update(missing)
            self._reader.run(partial(self._read_new, missing), self._keep, lambda refusal: None)

    def close(self) -> None:
        self._reader.close()

    def _read_new(
        self, keys: list[TileKey], is_cancelled: Callable[[], bool]
    ) -> dict[TileKey, QImage | None]:
        return {key: None if key in self._images or is_cancelled() else _read(key) for key in keys}

    def _keep(self, images: dict[TileKey, QImage | None]) -> None:
        self._being_read.difference_update(images)
        self._images.update((key, image) for key, image in images.items() if image is not None)
        for _ in range(len(self._images) - tiles_kept()):
            self._images.popitem(last=False)


def image_of_rgb(rgb: bytes, width: int, height: int) -> QImage:
    """Return pixels of three bytes each in the format that Qt scales quickest."""
    image = QImage(rgb, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _read(key: TileKey) -> QImage | None:
    pixels = key.pyramid.read(key.level, key.across, key.down)
    if pixels is None:
        return None
    return image_of_rgb(brightened(pixels.rgb, key.gain), pixels.width, pixels.height)


def tiles_kept() -> int:
    """Return how many tiles two windows need at the worst zoom, where one is half its size."""
    sizes = (screen.size() * screen.devicePixelRatio() for screen in QGuiApplication.screens())
    return max(
        2 * (2 * size.width() // TILE + 4) * (2 * size.height() // TILE + 4) for size in sizes
    )
