"""Areas that are kept while doors swing, against ones found afresh."""

import numpy as np
import pytest
from msgspec.structs import replace

from tests.vtt.mazes import dungeon
from vtt.records.scenes import Wall
from vtt.sight.scene_sight import SceneSight
from vtt.sight.vision import Vision


@pytest.mark.parametrize("seed", range(4))
def test_areas_come_back_as_doors_swing_back_and_are_never_stale(scene, seed):
    rng = np.random.default_rng(seed)
    cell = scene.grid.cell
    ends = dungeon(50, rng, 3)[0] * cell
    ends += rng.uniform(-0.03, 0.03, ends.shape) * cell * (seed % 2)  # gaps that need seals
    kinds = rng.choice(["wall", "door"], len(ends)).tolist()
    walls = [Wall(n, scene.id, *ends[n].tolist(), kind=kinds[n]) for n in range(len(ends))]
    doors = [each.id for each in walls if each.kind == "door"]
    origins = [tuple(each) for each in rng.uniform(0, 9 * cell, (4, 2)).tolist()]

    def vision(sight):
        sight.follow(tuple(walls))
        eyes = tuple(sight.eye(each, 8 * cell, 2 * cell) for each in origins)
        return sight.unless_same(Vision("dark", eyes))

    kept = SceneSight(scene)
    history = [vision(kept)]
    lately = rng.choice(doors, 8).tolist()
    comebacks = 0
    for _ in range(50):
        for place in rng.choice(lately, rng.choice([1, 1, 1, 2])).tolist():
            field = rng.choice(["open", "see_through"], p=[0.95, 0.05])
            walls[place] = replace(walls[place], **{field: not getattr(walls[place], field)})
        now = vision(kept)
        for eye, fresh in zip(now.eyes, vision(SceneSight(scene)).eyes, strict=True):
            assert eye.far.parts == fresh.far.parts
            assert eye.in_the_dark.parts == fresh.in_the_dark.parts
            comebacks += eye not in history[-1].eyes and any(eye in old.eyes for old in history)
        history.append(now)
    assert comebacks
