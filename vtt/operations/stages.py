"""Setting a stage: its picture, its title and who speaks. Who is present is a matter of tokens."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.errors import Refusal
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Grid
from vtt.geometry.stage_places import HEIGHT, WIDTH
from vtt.media.pictures import Picture
from vtt.operations.characters import add_character, set_side
from vtt.operations.scenes import add_scene
from vtt.operations.tokens import place_character
from vtt.queries.stages import places_on
from vtt.records.characters import Character, Fight, Token
from vtt.records.scenes import Scene, Stage
from vtt.secrecy.visibility import known_heroes
from vtt.store.history import Change
from vtt.text.names import clean_name, unique, unnumbered

_NEW_NAME = "Stage"
_GRID = Grid(100, drawn=False)


def add_stage(campaign: Campaign, name: str = _NEW_NAME) -> Scene:
    """Add a stage with the party's heroes on it, and make it the GM's scene."""
    from vtt.importers.draft import Draft

    with campaign.step("Add a stage") as edit:
        scene = add_scene(campaign, Draft(name, WIDTH, HEIGHT, _GRID))
        scene = replace(scene, stage=Stage())
        edit.put(scene)
        for hero in known_heroes(campaign):
            bring_on_stage(campaign, scene.id, hero.id)
    return scene


def bring_on_stage(campaign: Campaign, scene_id: int, character_id: int) -> Token:
    """Make a hero present, or a new copy of a monster."""
    scene = campaign.get(Scene, scene_id)
    return place_character(campaign, scene_id, character_id, (scene.width / 2, scene.height / 2))


def bring_on_newcomer(campaign: Campaign, scene_id: int, name: str) -> Token:
    """Make present someone who was just made up: they join the library, on neither side."""
    name = clean_name(name)
    with campaign.step(f"Place {name}"):
        newcomer = add_character(campaign, "monster", name)
        set_side(campaign, [newcomer.id], "neutral")
        return bring_on_stage(campaign, scene_id, newcomer.id)


def set_stage_picture(campaign: Campaign, scene_id: int, picture: Picture) -> None:
    """Give a stage a picture from `vtt.media.stage_picture`."""
    key = campaign.files.add(picture.data, picture.key)
    with campaign.step("Change the stage’s picture") as edit:
        edit.put(replace(campaign.get(Scene, scene_id), picture=key))


def set_title(campaign: Campaign, scene_id: int, title: str) -> None:
    """Set the title that the players read. It names the scene too, until the GM has done that."""
    scene = campaign.get(Scene, scene_id)
    stage = _stage_of(scene)
    title = clean_name(title) if title.strip() else ""
    name = scene.name
    if title and unnumbered(name) in (_NEW_NAME, unnumbered(stage.title)):
        name = unique(title, (each.name for each in campaign.find(Scene) if each.id != scene_id))
    with campaign.step("Change the stage’s title") as edit:
        edit.put(replace(scene, name=name, stage=replace(stage, title=title)))


def toggle_speaker(campaign: Campaign, token_id: int) -> None:
    """Make a token's character the one who speaks, or nobody if it is that already."""
    token = campaign.get(Token, token_id)
    scene = campaign.get(Scene, token.scene_id)
    stage = _stage_of(scene)
    speaker = None if stage.speaker == token_id else token_id
    name = campaign.sheet(token.character_id).name
    with campaign.step(f"{name} speaks" if speaker else f"{name} stops speaking") as edit:
        edit.put(replace(scene, stage=replace(stage, speaker=speaker)))


def arrange_stages(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Put each token on a stage in its place, whatever kind of step has upset them."""
    records = [change.record for change in changes]
    upset = {each.id for each in records if isinstance(each, Scene)}
    upset |= {each.scene_id for each in records if isinstance(each, Token)}
    upset |= {key for each in records if isinstance(each, Fight) for key in each.scene_ids}
    characters = [each.id for each in records if isinstance(each, Character)]
    for scene in [each for each in campaign.find(Scene) if each.stage]:
        if scene.id in upset or any(campaign.token_of(each, scene.id) for each in characters):
            _arrange(campaign, scene)


def _arrange(campaign: Campaign, scene: Scene) -> None:
    places = places_on(campaign, scene)
    with campaign.step("Arrange the stage") as edit:
        for token in campaign.tokens(scene.id):
            (x, y), width = places[token.id]
            placed = replace(token, x=x, y=y, size=width / scene.grid.cell, elevation=0, way=())
            if placed != token:
                edit.put(placed)


def _stage_of(scene: Scene) -> Stage:
    if scene.stage is None:
        raise Refusal(f"{scene.name} is a map, and this is for a stage.")
    return scene.stage
