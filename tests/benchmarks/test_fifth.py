"""How long the fifth edition's odds, hordes and lab take, by processor time."""

import time

import pytest

from rules.actions.odds import odds_in_area
from tests.rules.systems.fifth_sheets import attempt, creature
from tests.vtt.lab.test_never_worse import PLAIN, SENSIBLE, played, ready_made
from tests.vtt.operations.two_rooms import two_rooms
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import play
from vtt.queries.hordes import rehearsals_of
from vtt.queries.judgement import rehearsing


def timed(work, *given):
    start = time.process_time()
    result = work(*given)
    return result, time.process_time() - start


def test_odds():
    goblins = [creature(f"Goblin {n}", max_hp=7, dexterity=14) for n in range(8)]
    dragon = creature("Adult Red Dragon")
    blows = {"Bite": "4d12+10", "Claw": "4d8+10", "Horns": "4d10+10", "Tail": "4d6+10"}
    titan = creature(
        "Titan",
        powers=[{"name": name, "bonus": 19, "damage": dice} for name, dice in blows.items()],
        routines=[{"name": "All", "attacks": "Bite, Claw 2, Horns, Tail"}],
    )
    for name, tried in {
        "fireball on 8": attempt(
            creature("Wizard"), "area", goblins[0], 50, "Fireball", goblins[1:]
        ),
        "dragon on the Fighter": attempt(dragon, "multiattack", creature("Fighter")),
        "dragon on 300 hit points": attempt(dragon, "multiattack", creature("Fighter", max_hp=300)),
        "titan on the Fighter": attempt(titan, "multiattack", creature("Fighter")),
        "titan on 150 hit points": attempt(titan, "multiattack", creature("Fighter", max_hp=150)),
    }.items():
        odds, seconds = timed(odds_in_area, tried)
        print(f"{name}: {seconds:.2f} s")
        assert all(each.exact for each in odds)


@pytest.mark.parametrize("monster", ["Goblin", "Troll", "Adult Red Dragon"])
def test_a_horde_s_turn(tmp_path, monster):
    with two_rooms(tmp_path, "fifth") as rooms:
        rooms.place(Fighter=(2, 2), Rogue=(2, 3), Cleric=(1, 4), Wizard=(0, 3), **{monster: (5, 3)})
        rehearsals = rehearsals_of(rooms.campaign, [rooms.token(monster).id])
        _, ahead = timed(rehearsing(rooms.campaign, rooms.scene.id, rehearsals), bool)
        (plan, first), (_, second) = (timed(rooms.advance, monster) for _ in range(2))
        print(f"{monster}: {ahead:.2f} s on the worker, {first:.2f} s, then {second:.2f} s")
        assert plan.acts


def test_the_lab(tmp_path):
    party = ["Fighter", "Rogue", "Cleric", "Wizard"]
    match = ready_made(tmp_path, "fifth", party, {"Orc": 6, "Ogre": 2})
    shares = {}
    for name, style in ("plain", PLAIN), ("sensible", SENSIBLE):
        tally, seconds = timed(played, match, style, PLAIN, 100)
        shares[name] = tally.share("party")
        print(f"a {name} party wins {shares[name]:.0%} of 100 fights, in {seconds:.0f} s")
    assert shares["sensible"] >= shares["plain"]


@pytest.mark.parametrize(
    "monsters", [{"Goblin": 8}, {"Ogre": 2, "Troll": 1}, {"Adult Red Dragon": 1}], ids=str
)
def test_a_default_run(tmp_path, monsters):
    """Also holds a fight that a worker plays late in a run to the same one played first."""
    match = ready_made(tmp_path, "fifth", ["Fighter", "Rogue", "Cleric", "Wizard"], monsters)
    practised = PreparedMatch(match)
    early, first = timed(play, practised, 0, range(50))
    _, rest = timed(play, practised, 0, range(50, 1000))
    print(f"{monsters}: 50 fights in {first:.0f} s, and 1,000 in {first + rest:.0f} s")
    assert play(practised, 0, range(50)) == early
