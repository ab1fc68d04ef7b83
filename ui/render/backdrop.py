"""All that lies under the tokens: picture, grid, walls and fog, drawn together into one image."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QPaintDevice, QPainter, QPen, QTransform

from ui.kit import theme
from ui.render.drawing_art import paint_sketches, sketch_box
from ui.render.fog_art import Softening, paint_shade
from ui.render.map_pictures import MapArt
from ui.render.wall_art import line_spill, paint_lines
from vtt.drawables.values import FogMask, Lines, MapBase
from vtt.geometry.rasters import Box
from vtt.media.tiles import TILE, Pyramid

_FLOOR = "#565a5e"
GM_FOG = 0.6


@dataclass
class Backdrop:
    """Rectangles and transforms are in device pixels."""

    art: MapArt
    for_gm: bool
    darkest: float = 1  # the players' fog is opaque; the GM sees through
    ground: MapBase | None = None
    cover: FogMask | None = None
    lines: Lines = field(default_factory=Lines)
    ratio: float = 1
    bright_grid: bool = False  # while it is being fitted

    def paint(self, device: QPaintDevice, part: QRect, to_screen: QTransform) -> None:
        """A part comes out as it would within the whole."""
        with QPainter(device) as painter:
            painter.setWorldTransform(QTransform.fromScale(*[1 / device.devicePixelRatioF()] * 2))
            ground = self.ground
            outside = QColor(theme.INK if self.for_gm else "black")
            whole = QRectF(0, 0, ground.width, ground.height) if ground else QRectF()
            on_map = part.intersected(_pixels(to_screen.mapRect(whole)))
            if on_map != part:
                painter.fillRect(part, outside)
            if ground is None or on_map.isEmpty():
                return
            seen = to_screen.inverted()[0].mapRect(QRectF(on_map)).intersected(whole)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setClipRect(on_map)
            cell = ground.grid.cell * to_screen.m11()
            self._picture(painter, ground, seen, to_screen)
            self._grid(painter, ground, seen, to_screen)
            # Drawn walls are the map itself, and fade with it. Doors on a picture must always show.
            over = self.for_gm or ground.picture is not None
            if not self.for_gm:
                self._sketches(painter, seen, to_screen)
            if not over:
                paint_lines(painter, self.lines, to_screen, cell, self.ratio, for_gm=False)
            if self.cover:
                soft = self._softening(ground, self.cover, to_screen.m11())
                paint_shade(painter, ground, self.cover, seen, to_screen, soft, self.darkest)
            if self.for_gm:
                self._sketches(painter, seen, to_screen)
            if over:
                painter.setClipRect(part if self.for_gm else on_map)
                paint_lines(painter, self.lines, to_screen, cell, self.ratio, self.for_gm)

    def changes(self, cover: FogMask, lines: Lines, to_screen: QTransform) -> Iterator[QRect]:
        """What would look different with these."""
        assert self.ground and self.cover
        scale = to_screen.m11()
        spills = (
            (
                cover.changes_from(self.cover),
                self._softening(self.ground, cover, scale).spill * scale,
            ),
            (lines.changes_from(self.lines), line_spill(self.ground.grid.cell * scale, self.ratio)),
        )
        for boxes, spill in spills:
            for box in boxes:
                place = to_screen.mapRect(rect_of(box))
                yield place.adjusted(-spill, -spill, spill, spill).toAlignedRect()
        if lines.sketches != self.lines.sketches:
            for sketch in set(lines.sketches) ^ set(self.lines.sketches):
                yield to_screen.mapRect(sketch_box(sketch)).toAlignedRect().adjusted(-2, -2, 2, 2)

    def look_ahead(self, screen: QRect, to_screen: QTransform) -> None:
        """Has the tiles around the screen read in the background, before a pan needs them."""
        ground = self.ground
        if ground and ground.picture and (pyramid := self.art.pyramid(ground.picture)):
            around = to_screen.inverted()[0].mapRect(QRectF(screen.adjusted(-300, -300, 300, 300)))
            level = _level(ground, pyramid, to_screen.m11())
            tiles = _tiles(ground, pyramid, level, around)
            self.art.read_ahead([pyramid.tile(level, *tile) for tile in tiles])

    def _softening(self, ground: MapBase, cover: FogMask, scale: float) -> Softening:
        reach = 0.0
        if ground.picture and (pyramid := self.art.pyramid(ground.picture)):
            reach = 1.5 * max(_texel(ground, pyramid, _level(ground, pyramid, scale)))
        elif ground.picture and (preview := self.art.preview(ground.picture)):
            reach = 4 * max(ground.width / preview.width(), ground.height / preview.height())
        return Softening.of(ground, cover, scale, reach + 0.75 / scale)

    def _picture(
        self, painter: QPainter, ground: MapBase, seen: QRectF, to_screen: QTransform
    ) -> None:
        key = ground.picture
        if key and (pyramid := self.art.pyramid(key)):
            level = _level(ground, pyramid, to_screen.m11())
            wide, high = _texel(ground, pyramid, level)
            slack = 1 / to_screen.m11()
            for across, down in _tiles(
                ground, pyramid, level, seen.adjusted(-slack, -slack, slack, slack)
            ):
                if (tile := self.art.tile(key, level, across, down)) is not None:
                    corner = across * TILE * wide, down * TILE * high
                    place = QRectF(*corner, tile.width() * wide, tile.height() * high)
                    painter.drawImage(_pixels(to_screen.mapRect(place)), tile)
        elif key and (preview := self.art.preview(key)):
            whole = QRectF(0, 0, ground.width, ground.height)
            painter.drawImage(_pixels(to_screen.mapRect(whole)), preview)
        else:
            painter.fillRect(painter.clipBoundingRect(), QColor(theme.CARD if key else _FLOOR))

    def _sketches(self, painter: QPainter, seen: QRectF, to_screen: QTransform) -> None:
        if self.lines.sketches:
            painter.save()
            painter.setTransform(to_screen, combine=True)
            paint_sketches(painter, self.lines.sketches, seen)
            painter.restore()

    def _grid(
        self, painter: QPainter, ground: MapBase, seen: QRectF, to_screen: QTransform
    ) -> None:
        grid = ground.grid
        color = QColor(ground.grid.color)
        if grid.drawn and grid.cell * to_screen.m11() >= (16 if grid.hexes else 6):
            slack = 2 / to_screen.m11()
            left, top = seen.left() - slack, seen.top() - slack
            lines = grid.lines(left, top, seen.right() + slack, seen.bottom() + slack)
            color.setAlpha(110)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, grid.hexes)
            painter.setPen(QPen(QColor("#00ffff"), 2) if self.bright_grid else QPen(color, 1))
            painter.drawLines([to_screen.map(QLineF(*a, *b)) for a, b in lines])
            painter.restore()


def rect_of(box: Box) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def _level(ground: MapBase, pyramid: Pyramid, scale: float) -> int:
    return pyramid.level_for(scale * ground.width / pyramid.width)


def _texel(ground: MapBase, pyramid: Pyramid, level: int) -> tuple[float, float]:
    """A tile's pixel, in the scene's."""
    return (1 << level) * ground.width / pyramid.width, (
        1 << level
    ) * ground.height / pyramid.height


def _tiles(ground: MapBase, pyramid: Pyramid, level: int, part: QRectF) -> list[tuple[int, int]]:
    part = part.intersected(QRectF(0, 0, ground.width, ground.height))
    wide, high = (TILE * each for each in _texel(ground, pyramid, level))
    acrosses = range(int(part.left() / wide), math.ceil(part.right() / wide - 1e-9))
    downs = range(int(part.top() / high), math.ceil(part.bottom() / high - 1e-9))
    return [(across, down) for down in downs for across in acrosses]


def _pixels(rect: QRectF) -> QRect:
    """Each edge rounded alone, so that neighbouring tiles meet without a seam."""
    left, top, right, bottom = (
        math.floor(edge + 0.5) for edge in (rect.left(), rect.top(), rect.right(), rect.bottom())
    )
    return QRect(left, top, right - left, bottom - top)
