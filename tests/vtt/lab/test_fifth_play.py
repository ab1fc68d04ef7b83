"""Those whom nobody steers play the fifth edition as a GM would expect."""

import pytest

from rules.actions.odds import action_odds
from rules.combat.attack_choice import Tactics
from rules.tactics.judgement import Judgement
from tests.rules.systems.fifth_sheets import attempt, creature
from tests.vtt.operations.two_rooms import two_rooms


@pytest.fixture
def rooms(tmp_path):
    with two_rooms(tmp_path, "fifth") as rooms:
        yield rooms


def turn_of(rooms, name, **cells):
    """Start a fight in which this one goes first, and play its turn. Return what it was to do."""
    rooms.place(**cells)
    rooms.fight(name, *cells.keys() - {name})
    return rooms.advance(name)


def deeds(advance):
    return [(each.choice.params.get("with") or [each.choice.action])[0] for each in advance.acts]


def test_it_dashes_only_if_a_move_leaves_it_nothing_to_do(rooms):
    assert deeds(turn_of(rooms, "Zombie", Zombie=(1, 13), Fighter=(1, 1))) == ["dash"]
    assert rooms.campaign.board(rooms.scene.id).distance(*map(rooms.token, rooms.ids)) == 4
    rooms.next(2)
    assert deeds(rooms.advance("Zombie")) == ["Slam"]


def test_it_closes_in_for_its_better_weapon_and_surges_there(rooms):
    rooms.place(Fighter=(1, 6), Zombie=(1, 1))
    rooms.type("Zombie", max_hp=200, hp=200)
    rooms.fight("Fighter", "Zombie")
    assert "Javelin" not in deeds(rooms.advance("Fighter"))
    used = rooms.campaign.fight(rooms.scene.id).turns.used_by(rooms.ids["Fighter"])
    assert (used.moved, used.spent["action"], used.spent["attack"]) == (4, 2, 4)


def test_a_dragon_stays_to_breathe_after_its_free_roar(rooms):
    cells = {"Adult Red Dragon": (2, 9), "Fighter": (2, 2), "Rogue": (3, 2)}
    advance = turn_of(rooms, "Adult Red Dragon", **cells)
    assert (deeds(advance), len(advance.way)) == (["Frightful Presence", "Fire Breath"], 1)


def test_a_healer_uses_one_slot_in_a_turn(rooms):
    rooms.place(Cleric=(1, 1), Fighter=(2, 1), Zombie=(1, 6))
    rooms.type("Fighter", hp=0)
    rooms.fight("Cleric", "Zombie", "Fighter")
    before = sum(rooms.sheet("Cleric").value(f"slots_{level}") for level in (1, 2, 3))
    rooms.advance("Cleric")
    assert rooms.hp("Fighter") > 0
    assert sum(rooms.sheet("Cleric").value(f"slots_{level}") for level in (1, 2, 3)) == before - 1


def test_a_multiattack_is_worth_what_its_exact_odds_say():
    troll, fighter = creature("Troll"), creature("Fighter", max_hp=200)
    tactics = Tactics(5, 0, lambda sheet: sheet)
    judgement = Judgement(troll.game, tactics, lambda sheet: sheet)
    forms = (judgement.profiles.of(each).form for each in (troll, fighter))
    prospect = judgement.repertoire.prospect(tactics.choice("multiattack", {}), *forms, 1)
    exact = action_odds(attempt(troll, "multiattack", fighter)).damage.mean
    assert prospect.damage == pytest.approx(exact, rel=0.03)
    assert 200 * prospect.target.toll(200)[0] == pytest.approx(exact, rel=0.03)
