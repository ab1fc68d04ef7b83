"""Reads the JSON of Watabou's One Page Dungeon."""

from typing import Annotated, Any

import msgspec

from rules.errors import Refusal
from vtt.geometry.grid import Cell
from vtt.importers.draft import Draft, DraftNote, Finite, validated
from vtt.importers.floor_plan import MOST_CELLS, SIDES, Doorway, DoorwayKind, FloorPlan, Rotunda
from vtt.importers.plan_art import draft_from_plan
from vtt.text.markdown import plain_in_markdown

# By a door's `type`. Any other is an open passage.
_KINDS: dict[int, DoorwayKind] = {
    1: "door",
    2: "arch",
    3: "stairs",
    4: "bars",
    5: "door",
    6: "secret",
    7: "door",
    8: "stairs",
    9: "stairs",
}
_Whole = Annotated[int, msgspec.Meta(ge=-(10**6), le=10**6)]
_Side = Annotated[int, msgspec.Meta(ge=1, le=MOST_CELLS)]


class _Cell(msgspec.Struct):
    x: _Whole
    y: _Whole


class _Point(msgspec.Struct):
    x: Finite
    y: Finite


class _Rect(_Cell):
    w: _Side
    h: _Side
    rotunda: bool = False


class _Door(_Cell):
    dir: _Cell
    type: int = 1


class _Note(msgspec.Struct):
    pos: _Point
    text: str = ""
    ref: str | int = ""


class _File(msgspec.Struct):
    rects: Annotated[list[_Rect], msgspec.Meta(min_length=1, max_length=5000)]
    title: str = ""
    story: str = ""
    doors: list[_Door] = []
    notes: list[_Note] = []
    columns: list[_Point] = []
    water: list[_Cell] = []


def draft_from_one_page(name: str, document: dict[str, Any]) -> Draft:
    """Return a One Page Dungeon as a drawn map, with its story and notes."""
    file = validated(document, _File, "a One Page Dungeon’s")
    # A cell of rock all round gives the outer walls room.
    left = min(rect.x for rect in file.rects) - 1
    top = min(rect.y for rect in file.rects) - 1
    right = max(rect.x + rect.w for rect in file.rects) + 1
    bottom = max(rect.y + rect.h for rect in file.rects) + 1
    plan = FloorPlan(columns=right - left, rows=bottom - top)

    def cell(at: _Cell) -> Cell:
        return at.x - left, at.y - top

    if sum(rect.w * rect.h for rect in file.rects) > 4 * plan.columns * plan.rows:
        raise Refusal("its rooms lie on top of one another")
    for rect in file.rects:
        x, y = cell(rect)
        plan.floor.update((x + i, y + j) for i in range(rect.w) for j in range(rect.h))
    for rect in file.rects:
        if rect.rotunda and rect.w == rect.h:
            plan.add_rotunda(Rotunda(cell(rect), rect.w))
    placed = [
        door
        for door in file.doors
        if cell(door) in plan.floor and (door.dir.x, door.dir.y) in SIDES
    ]
    plan.doorways = [
        Doorway(cell(door), (door.dir.x, door.dir.y), _KINDS[door.type])
        for door in placed
        if door.type in _KINDS
    ]
    plan.pillars = [(each.x - left, each.y - top) for each in file.columns]
    plan.water = list(map(cell, file.water))
    name = file.title.strip() or name
    notes = [
        DraftNote(
            f"{each.ref}. {each.text}".lstrip(". ")[:60],
            plain_in_markdown(each.text),
            (each.pos.x - left, each.pos.y - top),
        )
        for each in file.notes
    ]
    if file.story:
        notes.insert(0, DraftNote(f"About {name}", plain_in_markdown(file.story), (0.5, 0.5)))
    draft = draft_from_plan(name, plan, notes)
    draft.remark_left_out({"door": len(file.doors) - len(placed)}, "standing on no floor or askew")
    return draft
