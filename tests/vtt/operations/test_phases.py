import pytest

from rules.combat.phases import chart_actions, turns_by_member
from tests.helpers import at, dice, log_text
from vtt.operations import actions, characters, fights, moves, scenes, sheets, timers, tokens, turns
from vtt.queries.situations import call_on_map
from vtt.records.log import ActionCall, LogEntry
from vtt.session.opening import create_campaign


class Brawl:
    def __init__(self, campaign):
        self.campaign, self.scene, self.ids = campaign, scenes.add_blank_scene(campaign).id, {}

    def add(self, name, speed, deftness):
        self.ids[name] = who = characters.add_character(self.campaign, "hero", name).id
        for key, value in (("speed", speed), ("deftness", deftness)):
            sheets.type_value(self.campaign, who, key, str(value))
        tokens.place_character(self.campaign, self.scene, who, at(3 * len(self.ids), 1))
        return who

    def join(self, *names):
        fights.join_fight(self.campaign, self.scene, {self.ids[n]: None for n in names}, dice())

    def act(self, name, action, **params):
        call = call_on_map(
            self.campaign, self.scene, ActionCall(action, self.ids[name], None, params)
        )
        actions.resolve_action(self.campaign, self.scene, call, dice())

    @property
    def order(self):
        return self.campaign.fight(self.scene).turns

    def now(self):
        slot = self.order.current
        return f"{self.campaign.sheet(slot.members[0]).name}{slot.score}"

    def play(self, steps):
        seen = []
        for _ in range(steps):
            turns.next_turn(self.campaign, self.scene, dice())
            seen.append(self.now())
        return " ".join(seen)

    def marks(self, name):
        its_turns = turns_by_member(self.order).get(self.ids[name], [])
        marks, owed = chart_actions(
            self.campaign.sheet(self.ids[name]), self.order.round, its_turns
        )
        return [(mark.phase, mark.taken_by) for mark in marks], owed


@pytest.fixture
def brawl(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "abde") as campaign:
        brawl = Brawl(campaign)
        brawl.add("A", 12, 15)
        brawl.add("B", 8, 16)
        brawl.join("A", "B")
        yield brawl


def test_the_count_runs_down_the_deftest_go_first_and_a_round_is_15_seconds(brawl):
    assert f"{brawl.now()} {brawl.play(6)}" == "A12 B8 A8 B6 A4 B3 A12"
    assert (brawl.order.round, brawl.campaign.settings.clock) == (2, 15)


def test_joining_mid_round_gives_the_phases_that_are_left(brawl):
    brawl.play(2)
    brawl.add("C", 12, 20)
    brawl.join("C")
    assert f"{brawl.now()} {brawl.play(9)}" == "A8 C8 B6 C4 A4 B3 C12 A12 C8 B8"


def test_a_daze_takes_the_next_mark_once_however_the_gm_steps(brawl):
    sheets.add_condition(brawl.campaign, [brawl.ids["B"]], "Dazed")
    assert brawl.marks("B") == ([(8, "dazed"), (6, ""), (3, "")], [])
    assert brawl.play(1) == "A8"
    assert log_text(brawl.campaign) == "B is dazed, and misses an action"
    brawl.act("A", "defend")
    turns.previous_turn(brawl.campaign, brawl.scene)
    assert f"{brawl.now()} {brawl.play(2)}" == "A12 A8 B6"
    assert brawl.campaign.sheet(brawl.ids["A"]).value("defending")
    brawl.play(1)
    assert not brawl.campaign.sheet(brawl.ids["A"]).value("defending")


def test_a_long_action_spans_rounds_and_a_daze_delays_it(brawl):
    brawl.act("A", "begin", what="a ritual", actions=4)
    assert brawl.marks("A") == ([(12, ""), (8, "busy"), (4, "busy")], ["busy"])
    sheets.add_condition(brawl.campaign, [brawl.ids["A"]], "Dazed")
    assert brawl.play(5) == "B8 B6 B3 B8 B6"
    assert log_text(brawl.campaign).startswith("A finishes a ritual")
    assert brawl.play(1) == "A4"


def test_rounds_of_a_condition_count_once_a_round_and_new_scores_wait_for_the_next(brawl):
    sheets.add_condition(brawl.campaign, [brawl.ids["A"]], "Cursed", 1)
    sheets.type_value(brawl.campaign, brawl.ids["B"], "speed", "14")
    assert brawl.play(6) == "B8 A8 B6 A4 B3 B14"
    assert brawl.campaign.sheet(brawl.ids["A"]).applied
    brawl.play(6)
    assert not brawl.campaign.sheet(brawl.ids["A"]).applied


def test_the_unconscious_cost_no_keys(brawl):
    sheets.type_value(brawl.campaign, brawl.ids["B"], "hp", "0")
    assert brawl.play(3) == "A8 A4 A12"


def test_two_metres_are_free_and_five_take_the_action(brawl):
    token = brawl.campaign.token_of(brawl.ids["A"], brawl.scene).id

    def move(row):
        return moves.move_tokens(brawl.campaign, {token: at(3, row)})

    assert (move(3), brawl.order.used_by(brawl.order.current.members[0]).spent) == ([], {})
    assert (move(6), brawl.order.used_by(brawl.order.current.members[0]).spent) == (
        [],
        {"action": 1},
    )
    assert log_text(brawl.campaign) == "A moves 5 m down"
    assert move(7) == ["A had 0 m left, and moved 1 m."]
    brawl.play(2)
    brawl.act("A", "defend")
    assert move(10) == ["A had 2 m left, and moved 3 m.", "A had no action left."]


def test_a_long_wait_brings_every_dose_of_poison_until_one_is_shaken_off(brawl):
    brawl.act("A", "afflict", kind="poison")
    timers.move_clock(brawl.campaign, brawl.scene, 150, dice(2, 20, 3, 20))
    sheet = brawl.campaign.sheet(brawl.ids["A"])
    assert (sheet.value("hp"), sheet.applied[0].due) == (25, 180)
    assert [each.title for each in brawl.campaign.newest(LogEntry, 2)] == [
        "A suffers from poison"
    ] * 2
