"""Adding, arranging and deleting scenes, and changing their grids."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rules.errors import Refusal
from rules.numbers import plural
from vtt.board.reach import free_places
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Grid
from vtt.operations.moving_maps import set_video, store_picture
from vtt.operations.notes import add_note, pin_note
from vtt.operations.roll_tables import save_table
from vtt.operations.tokens import delete_tokens
from vtt.records.characters import Fight, Token
from vtt.records.cutouts import Cutout
from vtt.records.notes import RollTable
from vtt.records.scenes import Light, Scene, Wall
from vtt.sight import fog
from vtt.store.editing import Edit
from vtt.text.names import clean_name, name_from, unique

if TYPE_CHECKING:
    from vtt.importers.draft import Draft

_SMALLEST_CELL = 4


def add_scene(campaign: Campaign, draft: Draft, folder: str = "", pinned: bool = True) -> Scene:
    """Add a scene with all that its draft has on it, and make it the GM's."""
    picture = store_picture(campaign, draft.picture) if draft.picture else None
    name = name_from(draft.name, "Map")
    with campaign.step(f"Add scene {name}") as edit:
        scene = Scene(
            id=edit.new_id(),
            name=unique(name, (scene.name for scene in campaign.find(Scene))),
            width=draft.width,
            height=draft.height,
            grid=_with_length(draft.grid, campaign.game.system.cell_length),
            fog_step=fog.choose_step(draft.width, draft.height, draft.grid.cell),
            picture=picture,
            sight=bool(draft.walls) if draft.sight is None else draft.sight,
            ambient=draft.ambient,
            folder=name_from(folder, "Maps") if folder else "",
            pinned=pinned,
        )
        edit.add(scene, *_walls_of(edit, scene.id, draft), *_lights_of(edit, scene.id, draft))
        edit.add(*(replace(each, id=edit.new_id(), scene_id=scene.id) for each in draft.drawings))
        scene = set_video(campaign, scene.id, draft.picture)
        edit.add(*_cutouts_of(campaign, edit, scene.id, draft))
        if draft.mood:
            edit.add(replace(draft.mood, id=edit.new_id(), scene_id=scene.id))
        for each in draft.notes:
            note = add_note(campaign, name_from(each.name, "Note"), each.text)
            pin_note(campaign, note.id, scene.id, each.at)
        for title, text in draft.tables.items():
            save_table(campaign, RollTable(0, name_from(title, "Table"), text))
        campaign.look_at(scene.id)
        campaign.bookmarks.doubt_grid(scene.id, draft.grid_is_a_find)
    return scene


def _with_length(grid: Grid, length: float) -> Grid:
    """Return a grid with cells of that length, unless it came with a length of its own."""
    return grid if grid.span != 1 or grid.unit else replace(grid, span=float(length))


def follow_cell_length(campaign: Campaign, before: float, now: float) -> None:
    """Give a game's new length of a cell to the scenes that had its old one."""
    with campaign.step("Change grid") as edit:
        for scene in campaign.find(Scene):
            if scene.grid.span == before and not scene.grid.unit:
                edit.put(replace(scene, grid=replace(scene.grid, span=float(now))))


def _walls_of(edit: Edit, scene_id: int, draft: Draft) -> Iterator[Wall]:
    """Yield a draft's walls as records. A door's id is that of its first segment."""
    door_ids: dict[int | None, int | None] = {None: None}
    for wall in draft.walls:
        wall_id = edit.new_id()
        door_id = door_ids.setdefault(wall.door, wall_id)
        x1, y1 = wall.a
        x2, y2 = wall.b
        yield Wall(
            id=wall_id,
            scene_id=scene_id,
            x1=x1,
            y1=y1,
            x2=x2,
            y2=y2,
            kind=wall.kind,
            open=wall.open,
            door_id=door_id,
            locked=wall.locked,
            see_through=wall.see_through,
            one_way=wall.one_way,
        )


