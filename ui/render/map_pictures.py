"""Map pictures for both windows: a preview at once, then tiles made in the background."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage, QImageReader

from rules.errors import Refusal
from ui.kit.progress import Job
from ui.kit.worker import Worker
from ui.media.videos import Videos
from ui.render.brightening import brightened, gain_for
from ui.render.cutout_images import CutoutImages
from vtt.media.pictures import PicturePreview, read_picture
from vtt.media.tiles import TILE, Pyramid, build_pyramid, cached_pyramid, discard_pyramid

_SAMPLE_LEVELS = 7  # below the top, where the whole picture is at most 128 pixels wide


class MapArt(QObject):
    """Makes, reads and keeps the tiles of maps' pictures, each picture known by its key."""

    ready = Signal()
    failed = Signal(str)
    started = Signal(Job)

    def __init__(self, read_bytes: Callable[[str], bytes], parent: QObject | None) -> None:
        """`read_bytes` is called on another thread."""
        super().__init__(parent)
        self._read_bytes = read_bytes
        self._builder = Worker(self)
        self._reader = Worker(self)
        self._pyramids: dict[str, Pyramid | None] = {}
        self._previews: dict[str, QImage] = {}
        self._rebuilt: set[str] = set()
        self._tiles: OrderedDict[str, QImage] = OrderedDict()
        self._gains: dict[str, float] = {}
        self._being_read: set[str] = set()
        self.broken: set[str] = set()
        self.put_off: set[str] = set()  # the GM cancelled their tiles
        self.videos = Videos(self)
        self.cutouts = CutoutImages(read_bytes, self)
        self.cutouts.ready.connect(self.ready)
        self.cutouts.failed.connect(self.failed)

    def offer(self, key: str, preview: PicturePreview) -> None:
        """Take a preview to draw until the picture's tiles are made."""
        if self._pyramids.get(key) is None and cached_pyramid(key) is None:
            size = preview.width, preview.height, 3 * preview.width
            image = QImage(preview.rgb, *size, QImage.Format.Format_RGB888)
            self._previews[key] = image.convertToFormat(QImage.Format.Format_RGB32)

    def preview(self, key: str) -> QImage | None:
        return self._previews.get(key)

    def pyramid(self, key: str) -> Pyramid | None:
        """Return a picture's tiles, or else start making them and return None until `ready`."""
        if key not in self._pyramids:
            self._pyramids[key] = cached_pyramid(key)
            if self._pyramids[key] is None:
                self.build(key)
        return self._pyramids[key]

    def tile(self, key: str, level: int, across: int, down: int) -> QImage | None:
        """Return one tile, or None if it is missing, in which case all are made again, once."""
        pyramid = self._pyramids.get(key)
        if pyramid is None:
            return None
        path = pyramid.tile(level, across, down)
        image = self._tiles.get(path) or _read_tile(path)
        if image.isNull():
            if key not in self._rebuilt:  # caches get cleaned while programs run
                self._rebuilt.add(key)
                self._pyramids[key] = None
                discard_pyramid(pyramid)
                self.build(key)
            return None
        self._keep(path, image)
        return image

    def bright_tile(self, key: str, level: int, across: int, down: int) -> QImage | None:
        """Return one tile as the GM sees it: brightened, if its picture is dark."""
        pyramid = self._pyramids.get(key)
        if pyramid is None or (gain := self._gain(key, pyramid)) == 1:
            return self.tile(key, level, across, down)
        name = f"{pyramid.tile(level, across, down)} bright"
        image = self._tiles.get(name)
        if image is None and (plain := self.tile(key, level, across, down)) is not None:
            image = brightened(plain, gain)
        if image is not None:
            self._keep(name, image)
        return image

    def _gain(self, key: str, pyramid: Pyramid) -> float:
        if key not in self._gains:
            small = self.tile(key, max(0, pyramid.top - _SAMPLE_LEVELS), 0, 0)
            if small is None:
                return 1
            self._gains[key] = gain_for(small)
        return self._gains[key]

    def read_ahead(self, paths: list[str]) -> None:
        """Read these tiles in the background."""
        for path in paths:
            if path in self._tiles:
                self._tiles.move_to_end(path)
            elif path not in self._being_read:
                self._being_read.add(path)
                self._reader.run(
                    partial(self._read_if_new, path),
                    partial(self._keep, path),
                    lambda refusal: None,
                )

    def build(self, key: str) -> None:
        """Make a picture's preview and tiles in the background."""
        job = Job("Preparing the map", partial(self.put_off.add, key))
        self.put_off.discard(key)

        def previewed(preview: PicturePreview | None) -> None:
            if preview:
                self.offer(key, preview)
                self.ready.emit()

        def built(pyramid: Pyramid) -> None:
            self._pyramids[key] = pyramid
            self._previews.pop(key, None)
            self.ready.emit()

        def refused(refusal: Refusal) -> None:
            self.broken.add(key)
            self.failed.emit(str(refusal))

        def make_tiles(closing: Callable[[], bool]) -> Pyramid:
            with job.running(closing) as watch:
                return build_pyramid(key, self._read_bytes(key), watch)

        if key not in self._previews:
            self._builder.run(
                lambda _: read_picture(self._read_bytes(key)).preview, previewed, refused
            )
        self._builder.run(make_tiles, built, refused)
        self.started.emit(job)

    def try_again(self, keys: set[str]) -> None:
        """Build those of these pictures that were broken, now that they may have been mended."""
        self.cutouts.try_again(keys)
        for key in keys & self.broken:
            self.broken.remove(key)
            self.build(key)

    def close(self) -> None:
        for worker in (self._builder, self._reader, self.cutouts):
            worker.close()

    def _read_if_new(self, path: str, cancelled: object) -> QImage:
        return self._tiles.get(path) or _read_tile(path)

    def _keep(self, path: str, image: QImage) -> None:
        """Keep a tile in memory, in place of the one that was used longest ago."""
        self._being_read.discard(path)
        if path in self._tiles:
            self._tiles.move_to_end(path)
            return
        if not image.isNull():
            self._tiles[path] = image
        while len(self._tiles) > _tiles_kept():
            self._tiles.popitem(last=False)


def _read_tile(path: str) -> QImage:
    return QImageReader(path).read().convertToFormat(QImage.Format.Format_RGB32)


def _tiles_kept() -> int:
    """Return how many tiles two windows need at the worst zoom, where one is half its size."""
    sizes = (screen.size() * screen.devicePixelRatio() for screen in QGuiApplication.screens())
    return max(
        2 * (2 * size.width() // TILE + 4) * (2 * size.height() // TILE + 4) for size in sizes
    )
