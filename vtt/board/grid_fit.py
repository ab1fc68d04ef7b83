"""The grid that a box drawn around a few of a picture's cells stands for."""

from msgspec.structs import replace

from vtt.geometry.grid import Grid, Point
from vtt.records import Scene


def aligned(scene: Scene, corner: Point, opposite: Point, cells: int, slack: float) -> Grid:
    """`cells` lie across the box, or down it for flat hexes. The hand may be `slack` pixels off."""
    grid = scene.grid if scene.grid.kind != "none" else replace(scene.grid, kind="square")
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
    wide = right - left
    high = bottom - top
    cell = (high if grid.kind == "hex-flat" else wide) / cells
    if cell <= 0:
        return grid
    if not grid.hexes:
        if (rows := round(high / cell)) and abs(high - rows * cell) <= 4 * slack:
            cell = (wide + high) / (cells + rows)
        else:
            bottom = top
        # Most maps hold whole cells, and that is more exact than any hand.
        columns = round(scene.width / cell)
        wholes = (scene.width / n for n in range(max(1, columns - 2), columns + 3))

        def miss(whole: float) -> float:
            edges = (abs(edge - round(edge / whole) * whole) for edge in (left, right, top, bottom))
            return max(*edges, abs(wide - cells * whole) / 2)

        if miss(best := min(wholes, key=miss)) <= slack:
            return replace(grid, cell=best, x=0, y=0)
    grid = replace(grid, cell=cell)
    return replace(grid, x=left % grid.period[0], y=top % grid.period[1])
