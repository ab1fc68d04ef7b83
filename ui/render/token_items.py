"""Keeps a graphics scene's items in step with the tokens that it should show."""

import math
from collections.abc import Callable, Collection, Iterable, Set
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform
from PySide6.QtWidgets import (
    QGraphicsEllipseItem,
    QGraphicsItem,
    QGraphicsPixmapItem,
    QGraphicsScene,
)

from ui.render.token_art import CANVAS, name_pixmap, token_pixmap
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box


@dataclass(frozen=True)
class Sizing:
    cell: float = 100  # in the scene's pixels
    zoom: float = 1
    ratio: float = 1


Bucket = tuple[int, int]
Invalidate = Callable[[Point, float], None]
_NEAR = 5  # cells
_EVERYWHERE: Box = (-math.inf, -math.inf, math.inf, math.inf)


def _name_place(cell: Bucket, taken: Set[Bucket]) -> tuple[int, int]:
    """Below (1), above (-1) or nowhere (0), and how many cells wide, so as to cover nothing."""
    x, y = cell
    side = 1 if (x, y + 1) not in taken else 0 if {(x, y - 1), (x, y - 2)} & taken else -1
    rows = (y, y + side, y + 2 * side)
    if any((x + across, row) in taken for across in (-1, 1) for row in rows):
        return side, 1
    return side, 2 if {(x - 2, y), (x + 2, y)} & taken else 3


class _Drawn:
    """The name is an item of its own, so that no neighbour's disc covers it."""

    def __init__(self, scene: QGraphicsScene, piece: TokenView) -> None:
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


