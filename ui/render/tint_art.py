"""Draws a scene's tint: an even colour, or the sky's, which roofs and lamps lift."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from ui.render.fog_art import Softening, glow_image, glow_of, levels_of
from vtt.drawables.fog import FogMask
from vtt.drawables.moods import TintView
from vtt.drawables.values import MapBase


@contextmanager
def evenly_tinted(painter: QPainter, tint: TintView | None) -> Iterator[QPainter]:
    """Give a painter whose work is tinted, and nothing that lies under it."""
    if tint is None:
        yield painter
        return
    part = painter.clipBoundingRect().toAlignedRect()
    image = QImage(part.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as apart:
        apart.setRenderHints(painter.renderHints())
        apart.translate(-part.topLeft())
        apart.setClipRect(part)
        yield apart
        apart.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        _paint_even_tint(apart, tint)
    painter.drawImage(part.topLeft(), image)


def _paint_even_tint(painter: QPainter, tint: TintView) -> None:
    painter.fillRect(
        painter.clipBoundingRect(), QColor.fromRgba(_colors(tint.color, tint.opacity)[0])
    )


def paint_tint(
    painter: QPainter, ground: MapBase, tint: TintView, seen: QRectF, to_screen: QTransform
) -> None:
    """Draw a tint over the `seen` part of the scene."""
    if tint.lifted is None:
        _paint_even_tint(painter, tint)
        return
    softening = tint_softening(ground, tint.lifted, to_screen.m11())
    columns, rows = softening.points_over(seen)
    lifted = levels_of(ground, tint.lifted, softening, columns, rows)
    glow = glow_of(tint.lifted, softening, columns, rows)
    image = QImage(
        lifted.data, len(columns), len(rows), len(columns), QImage.Format.Format_Indexed8
    )
    image.setColorTable(_colors(tint.color, tint.opacity))
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    if glow is not None:
        with QPainter(image) as over:
            over.setOpacity(min(1, 2 * tint.opacity))
            over.drawImage(0, 0, glow_image(glow))
    painter.drawImage(to_screen.mapRect(softening.place_of(columns, rows)), image)


def tint_softening(ground: MapBase, lifted: FogMask, scale: float) -> Softening:
    return Softening.of(ground, lifted, scale, reach=0)


@lru_cache(maxsize=16)
def _colors(color: str, opacity: float) -> list[int]:
    """Return the tint for each level by which it is lifted."""
    alphas = np.round(opacity * np.arange(255, -1, -1))
    return [int(alpha) << 24 | int(color[1:], 16) for alpha in alphas]
