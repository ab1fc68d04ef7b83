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
    with replacing(path) as file:
        write = as_xlsx if path.suffix.lower() == ".xlsx" else as_csv
        file.write_bytes(write(roster_rows(campaign)))


def export_log(campaign: Campaign, path: Path, secrets: bool) -> None:
    with replacing(path) as file:
        file.write_text(whole_log(campaign, secrets), encoding="utf-8")


def export_universal(campaign: Campaign, scene: Scene, path: Path) -> None:
    draft = _draft_of(campaign, scene)
    cell = scene.grid.cell

    def place(point: Point) -> dict[str, float]:
        return {"x": point[0] / cell, "y": point[1] / cell}

    def lines(kind: str) -> list[list[dict[str, float]]]:
        return [[place(each.a), place(each.b)] for each in draft.walls if each.kind == kind]

    portals = [
        {
            "position": place(((each.a[0] + each.b[0]) / 2, (each.a[1] + each.b[1]) / 2)),
            "bounds": [place(each.a), place(each.b)],
            "rotation": math.atan2(each.b[1] - each.a[1], each.b[0] - each.a[0]),
            "closed": each.kind != "window",
            "freestanding": False,
        }
        for each in draft.walls
        if each.kind in ("door", "secret_door", "window")
    ]
    lights = [
        {
            "position": place(each.at),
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
            "map_origin": place((0, 0)),
            "map_size": place((scene.width, scene.height)),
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
    walls = campaign.find(Wall, scene_id=scene.id)
    lights = campaign.find(Light, scene_id=scene.id)
    return Draft(
        scene.name,
        scene.width,
        scene.height,
        scene.grid,
        walls=[DraftWall(*w.ends, w.kind, w.open, w.door_id, w.locked) for w in walls],
        lights=[
            DraftLight(e.at, e.reach, e.color, e.intensity, e.bright, e.cone, e.direction, e.on)
            for e in lights
        ],
        drawings=list(campaign.find(Drawing, scene_id=scene.id)),
        ambient=scene.ambient,
        sight=scene.sight,
    )
