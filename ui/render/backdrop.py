"""All that lies under the tokens: a stack of layers, and what they show."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPaintDevice, QPainter, QTransform

from ui.render.layers import Layer, LayerStack, MapContent, Projection
from ui.render.map_pictures import MapArt
from ui.render.picture_art import whole_pixels
from vtt.drawables.fog import FogMask
from vtt.drawables.values import MapBase

GM_FOG = 0.45  # how dark the GM usually sees it


@dataclass
class Backdrop:
    """Draws a map's layers. Rectangles and transforms are in device pixels."""

    art: MapArt
    stack: LayerStack
    content: MapContent = field(default_factory=MapContent)
    ratio: float = 1  # device pixels to a logical one

    @property
    def ground(self) -> MapBase | None:
        return self.content.ground

    @property
    def cover(self) -> FogMask | None:
        return self.content.cover

    @property
    def layers(self) -> list[Layer]:
        """Those that have something to draw, from the bottom up."""
        if self.ground is None:
            return []
        return [layer for layer in self.stack.layers if not layer.is_blank(self.content)]

    def paint(self, device: QPaintDevice, part: QRect, to_screen: QTransform) -> None:
        """Draw all of a part of the screen. It comes out as it would within the whole."""
        with device_painter(device) as painter:
            self.paint_outside(painter, part, to_screen)
            self.paint_layers(painter, self.layers, part, to_screen)

    def paint_outside(self, painter: QPainter, part: QRect, to_screen: QTransform) -> None:
        """Fill a part with the colour around the map, unless the map will cover all of it."""
        if self.stack.is_clear:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.fillRect(part, QColor("black"))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        elif self._on_map(part, to_screen) != part:
            painter.fillRect(part, QColor(self.stack.outside))

    def paint_layers(
        self, painter: QPainter, layers: Sequence[Layer], part: QRect, to_screen: QTransform
    ) -> None:
        """Draw those layers over a part of the screen."""
        ground = self.ground
        if ground is None or not layers:
            return
        on_map = self._on_map(part, to_screen)
        if on_map.isEmpty():
            return
        projection = Projection(self.art, ground, to_screen, self.ratio)
        to_scene = to_screen.inverted()[0]
        whole = QRectF(0, 0, ground.width, ground.height)
        unhidden = []  # each layer with the part of it that none above hides, from the top down
        room = on_map
        for layer in reversed(layers):
            if not room.isEmpty():
                unhidden.append((layer, room))
                room = room & layer.opening(self.content, projection)
        for layer, room in reversed(unhidden):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setClipRect(room if layer.keeps_to_map else part)
            layer.paint(painter, self.content, projection, to_scene.mapRect(QRectF(room)) & whole)
            painter.restore()

    def _on_map(self, part: QRect, to_screen: QTransform) -> QRect:
        if self.ground is None:
            return QRect()
        whole = QRectF(0, 0, self.ground.width, self.ground.height)
        return part & whole_pixels(to_screen.mapRect(whole))


@contextmanager
def device_painter(device: QPaintDevice) -> Iterator[QPainter]:
    """Give a painter whose units are the device's own pixels."""
    shrink = 1 / device.devicePixelRatioF()
    with QPainter(device) as painter:
        painter.setWorldTransform(QTransform.fromScale(shrink, shrink))
        yield painter
