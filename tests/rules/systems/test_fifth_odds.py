"""The fifth edition's odds, against sums that are worked out here without the rules' code."""

from collections import Counter, defaultdict

from pytest import approx

from rules.actions.odds import action_odds, odds_in_area
from tests.rules.systems.fifth_sheets import attempt, creature


def sum_of(*dice, plus=0):
    """The chance of each total of some dice, each given by its sides."""
    chances = {plus: 1.0}
    for sides in dice:
        after = defaultdict(float)
        for total, chance in chances.items():
            for face in range(1, sides + 1):
                after[total + face] += chance / sides
        chances = after
    return chances


def chances_of(odds):
    assert odds.exact
    return dict(zip(odds.damage.values, odds.damage.chances, strict=True))


def test_fif_6_a_fireball_on_eight():
    victims = [creature(f"Orc {n}", max_hp=12 + 3 * n, dexterity=8 + 2 * n) for n in range(8)]
    victims[7] = victims[7].with_value("resistances", "fire")
    fireball = attempt(creature("Wizard"), "area", victims[0], 50, "Fireball", victims[1:])
    for n, odds in enumerate(odds_in_area(fireball)):
        fails = (15 - (n - 1) - 1) / 20
        expected = Counter()
        for total, chance in sum_of(*[6] * 8).items():
            for amount, share in (total, fails), (total // 2, 1 - fails):
                expected[amount // 2 if n == 7 else amount] += chance * share
        assert chances_of(odds) == approx(expected)
        assert odds.kill == approx(sum(p for each, p in expected.items() if each >= 12 + 3 * n))
    assert n == 7


def blow_of(dice, armour):
    """The chance of each damage of an attack at +14, with 8 added to its dice."""
    hits = sum(face + 14 >= armour for face in range(2, 20)) / 20
    chances = Counter({0: 0.95 - hits})
    for thrown, share in (dice, hits), (dice * 2, 0.05):
        chances.update({total: chance * share for total, chance in sum_of(*thrown, plus=8).items()})
    return chances


def test_fif_3_a_dragon_s_multiattack_stops_when_its_target_is_dead():
    expected = {0: 1.0}
    for dice in (10, 10, 6, 6), (6, 6), (6, 6):
        after = Counter()
        for so_far, chance in expected.items():
            for damage, share in (blow_of(dice, 19) if so_far < 45 else {0: 1}).items():
                after[so_far + damage] += chance * share
        expected = after
    target = creature("B", max_hp=45, armour_class=19)
    odds = action_odds(attempt(creature("Adult Red Dragon"), "multiattack", target))
    assert chances_of(odds) == approx(expected)
    assert odds.kill == approx(sum(chance for total, chance in expected.items() if total >= 45))


def test_a_long_run_of_like_blows_is_exact():
    sword = {"name": "Sword", "bonus": 14, "damage": "2d4+8"}
    fiend = creature("Fiend", powers=[sword], routines=[{"name": "All", "attacks": "Sword 7"}])
    expected = {0: 1.0}
    for _ in range(7):
        after = Counter()
        for so_far, chance in expected.items():
            for damage, share in (blow_of((4, 4), 19) if so_far < 60 else {0: 1}).items():
                after[so_far + damage] += chance * share
        expected = after
    target = creature("B", max_hp=60, armour_class=19)
    assert chances_of(action_odds(attempt(fiend, "multiattack", target))) == approx(expected)
