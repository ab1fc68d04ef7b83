"""1,000 fights of four ready-made heroes against six monsters, the workers' start included."""

import time

import pytest

from tests.helpers import ready_match
from vtt.lab.workers import Lab

MONSTERS = {
    "ava": "Cutthroat",
    "biohazard": "Walker",
    "outbreak": "Shambler",
    "audnd": "Zombie",
    "abde": "Goblin",
}


@pytest.mark.parametrize("game", MONSTERS)
def test_a_thousand_fights(tmp_path, capsys, game):
    match, begun = ready_match(tmp_path, game, MONSTERS[game]), time.perf_counter()
    with Lab() as lab:
        steps = [(time.perf_counter() - begun, tally) for tally in lab.run(match, 1000, 0)]
    (first, _), (took, tally) = steps[0], steps[-1]
    with capsys.disabled():
        print(
            f"\n{game}: {took:.1f} s, first estimate {first:.1f} s,"
            f" {tally.actions / took:,.0f} actions a second, {tally.share('draw'):.1%} drawn,"
            f" party wins {tally.share('party'):.0%} in {tally.mean_rounds:.1f} rounds"
        )
