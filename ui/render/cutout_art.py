"""Draws the pictures that lie on a map, and the props that the players remember."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QPixmapCache, QRegion, QTransform

from ui.kit import theme
from ui.render.cutout_images import CutoutImages
from ui.render.token_art import CANVAS, token_pixmap
from vtt.drawables.gm import GmCutoutView
from vtt.drawables.values import CutoutView, PropView, TokenDecor
from vtt.geometry.pose import Pose
from vtt.geometry.rasters import Box

# The GM sees through whatever lies over the tokens.
_GM_OPACITY = {"under": 1.0, "over": 0.7, "roof": 0.35}
_LIFTED_OPACITY = 0.1
_HIDDEN_SHARE = 0.5  # of the opacity that it would have
_REGIONS_KEPT = 256


def paint_cutouts(
    painter: QPainter,
    cutouts: Iterable[CutoutView],
    images: CutoutImages,
    to_screen: QTransform,
    seen: QRectF,
) -> None:
    """Draw those that reach the `seen` part of the scene, with a painter in device pixels."""
    slack = 2 / to_screen.m11()
    left, top = seen.left() - slack, seen.top() - slack
    right, bottom = seen.right() + slack, seen.bottom() + slack
    for cutout in cutouts:
        box = cutout.pose.box
        if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top:
            painter.save()
            _paint_cutout(painter, cutout, images, to_screen)
            painter.restore()


def _paint_cutout(
    painter: QPainter, cutout: CutoutView, images: CutoutImages, to_screen: QTransform
) -> None:
    pose = cutout.pose
    image = images.image(cutout.picture, max(pose.width, pose.height) * to_screen.m11())
    if cutout.gaps:
        drawn = _around_gaps(cutout, to_screen.m11(), to_screen.dx(), to_screen.dy())
        painter.setClipRegion(drawn, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setTransform(to_scene(pose) * to_screen, combine=True)
    place = QRectF(-pose.width / 2, -pose.height / 2, pose.width, pose.height)
    if isinstance(cutout, GmCutoutView):
        if cutout.hidden or cutout.picture in images.broken:
            pen = QPen(QColor(theme.TEXT if cutout.hidden else theme.BAD), 1, Qt.PenStyle.DotLine)
            pen.setCosmetic(True)
            painter.setPen(pen)
            painter.drawRect(place)
        opacity = _LIFTED_OPACITY if cutout.lifted else _GM_OPACITY[cutout.tier]
        painter.setOpacity(opacity * _HIDDEN_SHARE if cutout.hidden else opacity)
    if image is not None and cutout.level == 255:
        painter.drawImage(place, image)
    elif image is not None:
        painter.drawPixmap(place, _dimmed(image, cutout.level), QRectF(image.rect()))


def to_scene(pose: Pose) -> QTransform:
    """Return the transform that puts a picture, drawn upright about the origin, in its pose."""
    turned = QTransform.fromTranslate(pose.x, pose.y).rotate(pose.angle)
    return turned.scale(-1, 1) if pose.flipped else turned


@lru_cache(maxsize=_REGIONS_KEPT)
def _around_gaps(cutout: CutoutView, scale: float, dx: float, dy: float) -> QRegion:
    """Return the part of the screen where a picture is drawn. It may have a hundred gaps."""
    shift = np.array([dx, dy, dx, dy])
    left, top, right, bottom = np.multiply(cutout.pose.box, scale) + shift
    region = QRegion(QRectF(left, top, right - left, bottom - top).toAlignedRect())
    # Each edge is rounded alone, so that neighbours meet without a seam.
    gaps = np.floor(np.multiply(cutout.gaps, scale) + shift + 0.5).astype(int)
    for left, top, right, bottom in gaps.tolist():
        region -= QRegion(left, top, right - left, bottom - top)
    return region


def _dimmed(image: QImage, level: int) -> QPixmap:
    """Return a picture as it looks through fog of that level."""
    name = f"dimmed {image.cacheKey()} {level}"
    dimmed = QPixmap()
    if not QPixmapCache.find(name, dimmed):
        dimmed = QPixmap.fromImage(image)
        with QPainter(dimmed) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            painter.fillRect(dimmed.rect(), QColor(0, 0, 0, 255 - level))
        QPixmapCache.insert(name, dimmed)
    return dimmed


def prop_box(prop: PropView, cell: float) -> Box:
    """Return the box of the scene in which a prop is drawn."""
    x, y = prop.at
    half = prop.size * cell * CANVAS / 200
    return x - half, y - half, x + half, y + half


def paint_props(
    painter: QPainter, props: Iterable[PropView], cell: float, to_screen: QTransform, seen: QRectF
) -> None:
    """Draw those that reach the `seen` part of the scene as their tokens were drawn."""
    for prop in props:
        left, top, right, bottom = prop_box(prop, cell)
        place = QRectF(left, top, right - left, bottom - top)
        if place.intersects(seen):
            place = to_screen.mapRect(place)
            pixels = min(640, max(16, round(place.width())))
            pixmap = token_pixmap(prop.look, pixels, trim=TokenDecor(prop.facing))
            painter.drawPixmap(place, pixmap, QRectF(pixmap.rect()))
