"""Where a Foundry scene's picture lies on its padded canvas, and where its cells lie on that."""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.geometry.grid import Grid, Kind, Point
from vtt.importers.foundry_format import FoundryGrid, FoundryScene, Texture, value_at
from vtt.media.pictures import MAX_SIDE

_GRID_KINDS: tuple[Kind, ...] = (
    "none",
    "square",
    "hex-pointy",
    "hex-pointy",
    "hex-flat",
    "hex-flat",
)
_ODD_HEXES = (2, 4)  # the grid types whose first row or column starts with half a hex
_HEX_ROW = math.sqrt(3) / 2


@dataclass(frozen=True)
class Layout:
    """A scene's grid, and the corner of its picture, which Foundry does not measure from."""

    grid: Grid
    left: float
    top: float
    is_in_doubt: bool  # the file's version may have padded it by a cell more or less

    def place(self, x: float, y: float) -> Point:
        """Return a point of Foundry's canvas as one of the picture."""
        return x - self.left, y - self.top


def layout_of(scene: FoundryScene) -> Layout:
    """Return a scene's layout, or refuse a scene whose size is impossible."""
    given = _given_grid(scene)
    grid = Grid(
        cell=given.size,
        kind=_GRID_KINDS[given.type],
        span=given.distance or 5,
        unit=(given.units or "")[:12],
    )
    sides_fit = 1 <= scene.width <= MAX_SIDE and 1 <= scene.height <= MAX_SIDE
    if not (grid.cell >= 4 and grid.span >= 1e-6 and sides_fit):
        size = f"{scene.width:g} by {scene.height:g} pixels with cells of {grid.cell:g}"
        raise Refusal(f"its size, {size}, is impossible or over {MAX_SIDE:,} a side")

    is_before_10 = not isinstance(scene.grid, FoundryGrid)
    is_in_doubt = False
    if grid.hexes and not (is_before_10 or value_at(scene.flags, "core", "legacyHex")):
        left, top = _hex_padding(scene, grid)
    else:
        left, top = _padding(scene, given.size, given.size)
        divided = _padding_by_division(scene, given.size)
        if is_before_10 and divided != (left, top):
            is_in_doubt = not _is_before_8(scene)
            if _is_before_9(scene):
                left, top = divided
        if grid.hexes:  # a legacy hex's size is from tip to tip
            grid = replace(grid, cell=given.size * _HEX_ROW)

    background = scene.background or Texture()
    left -= background.offset_x or scene.shift_x or 0
    top -= background.offset_y or scene.shift_y or 0
    return Layout(_on_picture(grid, given.type in _ODD_HEXES, left, top), left, top, is_in_doubt)


def _given_grid(scene: FoundryScene) -> FoundryGrid:
    if isinstance(scene.grid, FoundryGrid):
        return scene.grid
    return FoundryGrid(
        size=scene.grid,
        type=1 if scene.grid_type is None else scene.grid_type,
        distance=scene.grid_distance,
        units=scene.grid_units,
    )


def _stamp(scene: FoundryScene) -> str:
    return str(value_at(scene.flags, "exportSource", "coreVersion") or "")


def _is_before_9(scene: FoundryScene) -> bool:
    if stamp := _stamp(scene):
        return stamp.startswith("0.")
    return all(wall.sight is None for wall in scene.walls or [])


def _is_before_8(scene: FoundryScene) -> bool:
    if stamp := _stamp(scene):
        return stamp < "0.8"
    return _is_before_9(scene) and all(wall.sound is None for wall in scene.walls or [])


def _padding(scene: FoundryScene, step_across: float, step_down: float) -> Point:
    """Return the padding to the left and above, rounded up to whole steps.

    It multiplies by the reciprocal as Foundry does, since dividing can round to a step less.
    """
    share = scene.padding or 0
    left = math.ceil(share * scene.width * (1 / step_across)) * step_across
    top = math.ceil(share * scene.height * (1 / step_down)) * step_down
    return left, top


def _padding_by_division(scene: FoundryScene, step: float) -> Point:
    """Return the padding as Foundry's first versions rounded it."""
    share = scene.padding or 0
    left = math.ceil(share * scene.width / step) * step
    top = math.ceil(share * scene.height / step) * step
    return left, top


def _hex_padding(scene: FoundryScene, grid: Grid) -> Point:
    """Return the padding in whole rows of hexes, with half a hex more along an odd count of rows.

    It is rounded to whole pixels, as the ends of walls are.
    """
    row = 0.75 * (2 * grid.cell / math.sqrt(3))
    if grid.kind == "hex-flat":
        left, top = _padding(scene, row, grid.cell)
        if round(left / row) % 2:
            top += grid.cell / 2
    else:
        left, top = _padding(scene, grid.cell, row)
        if round(top / row) % 2:
            left += grid.cell / 2
    return round(left), round(top)


def _on_picture(grid: Grid, is_odd: bool, left: float, top: float) -> Grid:
    """Return a grid that starts at the canvas's corner, as measured from the picture's."""
    x = -left
    y = -top
    if is_odd and grid.kind == "hex-flat":
        y -= grid.cell / 2
    elif is_odd:
        x -= grid.cell / 2
    across, down = grid.period
    return replace(grid, x=x % across, y=y % down)
