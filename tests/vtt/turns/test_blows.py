"""An action of several blows, each at its own target."""

from itertools import product

import pytest

from rules.actions.odds import action_odds
from rules.loading.trial_run import mistakes_in
from tests.helpers import at, contents, dice, log_text, reveal, wall_up
from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.turns.skirmish import game
from vtt.operations import actions, corrections, moves, tokens
from vtt.queries.corrections import corrected_answers
from vtt.queries.opportunities import open_opportunities
from vtt.queries.situations import attempt_of, calls_on_each, objections
from vtt.records.log import ActionCall, LogEntry
from vtt.records.scenes import Scene

RULES = """
[fields.limbs]
label = "Limbs"
type = "list"
default = [{ name = "Bite", reach = 2 }, { name = "Claw" }]
fields.name = { label = "Name", type = "text" }
fields.reach = { label = "Reach", default = 1 }
[actions.strike]
label = "Strike"
target = "required"
costs = { action = 1 }
params.limb = { label = "Limb", type = "item", of = "limbs" }
requires = [{ that = "@distance <= @limb.reach", message = "{@target} is beyond {@limb}." }]
steps = [
  { do = "roll", name = "blow", dice = "d4" },
  { do = "run", action = "harm", with.amount = "@blow" },
]
[actions.maul]
label = "Maul"
target = "required"
costs = { action = 1 }
[[actions.maul.steps]]
do = "each"
of = "split('Bite, Claw 2')"
as = "part"
aimed = true
steps = [{ do = "run", action = "strike", with.limb = "@part.what" }]
"""


@pytest.fixture
def table(table_of):
    table = table_of("move = 5", RULES)
    table.bob = table.add("Bob", "hero", (4, 2))
    return table


def start(table):
    table.start({table.ogre: 3, table.ann: 2, table.bob: 1})


def maul_at(table, *targets):
    call = ActionCall("maul", table.ogre, targets[0])
    (call,) = calls_on_each(table.campaign, table.scene, call, targets[1:])
    return call


def life(table):
    return table.value(table.ann, "hp"), table.value(table.bob, "hp")


def put(table, who, cell):
    moves.move_tokens(table.campaign, {table.campaign.token_of(who, table.scene).id: at(*cell)})


def test_blows_go_to_the_targets_in_turn_as_one_entry_that_can_be_corrected(table):
    start(table)
    before = contents(table.campaign)
    entries = len(table.campaign.find(LogEntry))
    actions.resolve_action(
        table.campaign, table.scene, maul_at(table, table.ann, table.bob), dice(1, 2, 4)
    )
    assert life(table) == (19, 14)
    (entry,) = table.campaign.find(LogEntry)[entries:]
    cup = type(table.cup)(known=corrected_answers(entry, {f"{table.ogre}/blow (Claw 1)/1": "3"}))
    corrections.correct_entry(table.campaign, entry.id, cup)
    assert life(table) == (19, 13)
    table.campaign.undo()
    table.campaign.undo()
    assert contents(table.campaign) == before


def test_the_rest_go_on_to_another_once_the_target_has_fallen(table):
    table.set(table.ann, hp=3)
    table.act("maul", table.ogre, table.ann, cup=dice(4, 1, 2))
    assert life(table) == (-1, 17)


def test_blows_that_find_nobody_are_kept_for_after_a_move(table):
    table.set(table.ann, hp=3)
    put(table, table.bob, (7, 2))
    start(table)
    table.act("maul", table.ogre, table.ann, cup=dice(4))
    assert [each.name for each in open_opportunities(table.campaign, table.scene)] == ["Claw"] * 2
    put(table, table.ogre, (6, 2))
    claw = ActionCall("strike", table.ogre, table.bob, {"limb": ["Claw"]})
    for objected in (False, False, True):
        (call,) = calls_on_each(table.campaign, table.scene, claw, ())
        assert bool(objections(table.campaign, table.scene, call)) == objected
        actions.resolve_action(table.campaign, table.scene, call, table.cup)


