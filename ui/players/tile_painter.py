"""The players' map in square tiles, for phones. It is handed a view, so it knows no secret."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter, QRegion, QTransform

from ui.players.stage_art import StageArt
from ui.players.tile_plan import SIDE, TilePlan, plan_tiles
from ui.render.backdrop import Backdrop
from ui.render.layers import MapContent, Projection
from ui.render.map_layers import OVERHEAD_LAYERS, PLAYERS_LAYERS
from ui.render.map_pictures import MapArt
from ui.render.shown_tokens import ShownTokens
from ui.render.token_sprite import Sizing
from vtt.drawables.players import PlayersView
from vtt.drawables.values import MapBase, TokenView
from vtt.geometry.rasters import Tile

_NAME_SHARE = 0.31  # of a cell: the height of the acting one's name
_LEAST_NAME = 15  # pixels
_STAGE_UNIT = 28  # larger than on a screen of its size, since a phone shows it small


class TilePainter:
    """Paints a view's tiles as the players' window would, and says which of them a change spoils.

    A tile comes out the same whatever was shown before. Nothing in it moves.
    """

    def __init__(self, art: MapArt) -> None:
        self._art = art
        self.plan = TilePlan(1, frozenset(), (0, 0, 0, 0))
        self._ground = Backdrop(art, PLAYERS_LAYERS)
        self._overhead = Backdrop(art, OVERHEAD_LAYERS)
        self._pieces = ShownTokens[TokenView](self._spoil_in_scene)
        self._stage = StageArt()
        self._picture: tuple[object, object] = None, None  # its tiles and preview, as last shown
        self._stale: set[Tile] = set()

    def show(self, view: PlayersView, ground: MapBase) -> set[Tile]:
        """Take in a view. Return the tiles that must be painted before the next is taken in."""
        before = self._ground.content
        plan_before = self.plan
        self.plan = plan = plan_tiles(view, ground)
        content = MapContent(
            ground,
            view.cover,
            view.lines,
            cutouts=view.cutouts,
            props=view.props,
            mood=view.mood.still,
        )
        self._ground.content = self._overhead.content = content
        is_new_picture = self._take_picture(ground)
        if is_new_picture or (ground, plan.scale) != (before.ground, plan_before.scale):
            self._stale |= plan.tiles
        else:
            self._stale |= plan.tiles - plan_before.tiles
            projection = Projection(self._art, ground, self._scaled, 1)
            for layer in (*PLAYERS_LAYERS.layers, *OVERHEAD_LAYERS.layers):
                self._spoil(layer.changes(before, content, projection))
        name_size = max(_LEAST_NAME, round(_NAME_SHARE * ground.grid.cell * plan.scale))
        self._pieces.resize(Sizing(ground.grid.cell, plan.scale, name_size=name_size))
        self._pieces.show_only(() if view.stage else view.pieces)
        self._spoil(self._stage.arrange(view, self._scaled, _STAGE_UNIT))
        stale = self._stale & plan.tiles
        self._stale = set()
        return stale

    def spoil_cutouts(self) -> None:
        """Have the pictures on the map painted again, since one may have been decoded."""
        content = self._ground.content
        if content.ground:
            projection = Projection(self._art, content.ground, self._scaled, 1)
            self._spoil(projection.around((each.pose.box for each in content.cutouts), 2))

    def paint(self, tile: Tile) -> QImage:
        image = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
        shift = QTransform.fromTranslate(-SIDE * tile[0], -SIDE * tile[1])
        to_tile = self._scaled * shift

        def paint_overhead(painter: QPainter) -> None:
            if self._overhead.layers:
                over = QImage(image.size(), QImage.Format.Format_ARGB32_Premultiplied)
                self._overhead.paint(over, over.rect(), to_tile)
                painter.drawImage(0, 0, over)

        with self._art.sketches.at_once():
            self._ground.paint(image, image.rect(), to_tile)
        with QPainter(image) as painter:
            self._pieces.paint(painter, QRegion(image.rect()), to_tile, paint_overhead)
            painter.setTransform(shift)
            self._stage.paint(painter)
        return image

    @property
    def _scaled(self) -> QTransform:
        return QTransform.fromScale(self.plan.scale, self.plan.scale)

    def _take_picture(self, ground: MapBase) -> bool:
        """Note how much of the map's picture has been made. Return whether that has changed."""
        key = ground.picture
        before = self._picture
        self._picture = (self._art.pyramid(key), self._art.preview(key)) if key else (None, None)
        return any(old is not new for old, new in zip(before, self._picture, strict=True))

    def _spoil_in_scene(self, part: QRectF | None) -> None:
        if part is None:
            self._stale |= self.plan.tiles
        else:
            self._spoil([self._scaled.mapRect(part).toAlignedRect()])

    def _spoil(self, parts: Iterable[QRect]) -> None:
        """Take the tiles that meet these parts of the scaled scene for out of date."""
        for part in parts:
            if not part.isEmpty():
                columns = range(part.left() // SIDE, part.right() // SIDE + 1)
                rows = range(part.top() // SIDE, part.bottom() // SIDE + 1)
                self._stale.update(
                    tile for tile in self.plan.tiles if tile[0] in columns and tile[1] in rows
                )
