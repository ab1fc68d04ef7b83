"""Draws a floor plan: flagstones within walls, in dark rock. Doors move, so they are not on it."""

from collections.abc import Iterable, Iterator
from random import Random

from rules.errors import Refusal
from vtt.geometry.grid import Cell, Grid, Point, Segment
from vtt.importers.draft import Draft, DraftNote, DraftWall, check_wall_count
from vtt.importers.floor_plan import Doorway, FloorPlan, edge
from vtt.media.pictures import render_svg

_CELL = 80  # pixels
_LARGEST = 7000  # pixels on a side
_ROCK = "#17181d"
_MORTAR = "#6e6553"
_WALL = "#4b4a52"
_INK = "#26242a"
_STONES = ("#b8ab8e", "#b2a588", "#bdb094", "#aea185", "#b5aa92")
_WALL_DEPTH = 0.3  # cells, into the rock
_WALL_FACE = 0.11  # cells, onto the floor: all that the players see of a wall


def draft_from_plan(name: str, plan: FloorPlan, notes: Iterable[DraftNote]) -> Draft:
    """Return a map with a plan's picture, walls and doors. Notes are placed in cells."""
    if not plan.floor:
        raise Refusal("it has no floor")
    cell = min(_CELL, _LARGEST // max(plan.columns, plan.rows))

    def place(point: Point) -> Point:
        return point[0] * cell, point[1] * cell

    walls = plan.walls()
    check_wall_count(len(walls))
    picture = render_svg(_draw_plan(plan, walls, cell).encode())
    draft = Draft(name, picture.width, picture.height, Grid(cell, drawn=False), picture)
    draft.walls = [DraftWall(place(a), place(b)) for a, b in walls]
    for number, door in enumerate(plan.doorways):
        if door.kind == "secret":
            draft.walls += [
                DraftWall(place(a), place(b), "secret_door", door=number)
                for a, b in (edge(door.cell, side) for side in plan.secret_sides(door))
            ]
        elif door.kind in ("door", "bars"):
            a, b = edge(door.cell, door.way, 0)
            draft.walls.append(
                DraftWall(place(a), place(b), "door", door=number, locked=door.locked)
            )
    draft.notes = [DraftNote(each.name, each.text, place(each.at)) for each in notes]
    return draft


def _draw_plan(plan: FloorPlan, walls: list[Segment], cell: int) -> str:
    """Return a plan as SVG, with a cell as its unit, painted from the bottom layer up."""
    rng = Random(len(plan.floor))  # so that one plan always gives one picture
    rims = ([point for _, points in room.rim() for point in points] for room in plan.rotundas)
    floor = _squares(plan.square_floor) + "".join(f"{_line(rim)}Z" for rim in rims)
    secret_sides = [
        (door.cell, side)
        for door in plan.doorways
        if door.kind == "secret"
        for side in plan.secret_sides(door)
    ]
    faces = _lines([*walls, *(edge(at, side) for at, side in secret_sides)])
    false_walls = [edge(at, side, out=0.335, half=0.56) for at, side in secret_sides]
    stones: dict[str, list[Cell]] = {}
    for each in sorted(plan.floor):
        stones.setdefault(rng.choice(_STONES), []).append(each)
    parts = [
        f'<rect width="{plan.columns}" height="{plan.rows}" fill="{_ROCK}"/>',
        _stroke(_lines(walls), _INK, 2 * _WALL_DEPTH + 0.1, cap="round"),
        _stroke(_lines(walls), _WALL, 2 * _WALL_DEPTH, cap="round"),
        f'<clipPath id="floor"><path d="{floor}"/></clipPath><g clip-path="url(#floor)">',
        f'<path d="{floor}" fill="{_MORTAR}"/>',
        *(
            f'<path d="{_squares(cells, 0.018)}" fill="{color}"/>'
            for color, cells in stones.items()
        ),
        _stroke("".join(_cracks(plan, rng)), _MORTAR, 0.014, 0.7),
        f'<path d="{_squares(plan.water)}" fill="#3f7f9c" opacity="0.62"/>',
        *(_stroke(faces, "#000", width, 0.09) for width in (0.7, 0.54, 0.4)),  # shadow
        _stroke(faces, _INK, 2 * _WALL_FACE + 0.06, cap="round"),
        "</g>",
        *(_draw_doorway(each) for each in plan.doorways),
        _stroke(faces, _WALL, 2 * _WALL_FACE, cap="round"),
        # Last, to cover the lines of the passage behind it.
        *(_stroke(_line(each), _WALL, 0.27, cap="butt") for each in false_walls),
        *(_circle(x + 0.04, y + 0.05, 0.24, 'opacity="0.3"') for x, y in plan.pillars),
        *(
            _circle(x, y, 0.21, f'fill="{_INK}"') + _circle(x, y, 0.16, 'fill="#85828a"')
            for x, y in plan.pillars
        ),
    ]
    size = f'width="{plan.columns * cell}" height="{plan.rows * cell}"'
    box = f'viewBox="0 0 {plan.columns} {plan.rows}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {box}>{"".join(parts)}</svg>'


def _circle(x: float, y: float, radius: float, attributes: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" {attributes}/>'


def _draw_doorway(door: Doorway) -> str:
    """Return the SVG of what never moves in a doorway: steps, or posts and bars."""
    if door.kind == "secret":
        return ""
    if door.kind == "stairs":
        steps = (edge(door.cell, door.way, (step - 2) / 5) for step in range(5))
        return "".join(
            _stroke(_line(each), "#000", 0.16, 0.12 + 0.13 * step, "butt")
            for step, each in enumerate(steps)
        )
    (x1, y1), (x2, y2) = edge(door.cell, door.way, 0)

    def spans(*shares: tuple[float, float]) -> str:
        """Return the path of stretches of the doorway, each from one share of it to another."""
        return _lines([(x1 + (x2 - x1) * s, y1 + (y2 - y1) * s) for s in pair] for pair in shares)

    bars = ""
    if door.kind == "bars":
        bars = spans(*((n / 6, n / 6 + 0.001) for n in range(1, 6)))
    posts = spans((0, 0.2), (0.8, 1))
    return _stroke(posts, _INK, 0.34, cap="butt") + _stroke(bars, _INK, 0.11, cap="round")


def _cracks(plan: FloorPlan, rng: Random) -> Iterator[str]:
    """Yield paths of short cracks, each from an edge of one flagstone in seven."""
    for x, y in rng.sample(sorted(plan.floor), len(plan.floor) // 7):
        start = rng.uniform(0.2, 0.8)
        rise = rng.choice((0, 1))
        points = [(start + rng.uniform(-0.12, 0.12), abs(rise - n / 8)) for n in range(4)]
        yield _line([(x + a, y + b) if (x + y) % 2 else (x + b, y + a) for a, b in points])


def _squares(cells: Iterable[Cell], inset: float = 0) -> str:
    side = 1 - 2 * inset
    return "".join(f"M{x + inset:g} {y + inset:g}h{side:g}v{side:g}h-{side:g}z" for x, y in cells)


def _line(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{x:g} {y:g}" for x, y in points)


def _lines(lines: Iterable[Iterable[Point]]) -> str:
    return "".join(map(_line, lines))


def _stroke(path: str, color: str, width: float, opacity: float = 1, cap: str = "square") -> str:
    return (
        f'<path d="{path}" fill="none" stroke="{color}" stroke-width="{width:g}"'
        f' stroke-opacity="{opacity:g}" stroke-linecap="{cap}"/>'
    )
