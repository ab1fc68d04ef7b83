"""A clipper that follows the fog, against one that starts afresh and against the fog itself."""

import numpy as np

from vtt.drawables.fog import FogMask, FogPatch
from vtt.drawables.values import Sketch
from vtt.geometry.rasters import TILE
from vtt.secrecy.drawings import SketchClipper


def random_sketch(rng):
    kind = str(rng.choice(["pen", "pen", "line", "box", "ellipse", "text"]))
    count = {"pen": 30, "text": 1}.get(kind, 2)
    points = rng.uniform(0, 1000, 2) + rng.normal(0, 60, (count, 2)).cumsum(axis=0)
    width = float(rng.choice([2, 6, 40]))
    text = "Keep out" if kind == "text" else ""
    return Sketch(kind, tuple(map(tuple, points.tolist())), "#e05050", width, text)


def repainted(rng, cover):
    """Return the fog with one box covered, dimmed or uncovered, or with a tile gone."""
    patches = dict(cover.patches)
    tile = tuple(rng.integers(2, size=2).tolist())
    before = patches.pop(tile, None)
    if rng.random() < 0.9:
        level = before.level.copy() if before else np.zeros((TILE, TILE), np.uint8)
        x, y = rng.integers(TILE, size=2)
        width, height = rng.integers(1, 220, 2)
        level[y : y + height, x : x + width] = rng.choice([0, 90, 255])
        patches[tile] = FogPatch(level)
    return FogMask(patches, cover.step)


def test_what_is_kept_is_what_would_be_cut_afresh():
    rng = np.random.default_rng(1)
    clipper = SketchClipper()
    history = [(tuple(random_sketch(rng) for _ in range(30)), FogMask({}, 2))]
    results = set()
    for _ in range(60):
        sketches, cover = history[-1]
        chance = rng.random()
        if chance < 0.1:  # an undo
            sketches, cover = history[rng.integers(len(history))]
        elif chance < 0.25:
            sketches = (*sketches[1:], random_sketch(rng))
        elif chance < 0.3:
            cover = FogMask(cover.patches, 5 - cover.step)
        cover = repainted(rng, cover)
        history.append((sketches, cover))
        parts = clipper.clip(sketches, cover)
        assert parts == SketchClipper().clip(sketches, cover)
        kept = {point for part in parts for point in part.points}
        for pen in (each for each in sketches if each.kind == "pen"):
            corners = np.array(pen.points)
            assert kept >= set(map(tuple, corners[cover.shows(corners)].tolist()))
        results.add(parts)
    assert len(results) > 20


def test_a_change_of_light_alone_cuts_nothing_again():
    level = np.zeros((TILE, TILE), np.uint8)
    level[:, :100] = 255
    line = Sketch("line", ((10, 50), (500, 50)), "#e05050", 4, "")
    clipper = SketchClipper()
    parts = clipper.clip((line,), FogMask({(0, 0): FogPatch(level)}, 2))
    assert 200 <= parts[0].points[-1][0] < 220
    assert clipper.clip((line,), FogMask({(0, 0): FogPatch(level // 3)}, 2)) is parts
