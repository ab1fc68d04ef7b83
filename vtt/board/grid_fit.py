"""Fits a grid to a picture: to a box drawn around a few of its cells, or to the middle of one."""

from msgspec.structs import replace

from vtt.geometry.grid import Grid, Point
from vtt.records.scenes import Scene


def aligned(scene: Scene, corner: Point, opposite: Point, cells: int, slack: float) -> Grid:
    """Return the scene's grid, fitted to a box drawn around some cells of its picture.

    `cells` lie across the box, or down it for flat hexes. The hand may be `slack` pixels off.
    """
    grid = scene.grid if scene.grid.kind != "none" else replace(scene.grid, kind="square")
    left, right = sorted((corner[0], opposite[0]))
    top, bottom = sorted((corner[1], opposite[1]))
    wide = right - left
    high = bottom - top
    cell = (high if grid.kind == "hex-flat" else wide) / cells
    if cell <= 0:
        return grid
    if not grid.hexes:
        edges = [left, right, top]
        rows = round(high / cell)
        if rows and abs(high - rows * cell) <= 4 * slack:  # the box holds whole rows as well
            cell = (wide + high) / (cells + rows)
            edges.append(bottom)

        def miss(size: float) -> float:
            """Return how far off the hand was, if cells are that size and start at the corner."""
            off_lines = (abs(edge - round(edge / size) * size) for edge in edges)
            return max(*off_lines, abs(wide - cells * size) / 2)

        # Most maps hold whole cells, and that is more exact than any hand.
        columns = round(scene.width / cell)
        sizes = (scene.width / count for count in range(max(1, columns - 2), columns + 3))
        best = min(sizes, key=miss)
        if miss(best) <= slack:
            return replace(grid, cell=best, x=0, y=0)
    grid = replace(grid, cell=cell)
    return replace(grid, x=left % grid.period[0], y=top % grid.period[1])


def centred_on(grid: Grid, middle: Point) -> Grid:
    """Return a grid shifted so that one of its cells has its middle at that point."""
    x, y = replace(grid, x=0, y=0).centre((0, 0))
    across, down = grid.period
    return replace(grid, x=round(middle[0] - x, 9) % across, y=round(middle[1] - y, 9) % down)
