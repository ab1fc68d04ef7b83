"""Fighters choose well in a game that gives them no hints, and use nothing that they lack."""

from random import Random

import pytest
from msgspec import structs

from rules.actions.cup import Cup
from rules.actions.waiting import Waiting
from rules.combat.order import Used
from rules.combat.play import PLAIN, SENSIBLE
from tests.helpers import at, wall_up
from tests.vtt.turns.skirmish import Table, game
from vtt.board.turn_plan import Leave, Move
from vtt.operations import hordes
from vtt.queries.hordes import CampaignFighters, advance_in_words, plan_advance, steering_for
from vtt.records.scenes import Scene

REACH = 'requires = [{ that = "@distance <= 1", message = "Too far." }]'
MONSTERS_ONLY = 'when = "not @hero"'


def action(key, *steps, target="required", more=""):
    head = f'[actions.{key}]\nlabel = "{key.title()}"\ntarget = "{target}"\n'
    return f"{head}costs = {{ action = 1 }}\n{more}\nsteps = [{', '.join(steps)}]\n"


def harm(amount):
    return f'{{ do = "run", action = "harm", with = {{ amount = "{amount}" }} }}'


def change(field, to, who="actor", when="1"):
    return f'{{ do = "change", when = "{when}", who = "{who}", field = "{field}", to = "{to}" }}'


HIT = action("hit", harm(4), more=REACH)
MEND = change("hp", "min(@target.max_hp, @target.hp + 12)", "target")


@pytest.fixture
def table_of(tmp_path):
    tables = []

    def make(more, turns="move = 6"):
        tables.append(Table(tmp_path, game(turns, more)))
        return tables[-1]

    yield make
    for each in tables:
        each.campaign.close()


def plan_of(table, who):
    return plan_advance(table.campaign, [table.campaign.token_of(who, table.scene).id])


def deeds(table, who):
    (advance,) = plan_of(table, who)
    return [(act.choice.action, act.target and act.target.who) for act in advance.acts]


def put_at(table, who, cell):
    with table.campaign.step("Place") as edit:
        token = table.campaign.token_of(who, table.scene)
        edit.put(structs.replace(token, x=at(*cell)[0], y=at(*cell)[1]))


def test_it_finishes_the_wounded_and_not_the_nearest(table_of):
    table = table_of(action("shoot", harm(4)))
    far = table.add("Bob", "hero", (6, 2))
    table.set(far, hp=4)
    assert deeds(table, table.ogre) == [("shoot", far)]


def test_it_goes_to_heal_an_ally_about_to_fall_and_says_so(table_of):
    table = table_of(HIT + action("mend", MEND, target="self", more=f"{REACH}\n{MONSTERS_ONLY}"))
    shaman = table.add("Shaman", "monster", (7, 2))
    assert deeds(table, shaman) == [("hit", table.ann)]
    table.set(table.ogre, hp=2)
    plan = plan_of(table, shaman)
    assert advance_in_words(table.campaign, plan) == ["1 of 1 will move.", "Mend on Ogre 1"]
    assert hordes.advance_horde(table.campaign, plan, table.cup) == ["Shaman 1: Mend, Ogre 1"]
    assert table.value(table.ogre, "hp") == 14


def test_nobody_heals_by_hand_or_grants_itself_advantage(table_of):
    amount = 'params.amount = { label = "Amount", default = 12 }'
    edge = 'params.edge = { label = "Edge", type = "choice", choices = ["none", "advantage"] }'
    roll = """{ do = "roll", name = "hit", dice = "if(@edge = 'none', d20, 2d20kh1) > 10" }"""
    swing = action("swing", roll, harm("4 * @hit"), more=f'{edge}\nsuccess = "@hit"')
    table = table_of(swing + action("mend", MEND, target="self", more=amount))
    table.set(table.ogre, hp=2)
    (advance,) = plan_of(table, table.ogre)
    assert [(act.choice.action, act.choice.params) for act in advance.acts] == [("swing", {})]


@pytest.mark.parametrize(
    ("rounds", "imps", "best"), [(1, 0, "hit"), (1, 3, "daze"), (3, 0, "daze")]
)
def test_it_disables_when_that_spares_more_than_a_blow(table_of, rounds, imps, best):
    works = '{ do = "roll", name = "works", dice = "d4 > 1" }'
    what = f'who = "target", name = "dazed", rounds = {rounds}'
    put_on = f'{{ do = "condition", when = "@works", {what} }}'
    dazed = '[conditions.dazed]\nlabel = "Dazed"\nacts = false\n'
    table = table_of(HIT + dazed + action("daze", works, put_on, more=MONSTERS_ONLY))
    for row in range(imps):
        table.add(f"Imp {row}", "monster", (1, 1 + row))
    assert deeds(table, table.ogre) == [(best, table.ann)]


def test_it_uses_an_area_only_where_that_pays(table_of):
    blast = action("blast", change("hp", "@target.hp - 3", "target"), more="area = { radius = 1 }")
    table = table_of(action("shoot", harm(4)) + blast)
    put_at(table, table.ogre, (9, 2))
    assert deeds(table, table.ogre)[0][0] == "shoot"
    table.add("Bob", "hero", (2, 3))
    assert deeds(table, table.ogre)[0][0] == "blast"
    table.add("Imp", "monster", (1, 2))
    table.add("Elf", "monster", (1, 3))
    assert deeds(table, table.ogre)[0][0] == "shoot"


