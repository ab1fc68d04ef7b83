import pytest

from rules.dice.values import show_value
from rules.sheets.sheet import SHARED_ID
from rules.sheets.values import item_summary
from tests.helpers import at, dice
from tests.vtt.own_games import CAPER, own_campaign
from vtt.exporters.roster import roster_rows
from vtt.operations import characters, clipboard, sheets, tokens
from vtt.operations.actions import resolve_action
from vtt.operations.copy_records import copy_records
from vtt.records.characters import Character
from vtt.records.log import ActionCall, LogEntry
from vtt.views.gm import GmViewBuilder
from vtt.views.players import PlayersViewBuilder


class Chase:
    """Ines and Guard 1 tail each other. She owes him, and he is the gang's boss."""

    def __init__(self, folder):
        self.campaign, self.scene, self.hero, self.guard = own_campaign(folder, CAPER)
        self.ines, guard = self.hero.character_id, self.guard.character_id
        sheets.type_value(self.campaign, self.ines, "tailing", str(guard))
        sheets.type_value(self.campaign, guard, "tailing", str(self.ines))
        sheets.type_value(self.campaign, SHARED_ID, "boss", str(guard))
        sheets.set_list(self.campaign, self.ines, "debts", [{"name": "Rent", "owed": str(guard)}])

    def shown(self):
        sheet = self.campaign.sheet(self.ines)
        debt = item_summary(sheet.specs["debts"], sheet.items("debts")[0])
        boss = self.campaign.sheet(SHARED_ID).value("boss")
        return show_value(sheet.value("tailing")), debt, show_value(boss)


@pytest.fixture
def chase(tmp_path):
    chase = Chase(tmp_path)
    with chase.campaign:
        yield chase


def tailed_by(campaign, token):
    return campaign.sheet(token.character_id).value("tailing")


def test_it_is_shown_by_its_present_name(chase):
    assert chase.shown() == ("Guard 1", "to Guard 1", "Guard 1")
    characters.rename_character(chase.campaign, chase.guard.character_id, "Otto")
    assert chase.shown() == ("Otto", "to Otto", "Otto")


def test_deleting_empties_it_and_undo_fills_it_again(chase):
    tokens.delete_tokens(chase.campaign, [chase.guard.id], dice())
    assert chase.shown() == ("nobody", "to nobody", "nobody")
    assert not tailed_by(chase.campaign, chase.hero)
    chase.campaign.undo()
    assert chase.shown() == ("Guard 1", "to Guard 1", "Guard 1")


def test_copies_that_are_made_together_name_each_other(chase):
    campaign = chase.campaign
    (second,) = tokens.duplicate_tokens(campaign, [chase.guard.id])
    sheets.type_value(campaign, second.character_id, "tailing", str(chase.guard.character_id))
    (scene,) = copy_records(campaign, campaign, [chase.scene])
    carried = clipboard.pick_up(campaign, [chase.guard.id, second.id])
    pasted = clipboard.put_down(campaign, chase.scene.id, carried, at(7, 7))
    for first, other in (campaign.tokens(scene.id)[1:], pasted):
        assert tailed_by(campaign, first) == str(chase.ines)
        assert tailed_by(campaign, other) == str(first.character_id)


def test_one_who_stays_in_another_campaign_becomes_nobody(chase, tmp_path):
    other, *_ = own_campaign(tmp_path, CAPER, "Other")  # where the same ids are in use
    with other:
        (copy,) = copy_records(other, chase.campaign, [chase.campaign.get(Character, chase.ines)])
        assert copy.inputs == {"debts": [{"name": "Rent"}]}


def test_the_log_names_whom_an_action_has_put_in_a_field_to_the_gm_alone(chase):
    sheets.type_value(chase.campaign, chase.ines, "tailing", "")
    call = ActionCall("tail", chase.ines, chase.guard.character_id)
    resolve_action(chase.campaign, chase.scene.id, call, dice())
    line = chase.campaign.find(LogEntry)[-1].lines[-1]
    assert (line.text, line.public) == ("Ines: tailing nobody → Guard 1", "")


def test_a_roster_has_no_ids(chase):
    header, *rows = roster_rows(chase.campaign)
    assert "Tailing" not in header
    assert {row[header.index("Debts")] for row in rows} == {"Rent", ""}


def test_the_players_read_only_the_names_that_they_know(chase):
    views = PlayersViewBuilder(GmViewBuilder(chase.campaign))
    characters.set_alias(chase.campaign, [chase.guard.character_id], "Stranger")
    (hero,) = views.view(chase.scene.id).party
    assert hero.resources[0].startswith("Tails Stranger")
    tokens.set_hidden(chase.campaign, [chase.guard.id], True)
    assert views.view(chase.scene.id).party[0].resources == ()
