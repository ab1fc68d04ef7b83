"""What a player could work out from the replies and the parts that their own phone gets."""

import pytest

from rules.actions.cup import Cup
from rules.loading.system_files import system_text
from tests.helpers import at
from tests.vtt.session.phones.rolling_table import RollingTable
from vtt.operations import characters, fights, moves, sheets, tokens, turns
from vtt.operations.actions import resolve_action
from vtt.records.log import ActionCall
from vtt.server.publishing import to_json
from vtt.session.phones.sheet_changes import SheetChanges
from vtt.session.players_requests import WAIT
from vtt.text.typed_words import TYPED_MARK

RULES = """
[shared]
secret = true
fields.doom = { label = "Doom", default = 7 }

[conditions.weary]
label = "Weary %%from the vampire%%"
changes = { speed = "@value - 1" }

[fields.mood]
label = "Mood %%of the vampire%%"
type = "text"
default = "Calm %%until the vampire calls%%"

[[sheet]]
title = "Mind %%and vampire%%"
fields = ["mood"]

[actions.tempt]
label = "Tempt %%the vampire%%"
help = "Roll high %%or the vampire wakes%%."
success = "@passed"
steps = [{ do = "roll", name = "passed", dice = "d20 > @shared.doom" }]

[actions.aim]
label = "Aim"
success = "@passed"
requires = [{ that = "not @engaged", message = "Someone is too close." }]
steps = [{ do = "roll", name = "passed", dice = "d20 > 10" }]

[actions.shout]
label = "Shout"
params.noise = { label = "Noise", type = "dice", needed = "1" }
steps = [
    { do = "roll", name = "loud", dice = "@noise" },
    { do = "say", text = "{@actor} shouts {@noise} %%and the vampire hears%%" },
]

[actions.pray]
label = "Pray"
steps = [
    { do = "change", who = "actor", field = "gold", to = "1" },
    { do = "choose", name = "gift", wait = false, options = ["Hope"] },
]
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "own.toml").write_text(system_text("d20") + RULES, encoding="utf-8")
    table = RollingTable(tmp_path / "Own.campaign", str(tmp_path / "own.toml"), (), "")
    yield table
    table.campaign.close()


def all_sent(table):
    parts = table.phones.parts_for_all() | table.phones.parts_for(table.hero)
    return to_json(parts).decode().replace(TYPED_MARK, "")


def test_no_text_of_a_gms_own_game_is_sent_with_its_secrets(table):
    sheets.add_condition(table.campaign, [table.hero], "weary")
    sent = all_sent(table) + to_json(table.form("tempt")).decode()
    assert all(each in sent for each in ('"Calm"', '"Mind"', 'but for: weary"', '"Roll high."'))
    assert "vampire" not in sent


def test_no_chance_tells_a_number_of_a_secret_shared_sheet(table):
    moves.move_tokens(
        table.campaign, {table.campaign.locate(table.hero, table.scene.id).id: at(1, 6)}
    )
    assert table.form("aim")["chance"]
    assert table.form("tempt")["chance"] == ""


@pytest.mark.parametrize("is_disguised_later", [False, True])
def test_a_guess_at_a_true_name_comes_back_as_it_was_typed(table, is_disguised_later):
    campaign, foe = table.campaign, table.horde[0]

    def disguise():
        characters.rename_character(campaign, foe, "Count Orlo")
        characters.set_alias(campaign, [foe], "Stranger")

    if not is_disguised_later:
        disguise()
    SheetChanges(campaign, table.hero).add("weapons", "Count Orlo's bane")
    for text in ("d6 Count Orlo", "d6[Count Orlo] + 1 # (Count Orlo)", "/roll 2d6: Count_Orlo"):
        assert table.ask("RollFreely", text=text) == {"value": None}
    assert table.roll("shout", noise="d4[Count Orlo %%]") == {"value": None}
    if is_disguised_later:
        disguise()
    sent = all_sent(table)
    assert sent.count("Count Orlo") >= 5
    assert "Stranger" not in sent
    assert "vampire" not in sent


def test_a_form_in_a_blackout_knows_nothing_of_the_map(table):
    campaign = table.campaign
    assert table.form("aim")["objections"] == ["Someone is too close."]
    moves.move_tokens(campaign, {campaign.locate(table.hero, table.scene.id).id: at(1, 6)})
    table.presenter.set_blackout(True)
    before = table.form("aim")
    tokens.place_character(campaign, table.scene.id, table.kind, at(2, 6))
    assert table.form("aim") == before
    assert before["chance"]


def test_no_objection_tells_that_it_is_the_turn_of_someone_unseen(table):
    campaign = table.campaign
    totals = {table.hero: 20, table.horde[0]: 10, table.heroes[1]: 5, table.horde[1]: 15}
    tokens.set_hidden(campaign, [campaign.locate(table.horde[1], table.scene.id).id], True)
    fights.join_fight(campaign, table.scene.id, totals, Cup())
    table.roll("heal")
    before = table.form("heal")
    assert before["objections"] == ["Fighter has no action left this turn."]
    turns.next_turn(campaign, table.scene.id, Cup())
    assert campaign.fight(table.scene.id).turns.acts(table.horde[1])
    assert table.form("heal") == before
    assert table.roll("heal") == {"problem": before["objections"][0]}


def test_distances_do_not_place_a_hero_who_is_hidden(table):
    campaign = table.campaign
    token = campaign.locate(table.hero, table.scene.id)
    assert any(each["distance"] for each in table.form("attack")["targets"])
    tokens.set_hidden(campaign, [token.id], True)
    before = table.form("attack")
    moves.move_tokens(campaign, {token.id: at(10, 7)})
    assert table.form("attack") == before


def test_an_offer_outlasts_a_secret_and_waits_behind_a_blackout(table):
    campaign = table.campaign
    table.roll("pray")
    offer = table.part("offer")
    sheets.add_condition(campaign, [table.hero], "Hex", secret=True)
    assert table.part("offer") == offer
    assert table.ask("TakeOffer", offer=offer["number"], option=0) == {"problem": WAIT}
    assert "a sheet has changed" in table.told_gm[-1]

    other = table.heroes[1]
    table.presenter.set_blackout(True)
    resolve_action(campaign, table.scene.id, ActionCall("pray", other), Cup())
    assert table.part("offer", other) is None
    table.presenter.set_blackout(False)
    assert table.part("offer", other)["options"] == ["Hope"]
    table.presenter.set_blackout(True)
    table.roll("pray")
    assert table.part("offer")["number"] == offer["number"] + 1
