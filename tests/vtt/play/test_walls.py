"""No engagement, nearness, blast or shot across what stops it."""

from random import Random

import pytest

from rules.actions.odds import action_odds
from tests.helpers import at, log_text, wall_up
from vtt.geometry.grid import Grid
from vtt.operations import moves, scenes, tokens, walls
from vtt.queries.timers import fallen_due
from vtt.records.log import LogEntry

# By game, a monster.
MONSTERS = {
    "ava": "Cutthroat",
    "biohazard": "Walker",
    "outbreak": "Shambler",
    "audnd": "Zombie",
    "abde": "Goblin",
}
ROWS = {"wall": 2, "door": 5, "window": 8, "fence": 10}


def test_a_zombie_behind_a_wall_is_in_melee_with_nobody(rooms):
    hero = rooms.place("Marksman", 7, 2)
    rooms.place("Zombie", 8, 2)
    far = rooms.place("Zombie", 1, 9)
    rooms.fight(hero, far)
    assert rooms.attempt("attack", hero, far).scope.find("weapon") == "pistol"
    assert rooms.objections("attack", hero, far) == rooms.objections("grenade", hero, far) == []
    assert (rooms.plans(), rooms.cells_left(hero)) == ({}, 6)


def test_an_exchange_beside_an_unseen_zombie_s_wall_is_told_to_the_players(rooms):
    hero = rooms.place("Fireman", 7, 2)
    tokens.set_hidden(rooms.campaign, [rooms.token(rooms.place("Zombie", 8, 2)).id], True)
    foe = rooms.place("Zombie", 6, 2)
    rooms.fight(hero, foe)
    assert rooms.plans()[hero].targets == (foe,)
    rooms.exchange((hero, foe, "axe"), (foe, hero, "claws"), faces=(99, 99))
    told = rooms.campaign.newest(LogEntry, 2, public=True)
    assert "A melee exchange" in [each.title for each in told]


@pytest.mark.parametrize(
    ("barrier", "stopped"),
    [
        ("wall", {"knife", "grapple", "pistol", "grenade"}),
        ("door", {"knife", "grapple", "pistol", "grenade"}),
        ("window", {"knife", "grapple", "grenade"}),
        ("fence", {"knife", "grapple"}),
    ],
)
def test_each_barrier_stops_what_it_should(rooms, barrier, stopped):
    hero = rooms.place("Marksman", 7, ROWS[barrier])
    foe = rooms.place("Zombie", 8, ROWS[barrier])
    found = {each for each in ("grapple", "grenade") if rooms.objections(each, hero, foe)}
    found |= {
        each for each in ("knife", "pistol") if rooms.objections("attack", hero, foe, weapon=each)
    }
    assert found == stopped


def test_an_open_door_stops_nothing_and_the_gm_can_overrule_a_shut_one(rooms):
    hero, foe = rooms.place("Fireman", 7, 5), rooms.place("Zombie", 8, 5)
    rooms.act("attack", hero, foe, faces=(1, 99))
    assert "Overruled: A shut door is between Fireman and Zombie 1." in log_text(rooms.campaign)
    walls.swing_door(rooms.campaign, rooms.door.id)
    assert (rooms.objections("attack", hero, foe), rooms.call("attack", hero, foe).engaged) == (
        [],
        1,
    )


def test_a_blast_stops_at_a_wall(rooms):
    hero, target = rooms.place("Marksman", 1, 2), rooms.place("Zombie", 7, 2)
    beside = rooms.place("Zombie", 6, 3)
    rooms.place("Zombie", 8, 2)
    assert rooms.call("grenade", hero, target).others == (beside,)


def test_ankle_grab_does_not_wake_through_a_wall(rooms):
    hero = rooms.place("Fireman", 7, 1)
    rooms.place("Grabber", 8, 2, hp=0)
    rooms.wait(60)
    rooms.move(hero, 7, 4)
    assert fallen_due(rooms.campaign) == []
    walls.swing_door(rooms.campaign, rooms.door.id)
    rooms.move(hero, 9, 3)
    assert [each.title for each in fallen_due(rooms.campaign)] == ["Grabber 1 rises"]


