"""What a fight of the lab counts, who comes and goes in it, and its replay."""

from dataclasses import replace

import pytest

from rules.combat.play import PLAIN, Play
from rules.sheets.sheet import Sheet
from tests.helpers import at, ready_match
from vtt.lab.arena import Arena
from vtt.lab.match import Fighter, Match, open_board
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.recording import record_fight
from vtt.lab.workers import dice_of, play
from vtt.records.characters import Token
from vtt.records.scenes import Wall
from vtt.sight.walls import WallMap

GAME = """
id = "brawl"
name = "Brawl"
sheet = [{ tab = "Main", fields = ["hp", "max_hp", "blow", "speed", "vigour", "calls"] }]
[turns]
initiative = "@speed"
allowance = { action = 1 }
move = 4
round_seconds = 6
[fields]
max_hp = { label = "Most hit points", default = 4 }
hp = { label = "Hit points", start = "@max_hp" }
blow = { label = "Blow", default = 1 }
speed = { label = "Speed" }
vigour = { label = "Vigour", default = 50 }
calls = { label = "Calls" }
[conditions]
dead = { label = "Dead", when = "@hp < 0", out = true }
down = { label = "Down", when = "@hp = 0", acts = false }
[actions.attack]
label = "Attack"
target = "required"
costs = { action = 1 }
requires = [{ that = "@distance <= 1", message = "Too far." }]
steps = [
    { do = "let", name = "damage", value = "@actor.blow" },
    { do = "change", who = "target", field = "hp", to = "@target.hp - @damage" },
    { do = "change", field = "vigour", to = "@actor.vigour - 2" },
    { do = "spawn", when = "@actor.calls", monster = "Imp", across = "1" },
    { do = "change", field = "calls", to = "0" },
]
[[ready_made]]
name = "Imp"
role = "monster"
values = { max_hp = 30, blow = 2 }
"""
BLEEDS = 'acts = false, timer = { seconds = 60, then = "bleed" } }'
BLEED = '[actions.bleed]\nlabel = "Bleed"\nsteps = [{ do = "change", field = "hp", to = "-1" }]\n'


def fighter(name, number, column, row=5, joins_in=1, **values):
    token = Token(2 * number, 0, 2 * number + 1, *at(column, row))
    return Fighter(name, name == "Hero", values, (), token, joins_in=joins_in)


def brawl(hero, *enemies, game=GAME, **more):
    plays = {"party_play": PLAIN, "enemy_play": PLAIN, **more}
    return Match(game, {}, (hero,), enemies, open_board(20, 20), **plays)


def played(match, runs=1):
    return play(PreparedMatch(match), 0, range(runs))


@pytest.mark.parametrize(("blow", "dead"), [(2, 0), (3, 1)])
def test_one_who_loses_is_down_and_dead_only_if_killed(blow, dead):
    tally = played(brawl(fighter("Hero", 1, 5, speed=1), fighter("Orc", 2, 6, blow=blow)))
    assert (tally.wins, tally.downs, tally.deaths[0]) == ({"enemy": 1}, {0: 1}, dead)
    assert tally.mean_uses(0) == {"attack": 2}
    assert tally.mean_spent(0) == {"Vigour": 4}


def test_one_who_is_left_lying_bleeds_out_unless_the_games_end_wakes_them():
    bleeding = GAME.replace("acts = false }", BLEEDS).replace("[[ready", BLEED + "[[ready")
    wake = BLEED.replace("bleed", "wake").replace("Bleed", "Wake").replace('"-1"', '"1"')
    waking = bleeding.replace("move = 4", 'move = 4\nfight_end = "wake"')
    waking = waking.replace("[[ready", wake + "[[ready")
    sides = fighter("Hero", 1, 5), fighter("Orc", 2, 6, blow=4, speed=1)
    assert played(brawl(*sides, game=bleeding)).deaths == {0: 1}
    assert played(brawl(*sides, game=waking)).deaths == {}


def test_a_latecomer_is_waited_for_and_acts_in_its_round():
    hero = fighter("Hero", 1, 5, blow=5)
    late = fighter("Ogre", 3, 4, joins_in=9, blow=9, speed=5)
    tally = played(brawl(hero, fighter("Orc", 2, 6), late))
    assert (tally.wins, tally.rounds, tally.deaths) == ({"enemy": 1}, {9: 1}, {0: 1, 1: 1})


def test_a_side_flees_at_its_share_of_losses():
    hero = fighter("Hero", 1, 5, blow=5, speed=1)
    orcs = fighter("Orc 1", 2, 6), fighter("Orc 2", 3, 9)
    tally = played(brawl(hero, *orcs, enemy_play=Play("plain", 0.5)))
    assert (tally.wins, tally.deaths, tally.fled) == ({"party": 1}, {1: 1}, {2: 1})


def test_what_is_spawned_fights():
    hero = fighter("Hero", 1, 5, blow=2, max_hp=6)
    assert played(brawl(hero, fighter("Orc", 2, 6, speed=1))).wins == {"party": 1}
    calling = brawl(hero, fighter("Orc", 2, 6, speed=1, calls=1))
    assert played(calling, 2).wins == {"enemy": 2}
    assert "Imp 1" in [each.name for each in record_fight(calling, 0, 0)[-1].sheets.values()]


