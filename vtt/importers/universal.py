"""Reads Universal VTT files, as Dungeondraft, Dungeon Alchemist and Arkenforge write them."""

import base64
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from rules.errors import Refusal
from vtt.geometry.grid import Grid, Point
from vtt.importers.draft import (
    NO_PICTURE,
    Draft,
    DraftLight,
    DraftWall,
    Finite,
    ambient_for,
    check_wall_count,
    validated,
)
from vtt.importers.own_part import OWN_KEY, draft_from_own_part
from vtt.importers.reading import ENDINGS, picture_beside
from vtt.media.pictures import MAX_SIDE, Picture, read_picture
from vtt.records.scenes import Ambient

_COLOR = re.compile(r"#?(?P<alpha>[0-9a-f]{2})?(?P<rgb>[0-9a-f]{6})")


class _Point(msgspec.Struct):
    x: Finite = 0
    y: Finite = 0


class _Place(msgspec.Struct):
    x: Finite
    y: Finite


class _Resolution(msgspec.Struct):
    map_size: _Place
    pixels_per_grid: Finite | None = None
    map_origin: _Point | None = None


class _Portal(msgspec.Struct):
    bounds: list[_Place]
    closed: bool = True


class _Light(msgspec.Struct):
    position: _Place
    range: Finite
    intensity: Finite = 1
    color: str | None = None


class _Environment(msgspec.Struct):
    baked_lighting: bool | None = True
    ambient_light: str | None = None


class _File(msgspec.Struct):
    resolution: _Resolution
    line_of_sight: list[list[_Place]] | None = None
    objects_line_of_sight: list[list[_Place]] | None = None
    portals: list[_Portal] | None = None
    lights: list[_Light] | None = None
    environment: _Environment | None = None
    image: str | None = None
    software: Any = None  # written only by Arkenforge


def draft_from_universal(path: Path, document: dict[str, Any]) -> Draft:
    """Return a Universal VTT file as a map. The file measures in cells."""
    file = validated(document, _File, "a Universal VTT map’s")
    if OWN_KEY in document:
        draft, has_picture = draft_from_own_part(path.stem, document[OWN_KEY])
        draft.picture = _picture(path, file.image) if has_picture and file.image else None
        return draft
    columns = file.resolution.map_size.x
    rows = file.resolution.map_size.y
    if not (0.1 <= columns <= 5000 and 0.1 <= rows <= 5000):
        raise Refusal(f"its map_size, {columns:g} by {rows:g} cells, is impossible")
    lines = (file.line_of_sight or []) + (file.objects_line_of_sight or [])
    check_wall_count(sum(len(line) - 1 for line in lines if line) + len(file.portals or []))

    picture = _picture(path, file.image or "")
    cell = picture.width / columns if picture else max(10, file.resolution.pixels_per_grid or 100)
    cell = min(cell, MAX_SIDE / max(columns, rows))
    draft = Draft(path.stem, columns * cell, rows * cell, Grid(cell, drawn=not picture), picture)
    if picture is None:
        draft.remarks.append(NO_PICTURE)
    origin = file.resolution.map_origin or _Point()

    def place(point: _Place) -> Point:
        return (point.x - origin.x) * cell, (point.y - origin.y) * cell

    walls = [DraftWall(place(a), place(b)) for line in lines for a, b in pairwise(line)]
    portals = [
        (place(portal.bounds[0]), place(portal.bounds[-1]), portal.closed)
        for portal in file.portals or []
        if portal.bounds
    ]
    from_arkenforge = file.software is not None
    walls += _traced_doors(portals) if from_arkenforge else _doors_and_windows(portals)
    lights = [_light(each, place(each.position), cell) for each in file.lights or []]
    draft.ambient = _ambient(file.environment or _Environment(), picture)
    draft.keep_within_picture(walls, lights)
    return draft


def _doors_and_windows(portals: list[tuple[Point, Point, bool]]) -> list[DraftWall]:
    """Return each closed portal as a door, and each open one as a window."""
    return [
        DraftWall(a, b, "door", door=index) if closed else DraftWall(a, b, "window")
        for index, (a, b, closed) in enumerate(portals)
    ]


def _traced_doors(portals: list[tuple[Point, Point, bool]]) -> list[DraftWall]:
    """Return Arkenforge's doors, each outlined by four portals that meet end to end."""
    doors = []
    door_at: dict[tuple[int, int], int] = {}
    for index, (a, b, closed) in enumerate(portals):
        ends = [(round(x), round(y)) for x, y in (a, b)]
        # Only the last three are looked at: double doors touch, and are still two doors.
        near = [door_at[end] for end in ends if index - door_at.get(end, -4) < 4]
        door = near[0] if near else index
        door_at.update(dict.fromkeys(ends, door))
        doors.append(DraftWall(a, b, "door", open=not closed, door=door))
    return doors


def _ambient(environment: _Environment, picture: Picture | None) -> Ambient:
    """Return the scene's light. A picture with its lighting baked in is as dark as was meant."""
    if picture and environment.baked_lighting is not False:
        return "day"
    found = _COLOR.fullmatch((environment.ambient_light or "").strip().lower())
    if found is None or found["alpha"] == "00":
        return "day"
    return ambient_for(1 - max(bytes.fromhex(found["rgb"])) / 255)


def _light(light: _Light, at: Point, cell: float) -> DraftLight:
    """Return a light, which is out if it is black or has no intensity."""
    color = _color(light)
    shines = light.intensity > 0 and color != "#000000"
    return DraftLight(at, max(0, light.range) * cell, color, light.intensity, on=shines)


def _color(light: _Light) -> str:
    found = _COLOR.fullmatch((light.color or "ffffff").strip().lower())
    if found is None:
        raise Refusal(f"a light's colour, “{str(light.color)[:20]}”, is not RRGGBB or AARRGGBB")
    return f"#{found['rgb']}"


def _picture(path: Path, image: str) -> Picture | None:
    """Return the picture that `image` holds in base64, or else the one beside the file."""
    image = image.strip()
    if image and not image.lower().endswith(ENDINGS):
        try:
            data = base64.b64decode(image.rpartition("base64,")[2] + "==")
        except ValueError:
            raise Refusal("the picture in it is damaged") from None
        return read_picture(data)
    return picture_beside(path, image)