class TokenItems:
    def __init__(
        self, scene: QGraphicsScene, name_size: int, invalidate: Invalidate = lambda at, span: None
    ) -> None:
        """`invalidate` is told the centre and the width of each place that changes."""
        self._scene = scene
        self._spoil = invalidate
        self.name_size = name_size
        self._drawn: dict[int, _Drawn] = {}
        self.sizing = Sizing()
        self._cells: dict[Bucket, list[_Drawn]] = {}
        self._selected: set[int] = set()
        self._stale: set[Bucket] = set()
        self._screen = _EVERYWHERE

    def __getitem__(self, token_id: int) -> TokenView:
        return self._drawn[token_id].piece

    def show_only(self, pieces: Iterable[TokenView]) -> None:
        wanted = {piece.id: piece for piece in pieces}
        self.remove(self._drawn.keys() - wanted.keys())
        self.put(wanted.values())

    def put(self, pieces: Iterable[TokenView]) -> None:
        touched = set()
        for piece in pieces:
            if (drawn := self._drawn.get(piece.id)) is None:
                drawn = self._drawn[piece.id] = _Drawn(self._scene, piece)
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
        touched = set()
        for token_id in token_ids:
            if drawn := self._drawn.pop(token_id, None):
                touched.add(self._leave_cell(drawn))
                self._spoil_at(drawn)
                for item in drawn.items:
                    self._scene.removeItem(item)
        self._redraw_around(touched)

    def resize(self, sizing: Sizing, screen: Box = _EVERYWHERE) -> None:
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

    def _enter_cell(self, drawn: _Drawn) -> Bucket:
        self._cells.setdefault(cell := self._cell_of(drawn.piece), []).append(drawn)
        return cell

    def _leave_cell(self, drawn: _Drawn) -> Bucket:
        self._cells[cell := self._cell_of(drawn.piece)].remove(drawn)
        if not self._cells[cell]:
            del self._cells[cell]
        return cell

    def _redraw_around(self, cells: set[Bucket]) -> None:
        """A name makes way for its neighbours."""
        steps = range(-2, 3)
        near = ((x + across, y + down) for x, y in cells for across in steps for down in steps)
        self._redraw(self._cells.keys() if 25 * len(cells) > len(self._cells) else set(near))

    def _redraw(self, cells: Iterable[Bucket]) -> None:
        """Those far off the screen wait until it comes near."""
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
        return math.floor(piece.at[0] / self.sizing.cell), math.floor(
            piece.at[1] / self.sizing.cell
        )

    def preview(self, token_id: int, at: Point | None) -> None:
        """Shows a token somewhere else during a drag; None puts it back."""
        if drawn := self._drawn.get(token_id):
            x, y = at or drawn.piece.at
            self._spoil_at(drawn)
            drawn.disc.setPos(x, y)
            if drawn.aura:
                drawn.aura.setPos(x, y)
            self._spoil_at(drawn)
            drawn.name.setPos(
                x, y + self.sizing.cell * drawn.piece.size * (-0.52 if drawn.name_above else 0.52)
            )

    @property
    def widest_name(self) -> int:
        return 16 * self.name_size

    def paint(self, painter: QPainter, part: QRect, to_screen: QTransform) -> None:
        """Without a view. Names reach further than the scene knows, so it is asked for more."""
        wider = QRectF(part).adjusted(
            -self.widest_name, -self.widest_name, self.widest_name, self.widest_name
        )
        source = to_screen.inverted()[0].mapRect(wider)
        self._scene.render(painter, wider, source, Qt.AspectRatioMode.IgnoreAspectRatio)

    def _spoil_at(self, drawn: _Drawn) -> None:
        place = drawn.disc.pos()
        span = self.sizing.cell * drawn.piece.size * CANVAS / 100
        self._spoil(
            (place.x(), place.y()), max(span, drawn.aura.rect().width() if drawn.aura else 0)
        )

    def at(self, point: QPointF, rather_than: int | None = None) -> TokenView | None:
        """The topmost token there, or the one beneath a token that cannot be meant."""
        at = (point.x(), point.y())
        half = self.sizing.cell / 2
        under = [
            d for d in self._drawn.values() if math.dist(d.piece.at, at) <= half * d.piece.size
        ]
        return (
            max(under, key=lambda drawn: (drawn.piece.id != rather_than, drawn.disc.zValue())).piece
            if under
            else None
        )

    def _draw_aura(self, drawn: _Drawn) -> None:
        """Even for a token far off the screen, since its aura may reach it."""
        if drawn.aura:
            self._spoil_at(drawn)
            self._scene.removeItem(drawn.aura)
            drawn.aura = None
        if drawn.piece.trim.aura:
            cells, color, secret = drawn.piece.trim.aura
            radius = (cells + drawn.piece.size / 2) * self.sizing.cell
            fill = QColor(color)
            pen = QPen(fill, 2, Qt.PenStyle.DashLine if secret else Qt.PenStyle.SolidLine)
            pen.setCosmetic(True)
            fill.setAlpha(36)
            drawn.aura = self._scene.addEllipse(-radius, -radius, 2 * radius, 2 * radius, pen, fill)
            drawn.aura.setZValue(-1)
            drawn.aura.setPos(drawn.disc.pos())
            self._spoil_at(drawn)

    def _draw(self, drawn: _Drawn, name_place: tuple[int, int], beneath: bool) -> None:
        piece = drawn.piece
        sizing = self.sizing
        selected = piece.id in self._selected
        if drawn.drawn_as == (piece, sizing, selected, name_place, beneath, self.name_size):
            return
        drawn.drawn_as = piece, sizing, selected, name_place, beneath, self.name_size
        span = sizing.cell * piece.size * CANVAS / 100
        # Sizes come in steps of a quarter octave, so that zooming seldom draws anew.
        wanted = min(640, max(16, span * sizing.zoom * sizing.ratio))
        pixels = round(2 ** (math.ceil(math.log2(wanted) * 4) / 4))
        drawn.disc.setPixmap(
            token_pixmap(piece.look, pixels, piece.acting, selected, piece.hidden, piece.trim)
        )
        # What lies beneath someone peeps out from a corner of the cell.
        span, aside = (span * 0.6, pixels * 0.45) if beneath else (span, 0)
        drawn.disc.setOffset(-pixels / 2 - aside, -pixels / 2 + aside)
        drawn.disc.setTransform(QTransform.fromScale(span / pixels, span / pixels))
        # The dead lie beneath the living; ids settle the rest, the same in every window.
        layer = (0 if piece.look.out else 1) + (selected or piece.acting) * 0.5 + piece.id * 1e-9
        drawn.disc.setZValue(layer)
        side, cells = name_place
        room = int(sizing.cell * sizing.zoom * cells) // 4 * 4
        if cells == 3:  # alone, a token may always have a legible name
            room = max(room, self.name_size * 9)
        dim = piece.hidden or (piece.look.out and not piece.look.icon)
        name = name_pixmap(
            piece.look.name, self.name_size, min(max(room, 30), self.widest_name), sizing.ratio, dim
        )
        size = name.deviceIndependentSize()
        drawn.name_above = side < 0
        drawn.name.setPixmap(name)
        drawn.name.setOffset(-round(size.width() / 2), -round(size.height()) if side < 0 else 1)
        drawn.name.setZValue(2 + layer)
        legible = room >= 30 and (selected or piece.acting or sizing.cell * sizing.zoom >= 20)
        # “Sh…” under each of a horde says nothing, and their numbers are on their discs.
        stub = room < 4 * self.name_size and size.width() >= room - 1 and len(piece.look.name) > 7
        drawn.name.setVisible(side != 0 and legible and not stub)
        self.preview(piece.id, None)
