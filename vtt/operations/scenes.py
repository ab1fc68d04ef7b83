"""Scenes."""

from msgspec.structs import replace

from rules.errors import Refusal
from vtt import fog
from vtt.campaign import Campaign
from vtt.grid import Grid
from vtt.importers.draft import Draft
from vtt.names import clean_name, name_from, unique
from vtt.operations.tokens import delete_tokens
from vtt.records import Drawing, Fight, FogTile, Light, Scene, Wall

_SMALLEST_CELL = 4


def add_scene(campaign: Campaign, draft: Draft) -> Scene:
    picture = (
        campaign.pictures.add(draft.picture.data, draft.picture.key) if draft.picture else None
    )
    name = name_from(draft.name, "Map")
    with campaign.step(f"Add scene {name}") as edit:
        name = unique(name, (scene.name for scene in campaign.find(Scene)))
        step = fog.choose_step(draft.width, draft.height, draft.grid.cell)
        scene = Scene(
            edit.new_id(),
            name,
            draft.width,
            draft.height,
            draft.grid,
            step,
            picture,
            sight=bool(draft.walls),
        )
        doors: dict[int | None, int | None] = {None: None}
        walls = []
        for wall in draft.walls:
            wall_id = edit.new_id()
            door_id = doors.setdefault(wall.door, wall_id)
            walls.append(Wall(wall_id, scene.id, *wall.a, *wall.b, wall.kind, wall.open, door_id))
        lights = [
            Light(
                edit.new_id(),
                scene.id,
                *light.at,
                light.reach,
                light.color,
                light.intensity,
                light.reach / 2,
            )
            for light in draft.lights
        ]
        edit.add(scene, *walls, *lights)
        campaign.look_at(scene.id)
    return scene


def add_blank_scene(campaign: Campaign) -> Scene:
    return add_scene(campaign, Draft("Blank scene", 3000, 2000, Grid(100)))


def rename_scene(campaign: Campaign, scene_id: int, name: str) -> None:
    with campaign.step("Rename scene") as edit:
        edit.put(replace(campaign.get(Scene, scene_id), name=clean_name(name)))


def set_grid(campaign: Campaign, scene_id: int, grid: Grid) -> None:
    if not grid.cell >= _SMALLEST_CELL:
        raise Refusal(f"A cell must be at least {_SMALLEST_CELL} pixels wide.")
    with campaign.step("Change grid") as edit:
        was = campaign.get(Scene, scene_id)
        edit.put(scene := replace(was, grid=grid))
        for token in campaign.tokens(scene_id) if grid.kind != was.grid.kind else ():
            if scene.holds(at := grid.snap(token.at, token.size)):
                edit.put(replace(token, x=at[0], y=at[1], way=()))


def delete_scene(campaign: Campaign, scene_id: int) -> None:
    scene = campaign.get(Scene, scene_id)
    with campaign.step(f"Delete scene {scene.name}") as edit:
        for kind in (Fight, Wall, Light, FogTile, Drawing):
            edit.delete(*campaign.find(kind, scene_id=scene_id))
        delete_tokens(campaign, [token.id for token in campaign.tokens(scene_id)])
        edit.delete(scene)
