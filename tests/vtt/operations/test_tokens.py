import pytest

from rules.errors import Refusal
from tests.helpers import at, dice, put
from vtt.geometry.grid import Grid
from vtt.operations import characters, moves, scenes, sheets, tokens
from vtt.queries.characters import library
from vtt.records.characters import Character


def names(campaign, scene):
    return [campaign.get(Character, token.character_id).name for token in campaign.tokens(scene.id)]


def test_copies_of_a_monster_are_numbered_stand_apart_and_have_their_own_values(campaign, scene):
    first = put(campaign, scene, "Ghoul", at(3, 3), "monster")
    (ghoul,) = library(campaign)
    second = tokens.place_character(campaign, scene.id, ghoul.id, at(3, 3))
    sheets.type_value(campaign, first.character_id, "hp", "-7")
    tokens.duplicate_tokens(campaign, [second.id])
    assert names(campaign, scene) == ["Ghoul 1", "Ghoul 2", "Ghoul 3"]
    assert [campaign.sheet(t.character_id).value("hp") for t in campaign.tokens(scene.id)] == [
        5,
        12,
        12,
    ]
    assert len({token.at for token in campaign.tokens(scene.id)}) == 3
    characters.delete_character(campaign, ghoul.id)
    assert len(campaign.tokens(scene.id)) == 3


def test_a_hero_is_one_character_on_every_scene(campaign, scene):
    token = put(campaign, scene, "Mara", at(0, 0))
    moved = tokens.place_character(campaign, scene.id, token.character_id, at(4, 4))
    other = scenes.add_blank_scene(campaign)
    elsewhere = tokens.place_character(campaign, other.id, token.character_id, at(1, 1))
    assert (moved.id, moved.at, elsewhere.character_id) == (token.id, at(4, 4), token.character_id)
    tokens.delete_tokens(campaign, [token.id], dice())
    scenes.delete_scenes(campaign, [other.id])
    assert [each.name for each in library(campaign)] == ["Mara"]


def test_a_token_cannot_be_lost_off_the_map(campaign, scene):
    token = put(campaign, scene, "Mara", (-500, 99_999))
    assert token.at == at(0, 19)
    with pytest.raises(Refusal, match="off the map"):
        moves.move_tokens(campaign, {token.id: at(-1, 19)})


def test_a_new_kind_of_grid_gives_each_token_a_cell_of_its_own(campaign, scene):
    for place in range(25):
        put(campaign, scene, f"T{place}", at(2 + place % 5, 2 + place // 5))
    scenes.set_grid(campaign, scene.id, grid := Grid(130, kind="hex-pointy"))
    assert len({grid.cell_at(each.at) for each in campaign.tokens(scene.id)}) == 25
