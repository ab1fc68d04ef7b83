"""Map tiles for both windows: made in the background, and kept in memory up to a limit."""

from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from rules.errors import Refusal
from ui.kit.worker import Worker
from vtt.tiles import Pyramid, build_pyramid, cached_pyramid, discard_pyramid

_TILES_KEPT = 200  # a megabyte each; enough for a 4K screen at the worst zoom


class MapArt(QObject):
    ready = Signal()
    failed = Signal(str)

    def __init__(self, read_picture: Callable[[str], bytes], parent: QObject) -> None:
        super().__init__(parent)
        self._read_picture = read_picture
        self._worker = Worker(self)
        self._pyramids: dict[str, Pyramid | None] = {}
        self._rebuilt: set[str] = set()
        self._tiles: OrderedDict[Path, QImage] = OrderedDict()
        self.broken: set[str] = set()

    def pyramid(self, key: str) -> Pyramid | None:
        """None until `ready`."""
        if key not in self._pyramids:
            self._pyramids[key] = cached_pyramid(key)
            if self._pyramids[key] is None:
                self._build(key)
        return self._pyramids[key]

    def tile(self, key: str, level: int, across: int, down: int) -> QImage | None:
        if (pyramid := self._pyramids.get(key)) is None:
            return None
        path = pyramid.tile(level, across, down)
        if (image := self._tiles.pop(path, None)) is None:
            image = QImage(str(path)).convertToFormat(QImage.Format.Format_RGB32)
        if image.isNull():
            if key not in self._rebuilt:  # caches get cleaned while programs run
                self._rebuilt.add(key)
                self._pyramids[key] = None
                discard_pyramid(pyramid)
                self._build(key)
            return None
        self._tiles[path] = image
        if len(self._tiles) > _TILES_KEPT:
            self._tiles.popitem(last=False)
        return image

    def _build(self, key: str) -> None:
        def built(pyramid: Pyramid) -> None:
            self._pyramids[key] = pyramid
            self.ready.emit()

        def refused(refusal: Refusal) -> None:
            self.broken.add(key)
            self.failed.emit(str(refusal))

        try:
            data = self._read_picture(key)
        except Refusal as refusal:
            refused(refusal)
        else:
            self._worker.run(lambda _: build_pyramid(key, data), built, refused)
