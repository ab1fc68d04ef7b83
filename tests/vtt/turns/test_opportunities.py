"""Attacks on those who leave, actions at a turn's end, and the moves that actions buy or use."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.errors import Refusal
from rules.loading.trial_run import mistakes_in
from tests.helpers import at, contents, wall_up
from tests.vtt.lab.test_same_as_table import play_both_ways
from tests.vtt.turns.skirmish import game
from vtt.board.leaving import opened_by_move
from vtt.operations import hordes, lights, moves, sheets, tokens
from vtt.operations.opportunities import pass_up, take_opportunity
from vtt.operations.scene_turning import turn_scene
from vtt.queries.allowances import cells_left
from vtt.queries.opportunities import open_opportunities
from vtt.records.log import LogEntry
from vtt.records.scenes import Scene

RULES = """
[fields.reach]
label = "Reach"
default = 1
[fields.fury]
label = "Fury"
type = "flag"
[conditions.prone]
label = "Prone"
[conditions.careful]
label = "Careful"
[actions.strike]
label = "Strike"
target = "required"
costs = { action = 1 }
requires = [{ that = "@distance <= @actor.reach", message = "Too far." }]
steps = [
  { do = "roll", name = "blow", dice = "d2 + 2" },
  { do = "run", action = "harm", with.amount = "@blow" },
]
[[actions.strike.occasions]]
on = "leaving"
reach = "@reach"
when = "not @target.careful"
costs = { parry = 1 }
[actions.lash]
label = "Lash"
when = "@fury"
target = "required"
costs = { parry = 1 }
occasions = [{ on = "turn_end" }]
steps = [{ do = "run", action = "harm", with.amount = "1" }]
[actions.rebuke]
label = "Rebuke"
when = "@count"
target = "required"
costs = { parry = 1 }
occasions = [{ on = "hurt" }]
steps = [{ do = "run", action = "harm", with.amount = "2" }]
[actions.dash]
label = "Dash"
costs = { action = 1 }
moves = 1
steps = [{ do = "say", text = "Runs" }]
[actions.stand]
label = "Stand"
when = "@prone"
moves = "-1 / 2"
steps = [{ do = "condition", name = "prone", remove = true }]
"""


@pytest.fixture
def table(table_of):
    return table_of("move = 5", RULES)


def token(table, who):
    return table.campaign.token_of(who, table.scene)


def move(table, who, *cells):
    start = token(table, who)
    *corners, goal = (at(*cell) for cell in cells)
    stops = [(x - start.x, y - start.y) for x, y in corners]
    return moves.move_tokens(table.campaign, {start.id: goal}, stops=stops)


def offers(table):
    return [each.heading for each in open_opportunities(table.campaign, table.scene)]


def take(table):
    (offer,) = open_opportunities(table.campaign, table.scene)
    take_opportunity(table.campaign, table.scene, offer.opportunity, table.cup)


def test_one_who_is_far_off_by_now_is_struck_for_a_reaction_and_falls_where_it_left(table):
    table.set(table.ann, hp=2)
    table.start()
    assert move(table, table.ann, (2, 3), (2, 7)) == []
    assert offers(table) == ["Ann leaves Ogre 1’s reach"]
    assert table.objections("strike", table.ogre, table.ann) == []
    before = contents(table.campaign)
    take(table)
    assert table.campaign.sheet(table.ann).out
    assert token(table, table.ann).at == at(2, 3)
    assert table.order.spent_any_time == {table.ogre: {"parry": 1}}
    table.campaign.undo()
    assert contents(table.campaign) == before


def test_where_one_left_turns_with_the_scene(table):
    table.set(table.ann, hp=2)
    table.start()
    move(table, table.ann, (2, 3), (2, 7))
    height = table.campaign.get(Scene, table.scene).height
    turn_scene(table.campaign, table.scene, 1)
    assert table.objections("strike", table.ogre, table.ann) == []
    take(table)
    x, y = at(2, 3)
    assert token(table, table.ann).at == (height - y, x)


def test_a_reaction_is_used_once_and_an_offer_lapses(table):
    bob = table.add("Bob", "hero", (4, 2))
    cat = table.add("Cat", "hero", (9, 9))
    table.start({table.ann: 4, bob: 3, cat: 2, table.ogre: 1})
    move(table, table.ann, (0, 2))
    table.next()
    move(table, bob, (6, 2))
    assert offers(table) == ["Ann leaves Ogre 1’s reach", "Bob leaves Ogre 1’s reach"]
    table.next()
    assert offers(table) == ["Bob leaves Ogre 1’s reach"]
    table.campaign.undo()
    table.act("strike", table.ogre, bob)
    assert offers(table) == []
    with pytest.raises(Refusal, match="has passed"):
        take_opportunity(table.campaign, table.scene, table.order.opportunities[0], table.cup)


@pytest.mark.parametrize("initiative", [7, 5])
def test_the_turn_of_a_hidden_creature_does_not_change_when_an_offer_lapses(table, initiative):
    bob = table.add("Bob", "hero", (4, 2))
    cat = table.add("Cat", "hero", (9, 9))
    imp = table.add("Imp", "monster", (9, 2))
    tokens.set_hidden(table.campaign, [token(table, imp).id], True)
    table.start({table.ann: 8, imp: initiative, bob: 6, cat: 4, table.ogre: 2})
    move(table, table.ann, (0, 2))
    while not table.order.acts(bob):
        table.next()
    assert offers(table) == ["Ann leaves Ogre 1’s reach"]
    while not table.order.acts(cat):
        table.next()
    assert offers(table) == []


def give_a_long_reach(table):
    table.set(table.ogre, reach=3)


def darken(table):
    lights.set_sight(table.campaign, table.scene, True)
    with table.campaign.step("Night") as edit:
        edit.put(replace(table.campaign.get(Scene, table.scene), ambient="dark"))


@pytest.mark.parametrize(
    "change",
    [
        give_a_long_reach,
        darken,
        lambda table: table.set(table.ogre, parries=0),
        lambda table: table.set(table.ogre, hp=0),
        lambda table: sheets.add_condition(table.campaign, [table.ann], "careful"),
        lambda table: tokens.set_hidden(table.campaign, [token(table, table.ann).id], True),
        lambda table: wall_up(
            table.campaign, table.campaign.get(Scene, table.scene), (3, 0), (3, 9)
        ),
        lambda table: table.next(),
    ],
)
def test_what_gives_no_attack(table, change):
    table.start()
    change(table)
    move(table, table.ann, (0, 2))
    assert offers(table) == []


def test_the_whole_way_counts_as_a_walk_cell_by_cell_would(table):
    rng = Random(1)
    board = table.campaign.board(table.scene)
    ogre = replace(token(table, table.ogre), x=1000, y=1000, size=2)  # it fills 9 and 10, each way
    steps = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    found = set()
    for reach in (1, 2, 3):
        table.set(table.ogre, reach=reach)
        for _ in range(40):
            cells = [(rng.randint(4, 15), rng.randint(4, 15))]
            way = [at(*cells[0])]
            for across, down in rng.sample(steps, 2):
                for _ in range(rng.randint(1, 6)):
                    cells.append((cells[-1][0] + across, cells[-1][1] + down))
                way.append(at(*cells[-1]))
            near = [max(9 - x, x - 10, 9 - y, y - 10) <= reach for x, y in cells]
            left = [at(*cells[n]) for n in range(len(cells) - 1) if near[n] and not near[n + 1]]
            ann = replace(token(table, table.ann), x=way[0][0], y=way[0][1])
            opened = opened_by_move(board.with_token(ogre), table.campaign.sheet, ann, way)
            assert [each.at for each in opened] == left[:1]
            found.add((near[0], bool(left)))
    assert len(found) == 4


def test_a_turns_end_offers_one_action_and_its_own_turn_gives_them_back(table):
    bob = table.add("Bob", "hero", (9, 9))
    table.set(table.ogre, fury=True, parries=2)
    table.start({table.ann: 3, bob: 2, table.ogre: 1})
    only_then = ["Ogre 1 can do that only once at the end of another’s turn."]
    assert (offers(table), table.objections("lash", table.ogre, bob)) == ([], only_then)
    table.next()
    assert offers(table) == ["Ogre 1, after Ann’s turn"]
    table.act("lash", table.ogre, bob)
    assert (offers(table), table.objections("lash", table.ogre, bob)) == ([], only_then)

    table.next()  # into its own turn, in which the last of the old is still to be had
    (offer,) = open_opportunities(table.campaign, table.scene)
    assert offer.left == (("parry", 1),)
    assert hordes.seize_opportunities(table.campaign, table.scene, table.cup) == [
        "Ogre 1: Lash, Bob"
    ]
    assert table.order.spent_any_time == {}
    table.next()
    assert offers(table) == []
    table.next()
    (offer,) = open_opportunities(table.campaign, table.scene)
    assert offer.left == (("parry", 2),)
    pass_up(table.campaign, table.scene, [offer.opportunity])
    assert offers(table) == []


def test_one_who_is_hurt_can_answer(table):
    table.set(table.ogre, count=1)
    table.start()
    table.act("strike", table.ann, table.ogre)
    assert offers(table) == ["Ann hurts Ogre 1"]
    take(table)
    assert table.value(table.ann, "hp") == 18


def test_a_dash_adds_a_move_and_standing_uses_half_of_one(table):
    sheets.add_condition(table.campaign, [table.ann], "prone")
    table.start()
    move(table, table.ann, (2, 5))
    assert table.objections("stand", table.ann) == ["Ann has only 2 cells left to move."]
    table.act("dash", table.ann)
    assert cells_left(table.campaign, token(table, table.ann)) == 7
    assert table.objections("stand", table.ann) == []
    table.act("stand", table.ann)
    assert cells_left(table.campaign, token(table, table.ann)) == 4
    assert move(table, table.ann, (2, 9)) == []
    table.next(2)
    assert cells_left(table.campaign, token(table, table.ann)) == 5


def test_the_lab_takes_the_same_opportunities_as_the_table_and_stands_up(table):
    """Ann's reach is long and Ogre makes for Bob, who lies just beyond her."""
    moves.move_tokens(table.campaign, {token(table, table.ogre).id: at(8, 2)})
    bob = table.add("Bob", "hero", (12, 2))
    table.set(table.ann, reach=6, parries=1)
    table.set(table.ogre, fury=True, max_hp=40)
    sheets.add_condition(table.campaign, [bob], "prone")
    arena, *_ = play_both_ways(table.campaign, table.scene, 1)
    assert not arena.sheets[bob].value("prone")
    log = [entry.replay.deed for entry in table.campaign.newest(LogEntry, 200) if entry.replay]
    assert {"leaving", "turn_end"} <= {each.occasion for each in log if each}


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('reach = "@reach"', 'reach = "@target.reach"', "no @target here"),
        ('{ on = "turn_end" }', '{ on = "turn_end", reach = 2 }', "has a reach"),
        (
            "costs = { parry = 1 }\n[actions.lash]",
            "costs = { bonus = 1 }\n[actions.lash]",
            "any_time",
        ),
        ("move = 5", "", "no move to add to"),
    ],
)
def test_the_checker_catches_a_misuse(right, wrong, said):
    assert said in " ".join(map(str, mistakes_in(game("move = 5", RULES).replace(right, wrong))))
