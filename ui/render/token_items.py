"""Keeps a graphics scene's items in step with the tokens that it should show."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform
from PySide6.QtWidgets import (
    QGraphicsEllipseItem,
    QGraphicsItem,
    QGraphicsPixmapItem,
    QGraphicsScene,
)

from ui.render.label_places import LabelPlaces, Wanted, holds
from ui.render.token_art import CANVAS, token_pixmap
from ui.render.token_labels import WIDEST, LabelLook, TokenLabel, label_pixmap, precedence
from vtt.drawables.gm import GmTokenView
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box
from vtt.text.names import lone_names


@dataclass(frozen=True)
class Sizing:
    """All that decides how large tokens are drawn."""

    cell: float = 100  # in the scene's pixels
    zoom: float = 1
    ratio: float = 1


View = TypeVar("View", bound=TokenView)
Bucket = tuple[int, int]  # the square, a cell wide, that a token's centre is in
Invalidate = Callable[[QRectF], None]
_LEAST_LABELLED = 20  # pixels to a cell
_NEAR = 6  # cells from the screen, within which tokens are kept drawn
_EVERYWHERE: Box = (-math.inf, -math.inf, math.inf, math.inf)


class _DrawnToken(Generic[View]):
    """A token's graphics items. The label is one of its own, so no neighbour's disc covers it."""

    def __init__(self, scene: QGraphicsScene, piece: View) -> None:
        self.piece = piece
        self.drawn_as: object = None
        self.labelled_as: object = None
        self.beneath = False  # it has fallen where another stands
        self.aura: QGraphicsEllipseItem | None = None
        self.disc = QGraphicsPixmapItem()
        self.disc.setPos(*piece.at)
        self.disc.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.disc.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
        scene.addItem(self.disc)
        self.label = TokenLabel(scene)

    @property
    def items(self) -> list[QGraphicsItem]:
        return [self.disc, *self.label.items, *filter(None, [self.aura])]


class TokenItems(Generic[View]):
    """The tokens of one window, the GM's or the players', as items in a graphics scene."""

    def __init__(
        self, scene: QGraphicsScene, name_size: int, invalidate: Invalidate | None = None
    ) -> None:
        """`invalidate` is told each part of the scene that changes."""
        self._scene = scene
        self._invalidate = invalidate
        self.name_size = name_size
        self._drawn: dict[int, _DrawnToken[View]] = {}
        self.sizing = Sizing()
        self._selected: set[int] = set()
        self._near = _EVERYWHERE  # tokens outside it wait to be drawn until the screen comes near
        self._clear = _EVERYWHERE
        self._waiting: list[_DrawnToken[View]] = []
        self._places = LabelPlaces((), _EVERYWHERE)
        self._stood_in: set[Bucket] = set()
        self._lone: dict[str, str] = {}

    def __getitem__(self, token_id: int) -> View:
        return self._drawn[token_id].piece

    def label_of(self, token_id: int) -> TokenLabel:
        return self._drawn[token_id].label

    def show_only(self, pieces: Iterable[View]) -> None:
        wanted = {piece.id: piece for piece in pieces}
        self._change(self._drawn.keys() - wanted.keys(), wanted.values())

    def put(self, pieces: Iterable[View]) -> None:
        """Add these tokens, or bring them up to date."""
        self._change((), pieces)

    def remove(self, token_ids: Iterable[int]) -> None:
        """Take these tokens away. An id that is not shown is ignored."""
        self._change(token_ids, ())

    def _change(self, gone: Iterable[int], pieces: Iterable[View]) -> None:
        changed = False
        renamed = False
        for token_id in gone:
            if drawn := self._drawn.pop(token_id, None):
                renamed = True
                self._invalidate_token(drawn)
                for item in drawn.items:
                    self._scene.removeItem(item)
        for piece in pieces:
            drawn = self._drawn.get(piece.id)
            if drawn and drawn.piece == piece:
                continue
            changed = True
            renamed = renamed or drawn is None or drawn.piece.look.name != piece.look.name
            drawn = drawn or self._drawn.setdefault(piece.id, _DrawnToken(self._scene, piece))
            self._invalidate_token(drawn)
            drawn.piece = piece
            self.preview(piece.id, None)
            self._draw_aura(drawn)
        if renamed:
            self._lone = lone_names(each.piece.look.name for each in self._drawn.values())
        if changed or renamed:
            self._redraw()

    def resize(self, sizing: Sizing, screen: Box = _EVERYWHERE, clear: Box = _EVERYWHERE) -> None:
        """Draw tokens for that sizing.

        `screen` is the part of the scene that is in view. The acting one's name stays in `clear`.
        """
        resized = sizing != self.sizing
        only_panned = not resized and clear == self._clear and self._near != _EVERYWHERE
        if only_panned and holds(self._near, screen, (_NEAR - 1) * sizing.cell):
            return
        self.sizing = sizing
        self._clear = clear
        left, top, right, bottom = screen
        near = _NEAR * sizing.cell
        self._near = left - near, top - near, right + near, bottom + near
        if resized:
            for drawn in self._drawn.values():
                self._draw_aura(drawn)
        if only_panned:
            self._draw_those_near()
        else:
            self._redraw()

    def select(self, token_ids: Collection[int]) -> None:
        if self._selected != set(token_ids):
            self._selected = set(token_ids)
            self._redraw()

    def fade_all_but(self, token_ids: Collection[int] | None) -> None:
        for token_id, drawn in self._drawn.items():
            for item in drawn.items:
                item.setOpacity(1 if token_ids is None or token_id in token_ids else 0.15)

    def _redraw(self) -> None:
        """Bring the tokens on and near the screen up to date, and place their labels anew."""
        pieces = [each.piece for each in self._drawn.values()]
        left, top, right, bottom = (edge * self.sizing.zoom for edge in self._clear)
        self._places = LabelPlaces(map(self._spot, pieces), (left, top, right, bottom))
        self._stood_in = {self._cell_of(each) for each in pieces if not each.look.out}
        self._waiting = list(self._drawn.values())
        self._draw_those_near()
        for drawn in self._waiting:
            if drawn.labelled_as:
                drawn.labelled_as = None
                drawn.label.hide()

    def _draw_those_near(self) -> None:
        """Draw the waiting tokens that the screen has come near, and label as many as fit."""
        left, top, right, bottom = self._near
        waiting = self._waiting
        self._waiting = []
        due = list[_DrawnToken[View]]()
        for drawn in waiting:
            x, y = drawn.piece.at
            (due if left < x < right and top < y < bottom else self._waiting).append(drawn)
        due.sort(key=lambda each: precedence(each.piece, each.piece.id in self._selected))
        for drawn in due:
            drawn.beneath = drawn.piece.look.out and self._cell_of(drawn.piece) in self._stood_in
            self._draw(drawn)
            self._label(drawn)

    def _cell_of(self, piece: TokenView) -> Bucket:
        x, y = piece.at
        return math.floor(x / self.sizing.cell), math.floor(y / self.sizing.cell)

    def preview(self, token_id: int, at: Point | None) -> None:
        """Show a token somewhere else during a drag; None puts it back."""
        if drawn := self._drawn.get(token_id):
            centre = QPointF(*(at or drawn.piece.at))
            self._invalidate_token(drawn)
            drawn.disc.setPos(centre)
            drawn.label.follow(centre)
            if drawn.aura:
                drawn.aura.setPos(centre)
            self._invalidate_token(drawn)

    def hide_labels(self, token_ids: Iterable[int]) -> None:
        """Take these labels away until `place_labels`, as when they would lie on a neighbour."""
        for drawn in filter(None, map(self._drawn.get, token_ids)):
            if drawn.labelled_as:
                self._invalidate_token(drawn)
                drawn.labelled_as = None
                drawn.label.hide()

    def name_plates(self, to_screen: QTransform) -> list[QRectF]:
        """Return where the names that are shown lie on the screen."""
        return [
            drawn.label.place.translated(to_screen.map(drawn.disc.pos()))
            for drawn in self._drawn.values()
            if drawn.labelled_as
        ]

    def place_labels(self) -> None:
        self._redraw()

    def paint(self, painter: QPainter, part: QRect, to_screen: QTransform) -> None:
        """Draw without a view. Names reach further than the scene knows, so more is asked for."""
        reach = WIDEST * self.name_size  # more than half of the widest
        wider = QRectF(part).adjusted(-reach, -reach, reach, reach)
        source = to_screen.inverted()[0].mapRect(wider)
        self._scene.render(painter, wider, source, Qt.AspectRatioMode.IgnoreAspectRatio)

    def _invalidate_token(self, drawn: _DrawnToken[View]) -> None:
        if self._invalidate is None:
            return
        span = self.sizing.cell * drawn.piece.size * CANVAS / 100
        span = max(span, drawn.aura.rect().width() if drawn.aura else 0)
        label = drawn.label.place
        label = QRectF(label.topLeft() / self.sizing.zoom, label.size() / self.sizing.zoom)
        whole = QRectF(-span / 2, -span / 2, span, span) | label
        self._invalidate(whole.translated(drawn.disc.pos()))

    def at(self, point: QPointF, rather_than: int | None = None) -> View | None:
        """Return the topmost token at a point, preferring any other to `rather_than`."""
        at = (point.x(), point.y())
        half = self.sizing.cell / 2
        under = [
            drawn
            for drawn in self._drawn.values()
            if math.dist(drawn.piece.at, at) <= half * drawn.piece.size
        ]
        if not under:
            return None
        top = max(under, key=lambda drawn: (drawn.piece.id != rather_than, drawn.disc.zValue()))
        return top.piece

    def _draw_aura(self, drawn: _DrawnToken[View]) -> None:
        """Draw a token's aura, even far off the screen, since the aura may reach it."""
        if drawn.aura:
            self._invalidate_token(drawn)
            self._scene.removeItem(drawn.aura)
            drawn.aura = None
        piece = drawn.piece
        if aura := piece.trim.aura:
            secret = isinstance(piece, GmTokenView) and piece.trim.secret_aura
            radius = (aura.cells + piece.size / 2) * self.sizing.cell
            fill = QColor(aura.color)
            pen = QPen(fill, 2, Qt.PenStyle.DashLine if secret else Qt.PenStyle.SolidLine)
            pen.setCosmetic(True)
            fill.setAlpha(36)
            drawn.aura = self._scene.addEllipse(-radius, -radius, 2 * radius, 2 * radius, pen, fill)
            drawn.aura.setZValue(-1)
            drawn.aura.setPos(drawn.disc.pos())
            self._invalidate_token(drawn)

    def _name_of(self, piece: TokenView) -> str:
        return self._lone.get(piece.look.name, piece.look.name)

    def _draw(self, drawn: _DrawnToken[View]) -> None:
        """Bring a token's disc up to date, unless it already is."""
        piece = drawn.piece
        selected = piece.id in self._selected
        drawn_as = piece, self.sizing, selected, drawn.beneath, self._name_of(piece)
        if drawn.drawn_as == drawn_as:
            return
        drawn.drawn_as = drawn_as
        self._draw_disc(drawn, selected)
        # The dead lie beneath the living; ids settle the rest, the same in every window.
        depth = (0 if piece.look.out else 1) + piece.id * 1e-9
        if selected or piece.acting:
            depth += 0.5
        drawn.disc.setZValue(depth)
        self._invalidate_token(drawn)

    def _draw_disc(self, drawn: _DrawnToken[View], selected: bool) -> None:
        piece = drawn.piece
        sizing = self.sizing
        span = sizing.cell * piece.size * CANVAS / 100
        # Sizes come in steps of a quarter octave, so that zooming seldom draws anew.
        wanted = min(640, max(16, span * sizing.zoom * sizing.ratio))
        pixels = round(2 ** (math.ceil(math.log2(wanted) * 4) / 4))
        look = replace(piece.look, name=self._name_of(piece))
        drawn.disc.setPixmap(
            token_pixmap(look, pixels, piece.acting, selected, _is_hidden(piece), piece.trim)
        )
        aside = 0.0
        if drawn.beneath:  # it peeps out from a corner of the cell
            span *= 0.6
            aside = pixels * 0.45
        drawn.disc.setOffset(-pixels / 2 - aside, -pixels / 2 + aside)
        drawn.disc.setTransform(QTransform.fromScale(span / pixels, span / pixels))

    def _label(self, drawn: _DrawnToken[View]) -> None:
        """Give a token's label the best place that is left, or else take it away."""
        (x, y), reach = self._spot(drawn.piece)
        place = None
        if look := self._label_look(drawn):
            width, height = label_pixmap(look).deviceIndependentSize().toTuple()
            if box := self._places.place(Wanted((x, y), reach, width, height, look.acting)):
                place = round(box[0] - x, 2), round(box[1] - y, 2), width, height
        labelled_as = (look, place, drawn.drawn_as) if place else None
        if drawn.labelled_as == labelled_as:
            return
        drawn.labelled_as = labelled_as
        self._invalidate_token(drawn)
        if look and place:
            drawn.label.show(look, QRectF(*place), drawn.piece, self.sizing.cell, self.sizing.zoom)
            drawn.label.follow(drawn.disc.pos())
            self._invalidate_token(drawn)
        else:
            drawn.label.hide()

    def _spot(self, piece: TokenView) -> tuple[Point, float]:
        """Return a token's centre and half of its width, as large as they are on the screen."""
        zoom = self.sizing.zoom
        reach = (0.54 if piece.acting else 0.5) * piece.size * self.sizing.cell * zoom
        return (piece.at[0] * zoom, piece.at[1] * zoom), reach

    def _label_look(self, drawn: _DrawnToken[View]) -> LabelLook | None:
        """Return how a token's label looks, if it is to have one. Its size follows the map's."""
        piece = drawn.piece
        cell = self.sizing.cell * self.sizing.zoom
        stands_out = piece.acting or piece.id in self._selected
        if not stands_out and (cell < _LEAST_LABELLED or drawn.beneath):
            return None
        usual = self.name_size
        least = usual if piece.acting else min(usual, max(usual * 0.7, 11))
        size = round(min(max(cell * 0.2, least), usual * 1.3))
        dim = _is_hidden(piece) or piece.look.out
        return LabelLook(self._name_of(piece), size, self.sizing.ratio, piece.acting, dim)


def _is_hidden(piece: TokenView) -> bool:
    return isinstance(piece, GmTokenView) and piece.hidden
