"""The d20, pool and freeform games, where they meet walls, turns and the clock."""

import pytest

from tests.vtt.operations.two_rooms import DAY, DOOR, WALL, WINDOW, two_rooms

GAMES = pytest.mark.parametrize(
    ("game", "hero", "action", "foe"),
    [
        ("d20", "Fighter", "attack", "Brigand"),
        ("pool", "Brawler", "attack", "Thug"),
        ("freeform", "Adventurer", "damage", "Foe"),
    ],
)


@GAMES
@pytest.mark.parametrize(("row", "barrier"), [(WALL, "A wall"), (DOOR, "A shut door")])
def test_no_attack_passes_a_wall_or_a_shut_door(tmp_path, game, hero, action, foe, row, barrier):
    with two_rooms(tmp_path, game) as rooms:
        rooms.place(**{hero: (7, row), foe: (8, row)})
        assert rooms.objections(hero, action, foe) == [f"{barrier} is between {hero} and {foe} 1."]


def test_a_window_stops_a_dagger_and_not_an_arrow(tmp_path):
    with two_rooms(tmp_path, "d20") as rooms:
        rooms.place(Archer=(7, WINDOW), Wolf=(8, WINDOW))
        assert rooms.objections("Archer", "attack", "Wolf", weapon=["Bow"]) == []
        assert rooms.objections("Archer", "attack", "Wolf", weapon=["Dagger"]) == [
            "A window is between Archer and Wolf 1."
        ]


@GAMES
def test_whoever_is_at_no_hit_points_is_skipped(tmp_path, game, hero, action, foe):
    with two_rooms(tmp_path, game) as rooms:
        rooms.place(**{hero: (1, 1), foe: (2, 1)})
        rooms.fight(foe, hero)
        rooms.type(hero, hp=0)
        rooms.next()
        assert rooms.acting == foe


@GAMES
def test_outside_a_fight_actions_are_not_limited_and_the_clock_ends_conditions(
    tmp_path, game, hero, action, foe
):
    with two_rooms(tmp_path, game) as rooms:
        rooms.place(**{hero: (1, 1), foe: (2, 1)})
        rooms.mark(hero, "Dazed", rounds=3)
        for _ in range(3):
            assert rooms.objections(hero, action, foe) == []
            rooms.act(hero, action, foe, [1] * 7)
        assert (rooms.campaign.settings.clock, rooms.conditions(hero)) == (0, ["Dazed"])
        rooms.wait(DAY)
        assert rooms.conditions(hero) == []
