"""The SVG of flagstones within walls in dark rock, with a cell as its unit."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

from vtt.geometry.grid import Cell, Point
from vtt.media.pictures import Picture, render_svg

INK = "#26242a"
MORTAR = "#6e6553"
WALL = "#4b4a52"
WALL_FACE = 0.11  # cells, onto the floor: all that the players see of a wall
_WALL_DEPTH = 0.3  # cells, into the rock
_ROCK = "#17181d"
_STONES = ("#b8ab8e", "#b2a588", "#bdb094", "#aea185", "#b5aa92")
_CELL = 80  # pixels
_LARGEST = 7000  # pixels on a side

Lines = Sequence[Sequence[Point]]


def cell_for(columns: int, rows: int) -> int:
    """Return how many pixels a cell has in the picture of a map of this size."""
    return max(1, min(_CELL, _LARGEST // max(columns, rows)))


def rendered(columns: int, rows: int, parts: Iterable[str]) -> Picture:
    """Return the picture of some SVG elements on rock."""
    cell = cell_for(columns, rows)
    size = f'width="{columns * cell}" height="{rows * cell}" viewBox="0 0 {columns} {rows}"'
    rock = f'<rect width="{columns}" height="{rows}" fill="{_ROCK}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{rock}{"".join(parts)}</svg>'
    return render_svg(svg.encode())


def floor_within_walls(floor: str, cells: set[Cell], walls: Lines, on_floor: str) -> str:
    """Return flagstones on some cells, cut to the path `floor`, and the walls round them.

    `on_floor` is drawn over the stones. The top of the walls is left for `wall_tops`.
    """
    rng = Random(len(cells))  # so that one plan always gives one picture
    stones: dict[str, list[Cell]] = {}
    for each in sorted(cells):
        stones.setdefault(rng.choice(_STONES), []).append(each)
    path = lines(walls)
    parts = [
        stroke(path, INK, 2 * _WALL_DEPTH + 0.1, cap="round"),
        stroke(path, WALL, 2 * _WALL_DEPTH, cap="round"),
        f'<clipPath id="floor"><path d="{floor}"/></clipPath><g clip-path="url(#floor)">',
        f'<rect width="100%" height="100%" fill="{MORTAR}"/>',
        *(f'<path d="{squares(each, 0.018)}" fill="{color}"/>' for color, each in stones.items()),
        stroke("".join(_cracks(cells, rng)), MORTAR, 0.014, 0.7),
        on_floor,
        *(stroke(path, "#000", width, 0.09) for width in (0.7, 0.54, 0.4)),  # shadow
        stroke(path, INK, 2 * WALL_FACE + 0.06, cap="round"),
        "</g>",
    ]
    return "".join(parts)


def wall_tops(walls: Lines) -> str:
    return stroke(lines(walls), WALL, 2 * WALL_FACE, cap="round")


def _cracks(cells: set[Cell], rng: Random) -> Iterator[str]:
    """Yield paths of short cracks, each from an edge of one flagstone in seven."""
    for x, y in rng.sample(sorted(cells), len(cells) // 7):
        start = rng.uniform(0.2, 0.8)
        rise = rng.choice((0, 1))
        points = [(start + rng.uniform(-0.12, 0.12), abs(rise - n / 8)) for n in range(4)]
        yield line([(x + a, y + b) if (x + y) % 2 else (x + b, y + a) for a, b in points])


def squares(cells: Iterable[Cell], inset: float = 0) -> str:
    side = 1 - 2 * inset
    return "".join(f"M{x + inset:g} {y + inset:g}h{side:g}v{side:g}h-{side:g}z" for x, y in cells)


def line(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{x:g} {y:g}" for x, y in points)


def ring(points: Sequence[Point], hole: bool = False) -> str:
    """Return a closed path that adds its area to the path that it is in, or takes it out."""
    sides = pairwise([*points, points[0]])
    is_clockwise = sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in sides) > 0
    return f"{line(reversed(points) if is_clockwise == hole else points)}Z"


def lines(all_points: Iterable[Iterable[Point]]) -> str:
    return "".join(map(line, all_points))


def stroke(path: str, color: str, width: float, opacity: float = 1, cap: str = "square") -> str:
    return (
        f'<path d="{path}" fill="none" stroke="{color}" stroke-width="{width:g}"'
        f' stroke-opacity="{opacity:g}" stroke-linecap="{cap}"/>'
    )
