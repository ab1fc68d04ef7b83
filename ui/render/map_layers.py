"""The layers that lie under the tokens, and the order that each window stacks them in."""

from collections import Counter
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QLineF, QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from ui.kit import theme
from ui.render.cutout_art import paint_cutouts, paint_props, prop_box
from ui.render.drawing_art import sketch_box
from ui.render.fog_art import Softening, paint_fog
from ui.render.layers import EVERYWHERE, Layer, LayerStack, MapContent, Projection
from ui.render.picture_art import colour_reach, paint_picture, read_tiles_around
from ui.render.sketch_tiles import are_many
from ui.render.tint_art import evenly_tinted, paint_tint, tint_softening
from ui.render.wall_art import door_spill, line_spill, paint_gm_walls, paint_players_walls
from ui.render.zone_art import label_boxes, labelled, paint_label, paint_zones_as_one, zone_box
from vtt.drawables.fog import FogMask
from vtt.drawables.values import CutoutView


class PictureLayer(Layer):
    """The map's picture, or a plain floor. With `brightens`, a dark picture is made readable."""

    def __init__(self, brightens: bool = False) -> None:
        self._brightens = brightens

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        paint_picture(painter, on.art, on.ground, seen, on.to_screen, self._brightens)

    def read_ahead(self, screen: QRect, on: Projection) -> None:
        read_tiles_around(screen, on.art, on.ground, on.to_screen, self._brightens)


class CutoutsLayer(Layer):
    """The pictures that lie under the tokens."""

    def is_blank(self, content: MapContent) -> bool:
        return not content.underfoot

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        paint_cutouts(painter, content.underfoot, on.art.cutouts, on.to_screen, seen)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        return _changed_cutouts(old.underfoot, new.underfoot, on)


def _changed_cutouts(
    old: Sequence[CutoutView], new: Sequence[CutoutView], on: Projection
) -> Iterable[QRect]:
    """Return the places of the pictures that have come, gone, or changed their order."""
    if old == new:
        return ()
    before, after = Counter(old), Counter(new)
    changed = (before - after) + (after - before)
    kept = ([each for each in side if each not in changed] for side in (old, new))
    reordered = (one for one, other in zip(*kept, strict=True) if one != other)
    return on.around((each.pose.box for each in (*changed, *reordered)), 2)


class PropsLayer(Layer):
    """The things that the players remember. They lie under the fog, and so are as dim as a room."""

    def is_blank(self, content: MapContent) -> bool:
        return not content.props

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        paint_props(painter, content.props, on.ground.grid.cell, on.to_screen, seen)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        changed = set(old.props) ^ set(new.props) if old.props != new.props else ()
        return on.around((prop_box(each, on.ground.grid.cell) for each in changed), 2)


class GridLayer(Layer):
    """The grid's lines, unless its cells are too small on the screen."""

    def is_blank(self, content: MapContent) -> bool:
        return not (content.ground and content.ground.grid.drawn)

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        """Draw the lines that cross `seen`."""
        grid = on.ground.grid
        if on.cell < (16 if grid.hexes else 6):
            return
        slack = 2 / on.scale
        left, top = seen.left() - slack, seen.top() - slack
        lines = grid.lines(left, top, seen.right() + slack, seen.bottom() + slack)
        color = QColor(grid.color)
        color.setAlpha(110)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, grid.hexes)
        painter.setPen(QPen(QColor("#00ffff"), 2) if content.bright_grid else QPen(color, 1))
        painter.drawLines([on.to_screen.map(QLineF(*start, *end)) for start, end in lines])

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        return [EVERYWHERE] if old.bright_grid != new.bright_grid else []


class DrawingsLayer(Layer):
    """What the GM has drawn and written."""

    def is_blank(self, content: MapContent) -> bool:
        return not content.lines.sketches

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        on.art.sketches.paint(painter, content.lines.sketches, seen, on.to_screen)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        if old.lines.sketches != new.lines.sketches:
            changed = set(old.lines.sketches) ^ set(new.lines.sketches)
            if are_many(old.lines.sketches) != are_many(new.lines.sketches):
                changed.update(new.lines.sketches)
            for sketch in changed:
                place = on.to_screen.mapRect(sketch_box(sketch))
                yield place.toAlignedRect().adjusted(-3, -3, 3, 3)


class ZonesLayer(Layer):
    """The areas that stay. It lies over the fog, which darkens the inside of one that hides it."""

    def is_blank(self, content: MapContent) -> bool:
        return not content.lines.zones

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        paint_zones_as_one(painter, content.lines.zones, on.to_screen, on.cell, on.ratio)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        if old.lines.zones != new.lines.zones:
            for zone in set(old.lines.zones) ^ set(new.lines.zones):
                yield zone_box(zone, on.to_screen, on.cell, on.ratio).toAlignedRect()


class ZoneLabelsLayer(Layer):
    """The names of those areas, for the GM."""

    keeps_to_map = False

    def is_blank(self, content: MapContent) -> bool:
        return not labelled(content.lines.zones)

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        for zone, box in label_boxes(content.lines.zones, on.to_screen, on.cell, on.ratio):
            paint_label(painter, zone, box, on.cell, on.ratio)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        if old.lines.zones == new.lines.zones:
            return
        before = label_boxes(old.lines.zones, on.to_screen, on.cell, on.ratio)
        after = label_boxes(new.lines.zones, on.to_screen, on.cell, on.ratio)
        for zone, box in (*before, *after):
            if (zone, box) not in before or (zone, box) not in after:
                outline = box.height() / 8
                yield box.adjusted(-outline, -outline, outline, outline).toAlignedRect()


