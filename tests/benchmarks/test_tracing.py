"""Walls from a sample, against the true walls of real maps.

`TRACING_MAPS` may name a folder of more map files, which are reported apart.
"""

import os
import time
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEventLoop, Qt, QTimer

from tests.benchmarks.simulated_gm import TrueWalls
from tests.helpers import read_map
from tests.ui.conftest import shell, start, themed, vtt  # noqa: F401
from tests.vtt.tracing.plans import chain, drawn, scene_of
from vtt.media.pictures import decoded
from vtt.records.scenes import Wall
from vtt.tracing.instructions import Sample
from vtt.tracing.tracer import Tracer

# The seconds that an earlier prototype took to prepare each map, and for each drag on it.
PROTOTYPE = {
    "dd-headmaster": (0.8, 0.2),
    "dd-lich-tomb": (7.1, 1.9),
    "dd-oganm": (2.4, 0.5),
    "dd-red-tower": (0.5, 0.2),
    "dd-sample-0.3": (0.5, 0.2),
}
SEEDS = range(100, 105)  # none of which was used in tuning
DRAGS = 10
NO_WALLS = np.empty((0, 4))


class Trial:
    """One map, and GMs who trace it. None of them tightens, loosens, corrects or undoes."""

    def __init__(self, path):
        draft = read_map(path)
        self.cell = draft.grid.cell
        size = draft.width, draft.height
        self.scene = scene_of(draft.picture.data, draft.grid, size)
        self.picture = draft.picture.data
        walls = self.in_cells([(each.a, each.b) for each in draft.walls])
        is_plain = np.array([each.kind == "wall" for each in draft.walls])
        self.truth = TrueWalls(walls, is_plain, *draft.grid.in_cells(size))
        self.tracer = Tracer(self.scene, lambda key: self.picture)
        begun = time.process_time()
        self.tracer.prepare()
        self.preparation = time.process_time() - begun

    def in_cells(self, segments):
        return np.reshape(segments, (-1, 2, 2)) @ (1, 1j) / self.cell

    def trace(self, drags):
        points = (((each.real, each.imag) for each in drag * self.cell) for drag in drags)
        samples = [Sample(*each) for each in points]
        return self.in_cells(self.tracer.trace(samples, NO_WALLS).segments)

    def watching(self, seed):
        """Found, right, drags, segments and the slowest drag, dragging where walls lack."""
        rng = np.random.default_rng(seed)
        drags = []
        traced = self.in_cells([])
        slowest = 0
        while len(drags) < DRAGS and (drag := self.truth.drag(rng, traced, drags)) is not None:
            drags.append(drag)
            begun = time.process_time()
            traced = self.trace(drags)
            slowest = max(slowest, time.process_time() - begun)
        return *self.truth.measure(traced), len(drags), len(traced), slowest

    def blind(self, seed):
        """Found and right for ten drags at random, given together."""
        rng = np.random.default_rng(seed)
        return self.truth.measure(self.trace([self.truth.blind_drag(rng) for _ in range(DRAGS)]))

    def report(self, name, seeds):
        """Print the medians of some runs, and return found, right and the slowest drag."""
        runs = np.array([self.watching(seed) for seed in seeds])
        found, right, drags, segments, slowest = np.median(runs, axis=0)
        blind = np.median([self.blind(seed) for seed in seeds], axis=0)
        passes = ((runs[:, 0] >= 0.85) & (runs[:, 1] >= 0.9)).sum()
        print(
            f"{name[:26]:26} {found:4.0%}/{right:4.0%} ({passes} of {len(runs)} runs pass),"
            f" {drags:2.0f} drags, {segments:3.0f} segments; blind {blind[0]:4.0%}/{blind[1]:4.0%};"
            f" {self.preparation:.2f} s to prepare, slowest drag {slowest:.2f} s"
            f" ({runs[:, 4].max():.2f} s in any run)"
        )
        return found, right, slowest


def test_shared_maps(real_maps, capsys):
    with capsys.disabled():
        print()
        results = {
            name: Trial(real_maps / "uvtt" / f"{name}.dd2vtt").report(name, SEEDS)
            for name in PROTOTYPE
        }
    assert sum(found >= 0.85 and right >= 0.9 for found, right, _ in results.values()) >= 4
    assert all(results[name][2] < each_drag for name, (_, each_drag) in PROTOTYPE.items())


def test_other_maps(capsys):
    if "TRACING_MAPS" not in os.environ:
        pytest.skip("TRACING_MAPS names no folder of maps")
    paths = sorted(Path(os.environ["TRACING_MAPS"]).iterdir())
    with capsys.disabled():
        print()
        results = [
            Trial(path).report(path.stem, SEEDS[:3])
            for path in paths
            if path.suffix in (".dd2vtt", ".uvtt", ".df2vtt", ".json")
        ]
    assert np.mean([found >= 0.85 and right >= 0.9 for found, right, _ in results]) >= 0.75


def longest_pause(gesture, is_done):
    """The seconds that a gesture takes to come to rest, and the longest without a timer's tick."""
    loop = QEventLoop()
    ticks = [time.perf_counter()]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), is_done() and loop.quit()))
    timer.start()
    gesture()
    loop.exec()
    return ticks[-1] - ticks[0], np.diff(ticks).max()


@pytest.mark.parametrize("name", ["dd-lich-tomb", "100 rooms"])
def test_pauses(name, real_maps, start, vtt, campaign_path, tmp_path, capsys):  # noqa: F811
    if name in PROTOTYPE:
        picture = decoded(read_map(real_maps / "uvtt" / f"{name}.dd2vtt").picture.data)
        (path := tmp_path / "map_48x27.jpg").write_bytes(picture.jpegsave_buffer(Q=90))
        drag = (32, 9), (33.5, 9)
    else:
        lines = [chain((1, at), (101, at)) + chain((at, 1), (at, 101)) for at in range(1, 102, 10)]
        walls = [wall for each in lines for wall in each]
        path = tmp_path / "map_102x102.jpg"
        path.write_bytes(drawn(walls, cell=100, size=(102, 102), ending=".jpg"))
        drag = (43, 51), (48, 51)
    vtt("import", campaign_path, path)
    gm = start(campaign_path)
    cell = gm.window.focus.scene.grid.cell
    spots = [gm.point((x * cell, y * cell)) for x, y in drag]
    gestures = {
        "taking up the tool": lambda: gm.press("Ctrl+Shift+W"),
        "a drag at once": lambda: gm.drag(*spots),
        "tighter": lambda: gm.press("9"),
        "accepting": lambda: gm.press("Return"),
        "pointing at a room": lambda: gm.hover(
            gm.point((drag[0][0] * cell, (drag[0][1] + 2) * cell))
        ),
    }
    with capsys.disabled():
        print(f"\n{name}")
        for label, gesture in gestures.items():
            took, pause = longest_pause(gesture, lambda: not gm.canvas.tool.preview.is_working)
            print(f"  {label}: {took:.2f} s, longest pause {pause * 1000:.0f} ms")
    assert len(gm.campaign.find(Wall)) >= 8
