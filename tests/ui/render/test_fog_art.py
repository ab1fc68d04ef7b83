"""Fog that is filled plainly around what shows, against fog worked out point by point."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from ui.render import fog_art
from vtt.drawables.fog import FogMask, FogPatch
from vtt.drawables.values import MapBase
from vtt.geometry.grid import Grid
from vtt.geometry.rasters import TILE

GROUND = MapBase(4000, 3000, Grid(100), "a picture")


def any_cover(rng):
    patches = {}
    for _ in range(rng.integers(3)):
        level = np.zeros((TILE, TILE), np.uint8)
        top, left = rng.choice([0, 40, 130], 2)
        level[top : top + 140, left : left + 140] = rng.choice([78, 255])
        glow = np.full(level.shape, 0x40402010, np.uint32) if rng.random() < 0.5 else None
        patches[tuple(rng.integers(3, size=2).tolist())] = FogPatch(level, glow)
    return FogMask(patches, 3)


def painted(paint, cover, to_screen, darkest):
    image = QImage(400, 300, QImage.Format.Format_RGB32)
    image.fill("white")
    seen = to_screen.inverted()[0].mapRect(QRectF(image.rect()))
    softening = fog_art.Softening.of(GROUND, cover, to_screen.m11(), 2 / to_screen.m11())
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setClipRect(image.rect())
        paint(painter, GROUND, cover, seen, to_screen, softening, darkest)
    return np.array(image.constBits()).astype(int)


@pytest.mark.parametrize("darkest", [1, 0.45])
def test_fog_is_as_if_every_point_of_it_were_worked_out(themed, darkest):
    rng = np.random.default_rng(1)
    for _ in range(40):
        cover = any_cover(rng)
        zoom = rng.uniform(0.14, 0.6)
        to_screen = QTransform(zoom, 0, 0, zoom, *-rng.integers(100, size=2))
        quick = painted(fog_art.paint_fog, cover, to_screen, darkest)
        plain = painted(fog_art._paint_levels, cover, to_screen, darkest)
        assert np.abs(quick - plain).max() <= 3  # of 255: scaling rounds by where it starts
