"""The demo campaign, built from the drawings, the cast and the words in `resources/demo`."""

import tomllib
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.sheets.gear import with_found
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Grid, Point
from vtt.importers.draft import Draft, DraftLight, DraftWall
from vtt.media.pictures import Picture, render_svg
from vtt.media.portraits import Portrait
from vtt.operations import (
    characters,
    fights,
    lights,
    notes,
    passages,
    scenes,
    settings,
    sheets,
    stages,
    tokens,
    tripwires,
    zones,
)
from vtt.operations.own_conditions import add_own_condition
from vtt.operations.portraits import set_portrait
from vtt.records.characters import CHEST, Character
from vtt.records.scenes import Scene
from vtt.records.settings import OwnCondition
from vtt.records.tripwires import Harm
from vtt.session.opening import create_campaign
from vtt.text.treasure import TreasureReader

_FOLDER = files("resources") / "demo"


def create_demo(path: Path) -> Campaign:
    """Make the demo campaign at that path, and open it."""
    plan = tomllib.loads((_FOLDER / "demo.toml").read_text(encoding="utf-8"))
    return create_campaign(path, plan["system"], plan["name"], lambda new: _fill(new, plan))


def _fill(campaign: Campaign, plan: dict[str, Any]) -> None:
    scene = _add_map(campaign, plan["scene"])
    _add_cellar(campaign, scene, plan["cellar"])
    campaign.bookmarks.set_welcome("\n".join(plan["welcome"]))
    _add_cast(campaign, scene, plan["characters"])
    _add_stage(campaign, plan["stage"])
    campaign.look_at(scene.id)
    for name, file in plan["notes"].items():
        notes.add_note(campaign, name, (_FOLDER / file).read_text(encoding="utf-8"))
    for name, roll in plan["favourites"].items():
        settings.save_favourite(campaign, name, roll)


def _add_map(campaign: Campaign, layout: dict[str, Any]) -> Scene:
    scene = scenes.add_scene(campaign, _draft_of(layout))
    lights.set_ambient(campaign, scene.id, layout["ambient"])
    campaign.bookmarks.keep_camera(scene.id, [cells * layout["cell"] for cells in layout["camera"]])
    return scene


def _add_cellar(campaign: Campaign, above: Scene, layout: dict[str, Any]) -> None:
    """Add the floor below a scene, with the stairs to it, a trap, and a chest with its treasure."""
    cellar = _add_map(campaign, layout)
    stairs, trap, chest = (layout[key] for key in ("stairs", "trap", "chest"))
    (top,) = _points(stairs["top"], above.grid.cell)
    foot, trap_at, chest_at = _points([*stairs["foot"], *trap["at"], *chest["at"]], layout["cell"])
    passages.add_passage(campaign, "Stairs down", (above.id, top), (cellar.id, foot))

    zone = tripwires.add_trap(campaign, cellar.id, trap_at)
    zones.rename_zone(campaign, zone.id, trap["name"])
    tripwires.change_tripwire(campaign, zone.id, harm=Harm(**trap["harm"]))

    token = tokens.add_token(campaign, cellar.id, chest_at, "Chest", CHEST, None)
    sheet = campaign.sheet(token.character_id)
    for find in TreasureReader(campaign.game.system.coins).read(chest["holds"]):
        sheet = with_found(sheet, find.name, find.count)
    sheets.save_sheet(campaign, sheet)


def _draft_of(layout: dict[str, Any]) -> Draft:
    """Return a map of the demo, with its picture, walls, doors and lanterns."""
    cell = layout["cell"]
    picture = _rendered(layout["drawing"])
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
        character_id = _add_character(campaign, entry)
        placed_ids = []
        for placed in entry["tokens"]:
            (at,) = _points(placed["at"], scene.grid.cell)
            token = tokens.place_character(campaign, scene.id, character_id, at)
            tokens.set_hidden(campaign, [token.id], placed.get("hidden", False))
            _fill_sheet(campaign, token.character_id, placed.get("sheet", {}))
            placed_ids.append(token.character_id)
            if "initiative" in placed:
                initiatives[token.character_id] = placed["initiative"]
        if entry.get("horde"):
            _make_horde(campaign, placed_ids)
    fights.join_fight(campaign, scene.id, initiatives, Cup())


def _add_character(campaign: Campaign, entry: dict[str, Any]) -> int:
    """Add a character to the library, with its face, sheet and conditions. Return its id."""
    character = characters.add_character(campaign, entry["role"], entry["name"])
    _give_face(campaign, character.id, entry["face"])
    _fill_sheet(campaign, character.id, entry["sheet"])
    for condition in entry.get("conditions", ()):
        add_own_condition(campaign, [character.id], OwnCondition(**condition, public=True), None)
    return character.id


def _fill_sheet(campaign: Campaign, character_id: int, values: dict[str, Any]) -> None:
    sheet = campaign.sheet(character_id)
    for key, value in values.items():
        sheet = sheet.with_typed(key, str(value))
    sheets.save_sheet(campaign, sheet)


def _make_horde(campaign: Campaign, character_ids: list[int]) -> None:
    with campaign.step("Make a horde") as edit:
        horde = edit.new_id()
        edit.put(*(replace(campaign.get(Character, each), horde=horde) for each in character_ids))


def _add_stage(campaign: Campaign, layout: dict[str, Any]) -> None:
    """Add the stage, with the heroes and someone who speaks to them."""
    stage = stages.add_stage(campaign, layout["name"])
    stages.set_title(campaign, stage.id, layout["title"])
    stages.set_stage_picture(campaign, stage.id, _rendered(layout["drawing"]))
    speaker = stages.bring_on_newcomer(campaign, stage.id, layout["speaker"]["name"])
    _give_face(campaign, speaker.character_id, layout["speaker"]["face"])
    stages.toggle_speaker(campaign, speaker.id)


def _give_face(campaign: Campaign, character_id: int, drawing: str) -> None:
    set_portrait(campaign, character_id, Portrait(_rendered(f"faces/{drawing}").data))


def _rendered(drawing: str) -> Picture:
    return render_svg((_FOLDER / drawing).read_bytes())


def _points(numbers: list[float], cell: float) -> list[Point]:
    """Return the points, in pixels, of a flat list of x and y in cells."""
    return [(x * cell, y * cell) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
