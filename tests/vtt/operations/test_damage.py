import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.errors import Refusal
from tests.helpers import contents, dice
from tests.vtt.own_games import CAPER, WARDS, own_campaign
from vtt.operations import party, sheets, tokens
from vtt.operations.corrections import correct_entry
from vtt.operations.damage import deal
from vtt.operations.systems import change_system
from vtt.queries.corrections import corrected_answers
from vtt.records.log import LogEntry
from vtt.secrecy.log import players_entries

NO_RULE = WARDS.replace('damage = "suffer"\nhealing = "mend"\n', "")


class Table:
    def __init__(self, folder):
        self.campaign, self.scene, hero, self.guard_token = own_campaign(folder, WARDS)
        self.hero, self.guard = hero.character_id, self.guard_token.character_id
        sheets.type_value(self.campaign, self.hero, "ward", "5")

    def deal(self, text, *ids, cup=None, **more):
        deal(self.campaign, self.scene.id, ids or [self.hero], text, cup or dice(), **more)

    def state(self, character_id=None):
        sheet = self.campaign.sheet(character_id or self.hero)
        return sheet.value("hp"), sheet.value("ward")

    def told(self):
        entries = players_entries(self.campaign, self.campaign.find(LogEntry))
        return [text for each in entries for text in (each.title, *(x.text for x in each.lines))]


@pytest.fixture
def table(tmp_path):
    table = Table(tmp_path)
    with table.campaign:
        yield table


@pytest.mark.parametrize(
    ("text", "given", "state"),
    [
        ("7", {}, (18, 0)),
        ("-3", {}, (20, 2)),
        ("99", {}, (0, 0)),
        ("7 fire", {}, (11, 0)),
        ("7", {"kind": "fire"}, (11, 0)),
        ("7 Cold Iron", {"kind": "fire"}, (18, 0)),
        ("3 + 4 f pie", {}, (6, 5)),
        ("+5", {"kind": "fire"}, (20, 6)),
    ],
)
def test_it_goes_through_the_games_action(table, text, given, state):
    table.deal(text, given=given)
    assert table.state() == state


@pytest.mark.parametrize("text", ["7 acid", "7 p", "fire", ""])
def test_what_cannot_be_read_changes_nothing(table, text):
    with pytest.raises(Refusal):
        table.deal(text)
    assert table.state() == (20, 5)


def test_dice_are_rolled_once_for_all_in_one_step(table):
    before = contents(table.campaign)
    table.deal("2d6 fire", table.hero, table.guard, cup=dice(1, 3))
    assert (table.state(), table.state(table.guard)) == ((17, 0), (12, 0))
    table.campaign.undo()
    assert contents(table.campaign) == before


def test_its_rolls_wait_for_real_dice_and_can_be_corrected(table):
    sheets.add_condition(table.campaign, [table.hero], "chanting")
    cup = Cup(real=lambda who: who is not None)
    with pytest.raises(Waiting) as asked:
        table.deal("7", cup=cup)
    assert table.state() == (20, 5)
    cup.tell(asked.value, "2")
    cup.rewind()
    table.deal("7", cup=cup)
    assert not table.campaign.sheet(table.hero).value("chanting")
    entry = table.campaign.find(LogEntry)[-1]
    answers = corrected_answers(entry, {entry.replay.answers[0].key: "15"})
    correct_entry(table.campaign, entry.id, Cup(known=answers))
    assert (table.state(), table.campaign.sheet(table.hero).value("chanting")) == ((18, 0), 1)


def test_the_players_learn_no_number_of_an_enemy_and_nothing_of_a_hidden_one(table):
    table.deal("7", table.guard)
    told = table.told()
    assert "Guard takes 7 damage" in told
    assert not any("13" in each or "20" in each for each in told)
    tokens.set_hidden(table.campaign, [table.guard_token.id], True)
    table.deal("2", table.guard)
    assert table.told() == told


def test_healing_several_leaves_out_the_dead(table):
    table.deal("20", table.hero, table.guard)
    table.deal("4", table.hero, table.guard, heals=True)
    assert (table.state(), table.state(table.guard)) == ((9, 1), (0, 0))
    table.deal("+4", table.guard)
    assert table.state(table.guard) == (4, 1)


def test_the_party_table_deals_with_a_sign_and_sets_without(table):
    party.award(table.campaign, table.scene.id, [table.hero], "hp", "-7", dice())
    assert table.state() == (18, 0)
    party.award(table.campaign, table.scene.id, [table.hero], "hp", "7", dice())
    assert table.state() == (7, 0)


@pytest.mark.parametrize("start", ['start = "@max_hp"', "default = 20"])
def test_with_no_action_it_stops_at_the_minimum(table, start):
    change_system(table.campaign, NO_RULE.replace('start = "@max_hp"', start))
    table.deal("7")
    assert table.state() == (13, 5)
    table.deal("40")
    assert table.state() == (0, 5)


def test_a_game_with_no_hit_points_refuses_it(table):
    change_system(table.campaign, CAPER)
    with pytest.raises(Refusal, match="Caper has no rule for damage"):
        table.deal("7")
