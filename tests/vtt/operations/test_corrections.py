import pytest

from rules.actions.cup import Cup
from rules.dice.real_dice import TypedFaces
from rules.errors import Refusal
from tests.helpers import at, contents, dice, log_text, put
from vtt.operations import actions, characters, corrections, sheets, tray_rolls
from vtt.queries.corrections import can_correct, corrected_answers
from vtt.records.log import ActionCall, LogEntry, TrayRoll
from vtt.session.opening import create_campaign


@pytest.fixture
def pair(campaign, scene):
    hero = put(campaign, scene, "Mara", at(0, 0), attack=5)
    return hero.character_id, put(
        campaign, scene, "Ghoul", at(1, 0), "monster", defense=3
    ).character_id


def last(campaign):
    return campaign.newest(LogEntry, 1)[0]


def correct(campaign, place, text, more=""):
    entry = last(campaign)
    known = corrected_answers(entry, {entry.replay.answers[place].key: text})
    corrections.correct_entry(campaign, entry.id, Cup(TypedFaces(more), known=known))
    return entry


def test_a_mistyped_die_is_corrected_as_one_step_and_the_old_entry_stays(campaign, scene, pair):
    actions.resolve_action(campaign, scene.id, ActionCall("attack", *pair), dice(19, 2))
    assert campaign.sheet(pair[1]).value("hp") == -7
    mistaken = contents(campaign)
    old = correct(campaign, 0, "9")
    assert campaign.sheet(pair[1]).value("hp") == 3
    assert campaign.get(LogEntry, old.id).corrected
    campaign.undo()
    assert contents(campaign) == mistaken
    assert last(campaign).undone
    assert can_correct(campaign, campaign.get(LogEntry, old.id))


def test_the_gm_can_change_a_result_and_the_log_says_so(campaign, scene, pair):
    actions.resolve_action(campaign, scene.id, ActionCall("attack", *pair), dice(1, 20))
    correct(campaign, 2, "4")
    assert campaign.sheet(pair[1]).value("hp") == 8
    assert "Damage set to 4 by the GM (the rules gave 0)" in log_text(campaign)
    correct(campaign, 2, "")
    assert campaign.sheet(pair[1]).value("hp") == 12


def test_a_correction_asks_only_for_dice_that_were_never_thrown(campaign, scene, pair):
    call = ActionCall("check", *pair, {"attribute": "magic"})
    actions.resolve_action(campaign, scene.id, call, dice(9, 4))
    correct(campaign, 0, "4", more="2 11")
    assert [answer.text for answer in last(campaign).replay.answers] == ["4", "4", "2", "11", "no"]


def test_an_impossible_correction_changes_nothing(campaign, scene, pair):
    actions.resolve_action(campaign, scene.id, ActionCall("attack", *pair), dice(12, 9))
    before = contents(campaign), last(campaign)
    with pytest.raises(Refusal, match="cannot show 21"):
        correct(campaign, 0, "21")
    assert (contents(campaign), last(campaign)) == before


def test_it_is_offered_until_the_characters_change(campaign, scene, pair):
    actions.resolve_action(campaign, scene.id, ActionCall("attack", *pair), dice(12, 9))
    entry = last(campaign)
    sheets.type_value(campaign, pair[1], "hp", "-1")
    with pytest.raises(Refusal, match="changed"):
        corrections.correct_entry(campaign, entry.id, dice())
    campaign.undo()
    assert can_correct(campaign, entry)


def test_a_tray_roll_can_be_corrected_and_stays_secret(campaign, pair):
    tray_rolls.roll_in_tray(
        campaign, None, TrayRoll("3d6+@attack", pair[0], secret=True), dice(6, 1, 3)
    )
    correct(campaign, 0, "6 1 4")
    assert (last(campaign).title, last(campaign).public) == ("3d6+@attack: 16", False)


def test_a_corrected_wait_moves_the_clock_only_once(tmp_path):
    with create_campaign(tmp_path / "a.campaign", "abde") as campaign:
        hero, *_ = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        actions.resolve_action(campaign, None, ActionCall("task", hero.id), Cup())
        waited = campaign.settings.clock
        entry = last(campaign)
        corrections.correct_entry(campaign, entry.id, Cup(known=entry.replay.answers))
        assert campaign.settings.clock == waited > 0
