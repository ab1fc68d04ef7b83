"""Fights of four ready-made heroes against six monsters: on the workers, and beside the release.

`LAB_FIGHTS` sets how many are compared. AUDnD's are some twenty times as long, so it plays fewer.
"""

import gc
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from rules.combat.play import PLAIN
from tests.helpers import ready_match
from vtt.lab.prepared_match import PreparedMatch
from vtt.lab.workers import Lab, play
from vtt.records.scenes import Wall
from vtt.sight.walls import WallMap

FIGHTS = int(os.environ.get("LAB_FIGHTS", "1000"))
HERE = Path(__file__).parent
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


def with_walls(match):
    """The match with a wall between its two lines, which has a gap of two cells in the middle."""
    scene = match.board.scene
    cell = scene.grid.cell
    x = (match.party[0].token.x // cell + 3) * cell
    y = scene.height // cell // 2 * cell
    walls = [Wall(901, 0, x, 0, x, y - cell), Wall(902, 0, x, y + cell, x, scene.height)]
    return replace(match, board=replace(match.board, walls=WallMap(walls)))


def pace(match, runs):
    """Fights a second and actions a fight: in one process, by processor time, from a cold start."""
    thresholds = gc.get_threshold()
    gc.collect()
    gc.set_threshold(200_000)  # as a worker does
    begun = time.process_time()
    tally = play(PreparedMatch(match), 0, range(runs))
    took = time.process_time() - begun
    gc.set_threshold(*thresholds)
    return runs / took, tally.actions / runs


@pytest.mark.parametrize("game", MONSTERS)
def test_beside_the_release(tmp_path, capsys, release, game):
    runs = FIGHTS // 20 if game == "audnd" else FIGHTS
    command = [sys.executable, HERE / "lab_release.py", game, MONSTERS[game], str(runs)]
    there = {**os.environ, "PYTHONPATH": str(release)}
    printed = subprocess.check_output(command, cwd=release, env=there)
    before, actions_before = map(float, printed.split())
    sensible = ready_match(tmp_path, game, MONSTERS[game])
    plain = replace(sensible, party_play=PLAIN, enemy_play=PLAIN)
    (in_open, actions), (walled, _), (wise, _) = (
        pace(each, runs) for each in (plain, with_walls(plain), sensible)
    )
    with capsys.disabled():
        print(
            f"\n{game}, fights a second: release {before:.1f},"
            f" plain {in_open:.1f} ({in_open / before:.2f} times),"
            f" with walls {walled:.1f} ({walled / before:.2f} times),"
            f" sensible {wise:.1f} ({in_open / wise:.1f} times slower than plain);"
            f" actions a fight: release {actions_before:.1f}, plain {actions:.1f}"
        )
