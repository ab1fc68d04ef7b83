"""Flames that are redrawn only where they change come out as if drawn from nothing."""

from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import QObject, QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QRegion, QTransform

from ui.render.backdrop import Backdrop
from ui.render.fog_art import Softening
from ui.render.layers import MapContent
from ui.render.map_layers import PLAYERS_LAYERS
from ui.render.map_pictures import MapArt
from ui.render.weather.backdrop import WeatherBackdrop
from ui.render.weather.flicker import Flicker, dimness
from ui.render.weather.sheet import image_of, pixels_of
from vtt.drawables.fog import REMEMBERED_LEVEL, FogMask, FogPatch
from vtt.drawables.moods import Flame, MoodView
from vtt.drawables.values import MapBase
from vtt.geometry.grid import Grid
from vtt.geometry.rasters import TILE

SIZE = QSize(200, 120)
GROUND = MapBase(250, 200, Grid(50), None)


def any_flame(rng):
    sway = rng.integers(0, 256, (8, 8), np.uint8)
    return Flame(tuple(rng.uniform(0, 250, 2).tolist()), float(rng.uniform(20, 200)), sway)


def swayed_otherwise(flame, rng):
    """The same light, with a strip or a block of its ground put out or lit anew."""
    sway = flame.sway.copy()
    rows, columns = (slice(*sorted(rng.integers(-3, 12, 2).clip(0, 8))) for _ in range(2))
    sway[rows, columns] = rng.choice([0, 0, 255])
    sway[4, 4] = 200
    return Flame(flame.at, flame.reach, sway)


def cover_of(level):
    return FogMask({(0, 0): FogPatch(level.copy())}, 1)


def white():
    image = QImage(SIZE, QImage.Format.Format_RGB32)
    image.fill("white")
    return image


def channels(image):
    return pixels_of(image).copy().view(np.uint8).astype(int).reshape(120, 200, 4)


@pytest.mark.parametrize("zoom", [0.4, 0.7, 1.2, 2.5])
def test_random_changes_of_flames_and_sight_are_redrawn_and_told(themed, zoom):
    rng = np.random.default_rng(3)
    camera = QTransform(zoom, 0, 0, zoom, -9, 4)
    owner = QObject()
    level = np.full((TILE, TILE), 255, np.uint8)
    flames = [any_flame(rng) for _ in range(9)]

    def backdrop():
        return WeatherBackdrop(Backdrop(art, PLAYERS_LAYERS), owner, print, for_players=True)

    def repaint(image, cache, content, is_painted=False):
        told = sum((part & image.rect() for part in cache.show(content)), QRegion())
        with QPainter(image) as painter:
            painter.setClipRegion(told if is_painted else image.rect())
            cache.paint(painter, SIZE, camera)
        return channels(image)

    with closing(MapArt(bytes, owner)) as art:
        kept, screen = backdrop(), white()
        for number in range(50):
            one, other = rng.integers(len(flames), size=2)
            if rng.random() < 0.6:
                flames[one] = swayed_otherwise(flames[one], rng)
            if rng.random() < 0.3:
                is_twin = rng.random() < 0.3
                flames[other] = swayed_otherwise(flames[one], rng) if is_twin else any_flame(rng)
            top, left, high, wide = rng.integers(1, 110, 4)
            level[top : top + high, left : left + wide] = rng.choice([0, REMEMBERED_LEVEL, 255])
            mood = MoodView(flames=tuple(flames) if rng.random() < 0.9 else ())
            content = MapContent(GROUND, cover_of(level), mood=mood)
            in_parts = repaint(screen, kept, content, is_painted=number > 0)
            assert np.abs(in_parts - repaint(white(), backdrop(), content)).max() <= 3


def test_a_flame_is_shaded_as_if_stretched_over_what_is_in_sight_and_nowhere_else(themed):
    rng = np.random.default_rng(4)
    level = np.full((TILE, TILE), 255, np.uint8)
    level[:, 150:] = REMEMBERED_LEVEL
    level[100:] = 0
    cover = cover_of(level)
    for _ in range(40):
        flame = Flame(tuple(rng.uniform(0, 200, 2).tolist()), 150, any_flame(rng).sway)
        flame.sway[rng.random((8, 8)) < 0.8] = 0
        flame.sway[[0, -1]] = flame.sway[:, [0, -1]] = 0
        shaded, plain = white(), white()
        with QPainter(shaded) as painter:
            fog = Softening(1, 1, 2, 0)
            Flicker([flame], GROUND, cover, fog, QTransform(), SIZE).paint(painter, 1.0)
        with QPainter(plain) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(0.26 * dimness(flame, 1.0))
            square = QRectF(*np.subtract(flame.at, flame.reach), 300, 300)
            painter.drawImage(square, image_of(flame.sway.astype(np.uint32) << 24))
        blue, plain_blue = channels(shaded)[..., 0], channels(plain)[..., 0]
        assert np.abs(blue - plain_blue)[:96, :146].max() <= 3
        assert (blue[100:] == 255).all()
        assert (blue[:, 150:] == 255).all()


@pytest.mark.parametrize("zoom", [0.4, 1.2, 2.5])
def test_flames_that_have_lasted_look_as_new_ones_do(themed, zoom):
    rng = np.random.default_rng(5)
    level = np.full((TILE, TILE), 255, np.uint8)
    level[30:60, 40:70] = 0
    flames = [any_flame(rng) for _ in range(4)]
    camera = QTransform(zoom, 0, 0, zoom, -9, 4)

    def flicker():
        return Flicker(flames, GROUND, cover_of(level), Softening(1, 1, 2, 0), camera, SIZE)

    def painted(flicker, now):
        image = white()
        with QPainter(image) as painter:
            flicker.paint(painter, now)
        return channels(image)

    lasting = flicker()
    for now in np.arange(12) / 7:
        new = painted(flicker(), now)
        assert new.min() < 255
        assert np.abs(painted(lasting, now) - new).max() <= 4
    assert len(lasting._stretched) == len(lasting.places)
