"""A cache of drawn pixmaps that is bounded by their memory, since their sizes differ so much."""

from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVarTuple

from PySide6.QtGui import QPixmap

Key = TypeVarTuple("Key")
_OVERHEAD = 1000  # bytes for a key and a pixmap, apart from its pixels


def kept(megabytes: int) -> Callable[[Callable[[*Key], QPixmap]], Callable[[*Key], QPixmap]]:
    """Keep what a function draws, by its arguments. The least recently used goes first."""

    def keeping(draw: Callable[[*Key], QPixmap]) -> Callable[[*Key], QPixmap]:
        pixmaps = OrderedDict[tuple[*Key], QPixmap]()
        room = megabytes * 2**20

        def drawn(*key: *Key) -> QPixmap:
            nonlocal room
            pixmap = pixmaps.pop(key, None)
            if pixmap is None:
                pixmap = draw(*key)
                room -= _bytes_of(pixmap)
                while room < 0 and pixmaps:
                    room += _bytes_of(pixmaps.popitem(last=False)[1])
            pixmaps[key] = pixmap
            return pixmap

        return drawn

    return keeping


def _bytes_of(pixmap: QPixmap) -> int:
    return 4 * pixmap.width() * pixmap.height() + _OVERHEAD