def _cutouts_of(campaign: Campaign, edit: Edit, scene_id: int, draft: Draft) -> Iterator[Cutout]:
    """Yield a draft's cutouts as records. They are part of the map, and so are locked."""
    for order, (art, pose) in enumerate(draft.cutouts):
        look = name_from(art.name, "Picture"), campaign.files.add(art.data), art.silhouette
        yield Cutout(edit.new_id(), scene_id, *look, pose, "under", order, locked=True)


def _lights_of(edit: Edit, scene_id: int, draft: Draft) -> Iterator[Light]:
    for light in draft.lights:
        yield Light(
            id=edit.new_id(),
            scene_id=scene_id,
            x=light.at[0],
            y=light.at[1],
            reach=light.reach,
            color=light.color,
            intensity=light.intensity,
            bright=light.reach / 2 if light.bright is None else light.bright,
            cone=light.cone,
            direction=light.direction,
            on=light.on,
        )


def add_blank_scene(campaign: Campaign) -> Scene:
    from vtt.importers.draft import Draft

    return add_scene(campaign, Draft("Blank scene", 3000, 2000, Grid(100)))


def rename_scene(campaign: Campaign, scene_id: int, name: str) -> None:
    with campaign.step("Rename scene") as edit:
        edit.put(replace(campaign.get(Scene, scene_id), name=clean_name(name)))


def file_scenes(campaign: Campaign, scene_ids: Iterable[int], folder: str) -> None:
    """Put scenes into a folder of the scene list, or into none."""
    folder = clean_name(folder) if folder.strip() else ""
    with campaign.step("File scenes") as edit:
        edit.put(*(replace(campaign.get(Scene, each), folder=folder) for each in scene_ids))


def pin_scenes(campaign: Campaign, scene_ids: Iterable[int], pinned: bool) -> None:
    """Give scenes a tab, or take it away."""
    with campaign.step("Pin scenes" if pinned else "Unpin scenes") as edit:
        edit.put(*(replace(campaign.get(Scene, each), pinned=pinned) for each in scene_ids))


def set_grid(campaign: Campaign, scene_id: int, grid: Grid) -> None:
    """Change a scene's grid. On a new kind of grid, tokens move into its cells."""
    if not grid.cell >= _SMALLEST_CELL:
        raise Refusal(f"A cell must be at least {_SMALLEST_CELL} pixels wide.")
    with campaign.step("Change grid") as edit:
        scene = campaign.get(Scene, scene_id)
        edit.put(replace(scene, grid=grid))
        if grid.kind in (scene.grid.kind, "none"):
            return
        tokens = campaign.tokens(scene_id)
        unmoved = {token.id for token in tokens}
        for token in tokens:
            ((x, y),) = free_places(campaign.board(scene_id), token.at, 1, token.size, unmoved)
            edit.put(replace(token, x=x, y=y, way=()))
            unmoved.remove(token.id)


def delete_scenes(campaign: Campaign, scene_ids: Sequence[int]) -> None:
    """Delete scenes with all that lies on them. Notes that were pinned there stay."""
    scenes = [campaign.get(Scene, each) for each in scene_ids]
    what = f"scene {scenes[0].name}" if len(scenes) == 1 else plural(len(scenes), "scene")
    with campaign.step(f"Delete {what}") as edit:
        for scene in scenes:
            edit.delete(*(each for each in campaign.find(Fight) if each.scene_ids == (scene.id,)))
            # Tokens go last and by their own operation, which takes their characters with them.
            contents = campaign.records_on(scene.id)
            edit.delete(*(record for record in contents if not isinstance(record, Token)))
            delete_tokens(campaign, [token.id for token in campaign.tokens(scene.id)])
            for fight in (each for each in campaign.find(Fight) if scene.id in each.scene_ids):
                others = tuple(each for each in fight.scene_ids if each != scene.id)
                edit.put(replace(fight, scene_ids=others))
            edit.delete(scene)
