"""Draws a moving map's frame, and says what lies over it."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QRegion, QTransform

from ui.media.frames import halvings_for
from ui.render.backdrop import Backdrop
from ui.render.fog_art import Softening
from ui.render.layers import LayerStack, MapContent, Projection
from ui.render.map_layers import FogLayer, PictureLayer
from ui.render.picture_art import paint_picture
from vtt.drawables.fog import FogMask
from vtt.drawables.values import MapBase

_COLOUR_SPREAD = 3  # of a video's pixels: it keeps one colour for each two by two


def pixel_size(ground: MapBase, frame: QImage) -> float:
    """Return the size of a frame's pixel on its longer side, in the scene's pixels."""
    width, height = frame.width(), frame.height()
    if ground.video and ground.video.turns % 2:
        width, height = height, width
    return max(ground.width / width, ground.height / height)


def paint_frame(painter: QPainter, frame: QImage, place: QRect, turns: int) -> None:
    """Draw a frame so that it fills a place, turned clockwise by so many quarters."""
    upright = QRectF(place.transposed() if turns % 2 else place)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    if turns:
        painter.translate(QRectF(place).center())
        painter.rotate(90 * turns)
        upright.translate(-upright.center())
    painter.drawImage(upright, frame)


class StillLayer(FogLayer):
    """The still, over all that the players do not see now: what they remember does not move.

    It also covers a margin as wide as scaling can carry a frame's colours. So the fog, which is
    made to suit the still, never has to know of the video. It must be drawn on a clear image.
    """

    def __init__(self) -> None:
        self.pixel_size = 1.0  # of the video, in the scene's pixels

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        super().paint(painter, _in_sight(content), on, seen)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        paint_picture(painter, on.art, on.ground, seen, on.to_screen)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        return super().changes(_in_sight(old), _in_sight(new), on)

    def softening(self, cover: FogMask, on: Projection) -> Softening:
        halvings = halvings_for(self.pixel_size * on.scale)
        reach = self.pixel_size * (2 * 2**halvings + _COLOUR_SPREAD) + 1.5 / on.scale
        return Softening.of(on.ground, cover, on.scale, reach)


def _in_sight(content: MapContent) -> MapContent:
    return MapContent(content.ground, content.cover and content.cover.in_sight)


class Foreground(Backdrop):
    """All of a backdrop but its picture, in whose place there is a hole for the frames."""

    def __init__(self, whole: Backdrop, under: tuple[StillLayer, ...]) -> None:
        over = (each for each in whole.stack.layers if not isinstance(each, PictureLayer))
        super().__init__(whole.art, LayerStack("transparent", (*under, *over)))
        self._outside = QColor(whole.stack.outside)

    def paint_outside(self, painter: QPainter, part: QRect, to_screen: QTransform) -> None:
        super().paint_outside(painter, part, to_screen)
        for around in QRegion(part).subtracted(QRegion(self._on_map(part, to_screen))):  # type: ignore[attr-defined]
            painter.fillRect(around, self._outside)
