"""Real dice at the card: a burst or a hit in one line, and the GM's dice left to the program."""

import pytest

from tests.helpers import contents, log_text
from vtt.records.log import LogEntry


def rolls(gm):
    """Who made each roll of the last action, its text, and whose dice they were."""
    entry = next(each for each in gm.campaign.newest(LogEntry, 5) if each.replay)
    thrown = (each for each in entry.replay.answers if not (each.is_ruling or each.options))
    return [(each.label, each.text, each.by) for each in thrown]


@pytest.fixture
def gunfight(table_of):
    gm = table_of("biohazard", Officer=[(1, 1)], Looter=[(4, 1)])
    gm.click((1, 1))
    return gm


@pytest.fixture
def duel(table_of):
    gm = table_of("abde", Knight=[(1, 1)], Bandit=[(2, 1)])
    gm.click((1, 1))
    return gm


def test_a_burst_is_two_lines_and_a_die_of_it_can_be_corrected(gunfight):
    gm = gunfight
    gm.command("players roll real")
    gm.act((4, 1))
    prompt = gm.card.prompt
    assert "2 × d20 (to hit), then d100s (body area)" in prompt.following.text()
    gm.type("8 9 3")
    assert prompt.echo.text().endswith("Then to hit 9 3")
    gm.press("Return")
    assert prompt.echo.text().startswith("Already typed: to hit 9 3")
    gm.type("81 51", "Return")
    assert [(label.removeprefix("Officer, "), text) for label, text, _ in rolls(gm)] == [
        ("bullet 1, to hit", "8"),
        ("bullet 1, body area", "81"),
        ("bullet 2, to hit", "9"),
        ("bullet 3, to hit", "3"),
        ("bullet 3, body area", "51"),
    ]
    gm.press("E")
    gm.type("10", "Return")
    assert [text for _, text, _ in rolls(gm)] == ["10", "9", "3", "51"]


def test_the_players_are_shown_only_the_roll_that_is_waited_for(gunfight):
    gm = gunfight
    shown = []
    gm.window.live.awaited.connect(lambda waiting: shown.append(getattr(waiting, "words", "")))
    gm.act((4, 1))
    gm.type("8 9 3", "Return")
    assert shown == [
        "Officer, bullet 1, to hit: d20, 8 or under",
        "Officer, bullet 1, body area: d100",
    ]


def test_escape_forgets_the_dice_typed_ahead(gunfight):
    gm = gunfight
    before = contents(gm.campaign)
    gm.act((4, 1))
    gm.type("8 9 3", "Return", "Esc")
    assert contents(gm.campaign) == before
    gm.act((4, 1))
    gm.type("10", "Return")
    assert gm.card.prompt.waiting.request.label == "bullet 2, to hit"


@pytest.mark.parametrize("setting", ["program rolls for all", "players roll real"])
def test_a_heavy_hit_is_one_line_and_the_monster_s_test_is_rolled(duel, setting):
    gm = duel
    gm.command(setting)
    gm.act((2, 1))
    gm.type("1 30 1 1 1 1 1 1", "Return")
    assert [(label, by) for label, _, by in rolls(gm)] == [
        ("Knight, to hit", "table"),
        ("Bandit 1, Health", "program"),
        ("Knight, location", "table"),
        ("Knight, damage", "table"),
    ]
    assert "6 damage to the chest" in log_text(gm.campaign)


def test_the_gm_is_told_of_the_dice_that_a_miss_leaves_over(duel):
    gm = duel
    gm.act((2, 1))
    gm.type("19 30 2 5", "Return")
    assert gm.message == "Not needed: location 30; damage 2 5"
    assert "Typed, but not needed: location 30; damage 2 5" in log_text(gm.campaign)


@pytest.mark.parametrize("setting", ["program rolls for all", "players roll real"])
def test_ctrl_enter_asks_for_the_monster_s_dice_too(duel, setting):
    gm = duel
    gm.command(setting)
    gm.act((2, 1))
    gm.press("Ctrl+Return")
    gm.type("1 30 1 1 1 1 1 1", "Return")
    assert gm.card.prompt.waiting.request.who.name == "Bandit 1"
    gm.type("11", "Return")
    assert {by for _, _, by in rolls(gm)} == {"table"}


def test_a_correction_asks_for_the_hero_s_new_dice_and_rolls_the_monster_s(duel):
    gm = duel
    gm.act((2, 1))
    gm.type("14", "Return")
    gm.press("E")
    gm.type("1", "Return")
    gm.come_back()
    gm.type("30 1 1 1 1 1 1", "Return")
    assert [by for _, _, by in rolls(gm)] == ["corrected", "program", "table", "table"]


def test_a_number_typed_on_a_monster_s_card_is_its_die(duel):
    gm = duel
    gm.click((2, 1))
    gm.act((1, 1))
    gm.type("4 30 1", "Return")
    assert [text for _, text, _ in rolls(gm)] == ["4", "30", "1"]
