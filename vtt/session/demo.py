"""The demo campaign, built from the drawing and the cast in `resources/demo`."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from rules.actions.cup import Cup
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Grid, Point
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.media.pictures import render_svg
from vtt.operations import characters, fights, lights, scenes, settings, sheets, tokens
from vtt.session.opening import create_campaign

_FOLDER = files("resources") / "demo"


def create_demo(path: Path) -> Campaign:
    plan = tomllib.loads((_FOLDER / "demo.toml").read_text(encoding="utf-8"))
    return create_campaign(path, plan["system"], plan["name"], lambda new: _fill(new, plan))


def _fill(campaign: Campaign, plan: dict[str, Any]) -> None:
    cell = plan["scene"]["cell"]

    def point(cells: list[float]) -> Point:
        return cells[0] * cell, cells[1] * cell

    picture = render_svg((_FOLDER / plan["scene"]["drawing"]).read_bytes())
    draft = Draft(
        plan["scene"]["name"], picture.width, picture.height, Grid(cell, drawn=False), picture
    )
    for line in plan["scene"]["walls"]:
        draft.walls += [
            DraftWall(point(line[i:]), point(line[i + 2 :])) for i in range(0, len(line) - 2, 2)
        ]
    for index, ends in enumerate(plan["scene"]["doors"]):
        draft.walls.append(DraftWall(point(ends), point(ends[2:]), "door", door=index))
    draft.lights = [
        DraftLight(point(at), 7 * cell, "#ffb45e", 1) for at in plan["scene"]["lanterns"]
    ]
    scene = scenes.add_scene(campaign, draft)
    lights.set_ambient(campaign, scene.id, plan["scene"]["ambient"])

    campaign.bookmarks.keep_camera(scene.id, [cells * cell for cells in plan["scene"]["camera"]])
    campaign.bookmarks.set_welcome(plan["welcome"])

    totals = {}
    for entry in plan["characters"]:
        character = characters.add_character(campaign, entry["role"], entry["name"])
        for key, value in entry["sheet"].items():
            sheets.save_sheet(campaign, campaign.sheet(character.id).with_typed(key, str(value)))
        for placed in entry["tokens"]:
            token = tokens.place_character(campaign, scene.id, character.id, point(placed["at"]))
            tokens.set_hidden(campaign, [token.id], placed.get("hidden", False))
            if "initiative" in placed:
                totals[token.character_id] = placed["initiative"]
    fights.join_fight(campaign, scene.id, totals, Cup())
    for name, roll in plan["favourites"].items():
        settings.save_favourite(campaign, name, roll)
