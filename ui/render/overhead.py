"""The pictures that lie over the tokens: above their discs, and below their names."""

from collections.abc import Callable

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsRectItem, QGraphicsScene, QStyleOptionGraphicsItem, QWidget

from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.layers import EVERYWHERE, OVERHEAD_LAYERS, MapContent
from ui.render.map_pictures import MapArt

_DEPTH = 2
_ROOM = 500_000  # in the scene's pixels


class Overhead(QGraphicsRectItem):
    """A second backdrop, clear but for those pictures, as an item among the tokens' own.

    It is hidden while it has nothing to show, and so costs other maps nothing.
    """

    def __init__(
        self, scene: QGraphicsScene, art: MapArt, blit: Callable[[QPainter, BackdropCache], None]
    ) -> None:
        """`blit` copies a cache to the screen, with a painter that has no transform."""
        super().__init__(-_ROOM, -_ROOM, 2 * _ROOM, 2 * _ROOM)
        self.backdrop = Backdrop(art, OVERHEAD_LAYERS)
        self.cache = BackdropCache(self.backdrop)
        self._blit = blit
        self.setZValue(_DEPTH)
        self.hide()
        scene.addItem(self)

    def show_content(self, content: MapContent) -> list[QRect]:
        """Swap in what the map shows, and return the parts of the screen that are out of date."""
        is_needed = bool(content.overhead)
        if is_needed == self.isVisible():
            return self.cache.show(content) if is_needed else []
        self.setVisible(is_needed)
        self.backdrop.content = content
        self.cache.discard()
        return [EVERYWHERE]

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.save()
        painter.resetTransform()
        self._blit(painter, self.cache)
        painter.restore()
