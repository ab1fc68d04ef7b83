"""Map pictures for both windows: a preview at once, then tiles made in the background."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from rules.errors import Refusal
from ui.kit.progress import Job
from ui.kit.worker import Worker
from ui.media.videos import Videos
from ui.render.brightening import gain_for
from ui.render.cutout_images import CutoutImages
from ui.render.sketch_tiles import SketchTiles
from ui.render.tile_cache import TileCache, TileKey, image_of_rgb
from vtt.media.pictures import Picture, PicturePreview, read_picture
from vtt.media.tiles import Pyramid, build_pyramid, cached_pyramid, discard_pyramid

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
        self._pyramids: dict[str, Pyramid | None] = {}
        self._previews: dict[str, QImage] = {}
        self._just_stored: dict[str, bytes] = {}  # one file at the most
        self._rebuilt: set[str] = set()
        self._gains: dict[Pyramid, float] = {}
        self.tiles = TileCache(self)
        self.sketches = SketchTiles(self)
        self.sketches.ready.connect(self.ready)
        self.broken: set[str] = set()
        self.put_off: set[str] = set()  # the GM cancelled their tiles
        self.videos = Videos(self)
        self.cutouts = CutoutImages(read_bytes, self)
        self.cutouts.ready.connect(self.ready)
        self.cutouts.failed.connect(self.failed)

    def take_in(self, picture: Picture) -> None:
        """Take a picture that was just stored and is about to be shown, to save reading it back."""
        if picture.preview:
            self.offer(picture.key, picture.preview)
        is_to_build = picture.key in self._previews and picture.key not in self._pyramids
        self._just_stored = {picture.key: picture.data} if is_to_build else {}

    def offer(self, key: str, preview: PicturePreview) -> None:
        """Take a preview to draw until the picture's tiles are made."""
        if self._pyramids.get(key) is None and cached_pyramid(key) is None:
            self._previews[key] = image_of_rgb(preview.rgb, preview.width, preview.height)

    def preview(self, key: str) -> QImage | None:
        return self._previews.get(key)

    def pyramid(self, key: str) -> Pyramid | None:
        """Return a picture's tiles, or else start making them and return None until `ready`."""
        if key not in self._pyramids:
            self._pyramids[key] = cached_pyramid(key)
            if self._pyramids[key] is None:
                self.build(key)
        return self._pyramids[key]

    def tile(self, key: str, tile: TileKey) -> QImage | None:
        """Return one tile, or None if it is missing, in which case all are made again."""
        image = self.tiles.image(tile)
        if image is None and self._pyramids.get(key) is tile.pyramid and self._may_rebuild(key):
            self._rebuilt.add(key)
            self._pyramids[key] = None
            discard_pyramid(tile.pyramid)
            self.build(key)
        return image

    def _may_rebuild(self, key: str) -> bool:
        """Return whether to make a picture's tiles again.

        Caches get cleaned while programs run, any number of times. But tiles that are there and
        cannot be read get one more try only, or a bad disk would have them made for ever.
        """
        return key not in self._rebuilt or cached_pyramid(key) is None

    def gain(self, pyramid: Pyramid) -> float:
        """Return by how much a picture is brightened for the GM."""
        if pyramid not in self._gains:
            small = pyramid.read(max(0, pyramid.top - _SAMPLE_LEVELS), 0, 0)
            if small is None:
                return 1
            self._gains[pyramid] = gain_for(small.rgb)
        return self._gains[pyramid]

    def build(self, key: str) -> None:
        """Make a picture's preview and tiles in the background."""
        data = self._just_stored.pop(key, None)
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
                return build_pyramid(key, data or self._read_bytes(key), watch)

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
        for worker in (self._builder, self.tiles, self.cutouts, self.sketches):
            worker.close()
