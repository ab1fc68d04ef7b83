"""Flames that are redrawn only where they change come out as if drawn from nothing."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap, QRegion, QTransform

from ui.render.weather.flicker import Flicker, dimness
from ui.render.weather.sheet import image_of, pixels_of
from vtt.drawables.moods import Flame

SIZE = QSize(200, 120)
CAMERA = QTransform(0.7, 0, 0, 0.7, -9, 4)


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


def drawn(flicker):
    image = QImage(SIZE, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        flicker.paint(painter, 1.0)
    return pixels_of(image).copy().view(np.uint8).astype(int).reshape(120, 200, 4)


def test_random_changes_of_flames_and_sight_are_redrawn_and_told(themed):
    rng = np.random.default_rng(3)
    unseen = QPixmap(SIZE)
    unseen.fill(Qt.GlobalColor.transparent)
    flames = [any_flame(rng) for _ in range(9)]
    flicker = Flicker()
    flicker.arrange(flames, CAMERA, unseen, QRegion(unseen.rect()))
    for _ in range(150):
        screen = drawn(flicker)
        one, other = rng.integers(len(flames), size=2)
        flames[one] = swayed_otherwise(flames[one], rng)
        if rng.random() < 0.3:
            is_twin = rng.random() < 0.3
            flames[other] = swayed_otherwise(flames[one], rng) if is_twin else any_flame(rng)
        changed = QRect(*rng.integers(1, 110, 4).tolist())
        with QPainter(unseen) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(changed, rng.choice(["black", "transparent"]).item())
        told = [changed, *flicker.changes(flames, CAMERA, SIZE)]
        flicker.arrange(flames, CAMERA, unseen, QRegion(changed))
        now = drawn(flicker)
        for part in told:
            place = np.s_[part.top() : part.bottom() + 1, part.left() : part.right() + 1]
            screen[place] = now[place]
        afresh = Flicker()
        afresh.arrange(flames, CAMERA, unseen, QRegion(unseen.rect()))
        assert np.abs(screen - drawn(afresh)).max() <= 2


def test_a_flame_among_walls_is_shaded_as_if_all_its_square_were_drawn(themed):
    rng = np.random.default_rng(4)
    unseen = QPixmap(SIZE)
    unseen.fill(Qt.GlobalColor.transparent)
    for _ in range(40):
        flame = any_flame(rng)
        flame.sway[rng.random((8, 8)) < 0.8] = 0
        flicker = Flicker()
        flicker.arrange([flame], CAMERA, unseen, QRegion())
        plain = QImage(SIZE, QImage.Format.Format_RGB32)
        plain.fill("white")
        square = QRectF(*np.subtract(flame.at, flame.reach), 2 * flame.reach, 2 * flame.reach)
        with QPainter(plain) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(0.26 * dimness(flame, 1.0))
            painter.drawImage(CAMERA.mapRect(square), image_of(flame.sway.astype(np.uint32) << 24))
        blue = (pixels_of(plain) & 255).astype(int)
        assert np.abs(drawn(flicker)[..., 0] - blue).max() <= 2