@pytest.mark.parametrize(("locked", "result"), [(False, "party"), (True, "draw")])
def test_a_hero_opens_a_door_unless_it_is_locked(locked, result):
    match = brawl(fighter("Hero", 1, 2, blow=5, max_hp=20), fighter("Orc", 2, 12))
    door = Wall(91, 0, 800, 500, 800, 600, "door", locked=locked)
    walls = [Wall(90, 0, 800, 0, 800, 500), door, Wall(92, 0, 800, 600, 800, 2000)]
    match = replace(match, board=replace(match.board, walls=WallMap(walls)))
    assert played(match, 2).wins == {result: 2}


def test_one_kind_of_enemy_is_varied_and_the_rest_are_kept():
    enemies = fighter("Orc 1", 2, 6), fighter("Orc 2", 3, 7), fighter("Troll", 4, 8)
    match = brawl(fighter("Hero", 1, 5), *enemies)
    assert match.with_enemies(1, "Orc").enemy_kinds == {"Orc": 1, "Troll": 1}
    assert match.with_enemies(3, "Troll").enemy_kinds == {"Orc": 2, "Troll": 3}


@pytest.mark.parametrize(("game", "monster"), [("biohazard", "Walker"), ("abde", "Goblin")])
def test_a_recorded_fight_is_the_very_one_that_was_counted(tmp_path, game, monster):
    match = ready_match(tmp_path, game, monster)
    match = replace(match, party=match.party[:2], enemies=match.enemies[:2])
    prepared = PreparedMatch(match)
    tally = play(prepared, 3, range(4))
    arena = Arena(prepared, dice_of(3, tally.worst_fight))
    assert arena.play() == max(tally.tolls)
    moments = record_fight(match, 3, tally.worst_fight)
    assert [each.state for each in moments[-1].sheets.values()] == [
        each.state for each in arena.sheets.values()
    ]
    assert moments[-1].tokens == arena.board.tokens
    assert any(line.dice for each in moments for line in each.lines)
    for sheet in arena.sheets.values():  # what a sheet takes over from the first is right
        afresh = Sheet(sheet.game, sheet.who, sheet.stored, sheet.applied)
        names = *sheet.specs, *sheet.game.system.conditions
        keys = [key for key in names if isinstance(afresh.value(key), int | str)]
        assert [sheet.value(key) for key in keys] == [afresh.value(key) for key in keys]


def test_a_horde_does_not_finish_off_the_last_hero_to_fall():
    orcs = [replace(fighter(f"Orc {row}", row, 6, row, blow=4), horde=1) for row in (4, 5, 6)]
    tally = played(brawl(fighter("Hero", 1, 5), *orcs))
    assert (tally.wins, tally.downs, tally.deaths) == ({"enemy": 1}, {0: 1}, {})


def test_the_fallen_are_left_alone_while_a_latecomer_is_waited_for():
    match = brawl(fighter("Hero", 1, 5), fighter("Orc", 2, 6, blow=4, speed=1))
    rescuer = fighter("Rescuer", 3, 7, joins_in=4, blow=9, speed=5)
    tally = played(replace(match, party=(*match.party, rescuer)))
    assert (tally.wins, tally.deaths) == ({"party": 1}, {2: 1})


def test_the_fallen_are_left_alone_when_the_rest_are_walled_off():
    match = brawl(fighter("Hero", 1, 5, blow=4), fighter("Orc", 2, 6), fighter("Troll", 3, 12))
    walls = WallMap([Wall(90, 0, 800, 0, 800, 2000)])
    tally = played(replace(match, board=replace(match.board, walls=walls)))
    assert (tally.downs, tally.deaths) == ({1: 1}, {})


def test_one_who_has_fallen_before_a_shut_door_does_not_stall_the_fight():
    hero = fighter("Hero", 1, 5, blow=4, max_hp=20)
    match = brawl(hero, fighter("Orc", 2, 6), fighter("Troll", 3, 12))
    sides = [Wall(90 + row, 0, 0, row * 100, 2000, row * 100) for row in (5, 6)]
    walls = WallMap([*sides, Wall(99, 0, 800, 500, 800, 600, "door")])
    tally = played(replace(match, board=replace(match.board, walls=walls)))
    assert (tally.wins, tally.deaths) == ({"party": 1}, {1: 1})


@pytest.mark.parametrize("deep", [1, 2, 3])
def test_the_fallen_of_both_sides_do_not_stop_up_a_corridor(deep):
    pals = [fighter("Pal", 10 + place, 5 - place, hp=0) for place in range(deep)]
    orcs = [fighter("Orc", 20 + place, 6 + place, hp=0) for place in range(deep)]
    party = fighter("Hero", 1, 5 - deep, blow=2, max_hp=20), *pals
    match = brawl(party[0], *orcs, fighter("Troll", 4, 6 + deep))
    walls = WallMap([Wall(90 + row, 0, 0, row * 100, 2000, row * 100) for row in (5, 6)])
    match = replace(match, party=party, board=replace(match.board, walls=walls))
    assert played(match, 4).wins == {"party": 4}
