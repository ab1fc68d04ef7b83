"""Draws a map's picture from its tiles, at the level of detail that suits the zoom."""

import math

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QRadialGradient, QTransform

from ui.kit import theme
from ui.render.map_pictures import MapArt
from ui.render.themes import THEMES
from ui.render.tile_cache import TileKey
from vtt.drawables.values import MapBase
from vtt.media.tiles import TILE, Pyramid

_FLOOR = "#565a5e"


def paint_picture(
    painter: QPainter,
    art: MapArt,
    ground: MapBase,
    seen: QRectF,
    to_screen: QTransform,
    brightens: bool = False,
) -> None:
    """Draw the `seen` part from tiles, or the preview until they are made, or a plain floor."""
    key = ground.picture
    if key and (pyramid := art.pyramid(key)):
        level = _level(ground, pyramid, to_screen.m11())
        wide, high = _texel_size(ground, pyramid, level)
        gain = art.gain(pyramid) if brightens else 1
        slack = 1 / to_screen.m11()
        needed = seen.adjusted(-slack, -slack, slack, slack)
        for across, down in _tiles_in(needed, ground, pyramid, level):
            tile = art.tile(key, TileKey(pyramid, gain, level, across, down))
            if tile is not None:
                corner = across * TILE * wide, down * TILE * high
                place = QRectF(*corner, tile.width() * wide, tile.height() * high)
                painter.drawImage(whole_pixels(to_screen.mapRect(place)), tile)
    elif key and (preview := art.preview(key)):
        whole = QRectF(0, 0, ground.width, ground.height)
        painter.drawImage(whole_pixels(to_screen.mapRect(whole)), preview)
    elif ground.curtain:
        stage = to_screen.mapRect(QRectF(0, 0, ground.width, ground.height))
        light = QRadialGradient(stage.center(), stage.width() * 0.6)
        light.setColorAt(0, QColor(THEMES[ground.curtain].edge))
        light.setColorAt(1, QColor(THEMES[ground.curtain].plate))
        painter.fillRect(painter.clipBoundingRect(), light)
    else:
        painter.fillRect(painter.clipBoundingRect(), QColor(theme.CARD if key else _FLOOR))


def colour_reach(art: MapArt, ground: MapBase, scale: float) -> float:
    """Return how far, in the scene's pixels, scaling can carry the colour of a picture's pixel."""
    reach = 0.0
    if ground.picture and (pyramid := art.pyramid(ground.picture)):
        reach = 1.5 * max(_texel_size(ground, pyramid, _level(ground, pyramid, scale)))
    elif ground.picture and (preview := art.preview(ground.picture)):
        reach = 4 * max(ground.width / preview.width(), ground.height / preview.height())
    return reach + 0.75 / scale


def read_tiles_around(
    screen: QRect, art: MapArt, ground: MapBase, to_screen: QTransform, brightens: bool
) -> None:
    """Have the tiles around the screen read in the background, before a pan needs them."""
    if ground.picture and (pyramid := art.pyramid(ground.picture)):
        around = to_screen.inverted()[0].mapRect(QRectF(screen.adjusted(-300, -300, 300, 300)))
        level = _level(ground, pyramid, to_screen.m11())
        tiles = _tiles_in(around, ground, pyramid, level)
        gain = art.gain(pyramid) if brightens else 1
        art.tiles.read_ahead(TileKey(pyramid, gain, level, *tile) for tile in tiles)


def whole_pixels(rect: QRectF) -> QRect:
    """Return the rectangle with each edge rounded alone, so that neighbours meet without a seam."""
    edges = rect.left(), rect.top(), rect.right(), rect.bottom()
    left, top, right, bottom = (math.floor(edge + 0.5) for edge in edges)
    return QRect(left, top, right - left, bottom - top)


def _level(ground: MapBase, pyramid: Pyramid, scale: float) -> int:
    return pyramid.level_for(scale * ground.width / pyramid.width)


def _texel_size(ground: MapBase, pyramid: Pyramid, level: int) -> tuple[float, float]:
    """Return the width and height of a tile's pixel, in the scene's pixels."""
    shrink = 1 << level
    return shrink * ground.width / pyramid.width, shrink * ground.height / pyramid.height


def _tiles_in(part: QRectF, ground: MapBase, pyramid: Pyramid, level: int) -> list[tuple[int, int]]:
    part = part.intersected(QRectF(0, 0, ground.width, ground.height))
    wide, high = (TILE * each for each in _texel_size(ground, pyramid, level))
    columns = range(int(part.left() / wide), math.ceil(part.right() / wide - 1e-9))
    rows = range(int(part.top() / high), math.ceil(part.bottom() / high - 1e-9))
    return [(across, down) for down in rows for across in columns]
