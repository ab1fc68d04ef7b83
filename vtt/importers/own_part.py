"""The part of a Universal VTT file that only Lantern Table writes and reads.

It holds what that format has no word for, such as hexes, under a key that others pass over.
"""

from typing import Annotated, Any

import msgspec

from rules.errors import Refusal
from vtt.geometry.grid import Diagonal, Grid, Kind
from vtt.importers.draft import Draft, DraftLight, DraftWall, Finite, check_wall_count, validated
from vtt.media.pictures import MAX_SIDE
from vtt.records.scenes import Ambient, Drawing, DrawingKind, WallKind

OWN_KEY = "lantern_table"
_Color = Annotated[str, msgspec.Meta(pattern="^#[0-9a-fA-F]{6}$")]
_Reach = Annotated[float, msgspec.Meta(ge=0, le=1e9)]
_Length = Annotated[float, msgspec.Meta(gt=0, le=10 * MAX_SIDE)]
_Place = tuple[Finite, Finite]


class _Grid(msgspec.Struct):
    cell: _Length
    x: Finite
    y: Finite
    kind: Kind
    drawn: bool
    span: _Length
    unit: str
    color: _Color
    diagonal: Diagonal


class _Wall(msgspec.Struct):
    a: _Place
    b: _Place
    kind: WallKind
    open: bool
    door: int | None
    locked: bool
    see_through: bool = False
    one_way: bool = False


class _Light(msgspec.Struct):
    at: _Place
    reach: _Reach
    color: _Color
    intensity: Finite
    bright: _Reach
    cone: Finite
    direction: Finite
    on: bool


class _Drawing(msgspec.Struct):
    kind: DrawingKind
    points: Annotated[tuple[_Place, ...], msgspec.Meta(min_length=1)]
    color: _Color
    width: _Length
    public: bool
    text: str


class _Part(msgspec.Struct):
    """A whole map, in the scene's pixels. Files in this shape exist, so it can only grow."""

    width: _Length
    height: _Length
    grid: _Grid
    ambient: Ambient
    sight: bool
    walls: list[_Wall]
    lights: list[_Light]
    drawings: list[_Drawing]
    has_picture: bool = True  # if not, the one in the file was drawn for other programs


def own_part(draft: Draft, has_picture: bool) -> Any:
    """Return a draft as the JSON that goes under `OWN_KEY`."""
    part = msgspec.convert(draft, _Part, from_attributes=True)
    part.has_picture = has_picture
    return msgspec.to_builtins(part)


def draft_from_own_part(name: str, document: Any) -> tuple[Draft, bool]:
    """Return the map that the JSON under `OWN_KEY` describes, and whether it has a picture."""
    part = validated(document, _Part, "a Lantern Table map’s")
    fields = msgspec.structs.asdict
    check_wall_count(len(part.walls))
    side = max(part.width, part.height)
    if side > MAX_SIDE or side / part.grid.cell > MAX_SIDE / 4:
        raise Refusal("its size is impossible")
    draft = Draft(
        name,
        part.width,
        part.height,
        Grid(**fields(part.grid)),
        walls=[DraftWall(**fields(each)) for each in part.walls],
        lights=[DraftLight(**fields(each)) for each in part.lights],
        drawings=[Drawing(id=0, scene_id=0, **fields(each)) for each in part.drawings],
        ambient=part.ambient,
        sight=part.sight,
    )
    return draft, part.has_picture