def test_it_reloads_with_no_hint(table_of):
    loaded = 'requires = [{ that = "@actor.count", message = "Empty." }]'
    shoot = action("shoot", harm(9), change("count", "@actor.count - 1"), more=loaded)
    table = table_of(HIT + shoot + action("wind", change("count", 3), target="none"))
    assert deeds(table, table.ogre) == [("wind", None)]
    table.set(table.ogre, count=1)
    assert deeds(table, table.ogre) == [("shoot", table.ann)]


@pytest.mark.parametrize(("victim", "spends"), [("ann", False), ("ogre", True)])
def test_a_horde_spends_its_own_luck_and_never_a_heros(table_of, victim, spends):
    offer = '{ do = "choose", name = "luck", wait = false, options = ["Spend"] }'
    pay = change("count", "@target.count - 1", "target", when="@luck")
    big = action("smash", offer, pay, harm("if(@luck, 0, 20)"))
    table = table_of(big)
    table.set(table.ann, count=1)
    table.set(table.ogre, count=1)
    target = getattr(table, victim)
    ogres = steering_for(table.campaign, [table.campaign.token_of(table.ogre, table.scene)])
    with table.cup.guided_by(ogres.guide):
        table.act("smash", table.ann + table.ogre - target, target)
    assert (table.value(target, "count"), table.value(target, "hp")) == (
        (0, 20) if spends else (1, 0)
    )


def test_a_horde_makes_its_own_choice_and_asks_for_a_heros(table_of):
    mine = '{ do = "choose", name = "how", options = ["Soft", "Hard"] }'
    theirs = '{ do = "choose", name = "way", by = "target", options = ["Duck", "Jump"] }'
    table = table_of(action("smash", mine, theirs, harm("if(@how = 'Hard', 6, 1)")))
    cup = Cup(Random(0).choice, asks_choices=True)
    plan = plan_of(table, table.ogre)
    with pytest.raises(Waiting) as asked:
        hordes.advance_horde(table.campaign, plan, cup)
    assert asked.value.request.who.name == "Ann"
    cup.tell(asked.value, "Duck")
    cup.rewind()
    hordes.advance_horde(table.campaign, plan, cup)
    assert table.value(table.ann, "hp") == 14


def behind_a_doorway(table):
    """Ann is in a room whose one gap is east of (5, 2), and three enemies are far beyond it."""
    scene = table.campaign.get(Scene, table.scene)
    wall_up(table.campaign, scene, (6, 0), (6, 2))
    wall_up(table.campaign, scene, (6, 3), (6, 40))
    put_at(table, table.ogre, (16, 2))
    return [table.add(f"Imp {row}", "monster", (16, row)) for row in (1, 3)]


def test_the_outnumbered_hold_a_doorway_and_the_many_come(table_of):
    table = table_of(HIT)
    behind_a_doorway(table)
    (advance,) = plan_of(table, table.ann)
    assert (advance.plan.aim, advance.way[-1]) == ("hold", at(5, 2))
    table.set(table.ann, max_hp=75)  # enough for them one by one, and not for all at once
    assert table.lab(4).wins == {"party": 4}
    assert table.lab(4, party_play=PLAIN).wins == {"enemy": 4}


def test_nobody_waits_in_a_doorway_to_be_shot(table_of):
    table = table_of(HIT + action("shoot", harm(1), more=MONSTERS_ONLY))
    behind_a_doorway(table)
    assert plan_of(table, table.ann)[0].plan.aim == "advance"


@pytest.mark.parametrize("style", [PLAIN, SENSIBLE])
def test_the_fallen_do_not_stop_up_a_corridor(table_of, style):
    table = table_of(HIT + '[conditions.down]\nlabel = "Down"\nwhen = "@hp <= 8"\nacts = false\n')
    wall_up(
        table.campaign, table.campaign.get(Scene, table.scene), (30, 2), (2, 2), (2, 3), (30, 3)
    )
    table.add("Imp", "monster", (4, 2))
    table.set(table.ann, max_hp=99)
    assert table.lab(2, party_play=style).wins == {"party": 2}


@pytest.mark.parametrize("cornered", [False, True])
def test_one_who_flees_leaves_unless_it_is_cornered(table_of, cornered):
    table = table_of(HIT)
    campaign = table.campaign
    if cornered:
        wall_up(campaign, campaign.get(Scene, table.scene), (2, 2), (4, 2), (4, 3), (2, 3))
    token = campaign.token_of(table.ogre, table.scene)
    planner = steering_for(campaign, [token]).planner
    fighters = CampaignFighters(campaign, table.scene)
    plans = planner.plan(fighters, [(token, Used(0))], fleeing=True)
    kinds = [type(each) for each in planner.carry_out(plans, fighters)]
    assert (kinds == [Move, Leave]) != cornered
    assert (plans[0].aim == "flee") != cornered
