"""The pictures that lie over the tokens: above their discs, and below their names."""

from collections.abc import Callable

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.layers import EVERYWHERE, MapContent
from ui.render.map_layers import OVERHEAD_LAYERS
from ui.render.map_pictures import MapArt


class Overhead:
    """A second backdrop, clear but for those pictures.

    It is not painted while it has nothing to show, and so costs other maps nothing.
    """

    def __init__(self, art: MapArt, blit: Callable[[QPainter, BackdropCache], None]) -> None:
        """`blit` copies a cache to the screen, with a painter that has no transform."""
        self.backdrop = Backdrop(art, OVERHEAD_LAYERS)
        self.cache = BackdropCache(self.backdrop)
        self.is_needed = False
        self._blit = blit

    def show_content(self, content: MapContent) -> list[QRect]:
        """Swap in what the map shows, and return the parts of the screen that are out of date."""
        is_needed = bool(content.overhead)
        if is_needed == self.is_needed:
            return self.cache.show(content) if is_needed else []
        self.is_needed = is_needed
        self.backdrop.content = content
        self.cache.discard()
        return [EVERYWHERE]

    def paint(self, painter: QPainter) -> None:
        if self.is_needed:
            painter.save()
            painter.resetTransform()
            self._blit(painter, self.cache)
            painter.restore()
