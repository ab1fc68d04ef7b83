"""A scene as a `Draft` to export: on whole cells, and with or without its secrets."""

import math
from dataclasses import replace

import msgspec

from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.geometry.straight_runs import straight_runs
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.records.scenes import Drawing, Light, Scene, Wall

_SLIVER = 0.02  # of a cell: so little of the map is cut off, and is not given a row of its own
_IN_LINE = 0.01  # cells by which a wall may move, to hide a joint


def draft_of(campaign: Campaign, scene: Scene) -> Draft:
    """Return a scene as an importer would give it, without its picture."""
    walls = campaign.find(Wall, scene_id=scene.id)
    lights = campaign.find(Light, scene_id=scene.id)
    return Draft(
        scene.name,
        scene.width,
        scene.height,
        scene.grid,
        walls=[_draft_wall(wall) for wall in walls],
        lights=[_draft_light(light) for light in lights],
        drawings=list(campaign.find(Drawing, scene_id=scene.id)),
        ambient=scene.ambient,
        sight=scene.sight,
    )


def on_whole_cells(draft: Draft) -> tuple[Draft, Point]:
    """Return a map with the margins that make it whole cells, and where its old corner is now.

    Other programs start their grid at the picture's corner.
    """
    grid = draft.grid

    def rounded_up(length: float) -> float:
        return math.ceil(length / grid.cell - _SLIVER) * grid.cell

    left = top = 0.0
    if grid.kind == "square":
        left = rounded_up(grid.x) - grid.x
        top = rounded_up(grid.y) - grid.y
        grid = msgspec.structs.replace(grid, x=0.0, y=0.0)

    def moved(point: Point) -> Point:
        return point[0] + left, point[1] + top

    whole = replace(
        draft,
        width=max(grid.cell, rounded_up(left + draft.width)),
        height=max(grid.cell, rounded_up(top + draft.height)),
        grid=grid,
        walls=[replace(each, a=moved(each.a), b=moved(each.b)) for each in draft.walls],
        lights=[replace(each, at=moved(each.at)) for each in draft.lights],
        drawings=[
            msgspec.structs.replace(each, points=tuple(map(moved, each.points)))
            for each in draft.drawings
        ],
    )
    return whole, (left, top)


def without_secrets(draft: Draft) -> Draft:
    """Return a map with wall for its secret doors, and without the GM's own drawings.

    A short wall in a long one, a wall late in the list or a gap in the doors' numbers would each
    mark the place. So walls in one line are joined and sorted, and doors are numbered afresh.
    """
    plain = []
    others = []
    numbers: dict[int | None, int | None] = {None: None}
    for wall in draft.walls:
        if wall.kind == "secret_door" or (wall.kind == "wall" and not wall.one_way):
            plain.append((wall.a, wall.b))
        else:
            others.append(replace(wall, door=numbers.setdefault(wall.door, len(numbers))))
    runs = straight_runs(plain, _IN_LINE * draft.grid.cell)
    return replace(
        draft,
        walls=[*(DraftWall(a, b) for a, b in runs), *others],
        drawings=[each for each in draft.drawings if each.public],
    )


def _draft_wall(wall: Wall) -> DraftWall:
    return DraftWall(
        *wall.ends,
        kind=wall.kind,
        open=wall.open,
        door=wall.door_id,
        locked=wall.locked,
        see_through=wall.see_through,
        one_way=wall.one_way,
    )


def _draft_light(light: Light) -> DraftLight:
    return DraftLight(
        at=light.at,
        reach=light.reach,
        color=light.color,
        intensity=light.intensity,
        bright=light.bright,
        cone=light.cone,
        direction=light.direction,
        on=light.on,
    )
