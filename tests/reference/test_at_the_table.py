"""The examples whose effect no command shows, played on the reference's map."""

from contextlib import ExitStack

import pytest

from rules.actions.cup import Cup
from rules.sheets.applied import Applied
from tests.helpers import dice, log_text
from tests.reference.pages import HEADED
from tests.reference.terminal import open_crypt, write_game
from vtt.operations import actions, corrections, fights, moves, sheets, timers, turns, walls
from vtt.queries.situations import call_on_map
from vtt.records.characters import Character
from vtt.records.log import ActionCall, LogEntry
from vtt.records.scenes import Wall


class Crypt:
    def __init__(self, campaign):
        self.campaign = campaign
        self.scene = campaign.current_scene().id

    def id(self, name):
        return next(each.id for each in self.campaign.find(Character) if each.name == name)

    def sheet(self, name):
        return self.campaign.sheet(self.id(name))

    def token(self, name):
        return self.campaign.token_of(self.id(name), self.scene)

    def door(self):
        return next(each for each in self.campaign.find(Wall) if each.kind == "door")

    def give(self, name, *conditions, **values):
        sheet = self.sheet(name).with_conditions(map(Applied, conditions))
        for key, value in values.items():
            sheet = sheet.with_value(key, value)
        sheets.save_sheet(self.campaign, sheet)

    def act(self, actor, action, target=None, faces=()):
        call = ActionCall(action, self.id(actor), target and self.id(target))
        call = call_on_map(self.campaign, self.scene, call)
        actions.resolve_action(self.campaign, self.scene, call, dice(*faces))

    def wait(self, seconds):
        timers.move_clock(self.campaign, self.scene, seconds, Cup())

    def end_fight(self):
        fights.end_fight(self.campaign, self.scene, Cup())

    def next_turn(self, *faces):
        turns.next_turn(self.campaign, self.scene, dice(*faces))


@pytest.fixture
def crypt_with(tmp_path):
    with ExitStack() as stack:

        def crypt(key, more=""):
            write_game(tmp_path, HEADED[key].game + more)
            return Crypt(stack.enter_context(open_crypt(tmp_path)))

        yield crypt


def test_a_timer_runs_out(crypt_with):
    crypt = crypt_with("conditions.KEY.timer")
    crypt.give("Mara", "bleeding")
    crypt.wait(119)
    assert not crypt.sheet("Mara").out
    crypt.wait(1)
    assert crypt.sheet("Mara").out


def test_a_timer_repeats(crypt_with):
    crypt = crypt_with("conditions.KEY.timer.repeats")
    crypt.give("Mara", "poisoned")
    crypt.wait(2 * 3600)
    assert crypt.sheet("Mara").value("hp") == 8


def test_a_night_of_sleep_passes_and_heals(crypt_with):
    crypt = crypt_with("conditions.KEY.waiting")
    crypt.give("Mara", hp=3)
    crypt.act("Mara", "sleep")
    assert (crypt.campaign.settings.clock, crypt.sheet("Mara").value("hp")) == (8 * 3600, 10)


def test_a_condition_resets_its_field(crypt_with):
    crypt = crypt_with("conditions.KEY.resets")
    crypt.give("Tam", "dying", failures=2)
    crypt.act("Mara", "stabilise", "Tam")
    assert crypt.sheet("Tam").value("failures") == 0


def test_the_carried_follow(crypt_with):
    crypt = crypt_with("conditions.KEY.follows")
    crypt.act("Mara", "carry", "Tam")
    moves.step_tokens(crypt.campaign, [crypt.token("Mara").id], 0, -1)
    assert crypt.token("Tam").at == (250, 250)


def test_a_shadow_rises_where_it_is_told_to(crypt_with):
    crypt = crypt_with("spawn.near")
    crypt.act("Goblin 1", "shadow", "Tam")
    assert crypt.token("Shadow of Tam 1").at == (450, 450)
    assert crypt.sheet("Shadow of Tam 1").value("strength") == 2


def test_what_is_spawned_in_a_fight_joins_it_and_a_correction_replaces_it(crypt_with):
    a_die = '\n[[actions.shadow.steps]]\ndo = "roll"\nname = "omen"\ndice = "d6"\n'
    crypt = crypt_with("spawn.near", a_die + '[turns]\ninitiative = "d20"\n')
    before = set(crypt.campaign.fight(crypt.scene).turns.members)
    crypt.act("Goblin 1", "shadow", "Tam", faces=[2])
    first = crypt.id("Shadow of Tam 1")
    assert set(crypt.campaign.fight(crypt.scene).turns.members) == before | {first}

    entry = next(each for each in crypt.campaign.find(LogEntry) if each.replay and each.replay.made)
    corrections.correct_entry(crypt.campaign, entry.id, Cup())
    second = crypt.id("Shadow of Tam 1")
    assert second != first
    assert set(crypt.campaign.fight(crypt.scene).turns.members) == before | {second}
    crypt.end_fight()
    assert crypt.campaign.fight(crypt.scene) is None


def test_what_is_spawned_starts_no_fight(crypt_with):
    crypt = crypt_with("spawn.near")
    crypt.act("Goblin 1", "shadow", "Tam")
    assert crypt.campaign.fight(crypt.scene) is None


def test_the_charmed_change_sides(crypt_with):
    crypt = crypt_with("side")
    crypt.act("Mara", "charm", "Goblin 1")
    assert crypt.campaign.get(Character, crypt.id("Goblin 1")).side == "party"


def test_a_noise_lures(crypt_with):
    crypt = crypt_with("lure")
    crypt.act("Tam", "clatter")
    assert crypt.campaign.board(crypt.scene).distance(*map(crypt.token, ("Tam", "Goblin 2"))) == 1


def test_a_barred_door_is_broken_in(crypt_with):
    crypt = crypt_with("turns.open_door")
    walls.set_barricade(crypt.campaign, crypt.door().id, 3)
    crypt.act("Goblin 3", "break_in", faces=[3])
    assert not crypt.door().open
    crypt.act("Goblin 3", "break_in", faces=[4])
    assert crypt.door().open


def test_a_second_swing_is_harder(crypt_with):
    crypt = crypt_with("@spent")
    crypt.act("Mara", "swing", faces=[14])
    crypt.act("Mara", "swing", faces=[14])
    assert log_text(crypt.campaign).endswith("= 9")


def test_flames_burn_as_a_turn_starts_and_are_beaten_as_it_ends(crypt_with):
    crypt = crypt_with("turns.turn_start")
    crypt.give("Tam", "burning")
    crypt.next_turn()
    assert crypt.sheet("Tam").value("hp") == 8
    crypt.next_turn(14)
    assert not crypt.sheet("Tam").value("burning")


def test_wounds_knit_as_the_clock_moves(crypt_with):
    crypt = crypt_with("turns.time_passes")
    crypt.end_fight()
    crypt.give("Mara", hp=2)
    crypt.wait(3 * 3600)
    assert crypt.sheet("Mara").value("hp") == 5


def test_a_torch_burns_down_outside_a_fight(crypt_with):
    crypt = crypt_with("turns.idle_seconds")
    crypt.end_fight()
    before = crypt.sheet("Mara").value("light")
    crypt.wait(4 * 600)
    assert crypt.sheet("Mara").value("light") == before - 4
