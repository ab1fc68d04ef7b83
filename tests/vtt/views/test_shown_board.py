"""The board on which the players' own moves are planned."""

import pytest
from msgspec.structs import replace

from rules.combat.order import Used
from rules.errors import Refusal
from tests.helpers import dice
from tests.vtt.session.test_players_requests import Table
from vtt.operations import sheets, turns
from vtt.session.players_requests import Declined


def test_a_turn_that_is_lost_to_a_secret_condition_changes_no_drag(tmp_path):
    table = Table(tmp_path / "table.campaign")
    with table.campaign as campaign:
        brigand = table.place("Brigand", 1, 1)
        lurker = table.place("Brigand", 7, 1)
        table.hide(lurker)
        table.fight(brigand, table.hero, lurker)
        turns.next_turn(campaign, table.scene.id, dice())
        plain = table.requests.mark(table.lead((3, 5)))
        campaign.undo()
        conditions = campaign.game.system.conditions
        held = next(key for key, each in conditions.items() if not each.acts)
        sheets.add_condition(campaign, [table.hero], held, secret=True)
        turns.next_turn(campaign, table.scene.id, dice())
        assert campaign.fight(table.scene.id).turns.acts(lurker)
        assert plain and table.requests.mark(table.lead((3, 5))) == plain


def test_a_turn_that_is_lost_to_a_secret_that_has_ended_shows_only_at_the_drop(tmp_path):
    table = Table(tmp_path / "table.campaign")
    with table.campaign as campaign:
        table.fight(table.hero, table.place("Brigand", 1, 1))
        plain = table.requests.mark(table.lead((3, 5)))
        fight = campaign.fight(table.scene.id)
        sat_out = fight.turns.with_used(table.hero, Used(fight.turns.round, lost=True))
        with campaign.step("Lose the turn") as edit:
            edit.put(replace(fight, turns=sat_out))
        move = table.lead((3, 5))
        assert plain and table.requests.mark(move) == plain
        with pytest.raises(Refusal, match="lost this turn") as refusal:
            table.drop(move)
        assert not isinstance(refusal.value, Declined)
        assert table.cell(table.hero) == (5, 5)
