import pytest
from msgspec.structs import replace

from rules.actions.cup import Cup
from rules.errors import Refusal
from rules.sheets.sheet import SHARED_ID
from tests.helpers import dice
from tests.vtt.own_games import CAPER, own_campaign
from vtt.operations import sheets
from vtt.operations.actions import resolve_action
from vtt.operations.corrections import correct_entry
from vtt.operations.systems import change_system
from vtt.queries.corrections import can_correct, corrected_answers
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, LogEntry
from vtt.secrecy.log import players_entries
from vtt.session.opening import open_campaign

SECRET = CAPER.replace('name = "Gang"', 'name = "Gang"\nsecret = true')


class Gang:
    def __init__(self, folder, text):
        self.campaign, self.scene, self.hero, _ = own_campaign(folder, text)
        clocks = [{"name": "Vault", "size": 8}, {"name": "Patrol", "ticks": 1}]
        sheets.set_list(self.campaign, SHARED_ID, "clocks", clocks)

    def act(self, action, face, **params):
        call = ActionCall(action, self.hero.character_id, params=params)
        call = call_on_map(self.campaign, self.scene.id, call)
        resolve_action(self.campaign, self.scene.id, call, dice(face))
        return self.campaign.find(LogEntry)[-1]

    def value(self, key):
        return self.campaign.sheet(SHARED_ID).value(key)

    def told(self, entry):
        (public,) = players_entries(self.campaign, [entry])
        return [line.text for line in public.lines]


@pytest.fixture
def gang(tmp_path, request):
    gang = Gang(tmp_path, getattr(request, "param", CAPER))
    with gang.campaign:
        yield gang


def test_typed_values_are_undone_and_outlast_closing(gang):
    sheets.type_value(gang.campaign, SHARED_ID, "loot", "+3")
    sheets.type_value(gang.campaign, SHARED_ID, "loot", "9")
    gang.campaign.undo()
    gang.campaign.close()
    with open_campaign(gang.campaign.path) as again:
        assert again.sheet(SHARED_ID).value("loot") == 5


def test_an_action_changes_it_and_a_correction_starts_from_before(gang):
    entry = gang.act("fence", 3)
    assert "Gang: loot 2 → 5" in gang.told(entry)
    answers = corrected_answers(entry, {entry.replay.answers[0].key: "6"})
    correct_entry(gang.campaign, entry.id, Cup(known=answers))
    assert gang.value("loot") == 8
    sheets.type_value(gang.campaign, SHARED_ID, "loot", "0")
    assert not can_correct(gang.campaign, gang.campaign.find(LogEntry)[-1])


def test_a_parameter_picks_from_a_shared_list(gang):
    entry = gang.act("work", 4, job="Patrol")
    assert [each.value("ticks") for each in gang.value("clocks")] == [0, 4]
    assert "It stands at 4" in gang.told(entry)
    with pytest.raises(Refusal, match="Gang has no “Moat”"):
        gang.act("work", 4, job="Moat")


@pytest.mark.parametrize("gang", [SECRET], indirect=True, ids=["secret"])
def test_a_secret_one_keeps_its_numbers(gang):
    told = gang.told(gang.act("work", 2, job="Patrol")) + gang.told(gang.act("fence", 5))
    assert "It stands at ?" in told
    assert not any(word in line for line in told for word in ("3", "7", "loot"))


def test_renamed_fields_keep_their_values(gang):
    gang.act("fence", 3)
    renamed = CAPER.replace("fields.loot", "fields.swag").replace(".loot", ".swag")
    renamed = renamed.replace('"loot"', '"swag"').replace("size", "span")
    assert change_system(gang.campaign, renamed) == ""
    assert (gang.value("swag"), gang.value("clocks")[0].value("span")) == (5, 8)


def test_it_is_still_there_with_the_rules_off(gang):
    gang.act("fence", 3)
    with gang.campaign.step("Break") as edit:
        edit.put(replace(gang.campaign.settings, system_text=CAPER.replace('"roll"', '"rol"')))
    assert gang.campaign.rules_trouble
    assert (gang.campaign.sheet(SHARED_ID).name, gang.value("loot")) == ("Gang", 5)
    assert not gang.campaign.game.system.has_hit_points
