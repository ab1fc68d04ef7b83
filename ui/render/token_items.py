"""Keeps a graphics scene's items in step with the tokens that it should show."""

import math
from collections.abc import Callable, Collection, Iterable, Set
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform
from PySide6.QtWidgets import (
    QGraphicsEllipseItem,
    QGraphicsItem,
    QGraphicsPixmapItem,
    QGraphicsScene,
)

from ui.render.token_art import CANVAS, name_pixmap, token_pixmap
from vtt.drawables.gm import GmTokenView
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box


@dataclass(frozen=True)
class Sizing:
    """All that decides how large tokens are drawn."""

    cell: float = 100  # in the scene's pixels
    zoom: float = 1
    ratio: float = 1


View = TypeVar("View", bound=TokenView)
Bucket = tuple[int, int]  # the square, a cell wide, that a token's centre is in
Invalidate = Callable[[Point, float], None]
_NEAR = 5  # cells from the screen, within which tokens are kept drawn
_EVERYWHERE: Box = (-math.inf, -math.inf, math.inf, math.inf)


def _name_place(cell: Bucket, taken: Set[Bucket]) -> tuple[int, int]:
    """Return where a name covers nothing: below (1), above (-1) or nowhere (0); and its cells."""
    x, y = cell
    if (x, y + 1) not in taken:
        side = 1
    elif {(x, y - 1), (x, y - 2)} & taken:
        side = 0
    else:
        side = -1
    rows = (y, y + side, y + 2 * side)
    if any((x + across, row) in taken for across in (-1, 1) for row in rows):
        return side, 1
    return side, 2 if {(x - 2, y), (x + 2, y)} & taken else 3


class _DrawnToken(Generic[View]):
    """A token's graphics items. The name is one of its own, so no neighbour's disc covers it."""

    def __init__(self, scene: QGraphicsScene, piece: View) -> None:
        self.piece = piece
        self.drawn_as: object = None
        self.name_above = False
        self.aura: QGraphicsEllipseItem | None = None
        self.disc = QGraphicsPixmapItem()
        self.name = QGraphicsPixmapItem()
        self.disc.setPos(*piece.at)
        self.disc.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.name.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        for item in (self.disc, self.name):
            item.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)
            scene.addItem(item)

    @property
    def items(self) -> list[QGraphicsItem]:
        return [self.disc, self.name, *filter(None, [self.aura])]


