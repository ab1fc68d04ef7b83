"""Tiles of drawings that are kept through zooms and edits, against ones made from nothing."""

from dataclasses import replace
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter, QTransform

from ui.render import sketch_tiles
from ui.render.drawing_art import paint_sketches
from ui.render.sketch_tiles import SketchTiles
from vtt.drawables.values import Sketch


def any_sketch(rng):
    """It wanders about the corner where the tiles of every scale meet."""
    steps = np.random.default_rng(rng.randrange(1000)).normal(0, 25, (200, 2))
    points = np.add(steps.cumsum(axis=0), (rng.uniform(1800, 2300), rng.uniform(1800, 2300)))
    return Sketch("pen", tuple(map(tuple, points.tolist())), rng.choice(["red", "white"]), 12, "")


def drawn(scale, paint):
    camera = QTransform(scale, 0, 0, scale, 200 - 2048 * scale, 150 - 2048 * scale)
    image = QImage(400, 300, QImage.Format.Format_RGB32)
    image.fill(0xFF000000)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setClipRect(image.rect())
        paint(painter, camera.inverted()[0].mapRect(image.rect().toRectF()), camera)
    return np.array(image.constBits()).astype(int)


def tiled(tiles, sketches, scale):
    return drawn(scale, lambda painter, seen, camera: tiles.paint(painter, sketches, seen, camera))


@pytest.mark.parametrize("scale", [0.25, 0.5])
def test_halved_tiles_look_as_the_strokes_would(themed, scale):
    rng = Random(1)
    sketches = tuple(any_sketch(rng) for _ in range(12))

    def stroke(painter, seen, camera):
        painter.setTransform(camera)
        paint_sketches(painter, sketches, seen)

    assert np.abs(tiled(SketchTiles(), sketches, scale) - drawn(scale, stroke)).max() < 150


def test_halved_tiles_have_no_seam(themed, monkeypatch):
    monkeypatch.setattr("ui.render.sketch_tiles._MOST_STROKED", 100)
    across = tuple((1000.0 + 20 * each, 2048.0) for each in range(110))
    sketches = (Sketch("pen", across, "white", 900, ""),)
    tiles = SketchTiles()
    for scale in (0.131, 0.19, 0.27, 0.43):
        assert tiled(tiles, sketches, scale).reshape(300, 400, 4)[100:200, 80:320].min() == 255


def test_kept_tiles_are_as_ones_made_afresh(themed, monkeypatch):
    monkeypatch.setattr("ui.render.sketch_tiles._MOST_AT_ONCE", 700)
    monkeypatch.setattr("ui.render.sketch_tiles._MOST_UNSHOWN", 9)
    rng = Random(0)
    kept = SketchTiles()
    history = [tuple(any_sketch(rng) for _ in range(7))]
    for _ in range(14):
        last = history[-1]
        sketches = rng.choice([last, (*last, any_sketch(rng)), last[1:], rng.choice(history)])
        history.append(sketches)
        scale = rng.choice([0.2, 0.4, 0.4, 0.8])
        tiled(kept, sketches, rng.choice([scale, 2 * scale]))
        for _ in range(rng.randrange(20)):  # some of the drafts are finished
            kept._go_on()
        tiled(kept, sketches, scale)
        while kept._idle.isActive():
            kept._go_on()
        afresh = SketchTiles()
        with afresh.at_once():
            assert np.array_equal(tiled(kept, sketches, scale), tiled(afresh, sketches, scale))


@pytest.mark.parametrize("scale", [0.12, 0.4, 1.7])
def test_tiles_that_are_mended_as_strokes_grow_are_as_ones_made_afresh(themed, monkeypatch, scale):
    monkeypatch.setattr("ui.render.sketch_tiles._MOST_STROKED", 100)
    rng = Random(2)
    whole = [replace(any_sketch(rng), width=rng.choice([0.5, 3, 12])) for _ in range(5)]
    whole[1] = replace(whole[1], color="#8000ff00")
    word = Sketch("text", ((2048, 2048),), "white", 60, "Here")
    sketches = [word, *(replace(each, points=each.points[80:120]) for each in whole)]
    kept = SketchTiles()
    mended = Mock(wraps=sketch_tiles._mended)
    monkeypatch.setattr(sketch_tiles, "_mended", mended)
    for _ in range(10):
        place = rng.randrange(5)
        points = whole[place].points[rng.randrange(90) : rng.randrange(95, 200)]
        sketches[place + 1] = replace(whole[place], points=points)
        shown = tuple(rng.choice([sketches, sketches, sketches[1:], sketches[::-1]]))
        assert np.array_equal(tiled(kept, shown, scale), tiled(SketchTiles(), shown, scale))
    assert mended.call_count >= 5
