"""The demo campaign, built from the drawing and the cast in `resources/demo`."""

import tomllib
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from rules.actions.cup import Cup
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Grid, Point
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.media.pictures import render_svg
from vtt.operations import characters, fights, lights, scenes, settings, sheets, tokens
from vtt.records import Scene
from vtt.session.opening import create_campaign

_FOLDER = files("resources") / "demo"


def create_demo(path: Path) -> Campaign:
    """Make the demo campaign at that path, and open it."""
    plan = tomllib.loads((_FOLDER / "demo.toml").read_text(encoding="utf-8"))
    return create_campaign(path, plan["system"], plan["name"], lambda new: _fill(new, plan))


def _fill(campaign: Campaign, plan: dict[str, Any]) -> None:
    layout = plan["scene"]
    scene = scenes.add_scene(campaign, _draft_of(layout))
    lights.set_ambient(campaign, scene.id, layout["ambient"])
    campaign.bookmarks.keep_camera(scene.id, [cells * layout["cell"] for cells in layout["camera"]])
    campaign.bookmarks.set_welcome(plan["welcome"])
    _add_cast(campaign, scene, plan["characters"])
    for name, roll in plan["favourites"].items():
        settings.save_favourite(campaign, name, roll)


def _draft_of(layout: dict[str, Any]) -> Draft:
    """Return the demo's scene, with its picture, walls, doors and lanterns."""
    cell = layout["cell"]
    picture = render_svg((_FOLDER / layout["drawing"]).read_bytes())
    draft = Draft(layout["name"], picture.width, picture.height, Grid(cell, drawn=False), picture)
    for line in layout["walls"]:
        draft.walls += [DraftWall(a, b) for a, b in pairwise(_points(line, cell))]
    for index, ends in enumerate(layout["doors"]):
        a, b = _points(ends, cell)
        draft.walls.append(DraftWall(a, b, "door", door=index))
    for place in layout["lanterns"]:
        (at,) = _points(place, cell)
        draft.lights.append(DraftLight(at, reach=7 * cell, color="#ffb45e", intensity=1))
    return draft


def _add_cast(campaign: Campaign, scene: Scene, cast: list[dict[str, Any]]) -> None:
    """Add the characters and their tokens, and start a fight of those with an initiative."""
    initiatives = {}
    for entry in cast:
        character = characters.add_character(campaign, entry["role"], entry["name"])
        for key, value in entry["sheet"].items():
            sheets.save_sheet(campaign, campaign.sheet(character.id).with_typed(key, str(value)))
        for placed in entry["tokens"]:
            (at,) = _points(placed["at"], scene.grid.cell)
            token = tokens.place_character(campaign, scene.id, character.id, at)
            tokens.set_hidden(campaign, [token.id], placed.get("hidden", False))
            if "initiative" in placed:
                initiatives[token.character_id] = placed["initiative"]
    fights.join_fight(campaign, scene.id, initiatives, Cup())


def _points(numbers: list[float], cell: float) -> list[Point]:
    """Return the points, in pixels, of a flat list of x and y in cells."""
    return [(x * cell, y * cell) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
