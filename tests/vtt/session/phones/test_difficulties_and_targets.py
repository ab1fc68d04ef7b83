"""What a phone makes of a game's file that says nothing of phones."""

import re
from pathlib import Path

import pytest

from tests import own_games
from tests.helpers import at, contents
from tests.vtt.session.phones.rolling_table import RollingTable
from vtt.operations import passages, settings, tokens
from vtt.secrecy.log import players_entries

DONE = {"value": None}
VERDICT = re.compile("≥|against|succe|fail|made it", re.IGNORECASE)
ACTIONS = """
[actions.try]
label = "Try"
success = "@done"
params.need = { label = "Need", default = 4 }
params.bonus = { label = "Bonus" }
steps = [
  ROLL,
  { do = "say", when = "@done", text = "Made it" },
]

[actions.force]
label = "Force"
success = "@tried.success"
params.hard = { label = "Hardness", default = 4 }
steps = [
  { do = "run", name = "tried", action = "try", with.need = "@hard" },
  { do = "branch", test = "@tried.success", then = [{ do = "change", field = "stress", to = 3 }] },
]

[[sheet]]
title = "Deeds"
style = "actions"
"""
ROLLS = [
    '{ do = "roll", name = "done", dice = "d6 + @bonus >= @need" }',
    '{ do = "roll", name = "done", dice = "1d6>=@need" }',
    """{ do = "roll", name = "total", dice = "d6" },
    { do = "let", name = "margin", value = "@total - @need" },
    { do = "let", name = "done", value = "@margin >= 0" }""",
]


@pytest.fixture(params=ROLLS)
def table(request, tmp_path):
    text = (Path(own_games.__file__).parent / "blades" / "system.toml").read_text("utf-8")
    (tmp_path / "own").mkdir()
    text += ACTIONS.replace("ROLL", request.param)
    (tmp_path / "own" / "system.toml").write_text(text, "utf-8")
    table = RollingTable(tmp_path / "own.campaign", str(tmp_path / "own"))
    settings.set_real_dice(table.campaign, "heroes")
    with table.campaign:
        yield table


def test_nothing_is_judged_or_changed_by_a_difficulty_that_nobody_has_set(table):
    form = table.form("try")
    assert form["chance"] == ""
    assert {each["key"]: each["value"] for each in form["params"]}["need"] == ""
    table.roll("try")
    table.throw(6)
    (told,) = players_entries(table.campaign, [table.last_entry])
    words = " ".join(line.text for line in (*told.lines, *table.last_entry.lines))
    assert "6" in words
    assert not VERDICT.search(words)
    assert table.part("result")["verdict"] == ""

    before = contents(table.campaign)
    assert table.roll("force") == {"problem": "Ask the GM for “Hardness”, and set it under Adjust."}
    assert contents(table.campaign) == before
    assert table.roll("force", hard="4") == DONE
    table.throw(6)
    assert table.campaign.sheet(table.hero).value("stress") == 3
    assert "Set by the player: Hardness: 4" in [line.text for line in table.last_entry.lines]


def test_a_thing_is_a_target_only_of_an_action_that_suits_it(tmp_path):
    table = RollingTable(tmp_path / "things.campaign", "outbreak", (), "Stash")
    with table.campaign as campaign:
        scene_id = table.scene.id
        passages.add_passage(campaign, "Stairs up", (scene_id, at(4, 4)), (scene_id, at(6, 6)))
        tokens.place_character(campaign, scene_id, table._add("monster", "Runner"), at(3, 3))

        def listed(action):
            return {each["name"].split()[0] for each in table.form(action)["targets"]}

        assert listed("melee") == {"Firefighter", "Runner"}
        assert listed("loot") - listed("melee") == {"Stash"}
        assert len(table.form("melee")["targets"]) == len(table.form("aid")["targets"]) - 1
