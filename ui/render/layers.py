"""What a layer of the map is, what it shows, and where that falls on a screen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter, QTransform

from ui.render.map_pictures import MapArt
from vtt.drawables.fog import FogMask
from vtt.drawables.moods import MoodView
from vtt.drawables.values import CutoutView, Lines, MapBase, PropView
from vtt.geometry.rasters import Box

EVERYWHERE = QRect(0, 0, 1 << 24, 1 << 24)


@dataclass(frozen=True)
class MapContent:
    """All that the layers show. It is swapped whole, so no frame has a picture without its fog."""

    ground: MapBase | None = None
    cover: FogMask | None = None
    lines: Lines = field(default_factory=Lines)
    darkest: float = 1  # the players' fog is opaque; the GM sees through
    bright_grid: bool = False  # while it is being fitted
    cutouts: tuple[CutoutView, ...] = ()  # from the bottom up
    props: tuple[PropView, ...] = ()
    mood: MoodView = field(default_factory=MoodView)

    @cached_property
    def underfoot(self) -> list[CutoutView]:
        return [each for each in self.cutouts if each.tier == "under"]

    @cached_property
    def overhead(self) -> list[CutoutView]:
        return [each for each in self.cutouts if each.tier != "under"]


@dataclass(frozen=True)
class Projection:
    """A map as it falls on a screen. Rectangles on the screen are in device pixels."""

    art: MapArt
    ground: MapBase
    to_screen: QTransform
    ratio: float  # device pixels to a logical one

    @property
    def scale(self) -> float:
        return self.to_screen.m11()

    @property
    def cell(self) -> float:
        return self.ground.grid.cell * self.scale

    def around(self, boxes: Iterable[Box], margin: float) -> Iterator[QRect]:
        """Yield the place on the screen of each box of the scene, grown by `margin` pixels."""
        for box in boxes:
            place = self.to_screen.mapRect(rect_of(box))
            yield place.adjusted(-margin, -margin, margin, margin).toAlignedRect()


class Layer:
    """One sheet of the map. It holds no state: `BackdropCache` keeps what it has drawn."""

    keeps_to_map = True  # or it may draw past the map's edge
    follows_sight = False  # it changes at most moves, so keeping it would only cost time

    def is_blank(self, content: MapContent) -> bool:
        return False

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        """Draw the `seen` part of the scene, with a painter that is clipped, in device pixels."""
        raise NotImplementedError

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        """Return the parts of the screen where two contents with the same ground differ."""
        return ()

    def opening(self, content: MapContent, on: Projection) -> QRect:
        """Return a part of the screen outside which it hides all of the map that lies under it."""
        return EVERYWHERE

    def read_ahead(self, screen: QRect, on: Projection) -> None:
        """Have what a pan would soon need read in the background."""


@dataclass(frozen=True)
class LayerStack:
    """A window's layers, from the bottom up, and its colour around the map."""

    outside: str
    layers: tuple[Layer, ...]

    @property
    def is_clear(self) -> bool:
        """Whether it has no ground of its own, and is laid over something else."""
        return self.outside == "transparent"


def rect_of(box: Box) -> QRectF:
    left, top, right, bottom = box
    return QRectF(left, top, right - left, bottom - top)