def test_one_blow_that_is_made_alone_leaves_the_rest_to_follow(table):
    start(table)
    table.act("strike", table.ogre, table.ann)
    assert [each.name for each in open_opportunities(table.campaign, table.scene)] == ["Claw"] * 2
    assert table.objections("strike", table.ogre, table.bob) == [
        "Ogre 1 has no action left this turn."
    ]
    table.next()
    assert open_opportunities(table.campaign, table.scene) == []


def test_each_blow_is_held_to_its_own_reach_and_to_the_walls(table):
    def firsts(call):
        return [each.targets[0].name for each in attempt_of(table.campaign, call).blows]

    def against(call):
        return objections(table.campaign, table.scene, call)

    put(table, table.ann, (1, 2))
    assert (firsts(maul_at(table, table.ann)), against(maul_at(table, table.ann))) == (
        ["Ann", "Bob", "Bob"],
        [],
    )
    assert against(maul_at(table, table.bob, table.ann)) == ["Ann is beyond Claw."]
    assert against(maul_at(table, *[table.bob] * 4)) == ["Maul has only 3 attacks."]
    put(table, table.ann, (0, 2))
    assert firsts(maul_at(table, table.ann)) == ["Ann"] * 3
    assert against(maul_at(table, table.ann)) == ["Ann is beyond Bite.", "Ann is beyond Claw."]
    put(table, table.ann, (2, 2))
    wall_up(table.campaign, table.campaign.get(Scene, table.scene), (4, 0), (4, 9))
    assert against(maul_at(table, table.ann, table.bob)) == ["A wall is between Ogre 1 and Bob."]


def test_the_odds_are_those_of_every_throw_of_the_blows_at_the_target(table):
    table.set(table.ann, hp=5)
    odds = action_odds(attempt_of(table.campaign, maul_at(table, table.ann, table.ann, table.bob)))
    dealt = [a + b for a, b in product(range(1, 5), repeat=2)]
    assert odds.exact
    assert odds.kill == pytest.approx(sum(each >= 5 for each in dealt) / 16)
    odds = action_odds(attempt_of(table.campaign, maul_at(table, table.ann)))
    dealt = [a + b + (c if a + b < 5 else 0) for a, b, c in product(range(1, 5), repeat=3)]
    assert odds.damage.mean == pytest.approx(sum(dealt) / 64)


def test_the_players_are_told_nothing_of_a_blow_at_the_unseen(table):
    reveal(table.campaign, table.campaign.get(Scene, table.scene), (0, 0), (900, 900))
    tokens.set_hidden(table.campaign, [table.campaign.token_of(table.bob, table.scene).id], True)
    call = maul_at(table, table.ann, table.bob, table.ann)
    actions.resolve_action(table.campaign, table.scene, call, dice(1, 4, 2))
    (entry,) = table.campaign.newest(LogEntry, 1)
    told = " ".join(line.public for line in entry.replay.retold)
    assert "Bob" in log_text(table.campaign)
    assert (entry.public, "rolls 2" in told, "4" in told, "Bob" in told) == (
        True,
        True,
        False,
        False,
    )


def test_the_lab_turns_its_blows_as_the_table_does(table):
    table.set(table.ogre, max_hp=90)
    table.set(table.ann, max_hp=4)
    arena, *_ = play_both_ways(table.campaign, table.scene, 1)
    assert arena.winner == "enemy"
    replays = [each.replay for each in table.campaign.find(LogEntry) if each.replay]
    changed = [
        [who for who in each.before if each.before[who] != each.after[who]] for each in replays
    ]
    assert [table.ann, table.bob] in changed


def test_the_checker_catches_an_aimed_loop_with_no_target():
    text = game("", RULES.replace('"Maul"\ntarget = "required"', '"Maul"'))
    assert "An aimed loop needs target" in " ".join(map(str, mistakes_in(text)))
