"""A picture cut into a pyramid of tiles, in the cache folder. Safe to run on any thread."""

from __future__ import annotations

import json
import math
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rules.errors import Refusal
from vtt.disk import folders
from vtt.disk.os_errors import reason_of
from vtt.disk.scratch import scratch_folder
from vtt.media.pictures import Watch, decoded, make_thumbnail, reason_for, unwatched, vips, watched

TILE = 512
_THUMBNAIL = 256
# What is cached under other names was made without the picture's colour profile, and is made again.
_SIZE_FILE = "size-srgb.json"
_THUMBNAIL_ENDING = "-srgb.png"


@dataclass(frozen=True)
class Pyramid:
    """A picture's tiles on disk. Level 0 is full size; each further one is half as large."""

    folder: Path
    width: int
    height: int

    @cached_property
    def top(self) -> int:
        """The last level, at which the whole picture is one pixel."""
        return math.ceil(math.log2(max(self.width, self.height)))

    def level_for(self, scale: float) -> int:
        """Return the coarsest level that has a pixel for each pixel of the screen."""
        return max(0, min(self.top, math.floor(-math.log2(scale) + 1e-9)))

    def tile(self, level: int, across: int, down: int) -> str:
        """Return the path of a tile. libvips numbers its levels from the smallest."""
        return f"{self.folder}/map_files/{self.top - level}/{across}_{down}.png"


def _pyramid_folder(key: str) -> Path:
    if not key.isalnum():
        raise Refusal("A picture in this campaign is damaged.")
    return folders.cache() / "tiles" / key


def thumbnail(key: str, read: Callable[[str], bytes]) -> bytes:
    """Return a picture's thumbnail from the cache, or make it from what `read` gives."""
    path = folders.cache() / "thumbnails" / f"{_pyramid_folder(key).name}{_THUMBNAIL_ENDING}"
    with suppress(OSError):
        return path.read_bytes()
    small = make_thumbnail(read(key), _THUMBNAIL)
    with suppress(OSError):  # it is only made again
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(small)
    return small


def cached_pyramid(key: str) -> Pyramid | None:
    """Return a picture's pyramid, if it has been built."""
    folder = _pyramid_folder(key)
    try:
        width, height = json.loads((folder / _SIZE_FILE).read_bytes())
    except (OSError, ValueError):
        return None
    return Pyramid(folder, width, height)


def discard_pyramid(pyramid: Pyramid) -> None:
    shutil.rmtree(pyramid.folder, ignore_errors=True)


def build_pyramid(key: str, data: bytes, watch: Watch = unwatched) -> Pyramid:
    """Cut a picture into tiles in the cache.

    They are built aside and renamed, so that a pyramid in the cache is always whole.
    """
    folder = _pyramid_folder(key)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent) as scratch:
            work = scratch / "pyramid"
            work.mkdir()
            image = decoded(data)
            # Lossless: JPEG's blocks would carry a trace of what is under the fog across its edge.
            suffix = ".png[compression=1,filter=sub,keep=none]"
            with watched(image, watch):
                image.dzsave(str(work / "map"), tile_size=TILE, overlap=0, suffix=suffix)
            (work / _SIZE_FILE).write_text(json.dumps([image.width, image.height]))
            if cached_pyramid(key) is None:
                shutil.rmtree(folder, ignore_errors=True)
                work.rename(folder)
    except (OSError, vips().Error) as error:
        reason = reason_of(error) if isinstance(error, OSError) else reason_for(error)
        raise Refusal(f"The map could not be prepared in {folder.parent}: {reason}.") from None
    return Pyramid(folder, image.width, image.height)