@pytest.mark.parametrize("kind", ["square", "hex-pointy", "hex-flat", "none"])
def test_on_any_grid_and_at_any_size_and_height_the_wall_parts_the_two_rooms(rooms, kind):
    """The oracle is which side of the wall each token's middle is on."""
    campaign, rng = rooms.campaign, Random(kind)
    scenes.set_grid(campaign, rooms.scene.id, Grid(kind=kind, x=13, y=7))
    walls.retype_walls(
        campaign, [each.id for each in campaign.board(rooms.scene.id).walls.walls], "wall"
    )
    hero, foe = rooms.place("Fireman", 2, 2), rooms.place("Zombie", 12, 2)
    seen = set()
    for _ in range(40):
        for who in (hero, foe):
            size = rng.choice([0.5, 1, 1, 2, 3])
            tokens.set_size(campaign, [who], size)
            tokens.set_elevation(campaign, [rooms.token(who).id], rng.choice([0, 0, 1]))
            grid = campaign.board(rooms.scene.id).grid
            place = grid.snap((rng.uniform(660, 940), rng.uniform(450, 650)), size)
            moves.move_tokens(campaign, {rooms.token(who).id: place})
        parted = (rooms.token(hero).x < 800) != (rooms.token(foe).x < 800)
        call = rooms.call("attack", hero, foe)
        assert call.barrier == ("wall" if parted else "")
        assert call.engaged == (call.distance <= 1 and not parted)
        seen.add((parted, call.distance <= 1))
    assert {(True, True), (False, True)} <= seen


def test_whoever_is_out_of_reach_above_or_cannot_act_engages_nobody(rooms):
    hero, foe = rooms.place("Fireman", 2, 2), rooms.place("Zombie", 3, 2)
    assert rooms.call("attack", hero, foe).engaged == 1
    tokens.set_elevation(rooms.campaign, [rooms.token(foe).id], 3)
    assert rooms.call("attack", hero, foe).engaged == 0
    rooms.campaign.undo()
    rooms.act("attack", hero, foe, weapon="punch", faces=(1, 1, 99))
    assert ("reeling" in rooms.conditions(foe), rooms.call("attack", hero, foe).engaged) == (
        True,
        0,
    )


@pytest.mark.parametrize("game", MONSTERS)
def test_a_creature_in_a_sealed_room_changes_no_action_of_anyone_outside_it(rooms_of, game):
    rooms, rng = rooms_of(game), Random(game)
    campaign = rooms.campaign
    wall_up(campaign, rooms.scene, (3, 3), (4, 3), (4, 4), (3, 4), (3, 3))
    ready = campaign.game.system.ready_made
    hero = rooms.place(next(each.name for each in ready if each.role == "hero"), 2, 3)
    foe = rooms.place(MONSTERS[game], 2, 4)
    rooms.fight(hero, foe)

    def all_that_they_could_do():
        found = [rooms.plans()]
        for actor, target in ((hero, foe), (foe, hero)):
            found.append(rooms.cells_left(actor))
            for action, spec in rooms.sheet(actor).actions().items():
                if spec.area and spec.area.through_walls:
                    continue
                call = action, actor, None if spec.target == "none" else target
                found.append(rooms.call(*call))
                if spec.target == "required" and not rooms.attempt(*call).unmet():
                    found.append(action_odds(rooms.attempt(*call)).success)
        return found

    around = [(i, j) for i in (2, 3, 4) for j in (2, 3, 4) if (i, j) != (3, 3)]
    for _ in range(3):
        for who, cell in zip((hero, foe), rng.sample(around, 2), strict=True):
            rooms.move(who, *cell)
        before = all_that_they_could_do()
        sealed = rooms.place(MONSTERS[game], 3, 3)
        assert rooms.token(sealed).at == at(3, 3)
        assert all_that_they_could_do() == before
        tokens.delete_tokens(campaign, [rooms.token(sealed).id])
