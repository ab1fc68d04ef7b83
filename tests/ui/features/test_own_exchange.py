"""The melee exchange in a game that is data alone."""

import pytest

from rules.loading.system_files import system_text
from tests.helpers import at, dice, reveal
from vtt.operations import characters, fights, scenes, sheets, tokens
from vtt.session.opening import create_campaign

EXCHANGE = """
[turns.exchange]
like = "attack"
choice = "weapon"
off_guard = { edge = "advantage" }
"""


@pytest.fixture
def melee(start, tmp_path):
    """The Archer and a Brigand side by side, each with 3 hit points."""
    (tmp_path / "system.toml").write_text(system_text("d20") + EXCHANGE, encoding="utf-8")
    with create_campaign(tmp_path / "own.campaign", str(tmp_path)) as campaign:
        scene = scenes.add_blank_scene(campaign)
        reveal(campaign, scene, (0, 0), (1000, 1000))
        ready = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        totals = {}
        for column, each in enumerate(x for x in ready if x.name in ("Archer", "Brigand")):
            token = tokens.place_character(campaign, scene.id, each.id, at(column, 1))
            sheets.type_value(campaign, token.character_id, "hp", "3")
            totals[token.character_id] = 10 - column
        fights.join_fight(campaign, scene.id, totals, dice())
    gm = start(campaign.path)
    gm.press("Q")
    return gm


def test_each_row_has_its_own_weapons_and_chance(melee):
    melee.settle()
    lines = melee.window.stage.exchange.lines
    assert [line.plan.choices for line in lines] == [("Bow", "Dagger"), ("Sword",)]
    assert [line.chance.text() for line in lines] == ["70%", "50%"]


def test_one_who_is_felled_has_still_struck_and_it_is_one_step(melee):
    def exchange():
        melee.type("20", "Down")
        melee.type("20")
        assert [line.chance.text() for line in melee.window.stage.exchange.lines] == ["Hit"] * 2
        melee.press("Return")

    melee.undoable(exchange)
    assert melee.sheet("Archer").stopped_by
    assert melee.sheet("Brigand 1").stopped_by