class TintLayer(Layer):
    """The scene's tint. It lies under the fog, which stays black."""

    follows_sight = True

    def is_blank(self, content: MapContent) -> bool:
        return content.mood.tint is None

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        if content.mood.tint:
            paint_tint(painter, on.ground, content.mood.tint, seen, on.to_screen)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        was, now = old.mood.tint, new.mood.tint
        if was == now:
            return ()
        if not (was and now and was.lifted and now.lifted):
            return [EVERYWHERE]
        if (was.color, was.opacity, was.lifted.step) != (now.color, now.opacity, now.lifted.step):
            return [EVERYWHERE]
        spill = tint_softening(on.ground, now.lifted, on.scale).spill * on.scale
        return on.around(now.lifted.changes_from(was.lifted), spill)


class FogLayer(Layer):
    """Darkness over what is covered, and the colour of lights."""

    follows_sight = True

    def is_blank(self, content: MapContent) -> bool:
        return content.cover is None

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        assert content.cover
        softening = self.softening(content.cover, on)
        paint_fog(painter, on.ground, content.cover, seen, on.to_screen, softening, content.darkest)

    def opening(self, content: MapContent, on: Projection) -> QRect:
        """Return the box around all that shows, unless the fog can be seen through."""
        if content.cover is None or content.darkest < 1:
            return EVERYWHERE
        if content.cover.open_box is None:
            return QRect()
        spill = self.softening(content.cover, on).spill * on.scale
        return next(on.around([content.cover.open_box], spill))

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        """Return where the fog differs, with the margin that is kept dark around it."""
        if old.cover is None or new.cover is None:
            return [] if old.cover is new.cover else [EVERYWHERE]
        if (old.cover.step, old.darkest) != (new.cover.step, new.darkest):
            return [EVERYWHERE]
        spill = self.softening(new.cover, on).spill * on.scale
        return on.around(new.cover.changes_from(old.cover), spill)

    def softening(self, cover: FogMask, on: Projection) -> Softening:
        """Return how that fog is drawn."""
        return Softening.of(on.ground, cover, on.scale, colour_reach(on.art, on.ground, on.scale))


class OverheadLayer(FogLayer):
    """The pictures over the tokens, with the fog on those alone, and then the roofs.

    It must be drawn on a clear image.
    """

    def is_blank(self, content: MapContent) -> bool:
        return not content.overhead

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        over = [each for each in content.overhead if each.tier == "over"]
        paint_cutouts(painter, over, on.art.cutouts, on.to_screen, seen)
        if over and content.cover:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            TintLayer().paint(painter, content, on, seen)
            super().paint(painter, content, on, seen)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        if roofs := [each for each in content.overhead if each.tier == "roof"]:
            with evenly_tinted(painter, content.mood.tint) as roofer:
                paint_cutouts(roofer, roofs, on.art.cutouts, on.to_screen, seen)

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        yield from _changed_cutouts(old.overhead, new.overhead, on)
        yield from TintLayer().changes(old, new, on)
        if old.cover is not new.cover or old.darkest != new.darkest:
            over = list(
                on.around((each.pose.box for each in new.overhead if each.tier == "over"), 2)
            )
            for part in super().changes(old, new, on) if over else ():
                yield from (part & each for each in over if part.intersects(each))


class _WallsLayer(Layer):
    spill = staticmethod(line_spill)

    def is_blank(self, content: MapContent) -> bool:
        return len(content.lines.rows) == 0

    def changes(self, old: MapContent, new: MapContent, on: Projection) -> Iterable[QRect]:
        if self.is_blank(old) and self.is_blank(new):
            return ()
        return on.around(new.lines.changes_from(old.lines), self.spill(on.cell, on.ratio))


class GmWallsLayer(_WallsLayer):
    """Walls as thin outlined lines, with a button on each door."""

    keeps_to_map = False

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        paint_gm_walls(painter, content.lines, on.to_screen, on.cell, on.ratio)


class PlayersWallsLayer(_WallsLayer):
    """Walls as the players see them, either on maps that have a picture or on those without."""

    spill = staticmethod(door_spill)

    def __init__(self, on_picture: bool) -> None:
        self._on_picture = on_picture

    def is_blank(self, content: MapContent) -> bool:
        has_picture = bool(content.ground and content.ground.picture)
        return has_picture != self._on_picture or super().is_blank(content)

    def paint(self, painter: QPainter, content: MapContent, on: Projection, seen: QRectF) -> None:
        paint_players_walls(painter, content.lines, on.to_screen, on.cell, on.ratio)


GM_LAYERS = LayerStack(
    theme.INK,
    (
        PictureLayer(brightens=True),
        CutoutsLayer(),
        GridLayer(),
        TintLayer(),
        FogLayer(),
        ZonesLayer(),
        DrawingsLayer(),
        GmWallsLayer(),
        ZoneLabelsLayer(),
    ),
)
PLAYERS_LAYERS = LayerStack(
    "black",
    (
        PictureLayer(),
        CutoutsLayer(),
        GridLayer(),
        DrawingsLayer(),
        PlayersWallsLayer(on_picture=False),  # drawn walls are the map itself, and fade with it
        PropsLayer(),
        TintLayer(),
        FogLayer(),
        ZonesLayer(),  # the players are given only the parts that they see
        PlayersWallsLayer(on_picture=True),  # doors on a picture must always show
        ZoneLabelsLayer(),  # only in the GM's printed version
    ),
)
OVERHEAD_LAYERS = LayerStack("transparent", (OverheadLayer(),))