class TokenItems(Generic[View]):
    """The tokens of one window, the GM's or the players', as items in a graphics scene."""

    def __init__(
        self, scene: QGraphicsScene, name_size: int, invalidate: Invalidate = lambda at, span: None
    ) -> None:
        """`invalidate` is told the centre and the width of each place that changes."""
        self._scene = scene
        self._invalidate = invalidate
        self.name_size = name_size
        self._drawn: dict[int, _DrawnToken[View]] = {}
        self.sizing = Sizing()
        self._cells: dict[Bucket, list[_DrawnToken[View]]] = {}
        self._selected: set[int] = set()
        self._stale: set[Bucket] = set()
        self._screen = _EVERYWHERE

    def __getitem__(self, token_id: int) -> View:
        return self._drawn[token_id].piece

    def show_only(self, pieces: Iterable[View]) -> None:
        wanted = {piece.id: piece for piece in pieces}
        self.remove(self._drawn.keys() - wanted.keys())
        self.put(wanted.values())

    def put(self, pieces: Iterable[View]) -> None:
        """Add these tokens, or bring them up to date."""
        touched = set()
        for piece in pieces:
            drawn = self._drawn.get(piece.id)
            if drawn is None:
                drawn = _DrawnToken(self._scene, piece)
                self._drawn[piece.id] = drawn
            elif drawn.piece == piece:
                continue
            else:
                touched.add(self._leave_cell(drawn))
            drawn.piece = piece
            self.preview(piece.id, None)
            touched.add(self._enter_cell(drawn))
            self._draw_aura(drawn)
        self._redraw_around(touched)

    def remove(self, token_ids: Iterable[int]) -> None:
        """Take these tokens away. An id that is not shown is ignored."""
        touched = set()
        for token_id in token_ids:
            if drawn := self._drawn.pop(token_id, None):
                touched.add(self._leave_cell(drawn))
                self._invalidate_token(drawn)
                for item in drawn.items:
                    self._scene.removeItem(item)
        self._redraw_around(touched)

    def resize(self, sizing: Sizing, screen: Box = _EVERYWHERE) -> None:
        """Draw tokens for that sizing. `screen` is the part of the scene that is in view."""
        self._screen = screen
        if sizing != self.sizing:
            self.sizing = sizing
            self._cells = {}
            self._redraw({self._enter_cell(drawn) for drawn in self._drawn.values()})
            for drawn in self._drawn.values():
                self._draw_aura(drawn)
        self._redraw(())

    def select(self, token_ids: Collection[int]) -> None:
        changed = self._selected ^ set(token_ids)
        self._selected = set(token_ids)
        self._redraw({self._cell_of(self[each]) for each in changed if each in self._drawn})

    def fade_all_but(self, token_ids: Collection[int] | None) -> None:
        for token_id, drawn in self._drawn.items():
            for item in drawn.items:
                item.setOpacity(1 if token_ids is None or token_id in token_ids else 0.15)

    def _enter_cell(self, drawn: _DrawnToken[View]) -> Bucket:
        cell = self._cell_of(drawn.piece)
        self._cells.setdefault(cell, []).append(drawn)
        return cell

    def _leave_cell(self, drawn: _DrawnToken[View]) -> Bucket:
        cell = self._cell_of(drawn.piece)
        self._cells[cell].remove(drawn)
        if not self._cells[cell]:
            del self._cells[cell]
        return cell

    def _redraw_around(self, cells: set[Bucket]) -> None:
        """Redraw the tokens in and near these cells, since a name makes way for its neighbours."""
        steps = range(-2, 3)
        near = ((x + across, y + down) for x, y in cells for across in steps for down in steps)
        self._redraw(self._cells.keys() if 25 * len(cells) > len(self._cells) else set(near))

    def _redraw(self, cells: Iterable[Bucket]) -> None:
        """Redraw the tokens in these cells. Those far off the screen wait until it comes near."""
        self._stale.update(cells)
        left, upper, right, lower = (edge / self.sizing.cell for edge in self._screen)
        due = [
            (x, y)
            for x, y in self._stale
            if left - _NEAR < x < right + _NEAR and upper - _NEAR < y < lower + _NEAR
        ]
        self._stale.difference_update(due)
        for cell in due:
            here = self._cells.get(cell, [])
            # Of those in one cell, only the one on top is named.
            top = max(here, key=lambda each: (not each.piece.look.out, each.piece.id), default=None)
            for drawn in here:
                beneath = drawn.piece.look.out and top is not None and not top.piece.look.out
                place = _name_place(cell, self._cells.keys()) if drawn is top else (0, 1)
                self._draw(drawn, place, beneath)

    def _cell_of(self, piece: TokenView) -> Bucket:
        x, y = piece.at
        return math.floor(x / self.sizing.cell), math.floor(y / self.sizing.cell)

    def preview(self, token_id: int, at: Point | None) -> None:
        """Show a token somewhere else during a drag; None puts it back."""
        if drawn := self._drawn.get(token_id):
            x, y = at or drawn.piece.at
            self._invalidate_token(drawn)
            drawn.disc.setPos(x, y)
            if drawn.aura:
                drawn.aura.setPos(x, y)
            self._invalidate_token(drawn)
            drawn.name.setPos(
                x, y + self.sizing.cell * drawn.piece.size * (-0.52 if drawn.name_above else 0.52)
            )

    @property
    def widest_name(self) -> int:
        return 16 * self.name_size

    def paint(self, painter: QPainter, part: QRect, to_screen: QTransform) -> None:
        """Draw without a view. Names reach further than the scene knows, so more is asked for."""
        wider = QRectF(part).adjusted(
            -self.widest_name, -self.widest_name, self.widest_name, self.widest_name
        )
        source = to_screen.inverted()[0].mapRect(wider)
        self._scene.render(painter, wider, source, Qt.AspectRatioMode.IgnoreAspectRatio)

    def _invalidate_token(self, drawn: _DrawnToken[View]) -> None:
        place = drawn.disc.pos()
        span = self.sizing.cell * drawn.piece.size * CANVAS / 100
        self._invalidate(
            (place.x(), place.y()), max(span, drawn.aura.rect().width() if drawn.aura else 0)
        )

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

    def _draw(self, drawn: _DrawnToken[View], name_place: tuple[int, int], beneath: bool) -> None:
        """Bring a token's disc and name up to date, unless they already are."""
        piece = drawn.piece
        selected = piece.id in self._selected
        drawn_as = piece, self.sizing, selected, name_place, beneath, self.name_size
        if drawn.drawn_as == drawn_as:
            return
        drawn.drawn_as = drawn_as
        self._draw_disc(drawn, selected, beneath)
        self._draw_name(drawn, selected, name_place)
        # The dead lie beneath the living; ids settle the rest, the same in every window.
        depth = (0 if piece.look.out else 1) + piece.id * 1e-9
        if selected or piece.acting:
            depth += 0.5
        drawn.disc.setZValue(depth)
        drawn.name.setZValue(2 + depth)
        self.preview(piece.id, None)

    def _draw_disc(self, drawn: _DrawnToken[View], selected: bool, beneath: bool) -> None:
        piece = drawn.piece
        sizing = self.sizing
        span = sizing.cell * piece.size * CANVAS / 100
        # Sizes come in steps of a quarter octave, so that zooming seldom draws anew.
        wanted = min(640, max(16, span * sizing.zoom * sizing.ratio))
        pixels = round(2 ** (math.ceil(math.log2(wanted) * 4) / 4))
        drawn.disc.setPixmap(
            token_pixmap(piece.look, pixels, piece.acting, selected, _is_hidden(piece), piece.trim)
        )
        aside = 0.0
        if beneath:  # it peeps out from a corner of the cell
            span *= 0.6
            aside = pixels * 0.45
        drawn.disc.setOffset(-pixels / 2 - aside, -pixels / 2 + aside)
        drawn.disc.setTransform(QTransform.fromScale(span / pixels, span / pixels))

    def _draw_name(
        self, drawn: _DrawnToken[View], selected: bool, name_place: tuple[int, int]
    ) -> None:
        piece = drawn.piece
        sizing = self.sizing
        side, cells = name_place
        room = int(sizing.cell * sizing.zoom * cells) // 4 * 4
        if cells == 3:  # alone, a token may always have a legible name
            room = max(room, self.name_size * 9)
        dim = _is_hidden(piece) or (piece.look.out and not piece.look.icon)
        widest = min(max(room, 30), self.widest_name)
        name = name_pixmap(piece.look.name, self.name_size, widest, sizing.ratio, dim)
        size = name.deviceIndependentSize()
        drawn.name_above = side < 0
        drawn.name.setPixmap(name)
        drawn.name.setOffset(-round(size.width() / 2), -round(size.height()) if side < 0 else 1)
        legible = room >= 30 and (selected or piece.acting or sizing.cell * sizing.zoom >= 20)
        # “Sh…” under each of a horde says nothing, and their numbers are on their discs.
        stub = room < 4 * self.name_size and size.width() >= room - 1 and len(piece.look.name) > 7
        drawn.name.setVisible(side != 0 and legible and not stub)


def _is_hidden(piece: TokenView) -> bool:
    return isinstance(piece, GmTokenView) and piece.hidden
