"""A fog as it falls on a screen, to be cut out of whatever must not lie on it."""

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QColor, QPainter, QPixmap, QRegion, QTransform

from ui.render.backdrop import Backdrop
from ui.render.backdrop_cache import BackdropCache
from ui.render.layers import LayerStack, MapContent
from ui.render.map_layers import FogLayer
from ui.render.map_pictures import MapArt
from vtt.drawables.fog import FogMask
from vtt.drawables.values import MapBase


class _FogAlone(Backdrop):
    def paint_outside(self, painter: QPainter, part: QRect, to_screen: QTransform) -> None:
        super().paint_outside(painter, part, to_screen)
        for around in QRegion(part).subtracted(QRegion(self._on_map(part, to_screen))):  # type: ignore[attr-defined]
            painter.fillRect(around, QColor("black"))


class Stencil:
    """Is solid off the map and where a fog covers, with the very margin that fog is drawn with."""

    def __init__(self, art: MapArt) -> None:
        self._cache = BackdropCache(_FogAlone(art, LayerStack("transparent", (FogLayer(),))))

    def show(self, ground: MapBase | None, cover: FogMask | None) -> list[QRect]:
        """Swap in a fog, or none, and return the parts of the screen where it differs."""
        return self._cache.show(MapContent(ground, cover) if cover else MapContent())

    def discard(self) -> None:
        self._cache.discard()

    def fresh(self, size: QSize, to_screen: QTransform) -> QPixmap:
        return self._cache.fresh(size, to_screen)
