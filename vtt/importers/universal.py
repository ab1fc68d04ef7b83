"""Universal VTT files, as Dungeondraft, Dungeon Alchemist and Arkenforge write them."""

import base64
import re
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

import msgspec

from rules.errors import Refusal
from rules.numbers import plural
from vtt.grid import Grid, Point
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.importers.reading import read_bytes
from vtt.pictures import MAX_SIDE, Picture, read_picture
from vtt.records import MAX_WALLS

_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
_Finite = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]


class _Point(msgspec.Struct):
    x: _Finite = 0
    y: _Finite = 0


class _Place(msgspec.Struct):
    x: _Finite
    y: _Finite


class _Resolution(msgspec.Struct):
    map_size: _Place
    pixels_per_grid: _Finite | None = None
    map_origin: _Point | None = None


class _Portal(msgspec.Struct):
    bounds: list[_Place]
    closed: bool = True


class _Light(msgspec.Struct):
    position: _Place
    range: _Finite
    intensity: _Finite = 1
    color: str | None = None


class _File(msgspec.Struct):
    resolution: _Resolution
    line_of_sight: list[list[_Place]] | None = None
    objects_line_of_sight: list[list[_Place]] | None = None
    portals: list[_Portal] | None = None
    lights: list[_Light] | None = None
    image: str | None = None
    software: Any = None  # written only by Arkenforge


def draft_from_universal(path: Path, document: dict[str, Any]) -> Draft:
    try:
        file = msgspec.convert(document, _File, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(f"its data is not as a Universal VTT map's should be ({error})") from None
    columns, rows = file.resolution.map_size.x, file.resolution.map_size.y
    if not (0.1 <= columns <= 5000 and 0.1 <= rows <= 5000):
        raise Refusal(f"its map_size, {columns:g} by {rows:g} cells, is impossible")
    lines = (file.line_of_sight or []) + (file.objects_line_of_sight or [])
    if sum(len(line) - 1 for line in lines) + len(file.portals or []) > MAX_WALLS:
        raise Refusal(f"it has over {MAX_WALLS:,} walls")

    picture = _picture(path, file.image or "")
    cell = picture.width / columns if picture else max(10, file.resolution.pixels_per_grid or 100)
    cell = min(cell, MAX_SIDE / max(columns, rows))
    draft = Draft(path.stem, columns * cell, rows * cell, Grid(cell, drawn=not picture), picture)
    if picture is None:
        draft.remarks.append("it has no picture, and none lies beside it, so its floor is plain")
    origin = file.resolution.map_origin or _Point()

    def place(point: _Place) -> Point:
        return (point.x - origin.x) * cell, (point.y - origin.y) * cell

    walls = [DraftWall(place(a), place(b)) for line in lines for a, b in pairwise(line)]
    portals = [
        (place(portal.bounds[0]), place(portal.bounds[-1]), portal.closed)
        for portal in file.portals or []
        if portal.bounds
    ]
    walls += _traced_doors(portals) if file.software is not None else _doors_and_windows(portals)
    outside = [wall for wall in walls if not _touches(draft, wall.a, wall.b)]
    draft.walls = [wall for wall in walls if wall.a != wall.b and _touches(draft, wall.a, wall.b)]
    lights = [
        DraftLight(place(each.position), max(0, each.range) * cell, _color(each), each.intensity)
        for each in file.lights or []
    ]
    draft.lights = [light for light in lights if _touches(draft, light.at, light.at, light.reach)]

    left_out = {
        noun: sum(wall.kind == noun for wall in outside) for noun in ("wall", "door", "window")
    } | {"light": len(lights) - len(draft.lights)}
    if counts := [plural(count, noun) for noun, count in left_out.items() if count]:
        draft.remarks.append(f"{', '.join(counts)} left out, lying outside the picture")
    return draft


def _doors_and_windows(portals: list[tuple[Point, Point, bool]]) -> list[DraftWall]:
    return [
        DraftWall(a, b, "door", door=index) if closed else DraftWall(a, b, "window")
        for index, (a, b, closed) in enumerate(portals)
    ]


def _traced_doors(portals: list[tuple[Point, Point, bool]]) -> list[DraftWall]:
    """Arkenforge outlines a door with four portals that meet end to end."""
    doors = []
    door_at: dict[tuple[int, int], int] = {}
    for index, (a, b, closed) in enumerate(portals):
        ends = [(round(x), round(y)) for x, y in (a, b)]
        # Only the last three are looked at: double doors touch, and are still two doors.
        near = [door_at[end] for end in ends if index - door_at.get(end, -4) < 4]
        door = near[0] if near else index
        door_at.update(dict.fromkeys(ends, door))
        doors.append(DraftWall(a, b, "door", not closed, door))
    return doors


def _touches(draft: Draft, a: Point, b: Point, margin: float = 1e-6) -> bool:
    """Whether any of the segment is on the picture, by clipping it to each pair of edges."""
    enter, leave = 0.0, 1.0
    for start, end, size in ((a[0], b[0], draft.width), (a[1], b[1], draft.height)):
        if start == end:
            if not -margin <= start <= size + margin:
                return False
            continue
        near, far = sorted((edge - start) / (end - start) for edge in (-margin, size + margin))
        enter, leave = max(enter, near), min(leave, far)
    return enter <= leave


def _color(light: _Light) -> str:
    found = re.fullmatch(
        r"#?(?:[0-9a-f]{2})?([0-9a-f]{6})", (light.color or "ffffff").strip().lower()
    )
    if found is None:
        raise Refusal(f"a light's colour, “{str(light.color)[:20]}”, is not RRGGBB or AARRGGBB")
    return f"#{found[1]}"


def _picture(path: Path, image: str) -> Picture | None:
    image = image.strip()
    if image and not image.lower().endswith(_ENDINGS):
        try:
            data = base64.b64decode(image.rpartition("base64,")[2] + "==")
        except ValueError:
            raise Refusal("the picture in it is damaged") from None
        return read_picture(data)
    # Only a name is taken from a path: a map must not lead out of its folder.
    wanted = [PureWindowsPath(image).name, *(path.stem + ending for ending in _ENDINGS)]
    beside = {file.name.casefold(): file for file in path.parent.glob("*")}
    twin = next((beside[name.casefold()] for name in wanted if name.casefold() in beside), None)
    try:
        return read_picture(read_bytes(twin)) if twin else None
    except Refusal as reason:
        raise Refusal(f"its picture cannot be read from {twin and twin.name}: {reason}") from None
