"""FIF-13: size, darkvision and light go from the sheet to the token."""

import pytest

from rules.loading.system_files import system_text
from tests.helpers import at
from tests.vtt.stat_blocks import MIRE_DRAKE
from vtt.importers.stat_blocks.reading import read_pasted
from vtt.media.pictures import unwatched
from vtt.operations import characters, scenes, sheets, systems, tokens
from vtt.operations.pasted_characters import paste_characters
from vtt.records.characters import Character, Token
from vtt.session.opening import create_campaign


@pytest.fixture
def campaign(tmp_path):
    with create_campaign(tmp_path / "c.campaign", "fifth") as campaign:
        scenes.add_blank_scene(campaign)
        yield campaign


def looks(campaign, token):
    character = campaign.get(Character, token.character_id)
    lamp = character.lamp and (character.lamp.bright, character.lamp.dim)
    return campaign.get(Token, token.id).size, character.eyes.dark, lamp


def test_the_ready_made_and_the_pasted_come_with_theirs(campaign):
    system = campaign.game.system
    cells = {"large": 2, "huge": 3, "gargantuan": 4}
    added = characters.add_ready_made(campaign, system.ready_made)
    assert [(each.size, 5 * each.eyes.dark) for each in added] == [
        (cells.get(each.values.get("size"), 1), each.values.get("darkvision", 0))
        for each in system.ready_made
    ]
    scene_id = campaign.current_scene().id
    for size, wanted in (("Large", 2), ("Gargantuan", 4)):
        roster = read_pasted(MIRE_DRAKE.replace("Large", size), system, unwatched)
        _, (token,), _ = paste_characters(campaign, roster, scene_id, at(9, 9))
        assert looks(campaign, token) == (wanted, 18, (2, 5))


def test_an_edit_reaches_the_token_and_what_is_set_by_hand_lasts(campaign):
    hero = characters.add_character(campaign, "hero")
    token = tokens.place_character(campaign, campaign.current_scene().id, hero.id, at(5, 5))
    for key, text in (("darkvision", "60"), ("bright_light", "20"), ("size", "huge")):
        sheets.type_value(campaign, hero.id, key, text)
    assert looks(campaign, token) == (3, 12, (4, 4))
    campaign.undo()
    assert looks(campaign, token) == (1, 12, (4, 4))
    tokens.set_size(campaign, [hero.id], 2)
    sheets.type_value(campaign, hero.id, "bright_light", "0")
    assert looks(campaign, token) == (2, 12, None)
    owlish = system_text("fifth").replace('vision = "@darkvision"', 'vision = "2 * @darkvision"')
    systems.change_system(campaign, owlish)
    assert looks(campaign, token) == (2, 24, None)
