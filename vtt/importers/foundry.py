"""Reads Foundry's scenes, from version 0.7 to 14.

Many have no version stamp, so the keys decide.
"""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec

from rules.errors import Refusal
from rules.numbers import plural
from vtt.geometry.grid import Grid, Kind, Point
from vtt.importers.draft import (
    NO_PICTURE,
    Draft,
    DraftNote,
    DraftWall,
    Finite,
    check_wall_count,
    validated,
)
from vtt.importers.foundry_light import FoundryLighting, draft_light, remark_on_light
from vtt.importers.reading import picture_beside
from vtt.media.pictures import MAX_SIDE
from vtt.records import WallKind
from vtt.text.markdown import plain_in_markdown

_GRID_KINDS: tuple[Kind, ...] = (
    "none",
    "square",
    "hex-pointy",
    "hex-pointy",
    "hex-flat",
    "hex-flat",
)
_GridType = Annotated[int, msgspec.Meta(ge=0, le=5)]
_NOT_TAKEN = {"tokens": "token", "tiles": "tile", "drawings": "drawing", "sounds": "sound"}


class _CamelCase(msgspec.Struct, rename="camel"):
    pass


class _Grid(_CamelCase):
    size: Finite = 100
    type: _GridType = 1
    distance: Finite | None = None
    units: str | None = None


class _Background(_CamelCase):
    src: str | None = None
    offset_x: Finite | None = None
    offset_y: Finite | None = None


class _Level(_CamelCase):
    background: _Background | None = None


class _Wall(_CamelCase):
    c: tuple[Finite, Finite, Finite, Finite]  # x1, y1, x2, y2
    move: int = 20  # 0 lets a token through
    sense: int | None = None  # `sight` until version 9: 0 is clear, and 2 is terrain
    sight: int = 20  # 0 is clear, and 10 is terrain
    door: int = 0  # 1 is a door, and 2 a secret one
    ds: int | None = 0  # a door's state: 1 is open, and 2 locked
    dir: int | None = 0  # set on a one-way wall

    @property
    def is_terrain(self) -> bool:
        return self.sight == 10 if self.sense is None else self.sense == 2

    @property
    def kind(self) -> WallKind | None:
        """Our kind for it, or None if it stops neither sight nor steps."""
        if self.door:
            return "secret_door" if self.door == 2 else "door"
        # 30 is clear to whoever is near, which is how Foundry makes a window.
        is_clear = self.sight in (0, 30) if self.sense is None else self.sense == 0
        if is_clear:
            return "window" if self.move else None
        return "wall" if self.move else "curtain"


class _Note(_CamelCase):
    x: Finite
    y: Finite
    text: str | None = None


class _Scene(_CamelCase):
    width: Finite
    height: Finite
    grid: _Grid | Finite
    name: str | None = None
    grid_type: _GridType | None = None
    grid_distance: Finite | None = None
    grid_units: str | None = None
    padding: Finite | None = 0.25
    shift_x: Finite | None = 0
    shift_y: Finite | None = 0
    img: str | None = None
    background: _Background | None = None
    levels: list[_Level] | None = None
    walls: list[_Wall] | None = None
    notes: list[_Note] | None = None


