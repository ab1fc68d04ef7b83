"""The board on which the players' own moves are planned."""

from tests.helpers import dice
from tests.vtt.session.test_players_requests import Table
from vtt.operations import sheets, turns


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
