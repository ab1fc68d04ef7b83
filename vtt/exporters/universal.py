"""Writes a scene as a Universal VTT file, with a part of our own for what that format lacks."""

import base64
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rules.numbers import listed, plural
from vtt.campaign.campaign import Campaign
from vtt.disk.scratch import replacing
from vtt.exporters.painted_cutouts import with_cutouts
from vtt.exporters.scene_draft import draft_of, on_whole_cells, without_secrets
from vtt.geometry.grid import Point
from vtt.importers.draft import Draft, DraftWall
from vtt.importers.own_part import OWN_KEY, own_part
from vtt.importers.stonework import INK, cell_for, lines, rendered, stroke
from vtt.media.framed import framed
from vtt.media.pictures import MAX_SIDE, size_of
from vtt.records.scenes import Ambient, Scene, WallKind

_OBJECTS: tuple[WallKind, ...] = ("curtain", "terrain", "foliage")
_WINDOWS: tuple[WallKind, ...] = ("window", "fence")  # they stop movement, and not sight
_AMBIENT: dict[Ambient, str] = {"day": "ffffffff", "dusk": "ff808080", "dark": "ff1a1a1a"}
_LEAST_CELL = 10  # pixels
_PLAIN_FLOOR = "#b5aa92"
_HOLDS_SECRETS = "It holds the scene’s secrets, so keep it from the players."


def export_universal(
    campaign: Campaign, scene: Scene, path: Path, secrets: bool = False
) -> list[str]:
    """Write a scene, and return sentences for the GM on how the file differs from it.

    Only with `secrets` are secret doors and the GM's drawings in it, and then only in our own part.
    """
    whole, corner = on_whole_cells(draft_of(campaign, scene))
    public = without_secrets(whole)
    columns, rows = map(round, whole.grid.in_cells((whole.width, whole.height)))
    if scene.picture:
        stored = campaign.files.read(scene.picture)
        pixels, ground = _fitted_picture(stored, scene, corner, columns, rows)
    else:
        pixels, ground = _drawn_picture(public, columns, rows)
    picture, remarks = with_cutouts(campaign, scene, ground, corner, pixels / scene.grid.cell)
    has_picture = bool(scene.picture) or picture is not ground
    document = {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": 0, "y": 0},
            "map_size": {"x": columns, "y": rows},
            "pixels_per_grid": pixels,
        },
        **_walls_and_light(public),
        OWN_KEY: own_part(whole if secrets else public, has_picture),
        "image": base64.b64encode(picture).decode(),
    }
    with replacing(path) as file:
        file.write_text(json.dumps(document), encoding="utf-8")
    return [*_remarks_on_secrets(whole, secrets), *remarks, *_remarks_on_other_programs(public)]


def _fitted_picture(
    stored: bytes, scene: Scene, corner: Point, columns: int, rows: int
) -> tuple[int, bytes]:
    """Return the pixels to a cell, as near a picture's own as can be, and the picture at that."""
    width, height = size_of(stored)
    own = scene.grid.cell * max(width / scene.width, height / scene.height)
    pixels = min(max(round(own), _LEAST_CELL), MAX_SIDE // max(columns, rows))
    scale = pixels / scene.grid.cell
    left, top = corner[0] * scale, corner[1] * scale
    place = left, top, left + scene.width * scale, top + scene.height * scale
    return pixels, framed(stored, place, columns * pixels, rows * pixels)


def _drawn_picture(draft: Draft, columns: int, rows: int) -> tuple[int, bytes]:
    """Return the pixels to a cell, and a plain floor with its walls: others need some picture."""
    walls = (map(draft.grid.in_cells, (w.a, w.b)) for w in draft.walls if w.kind == "wall")
    floor = f'<rect width="{columns}" height="{rows}" fill="{_PLAIN_FLOOR}"/>'
    picture = rendered(columns, rows, [floor, stroke(lines(walls), INK, 0.12, cap="round")])
    return cell_for(columns, rows), picture.data


def _walls_and_light(draft: Draft) -> dict[str, Any]:
    """Return the standard keys that say what is on a map, in cells."""

    def place(point: Point) -> dict[str, float]:
        x, y = draft.grid.in_cells(point)
        return {"x": round(x, 5) + 0.0, "y": round(y, 5) + 0.0}  # the sum turns -0.0 into 0.0

    def polylines(*kinds: WallKind) -> list[list[dict[str, float]]]:
        return [[place(each.a), place(each.b)] for each in draft.walls if each.kind in kinds]

    portals = [
        {
            "position": place(((each.a[0] + each.b[0]) / 2, (each.a[1] + each.b[1]) / 2)),
            "bounds": [place(each.a), place(each.b)],
            "rotation": math.atan2(each.b[1] - each.a[1], each.b[0] - each.a[0]),
            "closed": each.kind == "door",  # even an open one: others take the rest for windows
            "freestanding": False,
        }
        for each in draft.walls
        if each.kind in ("door", *_WINDOWS)
    ]
    lights = [
        {
            "position": place(each.at),
            "range": each.reach / draft.grid.cell,
            "intensity": each.intensity,
            "color": f"ff{each.color[1:]}",
            "shadows": True,
        }
        for each in draft.lights
        if each.on
    ]
    return {
        "line_of_sight": polylines("wall"),
        "objects_line_of_sight": polylines(*_OBJECTS),
        "portals": portals,
        "lights": lights,
        "environment": {
            "baked_lighting": draft.ambient == "day",
            "ambient_light": _AMBIENT[draft.ambient],
        },
    }


def _remarks_on_secrets(draft: Draft, secrets: bool) -> list[str]:
    doors = _count(draft, lambda wall: wall.kind == "secret_door")
    drawings = sum(not each.public for each in draft.drawings)
    if secrets:
        return [_HOLDS_SECRETS] if doors or drawings else []
    remarks = []
    if doors:
        remarks.append(f"{plural(doors, 'secret door')} went out as wall.")
    if drawings:
        remarks.append(f"{plural(drawings, 'private drawing')} stayed behind.")
    return remarks


def _remarks_on_other_programs(draft: Draft) -> list[str]:
    """Return a sentence on all that the standard keys cannot say, if there is any."""
    counts = {
        ("open door", "shut"): _count(draft, lambda wall: wall.kind == "door" and wall.open),
        ("locked door", "unlocked"): _count(draft, lambda wall: wall.locked),
        ("see-through door", "solid"): _count(draft, lambda wall: wall.see_through),
        ("one-way wall", "two-way"): _count(draft, lambda wall: wall.one_way),
        ("curtain", "as wall"): _count(draft, lambda wall: wall.kind == "curtain"),
        ("terrain wall", "solid"): _count(draft, lambda wall: wall.kind == "terrain"),
        ("foliage wall", "solid"): _count(draft, lambda wall: wall.kind == "foliage"),
        ("cone", "of light shining all round"): sum(
            light.on and light.cone < 360 for light in draft.lights
        ),
    }
    changes = [f"{plural(count, noun)} {how}" for (noun, how), count in counts.items() if count]
    if draft.grid.hexes:
        changes.append("squares for its hexes")
    return [f"Other programs will find {listed(changes)}."] if changes else []


def _count(draft: Draft, is_wanted: Callable[[DraftWall], bool]) -> int:
    """Return how many walls are of some sort. The segments of one door count once."""
    return len({wall.door or wall for wall in draft.walls if is_wanted(wall)})