def draft_from_foundry(path: Path, document: dict[str, Any]) -> Draft:
    """Return a Foundry scene as a map, with the picture that lies beside its file."""
    file = validated(document, _Scene, "a Foundry scene’s")
    lighting = validated(document, FoundryLighting, "a Foundry scene’s")
    background = _background_of(file)
    shift_x = background.offset_x or file.shift_x or 0
    shift_y = background.offset_y or file.shift_y or 0
    grid = _read_grid(file, shift_x, shift_y)
    check_wall_count(len(file.walls or []))

    # Foundry measures from the corner of the padding around the picture.
    left = _padding(file, file.width, grid.cell) - shift_x
    top = _padding(file, file.height, grid.cell) - shift_y

    def place(x: float, y: float) -> Point:
        return x - left, y - top

    name = (file.name or "").strip() or path.stem
    picture = picture_beside(path, background.src or file.img or "")
    draft = Draft(name, file.width, file.height, grid, picture)
    draft.ambient = lighting.ambient
    draft.sight = lighting.sight
    unit_length = grid.cell / grid.span
    lights = [
        draft_light(each, place(each.x, each.y), unit_length, lighting.darkness_level)
        for each in lighting.lamps
    ]
    draft.keep_within_picture(list(_draft_walls(file, place)), lights)
    draft.notes = [
        DraftNote(each.text or "Note", plain_in_markdown(each.text or ""), place(each.x, each.y))
        for each in file.notes or []
    ]
    _remark_on_losses(draft, file, document)
    remark_on_light(draft, lighting)
    return draft


def _background_of(file: _Scene) -> _Background:
    """Return the scene's own background, or else that of the first level that has one."""
    backgrounds = [file.background, *(level.background for level in file.levels or [])]
    return next(filter(None, backgrounds), _Background())


def _read_grid(file: _Scene, shift_x: float, shift_y: float) -> Grid:
    """Return a scene's grid, or refuse a scene whose size is impossible."""
    grid = file.grid
    if not isinstance(grid, _Grid):  # older versions have only its size there
        grid_type = 1 if file.grid_type is None else file.grid_type
        grid = _Grid(size=grid, type=grid_type, distance=file.grid_distance, units=file.grid_units)
    cell = grid.size
    span = grid.distance or 5
    sides_fit = 1 <= file.width <= MAX_SIDE and 1 <= file.height <= MAX_SIDE
    if not (cell >= 4 and span > 0 and sides_fit):
        size = f"{file.width:g} by {file.height:g} pixels with cells of {cell:g}"
        raise Refusal(f"its size, {size}, is impossible or over {MAX_SIDE:,} a side")
    return Grid(
        cell=cell,
        x=shift_x % cell,
        y=shift_y % cell,
        kind=_GRID_KINDS[grid.type],
        span=span,
        unit=(grid.units or "")[:12],
    )


def _padding(file: _Scene, side: float, cell: float) -> float:
    """Return the pixels of padding before a side of this length, rounded up to whole cells."""
    share = file.padding or 0
    # By the reciprocal, as Foundry does it: dividing can round to a whole cell less.
    return math.ceil(share * side * (1 / cell)) * cell


def _draft_walls(file: _Scene, place: Callable[[float, float], Point]) -> Iterator[DraftWall]:
    for number, wall in enumerate(file.walls or []):
        if wall.kind is None:
            continue
        x1, y1, x2, y2 = wall.c
        is_door = bool(wall.door)
        yield DraftWall(
            place(x1, y1),
            place(x2, y2),
            wall.kind,
            open=is_door and wall.ds == 1,
            door=number if is_door else None,
            locked=is_door and wall.ds == 2,
        )


def _remark_on_losses(draft: Draft, file: _Scene, document: dict[str, Any]) -> None:
    walls = file.walls or []
    if draft.picture is None:
        draft.remarks.append(NO_PICTURE)
    useless = sum(not each.kind for each in walls)
    draft.remark_left_out({"wall": useless}, "stopping neither sight nor steps")
    others = {noun: document.get(key) for key, noun in _NOT_TAKEN.items()}
    counts = {noun: len(each) for noun, each in others.items() if isinstance(each, list)}
    counts["level"] = len((file.levels or [])[1:])
    draft.remark_left_out(counts, "being Foundry’s own")
    if count := sum(each.is_terrain or bool(each.dir) for each in walls if each.kind):
        draft.remarks.append(f"{plural(count, 'terrain or one-way wall')} will stop sight fully")
    if draft.grid.hexes:
        draft.remarks.append("check that its hexes line up, in Scene > Align the grid")
