"""donjon's random dungeons."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec

from vtt.geometry.grid import Cell
from vtt.importers.draft import Draft, DraftNote, Finite, validated
from vtt.importers.floor_plan import SIDES, Doorway, FloorPlan
from vtt.importers.plan_art import draft_from_plan
from vtt.records import Ambient
from vtt.text.markdown import plain_in_markdown

_KINDS: dict[str, Literal["arch", "door", "bars", "secret", "stairs"]] = {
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
    file = validated(document, _File, "a donjon dungeon’s")
    plan = FloorPlan(max(map(len, file.cells)), len(file.cells))
    bit = file.cell_bit
    masks = {(x, y): mask for y, row in enumerate(file.cells) for x, mask in enumerate(row)}
    ground = bit.get("room", 0) | bit.get("corridor", 0)
    features = {
        cell: found
        for cell, mask in masks.items()
        if (found := next((key for key in _KINDS if mask & bit.get(key, 0)), None))
    }
    plan.floor = {cell for cell, mask in masks.items() if mask & ground} | set(features)
    plan.doorways = [
        Doorway(cell, _way(plan, cell, key == "stair_down"), _KINDS[key], key == "locked")
        for cell, key in features.items()
    ]
    settings = file.settings or _Settings()
    name = (settings.name or "").strip() or name
    draft = draft_from_plan(name, plan, _notes(file, name, settings.bleed or 0))
    draft.ambient = _ambient((file.details or {}).get("illumination") or "")
    if wanderers := file.wandering_monsters:
        rows = (f"{key}\t{' '.join(text.split())}" for key, text in wanderers.items())
        draft.tables[f"Wandering in {name}"] = "\n".join(rows)
    return draft


def _ambient(illumination: str) -> Ambient:
    """Return the light that a description such as “Shadowy (candles every 20 ft.)” begins with."""
    words = illumination.strip().casefold()
    if words.startswith("dark"):
        return "dark"
    if words.startswith("shadowy"):
        return "dusk"
    return "day"


def _way(plan: FloorPlan, cell: Cell, onwards: bool) -> Cell:
    """Straight through if it can be. Stairs at a dead end lead on, or back."""
    x, y = cell
    open_ = [(i, j) for i, j in SIDES if (x + i, y + j) in plan.floor]
    i, j = next(iter([(i, j) for i, j in open_ if (-i, -j) in open_] + open_), SIDES[0])
    return (-i, -j) if onwards else (i, j)


def _notes(file: _File, name: str, bleed: float) -> Iterator[DraftNote]:
    if about := _paragraphs(file.details or {}):
        yield DraftNote(f"About {name}", about, (0.5, 0.5))
    for room in filter(None, file.rooms or []):
        contents = room.contents or _Contents()
        doors = [
            f"- **{_plain(side).capitalize()}:** "
            + _plain(". ".join(filter(None, (door.desc, door.secret, door.trap))))
            for side, some in (room.doors or {}).items()
            for door in some
        ]
        detail = dict(contents.detail or {})
        looks = _paragraphs({"room_features": detail.pop("room_features", "")})
        hidden = "\n\n".join(filter(None, (_paragraphs(detail), "\n".join(doors))))
        yield DraftNote(
            f"{room.id}. {contents.summary or 'Room'}"[:60],
            f"{looks}\n\n{_secret(hidden)}".strip(),
            # The bleed pads the cells, but not the rooms' positions.
            ((room.west + room.east + 1) / 2 + bleed, (room.north + room.south + 1) / 2 + bleed),
        )
    for key, feature in (file.corridor_features or {}).items():
        for mark in feature.marks:
            title = f"{key}. {feature.summary}"[:60]
            yield DraftNote(
                title, _secret(_plain(feature.detail)), (mark.col + 0.5, mark.row + 0.5)
            )


def _paragraphs(parts: dict[str, Any]) -> str:
    texts = (
        (key, part if isinstance(part, str) else ". ".join(each for each in part if each != "--"))
        for key, part in parts.items()
        if part
    )
    return "\n\n".join(
        f"**{_plain(key.replace('_', ' ')).capitalize()}:** {_plain(text)}" for key, text in texts
    )


def _secret(text: str) -> str:
    return text and f"%%{text}%%"


def _plain(text: str) -> str:
    return plain_in_markdown(" ".join(text.split()))
