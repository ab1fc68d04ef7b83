"""How a display is set up: what stands between the players' picture and its pixels."""

from typing import Annotated

import msgspec
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPolygonF, QTransform

Corners = tuple[tuple[float, float], tuple[float, float], tuple[float, float], tuple[float, float]]
SQUARE: Corners = ((0, 0), (1, 0), (1, 1), (0, 1))
INCH = 25.4  # mm


class Lens(msgspec.Struct, frozen=True):
    """One display's turn, mirroring, brightness, keystone and true scale."""

    turns: Annotated[int, msgspec.Meta(ge=0, le=3)] = 0  # quarters, clockwise
    mirror: bool = False
    brightness: Annotated[int, msgspec.Meta(ge=10, le=100)] = 100
    corners: Corners = SQUARE  # of the picture on the display, from its top left, as shares of it
    pixels_a_mm: Annotated[float, msgspec.Meta(ge=0)] = 0  # 0 until it is calibrated
    cell_mm: Annotated[float, msgspec.Meta(gt=0)] = INCH

    @property
    def cell(self) -> float:
        """A cell's width in device pixels at true scale, or 0 until it is calibrated."""
        return self.pixels_a_mm * self.cell_mm

    @property
    def is_convex(self) -> bool:
        """Whether the corners leave the picture unfolded."""

        def turn(place: int) -> float:
            (ax, ay), (bx, by), (cx, cy) = (self.corners[place - back] for back in (2, 1, 0))
            return (bx - ax) * (cy - by) - (by - ay) * (cx - bx)

        return all(turn(place) > 0.02 for place in range(4))

    def picture_size(self, display: QSize) -> QSize:
        return display.transposed() if self.turns % 2 else display

    def transform(self, display: QSize) -> QTransform:
        """Return the transform from the picture to the display, both in device pixels."""
        picture = self.picture_size(display)
        whole = QRectF(0, 0, display.width(), display.height())
        upright = QTransform.fromTranslate(-picture.width() / 2, -picture.height() / 2)
        upright *= QTransform.fromScale(-1 if self.mirror else 1, 1)
        upright *= QTransform().rotate(90 * self.turns)
        upright *= QTransform.fromTranslate(whole.width() / 2, whole.height() / 2)
        if self.corners == SQUARE:
            return upright
        source, target = (
            QPolygonF([QPointF(x * whole.width(), y * whole.height()) for x, y in corners])
            for corners in (SQUARE, self.corners)
        )
        keystone = QTransform()
        QTransform.quadToQuad(source, target, keystone)
        return upright * keystone

    def with_corner(self, place: int, x: float, y: float) -> "Lens":
        """Return the lens with one corner moved, or unchanged if that would fold the picture."""
        corners = list(self.corners)
        corners[place] = min(max(x, 0), 1), min(max(y, 0), 1)
        moved = msgspec.structs.replace(self, corners=tuple(corners))
        return moved if moved.is_convex else self
