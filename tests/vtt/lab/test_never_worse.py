"""In close fights of each shipped game, a side does no worse for playing sensibly."""

import os
from dataclasses import replace

import pytest

from rules.combat.play import PLAIN, SENSIBLE
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import play
from vtt.operations import characters
from vtt.queries.lineup import library_match
from vtt.session.opening import create_campaign

RUNS = int(os.environ.get("SENSIBLE_RUNS", "16"))  # more find a smaller loss
MATCHES = {
    "ava": (["Mender", "Artificer"], {"Cutthroat": 1, "Hexer": 1, "Troll": 1}),
    "abde": (["Ranger", "Hedge Wizard"], {"Goblin": 2, "Bandit": 2}),
    "audnd": (["Marksman"], {"Battered Zombie": 2, "Grabber": 1}),
    "biohazard": (["Detective"], {"Hound": 2, "Looter": 1}),
    "outbreak": (["Firefighter", "Nurse"], {"Shambler": 3, "Runner": 2}),
    "fifth": (["Fighter"], {"Orc": 5}),
    "d20": (["Fighter", "Archer"], {"Brigand": 2, "Wolf": 2}),
    "pool": (["Brawler", "Scout"], {"Thug": 3}),
    "freeform": (["Adventurer"], {"Foe": 1}),
}


def ready_made(folder, system, heroes, monsters, apart=6):
    with create_campaign(folder / "a.campaign", system) as campaign:
        made = characters.add_ready_made(campaign, campaign.game.system.ready_made)
        ids = {each.name: each.id for each in made}
        party = {ids[name]: 1 for name in heroes}
        return library_match(campaign, party, {ids[k]: n for k, n in monsters.items()}, apart)


def played(match, party, enemy, runs=RUNS):
    return play(PreparedMatch(replace(match, party_play=party, enemy_play=enemy)), 0, range(runs))


def by_chance(both, side):
    """How far one of two like runs falls short of the other, once in a hundred times."""
    share = both.share(side)
    return 2.33 * (2 * share * (1 - share) / RUNS) ** 0.5


@pytest.mark.parametrize("game", MATCHES)
def test_neither_side_does_clearly_worse(tmp_path, game):
    match = ready_made(tmp_path, game, *MATCHES[game])
    plain = played(match, PLAIN, PLAIN)
    tallies = {"party": played(match, SENSIBLE, PLAIN), "enemy": played(match, PLAIN, SENSIBLE)}
    for side, sensible in tallies.items():
        print(f"{game} {side}: {plain.share(side):.0%} plain, {sensible.share(side):.0%} sensible")
        assert plain.share(side) - sensible.share(side) <= by_chance(plain + sensible, side)
        assert sensible.wins["draw"] <= plain.wins["draw"] + RUNS // 10


def test_a_syringe_is_used_though_it_does_no_damage(tmp_path):
    match = ready_made(tmp_path, "audnd", ["Scientist"], {"Zombie": 1})
    assert played(match, SENSIBLE, PLAIN, 12).wins == {"party": 12}


def test_in_a_game_with_no_ranges_the_distance_makes_no_difference(tmp_path):
    wins = []
    for apart in (1, 8):
        (tmp_path / str(apart)).mkdir()
        match = ready_made(tmp_path / str(apart), "ava", ["Skirmisher"], {"Troll": 1}, apart)
        tally = played(match, PLAIN, PLAIN, 30)
        wins.append((tally.wins, tally.rounds))
    assert wins[0] == wins[1]


def test_what_was_played_before_changes_no_fight(tmp_path):
    match = ready_made(tmp_path, "abde", ["Duellist"], {"Bandit": 2})
    used = PreparedMatch(match)
    play(used, 1, range(10))
    assert play(used, 0, range(10)) == play(PreparedMatch(match), 0, range(10))
