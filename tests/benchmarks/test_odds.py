"""Odds beside icepool. Each round starts from the text, with earlier results forgotten."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from icepool import Die
from icepool.evaluator import sum_evaluator

from rules.actions import odds as action_module
from rules.actions.attempt import Attempt
from rules.dice import prepare as prepare_module
from rules.dice.odds import distribution, total_chances
from rules.dice.parse import parse
from tests.helpers import ava, sheet_of

HERE = Path(__file__).parent


def d(sides):
    return Die(range(1, sides + 1))


def forget():
    parse.cache_clear()
    prepare_module._check_limits.cache_clear()
    total_chances.cache_clear()
    vars(sum_evaluator).pop("_cache", None)


# Twelve explosions of a d10 leave 1e-13 a die: the 1e-12 that we promise for ten.
ICEPOOL = {
    "100d6": lambda: 100 @ d(6),
    "10d10!": lambda: 10 @ d(10).explode(depth=12),
    "20d10kh5": lambda: d(10).pool(20).highest(5).sum(),
    "50d20kh10": lambda: d(20).pool(50).highest(10).sum(),
}


@pytest.mark.parametrize("text", [*ICEPOOL, "1000d6"])
def test_lantern_table(benchmark, text):
    benchmark.group = text
    odds = benchmark.pedantic(
        lambda: distribution(prepare_module.prepare(text)), setup=forget, rounds=30, warmup_rounds=1
    )
    assert odds.exact


@pytest.mark.parametrize("text", ICEPOOL)
def test_icepool(benchmark, text):
    benchmark.group = text
    die = benchmark.pedantic(ICEPOOL[text], setup=forget, rounds=30, warmup_rounds=1)
    assert float(die.mean()) == pytest.approx(distribution(prepare_module.prepare(text)).mean)


def test_an_ava_attack(benchmark):
    benchmark.group = "AVA attack"

    def attack():
        return action_module.action_odds(
            Attempt("attack", ava(attack=5), ava("B", defense=3, endurance=5))
        )

    assert benchmark.pedantic(attack, setup=forget, rounds=30).success == pytest.approx(247 / 400)


ATTACKS = {
    "a Biohazard bullet": ("biohazard", "shoot", {"level": 3, "bullets": 1}),
    "a Biohazard burst of 30": ("biohazard", "shoot", {"level": 3, "bullets": 30}),
    "an AUDnD attack": ("audnd", "attack", {"weapon": "claws"}),
    "an Outbreak melee attack": ("outbreak", "melee", {"weapon_attack": 6}),
}


@pytest.mark.parametrize("name", ATTACKS)
def test_an_attack_on_a_thousand_hit_points(benchmark, name):
    benchmark.group = name
    game, action, params = ATTACKS[name]

    def attack():
        actor, target = (
            sheet_of(game, dexterity=13, kind="zombie"),
            sheet_of(game, "B", max_hp=1000),
        )
        return action_module.action_odds(Attempt(action, actor, target, params))

    assert benchmark.pedantic(attack, setup=forget, rounds=30, warmup_rounds=1).exact


def test_an_abde_attack_on_four_kinds_of_armour(benchmark):
    benchmark.group = "an ABDE attack"

    def attack():
        worn = {"head": "plate", "chest": "chain", "abdomen": "leather"}
        actor, target = (
            sheet_of("abde", strength=16, hero_points=3),
            sheet_of("abde", "B", hero_points=3, **worn),
        )
        params = {"bcs": 17, "type": "slash"}
        return action_module.action_odds(Attempt("attack", actor, target, params))

    assert benchmark.pedantic(attack, setup=forget, rounds=30, warmup_rounds=1).exact


def test_a_burst_beside_the_releases_python_rules(capsys, release):
    def timed(tree):
        there = {**os.environ, "PYTHONPATH": str(tree)}
        script = [sys.executable, HERE / "burst_odds.py"]
        return json.loads(subprocess.check_output(script, cwd=tree, env=there))

    before, now = timed(release), timed(HERE.parents[1])
    with capsys.disabled():
        print(f"\nburst of 30: {before['ms']:.0f} ms in the release, {now['ms']:.0f} ms as data")
    assert now["exact"]
    assert now["damage"] == pytest.approx(before["damage"])


@pytest.mark.parametrize(
    ("game", "action", "values", "params"),
    [
        ("savage", "attack", {"fighting": "d10"}, {}),
        ("blades", "act", {"prowl": 4}, {"modifier": 2}),
    ],
)
def test_a_game_of_another_kind(benchmark, game, action, values, params):
    benchmark.group = game
    folder = str(HERE.parent / "own_games" / game)

    def odds():
        target = sheet_of(folder, "B") if action == "attack" else None
        return action_module.action_odds(
            Attempt(action, sheet_of(folder, **values), target, params)
        )

    assert benchmark.pedantic(odds, setup=forget, rounds=30, warmup_rounds=1).exact


def test_a_grenade_for_each_of_twelve_zombies(benchmark):
    benchmark.group = "an AUDnD grenade"

    def grenade():
        first, *others = (sheet_of("audnd", f"Z{place}", zombie=True) for place in range(12))
        return action_module.odds_in_area(
            Attempt("grenade", sheet_of("audnd"), first, others=tuple(others))
        )

    assert [
        odds.kill for odds in benchmark.pedantic(grenade, setup=forget, rounds=30)
    ] == pytest.approx([0.1] * 12)
