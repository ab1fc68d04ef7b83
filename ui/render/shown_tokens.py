"""The tokens of one window, the GM's or the players', or of a picture that is exported."""

import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QRegion, QTransform

from ui.render.label_places import fewer
from ui.render.token_labels import WIDEST, LabelLook
from ui.render.token_layout import TokenLayout
from ui.render.token_sprite import Projection, Sizing, TokenSprite, depth_of
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box

View = TypeVar("View", bound=TokenView)
Invalidate = Callable[[QRectF | None], None]
_EVERYWHERE: Box = (-math.inf, -math.inf, math.inf, math.inf)
_FADED = 0.15  # opacity
_MOST_PARTS = 40  # of a region; with more, all in the box round it are painted
_MOST_PUT_ASIDE = 2  # layouts: the one just left, and the one that a GM may be going back to


class ShownTokens(Generic[View]):
    """Holds the pieces that a window shows, says what each change spoils, and paints them.

    Their layout is made by the first painting at a sizing, and is then kept in step. The last
    ones are put aside, so that going back to a crowded scene lays out only what has changed there.
    """

    def __init__(self, invalidate: Invalidate = lambda part: None) -> None:
        """`invalidate` is told each part of the scene that changes, or None for all of it."""
        self.sizing = Sizing()
        self._invalidate = invalidate
        self._pieces: dict[int, View] = {}
        self._selected: set[int] = set()
        self._unfaded: set[int] | None = None
        self._previews: Mapping[int, Point] = {}
        self._unlabelled: Collection[int] = ()
        self._clear = _EVERYWHERE
        self._layout: TokenLayout | None = None
        self._put_aside = deque[TokenLayout](maxlen=_MOST_PUT_ASIDE)

    def __getitem__(self, token_id: int) -> View:
        return self._pieces[token_id]

    def shown_at(self, token_id: int) -> Point:
        """Return where a token is painted, which during a drag is not where it stands."""
        return self._laid_out().sprites[token_id].at

    def at(self, point: QPointF, rather_than: int | None = None) -> View | None:
        """Return the topmost token at a point, preferring any other to `rather_than`."""
        at = (point.x(), point.y())
        half = self.sizing.cell / 2
        return max(
            (each for each in self._pieces.values() if math.dist(each.at, at) <= half * each.size),
            key=lambda each: (each.id != rather_than, depth_of(each, each.id in self._selected)),
            default=None,
        )

    def show_only(self, pieces: Iterable[View]) -> None:
        wanted = {piece.id: piece for piece in pieces}
        self._change(self._pieces.keys() - wanted.keys(), wanted.values())

    def put(self, pieces: Iterable[View], gone: Iterable[int] = ()) -> None:
        """Add these tokens or bring them up to date, and take away any that are `gone`."""
        self._change(gone, pieces)

    def select(self, token_ids: Collection[int]) -> None:
        changed = self._selected.symmetric_difference(token_ids) & self._pieces.keys()
        self._selected = set(token_ids)
        self._lay_out({key: self._pieces[key] for key in changed})

    def resize(self, sizing: Sizing, clear: Box = _EVERYWHERE) -> None:
        """Draw tokens for that sizing. The acting one's name stays in `clear`, in the scene."""
        if sizing != self.sizing:
            self._forget_layout()
        elif clear != self._clear and self._layout:
            self._spoil(self._layout.keep_clear(clear))
        self.sizing = sizing
        self._clear = clear

    def fade_all_but(self, token_ids: Collection[int] | None) -> None:
        unfaded = None if token_ids is None else set(token_ids)
        if unfaded != self._unfaded:
            self._unfaded = unfaded
            self._invalidate(None)

    def preview(self, places: Mapping[int, Point], labelled: bool = True) -> None:
        """Show tokens somewhere else, as in a drag. Those no longer given go back.

        Their labels go along, unless they are not to be `labelled`.
        """
        moving = {*self._previews, *places}
        relabelled = set(self._unlabelled).symmetric_difference(() if labelled else places)
        self._previews = places
        self._unlabelled = () if labelled else places
        if layout := self._layout:
            boxes = [box for key in moving for box in layout.show_at(key, places.get(key))]
            boxes += [layout.sprites[key].bounds for key in relabelled & self._pieces.keys()]
            self._spoil(boxes)

    def paint(
        self,
        painter: QPainter,
        region: QRegion,
        to_screen: QTransform,
        overhead: Callable[[QPainter], None] = lambda painter: None,
    ) -> None:
        """Paint those in a region, with `overhead` between their discs and their names.

        The region is in the painter's own units, as is `to_screen`. Its transform is not used.
        """
        ratio = self.sizing.ratio
        onto = _projection(to_screen, ratio)
        margin = 1.0
        if to_screen.m11() != self.sizing.zoom:  # a camera is on its way; labels keep their size
            margin = 2 * WIDEST * self.sizing.name_size
        sprites = self._laid_out().meeting(_boxes_of(region, margin, to_screen))
        labels = self._labels(sprites)
        painter.save()
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for sprite in self._fading(painter, [each for each in sprites if each.piece.trim.aura]):
            sprite.paint_aura(painter, onto)
        for sprite in self._fading(painter, sprites):
            sprite.paint_disc(painter, onto)
        overhead(painter)
        for sprite in self._fading(painter, labels):
            sprite.paint_line(painter, onto, labels[sprite])
        for sprite in self._fading(painter, labels):
            sprite.paint_label(painter, onto, labels[sprite])
        painter.restore()

    def name_plates(self, to_screen: QTransform, within: QRectF) -> list[QRectF]:
        """Return where names lie on the screen: all that are `within` a part of it, at least."""
        part = to_screen.inverted()[0].mapRect(within)
        sprites = self._laid_out().meeting([(part.left(), part.top(), part.right(), part.bottom())])
        ratio = self.sizing.ratio
        onto = _projection(to_screen, ratio)
        plates = []
        for sprite, place in self._labels(sprites).items():
            x, y = sprite.label_corner(onto, place)
            plates.append(QRectF(x / ratio, y / ratio, place[2] - place[0], place[3] - place[1]))
        return plates

    def label_of(self, token_id: int) -> tuple[LabelLook, Box] | None:
        """Return the look of a token's label and its place at this zoom, if it has found one."""
        layout = self._laid_out()
        look = layout.sprites[token_id].label
        place = layout.places.place_of(token_id)
        return (look, place) if look and place else None

    def _change(self, gone: Iterable[int], pieces: Iterable[View]) -> None:
        shown = self._pieces
        changed: dict[int, View | None] = {key: None for key in gone if shown.pop(key, None)}
        for piece in pieces:
            before = shown.get(piece.id)
            if before is not piece and before != piece:
                changed[piece.id] = shown[piece.id] = piece
        self._lay_out(changed)

    def _lay_out(self, changed: Mapping[int, View | None]) -> None:
        if len(changed) > len(self._pieces):  # it is quicker to begin again
            self._forget_layout()
        elif changed and (layout := self._layout):
            boxes = layout.change(changed, self._selected)
            self._spoil(boxes + self._show_previews(layout))

    def _forget_layout(self) -> None:
        if self._layout:
            self._put_aside.append(self._layout)
        self._layout = None
        self._invalidate(None)

    def _laid_out(self) -> TokenLayout:
        if self._layout is None:
            self._layout = self._taken_back() or TokenLayout(self.sizing, self._clear)
            self._layout.keep_clear(self._clear)
            self._layout.catch_up(self._pieces, self._selected)
            self._show_previews(self._layout)
        return self._layout

    def _taken_back(self) -> TokenLayout | None:
        """Take out a layout that was put aside, if one suits the tokens and their sizing."""
        for layout in self._put_aside:
            if layout.suits(self._pieces, self.sizing):
                self._put_aside.remove(layout)
                return layout
        return None

    def _show_previews(self, layout: TokenLayout) -> list[Box]:
        return [box for key, at in self._previews.items() for box in layout.show_at(key, at)]

    def _labels(self, sprites: Iterable[TokenSprite]) -> dict[TokenSprite, Box]:
        """Return the places of the labels that these show."""
        place_of = self._laid_out().places.place_of
        return {
            sprite: place
            for sprite in sprites
            if sprite.piece.id not in self._unlabelled and (place := place_of(sprite.piece.id))
        }

    def _fading(self, painter: QPainter, sprites: Iterable[TokenSprite]) -> Iterator[TokenSprite]:
        """Yield each sprite with the painter at its opacity."""
        if self._unfaded is None:
            yield from sprites
            return
        for sprite in sprites:
            painter.setOpacity(1 if sprite.piece.id in self._unfaded else _FADED)
            yield sprite
        painter.setOpacity(1)

    def _spoil(self, boxes: Sequence[Box]) -> None:
        for left, top, right, bottom in fewer(boxes):
            self._invalidate(QRectF(left, top, right - left, bottom - top))


def _boxes_of(region: QRegion, margin: float, to_screen: QTransform) -> list[Box]:
    """Return boxes of the scene that cover a region of the screen, and a margin round it."""
    parts = [region.boundingRect()] if region.rectCount() > _MOST_PARTS else region
    scale = to_screen.m11()
    dx = to_screen.dx()
    dy = to_screen.dy()
    boxes = []
    for part in parts:  # type: ignore[union-attr]
        x, y, width, height = part.getRect()  # type: ignore[misc]
        left = (x - margin - dx) / scale
        top = (y - margin - dy) / scale
        right = (x + width + margin - dx) / scale
        bottom = (y + height + margin - dy) / scale
        boxes.append((left, top, right, bottom))
    return boxes


def _projection(to_screen: QTransform, ratio: float) -> Projection:
    return Projection(to_screen.m11() * ratio, to_screen.dx() * ratio, to_screen.dy() * ratio)
