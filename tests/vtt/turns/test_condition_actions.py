"""What conditions run as they begin and end."""

import pytest

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.combat.play import PLAIN
from rules.sheets.sheet import SHARED_ID
from tests.helpers import contents, dice, log_text
from tests.vtt.turns.skirmish import STRIKE, automatic, counting
from vtt.operations import corrections, sheets
from vtt.queries.corrections import corrected_answers
from vtt.records.log import LogEntry

MARKED = (
    '[conditions.marked]\nlabel = "Marked"\nwhen = "@hp < 20"\non_start = "up"\non_end = "down"\n'
    + counting("up")
    + counting("down", 10)
)
SPELL = """
[conditions]
held = { label = "Held", acts = false }
focused = { label = "Focused", on_end = "let_go" }
[actions.hold]
label = "Hold"
target = "required"
steps = [
  { do = "change", field = "holding", to = "@target" },
  { do = "condition", name = "focused", rounds = "1" },
  { do = "condition", name = "held", who = "target" },
]
[actions.shove]
label = "Shove"
target = "required"
steps = [
  { do = "roll", name = "hard", dice = "d6 >= 4" },
  { do = "condition", when = "@hard", name = "focused", who = "target", remove = true },
]
""" + automatic(
    "let_go",
    '{ do = "condition", name = "held", who = "actor.holding", remove = true }',
    '{ do = "change", field = "holding", to = "0" }',
)


def test_they_run_however_the_condition_begins_and_ends_and_are_undone_with_it(table_of):
    table = table_of(more=STRIKE + MARKED)
    campaign, ann = table.campaign, table.ann
    before = contents(campaign)
    sheets.add_condition(campaign, [ann], "marked")
    assert table.value(ann, "count") == 1
    campaign.undo()
    assert contents(campaign) == before
    table.act("strike", table.ogre, ann)
    table.act("strike", table.ogre, ann)
    assert table.value(ann, "count") == 1
    table.set(ann, hp=20)
    assert table.value(ann, "count") == 11
    sheets.add_condition(campaign, [ann], "marked", rounds=1)
    table.start()
    table.next()
    assert table.value(ann, "count") == 22


def test_a_secret_conditions_actions_are_secret(table_of):
    table = table_of(more=MARKED)
    sheets.add_condition(table.campaign, [table.ann], "marked", secret=True)
    sheets.remove_condition(table.campaign, [table.ann], "marked")
    assert table.value(table.ann, "count") == 11
    assert not table.campaign.newest(LogEntry, 9, public=True)
    sheets.add_condition(table.campaign, [table.ann], "marked")
    assert [each.title for each in table.campaign.newest(LogEntry, 9, public=True)] == ["Ann: up"]


def test_an_endless_chain_is_cut(table_of):
    flicker = '[conditions.lit]\nlabel = "Lit"\non_start = "off"\non_end = "on"\n'
    off = automatic("off", '{ do = "condition", name = "lit", remove = true }')
    on = automatic("on", '{ do = "condition", name = "lit" }')
    table = table_of('turn_start = "off"', STRIKE + flicker + off + on)
    sheets.add_condition(table.campaign, [table.ann], "lit")
    assert "Ann: off is not played again" in log_text(table.campaign)
    assert table.lab(1).runs == 1


def test_losing_focus_frees_the_victim_and_a_correction_takes_that_back(table_of):
    table = table_of(more=SPELL)
    imp = table.add("Imp", "monster", (2, 3))
    table.act("hold", table.ann, table.ogre)
    table.act("shove", imp, table.ann, cup=dice(6))
    assert not table.value(table.ogre, "held")
    freeing, shove = table.campaign.newest(LogEntry, 2)
    answers = corrected_answers(shove, {shove.replay.answers[0].key: "1"})
    corrections.correct_entry(table.campaign, shove.id, Cup(known=answers))
    assert table.value(table.ogre, "held")
    assert table.value(table.ann, "holding") == str(table.ogre)
    assert table.campaign.get(LogEntry, freeing.id).corrected


def test_a_hero_throws_real_dice_for_what_an_action_sets_off(table_of):
    save = automatic("up", '{ do = "roll", name = "nerve", dice = "d8" }')
    table = table_of(more=STRIKE + MARKED.replace(counting("up"), save))
    with pytest.raises(Waiting, match="nerve"):
        table.act("strike", table.ogre, table.ann, cup=Cup(real=lambda who: True))
    assert table.value(table.ann, "hp") == 20


def test_in_the_lab_a_spell_ends_with_the_focus(table_of):
    table = table_of(more=STRIKE + SPELL)
    table.add("Imp", "monster", (2, 3))
    table.set(table.ogre, attacks=30)
    table.set(table.ann, attacks=19)
    table.act("hold", table.ann, table.ogre)
    assert table.lab(party_play=PLAIN).wins == {"enemy": 3}  # a sensible Ann would cast it again


def test_in_the_lab_each_fight_starts_from_the_shared_sheet_and_spends_it(table_of):
    fire = STRIKE.replace('"@distance <= 1"', '"@actor.hero and @shared.shot > 0"').replace(
        "steps = [",
        'steps = [{ do = "change", who = "shared", field = "shot", to = "@shared.shot - 1" },',
    )
    table = table_of(more='[shared.fields]\nshot = { label = "Shot" }\n' + fire)
    table.set(table.ann, attacks=7)
    table.set(SHARED_ID, shot=19)
    assert table.lab().wins == {"draw": 3}
    table.set(SHARED_ID, shot=20)
    assert table.lab().wins == {"party": 3}
