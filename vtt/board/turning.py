"""Quarter turns of a map, and where they take points, directions and grids."""

import msgspec
from msgspec.structs import replace

from vtt.board.grid_fit import centred_on
from vtt.geometry.grid import Grid, Kind, Point
from vtt.geometry.pose import Pose

_TURNED_HEXES: dict[Kind, Kind] = {"hex-pointy": "hex-flat", "hex-flat": "hex-pointy"}


class Turn(msgspec.Struct, frozen=True):
    """So many quarter turns clockwise of a map of this size. Its top left stays at the origin."""

    quarters: int  # 1 to 3
    width: float
    height: float

    @property
    def size(self) -> Point:
        """The map's width and height afterwards."""
        return (self.height, self.width) if self.quarters % 2 else (self.width, self.height)

    def point(self, point: Point) -> Point:
        x, y = point
        if self.quarters == 1:
            return self.height - y, x
        if self.quarters == 2:
            return self.width - x, self.height - y
        return y, self.width - x

    def offset(self, offset: Point) -> Point:
        """Return the way from one point to another, turned."""
        return Turn(self.quarters, 0, 0).point(offset)

    def direction(self, degrees: float) -> float:
        return (degrees + 90 * self.quarters) % 360

    def pose(self, pose: Pose) -> Pose:
        x, y = self.point(pose.at)
        return replace(pose, x=x, y=y, angle=self.direction(pose.angle))

    def grid(self, grid: Grid) -> Grid:
        """Return the grid whose cells are this one's, turned."""
        kind = _TURNED_HEXES.get(grid.kind, grid.kind) if self.quarters % 2 else grid.kind
        return centred_on(replace(grid, kind=kind), self.point(grid.centre((0, 0))))
