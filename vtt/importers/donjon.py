"""Reads the JSON of donjon's random dungeons."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec

from vtt.geometry.grid import Cell
from vtt.importers.draft import Draft, DraftNote, Finite, validated
from vtt.importers.floor_plan import SIDES, Doorway, DoorwayKind, FloorPlan
from vtt.importers.plan_art import draft_from_plan
from vtt.records.scenes import Ambient
from vtt.text.markdown import plain_in_markdown

# By donjon's name for a bit of a cell. A cell with several is the first of them here.
_KINDS: dict[str, DoorwayKind] = {
    "secret": "secret",
    "portcullis": "bars",
    "locked": "door",
    "trapped": "door",
    "door": "door",
    "arch": "arch",
    "stair_down": "stairs",
    "stair_up": "stairs",
}


class _Mark(msgspec.Struct):
    col: Finite
    row: Finite


class _Door(msgspec.Struct):
    desc: str | None = None
    trap: str | None = None
    secret: str | None = None


class _Contents(msgspec.Struct):
    summary: str | None = None
    detail: dict[str, str | list[str] | None] | None = None


class _Room(msgspec.Struct):
    id: int
    north: Finite
    south: Finite
    west: Finite
    east: Finite
    contents: _Contents | None = None
    doors: dict[str, list[_Door]] | None = None


class _Feature(msgspec.Struct):
    summary: str = ""
    detail: str = ""
    marks: list[_Mark] = []


class _Settings(msgspec.Struct):
    name: str | None = None
    bleed: Finite | None = 0


class _File(msgspec.Struct):
    cells: Annotated[list[list[int]], msgspec.Meta(min_length=1)]
    cell_bit: dict[str, int]
    settings: _Settings | None = None
    rooms: list[_Room | None] | None = None
    corridor_features: dict[str, _Feature] | None = None
    details: dict[str, str | None] | None = None
    wandering_monsters: dict[str, str] | None = None


def draft_from_donjon(name: str, document: dict[str, Any]) -> Draft:
    """Return a donjon dungeon as a drawn map, with its notes and its table of wanderers."""
    file = validated(document, _File, "a donjon dungeon’s")
    settings = file.settings or _Settings()
    name = (settings.name or "").strip() or name
    draft = draft_from_plan(name, _read_plan(file), _notes(file, name, settings.bleed or 0))
    draft.ambient = _ambient((file.details or {}).get("illumination") or "")
    if wanderers := file.wandering_monsters:
        rows = (f"{key}\t{' '.join(text.split())}" for key, text in wanderers.items())
        draft.tables[f"Wandering in {name}"] = "\n".join(rows)
    return draft


def _read_plan(file: _File) -> FloorPlan:
    """Return the floor and doorways, from cells that are masks of the bits in `cell_bit`."""
    plan = FloorPlan(columns=max(map(len, file.cells)), rows=len(file.cells))
    bits = file.cell_bit
    ground = bits.get("room", 0) | bits.get("corridor", 0)
    features: dict[Cell, str] = {}
    for y, row in enumerate(file.cells):
        for x, mask in enumerate(row):
            feature = next((key for key in _KINDS if mask & bits.get(key, 0)), None)
            if feature:
                features[x, y] = feature
            if feature or mask & ground:
                plan.floor.add((x, y))
    for cell, feature in features.items():
        way = _way_through(plan, cell, onwards=feature == "stair_down")
        plan.doorways.append(Doorway(cell, way, _KINDS[feature], locked=feature == "locked"))
    return plan


def _ambient(illumination: str) -> Ambient:
    """Return the light that a description such as “Shadowy (candles every 20 ft.)” begins with."""
    words = illumination.strip().casefold()
    if words.startswith("dark"):
        return "dark"
    if words.startswith("shadowy"):
        return "dusk"
    return "day"


def _way_through(plan: FloorPlan, cell: Cell, onwards: bool) -> Cell:
    """Return a doorway's direction, which is straight through if it can be.

    Stairs at a dead end lead `onwards` into the rock, or else back to the floor.
    """
    x, y = cell
    exits = [(i, j) for i, j in SIDES if (x + i, y + j) in plan.floor]
    straight_through = [(i, j) for i, j in exits if (-i, -j) in exits]
    i, j = (straight_through or exits or SIDES)[0]
    return (-i, -j) if onwards else (i, j)


def _notes(file: _File, name: str, bleed: float) -> Iterator[DraftNote]:
    """Yield a note on the whole dungeon, one for each room, and one for each corridor feature."""
    if about := _paragraphs(file.details or {}):
        yield DraftNote(f"About {name}", about, (0.5, 0.5))
    for room in filter(None, file.rooms or []):
        yield _room_note(room, bleed)
    for key, feature in (file.corridor_features or {}).items():
        title = f"{key}. {feature.summary}"[:60]
        for mark in feature.marks:
            text = _as_secret(_plain_line(feature.detail))
            yield DraftNote(title, text, (mark.col + 0.5, mark.row + 0.5))


def _room_note(room: _Room, bleed: float) -> DraftNote:
    """Return a room's note, in which all is secret but what the room looks like."""
    contents = room.contents or _Contents()
    door_lines = []
    for side, doors in (room.doors or {}).items():
        for door in doors:
            about = ". ".join(filter(None, (door.desc, door.secret, door.trap)))
            door_lines.append(f"- **{_plain_line(side).capitalize()}:** {_plain_line(about)}")
    detail = dict(contents.detail or {})
    looks = _paragraphs({"room_features": detail.pop("room_features", "")})
    hidden = "\n\n".join(filter(None, (_paragraphs(detail), "\n".join(door_lines))))
    # The bleed pads the cells, but not the rooms' positions.
    x = (room.west + room.east + 1) / 2 + bleed
    y = (room.north + room.south + 1) / 2 + bleed
    title = f"{room.id}. {contents.summary or 'Room'}"[:60]
    return DraftNote(title, f"{looks}\n\n{_as_secret(hidden)}".strip(), (x, y))


def _paragraphs(parts: dict[str, Any]) -> str:
    """Return a Markdown paragraph for each filled part, headed by its key in bold."""
    paragraphs = []
    for key, part in parts.items():
        if not part:
            continue
        text = part if isinstance(part, str) else ". ".join(each for each in part if each != "--")
        heading = _plain_line(key.replace("_", " ")).capitalize()
        paragraphs.append(f"**{heading}:** {_plain_line(text)}")
    return "\n\n".join(paragraphs)


def _as_secret(text: str) -> str:
    return f"%%{text}%%" if text else ""


def _plain_line(text: str) -> str:
    return plain_in_markdown(" ".join(text.split()))
