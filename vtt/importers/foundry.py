"""Foundry scenes, from version 0.7 to 14. Many have no version stamp, so the keys decide."""

import math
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

_KINDS: tuple[Kind, ...] = ("none", "square", "hex-pointy", "hex-pointy", "hex-flat", "hex-flat")
_GridType = Annotated[int, msgspec.Meta(ge=0, le=5)]
_NOT_TAKEN = {"tokens": "token", "tiles": "tile", "drawings": "drawing", "sounds": "sound"}


class _Shape(msgspec.Struct, rename="camel"):
    pass


class _Grid(_Shape):
    size: Finite = 100
    type: _GridType = 1
    distance: Finite | None = None
    units: str | None = None


class _Background(_Shape):
    src: str | None = None
    offset_x: Finite | None = None
    offset_y: Finite | None = None


class _Level(_Shape):
    background: _Background | None = None


class _Wall(_Shape):
    c: tuple[Finite, Finite, Finite, Finite]
    move: int = 20
    sense: int | None = None  # until version 9
    sight: int = 20
    door: int = 0
    ds: int | None = 0
    dir: int | None = 0

    @property
    def limited(self) -> bool:
        return self.sight == 10 if self.sense is None else self.sense == 2

    @property
    def kind(self) -> WallKind | None:
        if self.door:
            return "secret_door" if self.door == 2 else "door"
        # 30 is clear to whoever is near, which is how Foundry makes a window.
        if self.sight in (0, 30) if self.sense is None else self.sense == 0:
            return "window" if self.move else None
        return "wall" if self.move else "curtain"


class _Note(_Shape):
    x: Finite
    y: Finite
    text: str | None = None


class _Scene(_Shape):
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
    file = validated(document, _Scene, "a Foundry scene’s")
    lighting = validated(document, FoundryLighting, "a Foundry scene’s")
    grid = file.grid
    if not isinstance(grid, _Grid):
        kind = 1 if file.grid_type is None else file.grid_type
        grid = _Grid(grid, kind, file.grid_distance, file.grid_units)
    cell = grid.size
    span = grid.distance or 5
    if not (cell >= 4 and span > 0 and all(1 <= s <= MAX_SIDE for s in (file.width, file.height))):
        size = f"{file.width:g} by {file.height:g} pixels with cells of {cell:g}"
        raise Refusal(f"its size, {size}, is impossible or over {MAX_SIDE:,} a side")
    check_wall_count(len(file.walls or []))

    backgrounds = filter(None, (file.background, *(each.background for each in file.levels or [])))
    background = next(backgrounds, _Background())
    shift = background.offset_x or file.shift_x or 0, background.offset_y or file.shift_y or 0
    # By the reciprocal, as Foundry does it: dividing can round to a whole cell less.
    left, top = (
        math.ceil(((file.padding or 0) * side) * (1 / cell)) * cell - by
        for side, by in zip((file.width, file.height), shift, strict=True)
    )

    def place(x: float, y: float) -> Point:
        return x - left, y - top

    picture = picture_beside(path, background.src or file.img or "")
    ours = Grid(
        cell,
        shift[0] % cell,
        shift[1] % cell,
        _KINDS[grid.type],
        True,
        span,
        (grid.units or "")[:12],
    )
    draft = Draft((file.name or "").strip() or path.stem, file.width, file.height, ours, picture)
    draft.ambient = lighting.ambient
    draft.sight = lighting.sight
    draft.keep_what_is_on_it(
        [
            DraftWall(
                place(*each.c[:2]),
                place(*each.c[2:]),
                each.kind,
                open=bool(each.door) and each.ds == 1,
                door=number if each.door else None,
                locked=bool(each.door) and each.ds == 2,
            )
            for number, each in enumerate(file.walls or [])
            if each.kind
        ],
        [
            draft_light(each, place(each.x, each.y), cell / span, lighting.darkness_level)
            for each in lighting.lamps
        ],
    )
    draft.notes = [
        DraftNote(each.text or "Note", plain_in_markdown(each.text or ""), place(each.x, each.y))
        for each in file.notes or []
    ]
    _remark(draft, file, document)
    remark_on_light(draft, lighting)
    return draft


def _remark(draft: Draft, file: _Scene, document: dict[str, Any]) -> None:
    walls = file.walls or []
    if draft.picture is None:
        draft.remarks.append(NO_PICTURE)
    draft.left_out(
        {"wall": sum(not each.kind for each in walls)}, "stopping neither sight nor steps"
    )
    others = {noun: document.get(key) for key, noun in _NOT_TAKEN.items()}
    counts = {noun: len(each) for noun, each in others.items() if isinstance(each, list)}
    draft.left_out(counts | {"level": len((file.levels or [])[1:])}, "being Foundry’s own")
    if count := sum(each.limited or bool(each.dir) for each in walls if each.kind):
        draft.remarks.append(f"{plural(count, 'terrain or one-way wall')} will stop sight fully")
    if draft.grid.hexes:
        draft.remarks.append("check that its hexes line up, in Scene > Align the grid")
