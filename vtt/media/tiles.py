"""A picture cut into a pyramid of tiles, in the cache folder. Safe to run on any thread.

Tiles are not compressed. JPEG's blocks would carry a trace of what is under the fog across its
edge, and PNG saves little on a painted map, for most of the time that making and reading takes.
"""

from __future__ import annotations

import errno
import json
import math
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rules.errors import Refusal
from vtt.disk import folders
from vtt.disk.os_errors import reason_of
from vtt.disk.scratch import scratch_folder
from vtt.disk.windows import patiently
from vtt.media.pictures import Watch, decoded, make_thumbnail, reason_for, unwatched, vips, watched

TILE = 512
_THUMBNAIL = 256
# What is cached under other names was made in another way, and is made again.
_SIZE_FILE = "size-plain.json"
_THUMBNAIL_ENDING = "-srgb.png"
_TIFF_MARKS = b"II*\0", b"MM\0*"
_TIFF_HEADER = 8  # bytes, after which come the pixels
_TIFF_DIRECTORY = 8  # bytes of what follows the pixels, which are never all zeros
_LEFT_FREE = 100_000_000  # bytes of the disk, so that a campaign on it can still be saved
_MOST_CACHED = 5_000_000_000  # bytes of tiles, unless more are in use
_IN_USE = 24 * 3600  # seconds after it was last opened


@dataclass(frozen=True)
class TilePixels:
    """A tile's pixels, of three bytes each."""

    rgb: bytes
    width: int
    height: int


@dataclass(frozen=True, eq=False)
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
        return f"{self.folder}/map_files/{self.top - level}/{across}_{down}.tif"

    def read(self, level: int, across: int, down: int) -> TilePixels | None:
        """Return a tile's pixels, or None if its file is missing, cut short or blanked."""
        width = min(TILE, math.ceil(self.width / 2**level) - across * TILE)
        height = min(TILE, math.ceil(self.height / 2**level) - down * TILE)
        size = 3 * width * height
        try:
            with Path(self.tile(level, across, down)).open("rb", buffering=0) as file:
                header = file.read(_TIFF_HEADER)
                rgb = file.read(size)
                directory = file.read(_TIFF_DIRECTORY)
        except OSError:
            return None
        is_whole = header.startswith(_TIFF_MARKS) and len(rgb) == size and any(directory)
        return TilePixels(rgb, width, height) if is_whole else None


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
    """Return a picture's pyramid, if it has been built, and mark it as in use."""
    folder = _pyramid_folder(key)
    with suppress(OSError):
        os.utime(folder)
    return _pyramid_in(folder)


def _pyramid_in(folder: Path) -> Pyramid | None:
    try:
        width, height = json.loads((folder / _SIZE_FILE).read_bytes())
    except (OSError, ValueError):
        return None
    return Pyramid(folder, width, height)


def discard_pyramid(pyramid: Pyramid) -> None:
    with suppress(OSError):  # first, since without it what cannot be removed is no pyramid
        patiently((pyramid.folder / _SIZE_FILE).unlink)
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
            _make_room(folder.parent, _bytes_of_tiles(image.width, image.height))
            suffix = ".tif[compression=none,keep=none]"
            with watched(image, watch):
                image.dzsave(str(work / "map"), tile_size=TILE, overlap=0, suffix=suffix)
            (work / _SIZE_FILE).write_text(json.dumps([image.width, image.height]))
            # A virus scanner goes through the new tiles, and one that is open holds its folder.
            patiently(lambda: _move_in(work, key), times_as_long=10)
    except (OSError, vips().Error) as error:
        reason = reason_of(error) if isinstance(error, OSError) else reason_for(error)
        raise Refusal(f"The map could not be prepared in {folder.parent}: {reason}.") from None
    return Pyramid(folder, image.width, image.height)


def _move_in(work: Path, key: str) -> None:
    """Put a finished pyramid in the cache, unless another was quicker."""
    if cached_pyramid(key) is None:
        folder = _pyramid_folder(key)
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)  # the rest of one that was discarded
        work.rename(folder)


def _bytes_of_tiles(width: int, height: int) -> int:
    """Return the room that a pyramid takes. Its smaller levels add a third to the first."""
    return 4 * width * height


def _make_room(cache: Path, needed: int) -> None:
    """Remove the pyramids opened longest ago until so many bytes fit, and what is no pyramid.

    They must fit both the cache and its disk. If the disk has no room even then, raise `OSError`.
    """
    opened = {}
    for folder in cache.iterdir():
        with suppress(OSError):  # another program has just removed it
            opened[folder] = folder.stat().st_mtime
    sizes = {
        folder: _bytes_of_tiles(pyramid.width, pyramid.height)
        for folder in opened
        if (pyramid := _pyramid_in(folder))
    }
    excess = max(sum(sizes.values()) + needed - _MOST_CACHED, _shortfall(cache, needed))
    for folder in sorted(opened, key=opened.__getitem__):
        is_in_use = time.time() - opened[folder] < _IN_USE
        if not is_in_use and (folder not in sizes or excess > 0):
            shutil.rmtree(folder, ignore_errors=True)
            excess -= sizes.get(folder, 0)
    if _shortfall(cache, needed) > 0:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _shortfall(cache: Path, needed: int) -> int:
    """Return how many more bytes the cache's disk must have free before it can take so many."""
    return needed + _LEFT_FREE - shutil.disk_usage(cache).free
