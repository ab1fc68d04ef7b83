"""Moves that stop at a tripwire, and go on."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.errors import Refusal
from tests.helpers import at, contents, dice
from tests.vtt.zones.webs import box, circle
from vtt.board.reach import reach_of
from vtt.operations import (
    lights,
    moves,
    passages,
    scene_turning,
    scenes,
    tokens,
    travel,
    tripwires,
    walls,
    zones,
)
from vtt.operations.hordes import advance_horde
from vtt.queries.hordes import plan_advance
from vtt.records.characters import Character
from vtt.records.scenes import FogTile
from vtt.records.tripwires import Harm
from vtt.session.opening import open_campaign


def test_a_move_waits_where_it_enters_outlasts_a_restart_and_is_undone(pits):
    hero = pits.place("Fighter", 1, 2)
    pit = pits.lay(box(4, 1, 4, 3), harm=Harm(damage="d6"), reveals=True)
    before, hp = contents(pits.campaign), pits.hp(hero)
    pits.move(hero, 7, 2)
    assert (pits.cell(hero), pits.hp(hero), pits.zone(pit).hidden) == ((4, 2), hp, True)
    with pytest.raises(Refusal, match="waits at Place"):
        moves.step_tokens(pits.campaign, [pits.token(hero).id], 1, 0)

    pits.campaign.close()
    pits.campaign = open_campaign(pits.campaign.path)
    pits.spring(5)
    assert (pits.cell(hero), pits.hp(hero), pits.halts) == ((4, 2), hp - 5, ())
    assert not (pits.zone(pit).hidden or pits.zone(pit).tripwire.armed)
    pits.campaign.undo()
    pits.let_pass()
    assert (pits.cell(hero), pits.hp(hero), pits.halts) == ((7, 2), hp, ())
    assert pits.zone(pit).hidden and pits.zone(pit).tripwire.armed
    pits.campaign.undo()
    pits.campaign.undo()
    assert contents(pits.campaign) == before


@pytest.mark.parametrize("diagonal", ["one", "alternate"])
def test_a_move_that_is_let_pass_ends_costs_and_reads_as_one_that_met_nothing(make_pits, diagonal):
    rng = Random(diagonal)
    plain, trapped = tables = make_pits("audnd"), make_pits("audnd")
    for table in tables:
        scenes.set_grid(
            table.campaign, table.scene.id, replace(table.scene.grid, diagonal=diagonal)
        )
        hero = table.place(table.first("hero"), 0, 0)
        table.fight(hero, table.place(table.first("monster"), 12, 2))
    for shape in box(3, 0, 3, 11), circle(4, 6, 1.5), box(0, 8, 7, 8):
        trapped.lay(shape)
    halts = 0
    for _ in range(12):
        goal = rng.randrange(8), rng.randrange(12)
        for table in tables:
            table.move(hero, *goal)
        while trapped.halts:
            halts += 1
            trapped.let_pass()
        assert trapped.cell(hero) == goal
        assert trapped.order.used_by(hero) == plain.order.used_by(hero)
        assert trapped.told == plain.told
    assert halts > 10 and "moves" in plain.told


def test_nothing_is_explored_beyond_the_stop_and_a_door_that_shuts_ends_the_move(make_pits):
    stopped, halted = tables = make_pits("d20"), make_pits("d20")
    for table in tables:
        campaign = table.campaign
        with campaign.step("Forget") as edit:
            edit.delete(*campaign.find(FogTile))
        hero = table.place("Fighter", 1, 5)
        lights.set_sight(campaign, table.scene.id, True)
        walls.swing_door(campaign, table.door.id)
    halted.lay(box(3, 5, 3, 5))
    stopped.move(hero, 3, 5)
    halted.move(hero, 12, 5)

    def explored(table):
        return {(each.across, each.down): each.states for each in table.campaign.find(FogTile)}

    assert explored(halted) == explored(stopped) != {}
    halted.let_pass()
    assert explored(halted) != explored(stopped)
    halted.campaign.undo()
    walls.swing_door(halted.campaign, halted.door.id)
    halted.let_pass()
    assert (halted.cell(hero), halted.halts) == ((3, 5), ())


def test_a_circle_does_not_reach_through_a_wall(pits):
    hero = pits.place("Fighter", 7, 0)
    pits.lay(circle(8, 2, 3))
    pits.move(hero, 7, 3)
    assert (pits.cell(hero), pits.halts) == ((7, 3), ())


def test_a_group_halts_together_and_each_is_caught_in_turn(pits):
    first, beside, last = (
        pits.place(*each) for each in (("Fighter", 2, 2), ("Archer", 2, 3), ("Thief", 0, 2))
    )
    party = first, beside, last
    hp = [pits.hp(each) for each in party]
    pits.lay(box(4, 2, 4, 3), harm=Harm(damage="d4"), once=False, stops=False)
    pits.march({first: (7, 2), beside: (7, 3), last: (5, 2)})
    assert [pits.cell(each) for each in party] == [(4, 2), (4, 3), (2, 2)]
    pits.spring(1, 2)
    assert [pits.cell(each) for each in party] == [(6, 2), (6, 3), (4, 2)]
    pits.spring(3)
    assert [pits.cell(each) for each in party] == [(7, 2), (7, 3), (5, 2)]
    assert [was - pits.hp(each) for was, each in zip(hp, party, strict=True)] == [1, 2, 3]

    pits.march({first: (2, 2), beside: (2, 3), last: (0, 2)})
    pits.let_pass()  # once, for all of them
    assert ([pits.cell(each) for each in party], pits.halts) == ([(2, 2), (2, 3), (0, 2)], ())


def test_two_places_on_one_cell_are_answered_in_turn_and_the_felled_go_no_further(pits):
    hero = pits.place("Fighter", 1, 2)
    pits.lay(box(3, 2, 3, 2))
    pits.lay(box(3, 0, 5, 4), harm=Harm(damage="99"), stops=False)
    pits.move(hero, 7, 2)
    pits.let_pass()
    assert (pits.cell(hero), len(pits.halts)) == ((3, 2), 1)
    pits.spring()
    assert (pits.cell(hero), pits.halts) == ((3, 2), ())


@pytest.mark.parametrize(
    ("changes", "halts"),
    [
        ({}, [True, False]),
        ({"whom": "monsters"}, [False, True]),
        ({"whom": "all"}, [True, True]),
        ({"whom": "all", "armed": False}, [False, False]),
    ],
)
def test_it_is_for_whom_it_is_set(pits, changes, halts):
    pits.lay(box(3, 0, 3, 9), **changes)
    movers = pits.place("Fighter", 1, 1), pits.place("Wolf", 1, 2)
    for row, who in enumerate(movers, 1):
        pits.move(who, 6, row)
    assert [pits.cell(each)[0] == 3 for each in movers] == halts


def test_a_halt_goes_with_its_token_or_its_place_and_turns_with_its_scene(pits):
    campaign, hero = pits.campaign, pits.place("Fighter", 1, 2)
    pit = pits.lay(box(4, 2, 4, 2))
    pits.move(hero, 7, 2)
    for overtake in (
        lambda: pits.move(hero, 2, 2),
        lambda: zones.delete_zone(campaign, pit),
        lambda: tokens.delete_tokens(campaign, [pits.token(hero).id]),
        lambda: scenes.delete_scenes(campaign, [pits.scene.id]),
    ):
        overtake()
        assert pits.halts == ()
        campaign.undo()
    scene_turning.turn_scene(campaign, pits.scene.id, 2)
    pits.let_pass()
    scene_turning.turn_scene(campaign, pits.scene.id, 2)
    assert (pits.cell(hero), pits.halts) == ((7, 2), ())


def test_one_who_comes_by_stairs_or_is_lifted_is_caught_only_where_it_lands(pits):
    campaign, hero = pits.campaign, pits.place("Fighter", 1, 2)
    pits.lay(box(3, 0, 3, 9))
    cellar = pits.lay(box(9, 0, 15, 11))
    pits.walk(hero, 5, 2, lifted=True)
    assert pits.halts == ()
    ends = ((pits.scene.id, at(*cell)) for cell in ((6, 2), (12, 2)))
    stairs = passages.add_passage(campaign, "Portal", *ends)
    travel.take_passage(campaign, stairs.entrance.id, [pits.token(hero).id], dice())
    assert [each.trips[0].zone_id for each in pits.halts] == [cellar]
    pits.let_pass()
    assert pits.halts == ()


def test_ground_slows_only_once_it_is_sprung_and_until_it_is_armed_again(pits):
    hero = pits.place("Fighter", 0, 2)
    pits.fight(hero, pits.place("Brigand", 12, 2))

    def reach():
        return reach_of(pits.board, pits.token(hero), 6).cells

    free = reach()
    mud = pits.lay(box(2, 0, 3, 11), slows=True, stops=False, once=False)
    assert reach() == free
    pits.move(hero, 4, 2)
    pits.spring()
    assert (pits.cell(hero), pits.order.used_by(hero).moved) == ((4, 2), 6)
    pits.move(hero, 0, 2)
    assert pits.halts == () and reach() != free
    tripwires.change_tripwire(pits.campaign, mud, armed=True)
    assert reach() == free


@pytest.mark.parametrize("fighting", [True, False])
def test_a_horde_s_turn_waits_and_then_ends_as_if_nothing_were_there(make_pits, fighting):
    plain, trapped = tables = make_pits("d20"), make_pits("d20")
    for table in tables:
        hero = table.place("Fighter", 6, 5)
        horde = [table.place("Brigand", 2, row) for row in (4, 5, 6)]
        with table.campaign.step("Make a horde") as edit:
            edit.put(*(replace(table.campaign.get(Character, each), horde=1) for each in horde))
        if fighting:
            table.fight(*horde, hero)
    trapped.lay(box(4, 0, 4, 11), whom="monsters")
    for table in tables:
        plan = plan_advance(table.campaign, [table.token(each).id for each in horde])
        advance_horde(table.campaign, plan, dice(*[1] * 3))
    assert sorted(trapped.cell(each)[0] for each in horde) == [2, 2, 4]
    assert "3 attacks" in trapped.let_pass(1, 1, 1)[0]
    assert trapped.halts == ()
    assert [trapped.cell(each) for each in horde] == [plain.cell(each) for each in horde]


def test_a_trap_that_kills_the_first_of_a_horde_lets_the_rest_go_on(pits):
    pits.place("Fighter", 6, 5)
    horde = [pits.place("Brigand", 2, row) for row in (4, 5, 6)]
    pits.lay(box(4, 0, 4, 11), whom="monsters", harm=Harm(damage="99"))
    pits.advance(*horde)
    assert "0 of 2 attacks" in pits.spring(1, 1)[0]
    assert [pits.cell(each)[0] for each in horde if pits.sheet(each).stopped_by] == [4]


@pytest.mark.parametrize("is_trapped", [False, True])
def test_a_walk_to_the_stairs_is_paid_for_and_needs_no_room_at_their_foot(pits, is_trapped):
    campaign, cellar = pits.campaign, scenes.add_blank_scene(pits.campaign)
    hero, foe = pits.place("Fighter", 1, 2), pits.place("Brigand", 5, 2)
    stairs = passages.add_passage(
        campaign, "Stairs down", (pits.scene.id, at(6, 2)), (cellar.id, at(1, 1))
    )
    pits.fight(hero, foe)
    if is_trapped:
        pits.lay(box(3, 0, 3, 5))
    said = travel.take_passage(campaign, stairs.entrance.id, [pits.token(hero).id], dice())
    said += pits.let_pass() if is_trapped else []
    assert said == [] and campaign.token_of(hero, cellar.id)
    assert pits.order.used_by(hero).moved == 4 + 1
