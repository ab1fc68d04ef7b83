"""Draws a floor plan: flagstones within walls, in dark rock. Doors move, so they are not on it."""

from collections.abc import Iterable

from rules.errors import Refusal
from vtt.geometry.grid import Grid, Point
from vtt.importers.draft import Draft, DraftNote, DraftWall, check_wall_count
from vtt.importers.floor_plan import Doorway, FloorPlan, edge
from vtt.importers.stonework import (
    INK,
    cell_for,
    floor_within_walls,
    line,
    lines,
    rendered,
    ring,
    squares,
    stroke,
    wall_tops,
)

_FALSE_WALL = 0.35  # cells thick


def draft_from_plan(name: str, plan: FloorPlan, notes: Iterable[DraftNote]) -> Draft:
    """Return a map with a plan's picture, walls and doors. Notes are placed in cells."""
    if not plan.floor:
        raise Refusal("it has no floor")
    cell = cell_for(plan.columns, plan.rows)

    def place(point: Point) -> Point:
        return point[0] * cell, point[1] * cell

    walls = plan.walls()
    check_wall_count(len(walls))
    picture = rendered(plan.columns, plan.rows, _draw_plan(plan))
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


def _draw_plan(plan: FloorPlan) -> list[str]:
    """Return a plan as SVG elements, from the bottom layer up.

    Nothing marks a secret door, even for one who sees the whole picture. Its cell is rock if that
    is shut on both sides, and else the dead end of a passage.
    """
    plan = plan.without_pockets()
    walls = plan.walls()
    rims = ([point for _, points in room.rim() for point in points] for room in plan.rotundas)
    floor = squares(plan.square_floor) + "".join(map(ring, rims))
    for door in plan.doorways:
        if door.kind == "secret":
            for side in plan.secret_sides(door):
                front = edge(door.cell, side)
                back = edge(door.cell, side, out=0.5 - _FALSE_WALL)
                walls += [front, back]
                floor += ring([*front, *reversed(back)], hole=True)
    water = f'<path d="{squares(plan.water)}" fill="#3f7f9c" opacity="0.62"/>'
    return [
        floor_within_walls(floor, plan.floor, walls, water),
        *(_draw_doorway(each) for each in plan.doorways),
        wall_tops(walls),
        *(_circle(x + 0.04, y + 0.05, 0.24, 'opacity="0.3"') for x, y in plan.pillars),
        *(
            _circle(x, y, 0.21, f'fill="{INK}"') + _circle(x, y, 0.16, 'fill="#85828a"')
            for x, y in plan.pillars
        ),
    ]


def _circle(x: float, y: float, radius: float, attributes: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" {attributes}/>'


def _draw_doorway(door: Doorway) -> str:
    """Return the SVG of what never moves in a doorway: steps, or posts and bars."""
    if door.kind == "secret":
        return ""
    if door.kind == "stairs":
        steps = (edge(door.cell, door.way, (step - 2) / 5) for step in range(5))
        return "".join(
            stroke(line(each), "#000", 0.16, 0.12 + 0.13 * step, "butt")
            for step, each in enumerate(steps)
        )
    (x1, y1), (x2, y2) = edge(door.cell, door.way, 0)

    def spans(*shares: tuple[float, float]) -> str:
        """Return the path of stretches of the doorway, each from one share of it to another."""
        return lines([(x1 + (x2 - x1) * s, y1 + (y2 - y1) * s) for s in pair] for pair in shares)

    bars = ""
    if door.kind == "bars":
        bars = spans(*((n / 6, n / 6 + 0.001) for n in range(1, 6)))
    posts = spans((0, 0.2), (0.8, 1))
    return stroke(posts, INK, 0.34, cap="butt") + stroke(bars, INK, 0.11, cap="round")
