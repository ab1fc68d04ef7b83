from contextlib import suppress
from random import Random

import pytest

from rules.errors import Refusal
from tests.vtt.own_games import CAPER, own_campaign
from tests.vtt.random_work import random_operation
from vtt.operations import characters
from vtt.records.characters import Character, Token
from vtt.records.log import LogEntry
from vtt.records.scenes import Scene
from vtt.session.demo import create_demo
from vtt.session.opening import open_campaign


def what_is_read(campaign):
    """Return the answers of each cache."""
    everyone = campaign.find(Character)
    sheets = [campaign.sheet(each.id) for each in everyone]
    boards = [campaign.board(each.id) for each in campaign.find(Scene)]
    return {
        "records": everyone,
        "sheets": [
            (each.name, each.stored, each.applied, each.game.house_rules) for each in sheets
        ],
        "boards": [(each.scene, each.tokens, each.presences, each.zones) for each in boards],
        "walls": [each.walls.walls for each in boards],
        "by character": [campaign.find(Token, character_id=each.id) for each in everyone],
        "party": campaign.find(Character, role="hero", side="party"),
        "log": [campaign.newest(LogEntry, 3), campaign.newest(LogEntry, 2, undone=False)],
        "history": [campaign.history.next(undone) for undone in (False, True)],
    }


@pytest.mark.parametrize("seed", range(2))
def test_what_is_cached_is_what_a_fresh_opening_reads(tmp_path, seed):
    rng = Random(seed)
    with create_demo(tmp_path / "demo.campaign") as campaign:
        for _ in range(50):
            luck = rng.random()
            with suppress(Refusal):
                if luck < 0.15:
                    campaign.undo()
                elif luck < 0.25:
                    campaign.redo()
                elif luck < 0.4:
                    with campaign.step("Fail"):
                        random_operation(campaign, rng)
                        what_is_read(campaign)
                        raise Refusal("Too late.")
                else:
                    random_operation(campaign, rng)
            with open_campaign(campaign.path) as fresh:
                assert what_is_read(campaign) == what_is_read(fresh)


def test_the_names_that_a_field_can_show_follow_the_characters(tmp_path):
    rng = Random(1)
    campaign, *_ = own_campaign(tmp_path, CAPER)
    with campaign:
        for number in range(40):
            who = rng.choice([each.id for each in campaign.find(Character)] or [0])
            operation, *arguments = rng.choice(
                [
                    (characters.add_character, campaign, "hero", f"Hero {number}"),
                    (characters.rename_character, campaign, who, f"Name {number}"),
                    (characters.delete_character, campaign, who),
                    (campaign.undo,),
                    (rename_in_vain, campaign, who),
                ]
            )
            with suppress(Refusal):
                operation(*arguments)
            names = {str(each.id): each.name for each in campaign.find(Character)}
            assert campaign.game.character_names == names


def rename_in_vain(campaign, who):
    with campaign.step("Fail"):
        characters.rename_character(campaign, who, "Never")
        raise Refusal("Too late.")


def test_remembering_the_same_again_leaves_the_file_alone(campaign):
    campaign.look_at(5)
    saved = campaign.path.read_bytes()
    campaign.look_at(5)
    assert campaign.path.read_bytes() == saved
    campaign.look_at(6)
    assert campaign.path.read_bytes() != saved
