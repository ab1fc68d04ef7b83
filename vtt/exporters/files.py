"""The exports that need no drawing: a scene as Universal VTT, the roster and the log."""

import base64
import json
import math
from pathlib import Path

from vtt.campaign.campaign import Campaign
from vtt.disk.scratch import replacing
from vtt.exporters.log import whole_log
from vtt.exporters.roster import roster_rows
from vtt.geometry.grid import Point
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.importers.own_part import OWN_KEY, own_part
from vtt.importers.rosters.cells import as_csv, as_xlsx
from vtt.records import Drawing, Light, Scene, Wall


def export_roster(campaign: Campaign, path: Path) -> None:
    """Write the library as a spreadsheet or as CSV, according to the path's suffix."""
    with replacing(path) as file:
        write = as_xlsx if path.suffix.lower() == ".xlsx" else as_csv
        file.write_bytes(write(roster_rows(campaign)))


def export_log(campaign: Campaign, path: Path, secrets: bool) -> None:
    """Write the log as Markdown: the GM's with `secrets`, else the players'."""
    with replacing(path) as file:
        file.write_text(whole_log(campaign, secrets), encoding="utf-8")


def export_universal(campaign: Campaign, scene: Scene, path: Path) -> None:
    """Write a scene as a Universal VTT file, with a part of our own for what that lacks."""
    draft = _draft_of(campaign, scene)
    cell = scene.grid.cell

    def in_cells(point: Point) -> dict[str, float]:
        return {"x": point[0] / cell, "y": point[1] / cell}

    def lines(kind: str) -> list[list[dict[str, float]]]:
        return [[in_cells(each.a), in_cells(each.b)] for each in draft.walls if each.kind == kind]

    portals = [
        {
            "position": in_cells(((each.a[0] + each.b[0]) / 2, (each.a[1] + each.b[1]) / 2)),
            "bounds": [in_cells(each.a), in_cells(each.b)],
            "rotation": math.atan2(each.b[1] - each.a[1], each.b[0] - each.a[0]),
            "closed": each.kind != "window",
            "freestanding": False,
        }
        for each in draft.walls
        if each.kind in ("door", "secret_door", "window")
    ]
    lights = [
        {
            "position": in_cells(each.at),
            "range": each.reach / cell,
            "intensity": each.intensity,
            "color": f"ff{each.color[1:]}",
            "shadows": True,
        }
        for each in draft.lights
    ]
    picture = campaign.pictures.read(scene.picture) if scene.picture else b""
    document = {
        "format": 0.3,
        "resolution": {
            "map_origin": in_cells((0, 0)),
            "map_size": in_cells((scene.width, scene.height)),
            "pixels_per_grid": round(cell),
        },
        "line_of_sight": lines("wall"),
        "objects_line_of_sight": lines("curtain"),
        "portals": portals,
        "lights": lights,
        "environment": {"baked_lighting": True, "ambient_light": "ffffffff"},
        OWN_KEY: own_part(draft),
        "image": base64.b64encode(picture).decode(),
    }
    with replacing(path) as file:
        file.write_text(json.dumps(document), encoding="utf-8")


def _draft_of(campaign: Campaign, scene: Scene) -> Draft:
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


def _draft_wall(wall: Wall) -> DraftWall:
    a, b = wall.ends
    return DraftWall(a, b, wall.kind, open=wall.open, door=wall.door_id, locked=wall.locked)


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
