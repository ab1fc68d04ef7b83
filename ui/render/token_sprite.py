"""One token at one sizing: how far it reaches on the screen, and the painting of its parts."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from ui.kit import theme
from ui.render.label_places import GAP, Wanted
from ui.render.token_art import CANVAS, rim_color, token_pixmap
from ui.render.token_labels import LabelLook, label_pixmap, plate_for, precedence
from vtt.drawables.gm import GmTokenView
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Box

_LEAST_LABELLED = 20  # pixels to a cell
_MOST_PIXELS = 1024  # a wider disc is stretched
_SHRUNK = 0.6  # the size of one who has fallen where another stands
_ASIDE = 0.45  # of its own width: how far that one lies towards a corner of the cell
_Phase = tuple[float, float, float]  # a scale, and a shift by parts of a pixel


@dataclass(frozen=True)
class Sizing:
    """All that decides how large tokens are drawn."""

    cell: float = 100  # in the scene's pixels
    zoom: float = 1
    ratio: float = 1
    name_size: int = 12  # the usual height of a label's type

    @cached_property
    def label_sizes(self) -> tuple[int, int]:
        """The height of any label's type, and that of the acting one's. They follow the map."""
        usual = self.name_size
        least = min(usual, max(usual * 0.7, 11))
        size = min(self.cell * self.zoom * 0.2, usual * 1.3)
        return round(max(size, least)), round(max(size, usual))


class Standing(NamedTuple):
    """What a token's look owes to the other tokens, and to the selection."""

    name: str  # without its number, if it is alone of its kind
    selected: bool
    beneath: bool  # it has fallen where another stands


class Projection:
    """The way from the scene to device pixels: a `phase`, and then a pan by whole pixels."""

    def __init__(self, scale: float, dx: float, dy: float) -> None:
        self.scale = scale
        self.across = math.floor(dx)
        self.down = math.floor(dy)
        self.phase: _Phase = scale, dx - self.across, dy - self.down


class _DiscSpot(NamedTuple):
    """Where a disc's top left corner is painted in one phase, before the pan."""

    phase: _Phase
    x: int
    y: int
    stretched: QRectF | None  # the box that it fills instead, if that is not of its own size


class _LabelSpot(NamedTuple):
    """Where a label's top left corner and its line are painted in one phase, before the pan."""

    phase: _Phase
    place: Box
    x: int
    y: int
    line: tuple[QLineF, QPen] | None


class TokenSprite:
    """A token as it is painted. Its pixmaps are drawn when it first comes on the screen.

    They are as large as they are shown and lie on whole pixels, so painting one is a plain copy.
    Where they last went is kept, and holds through a pan by whole pixels.
    """

    def __init__(self, piece: TokenView, standing: Standing, sizing: Sizing) -> None:
        self.piece = piece
        self.standing = standing
        self._sizing = sizing
        name, selected, beneath = standing
        cell = sizing.cell * sizing.zoom
        stands_out = piece.acting or selected
        self.label: LabelLook | None = None
        width = height = 0
        if stands_out or not (cell < _LEAST_LABELLED or beneath):
            size = sizing.label_sizes[piece.acting]
            dim = _is_hidden(piece) or piece.look.out
            self.label = LabelLook(name, size, sizing.ratio, piece.acting, dim)
            _, _, width, height = plate_for(name, size, piece.acting)
        self._label_size = width, height
        self._reach = reach = (0.54 if piece.acting else 0.5) * piece.size * cell
        self._rank = precedence(piece, selected)
        art = piece.size * cell * CANVAS / 100 * (_SHRUNK * (0.5 + _ASIDE) if beneath else 0.5)
        if aura := piece.trim.aura:
            art = max(art, (aura.cells + piece.size / 2) * cell + 2)
        # In the scene's pixels from its centre, with a pixel to spare for rounding.
        self._across = (max(art, reach + width + 2 * GAP) + 1) / sizing.zoom
        self._down = (max(art, reach + height + 2 * GAP) + 1) / sizing.zoom
        self.depth = depth_of(piece, selected)
        self._disc: QPixmap | None = None
        self._plate: QPixmap | None = None
        self.show_at(piece.at)

    @property
    def wanted(self) -> Wanted:
        """What it asks of the labels' places."""
        x, y = self.piece.at
        zoom = self._sizing.zoom
        width, height = self._label_size
        at = x * zoom, y * zoom
        return Wanted(at, self._reach, self._rank, width, height, self.piece.acting)

    def follow(self, piece: TokenView) -> bool:
        """Take on a piece that differs from its own in nothing but its place, or return False."""
        if vars(self.piece) | {"at": piece.at} != vars(piece):
            return False
        self.piece = piece
        self.show_at(piece.at)
        return True

    def show_at(self, at: Point) -> None:
        """Have it painted there, which need not be where it stands."""
        self.at = x, y = at
        self.bounds: Box = x - self._across, y - self._down, x + self._across, y + self._down
        self._disc_spot: _DiscSpot | None = None
        self._label_spot: _LabelSpot | None = None

    def reach_to(self, place: Box) -> bool:
        """Widen its bounds for a label that may lie far off. Return whether they have grown."""
        before = self.bounds
        left, top, right, bottom = self._from_centre(place)
        self._across = max(self._across, (max(-left, right) + 2) / self._sizing.zoom)
        self._down = max(self._down, (max(-top, bottom) + 2) / self._sizing.zoom)
        self.show_at(self.at)
        return self.bounds != before

    def paint_aura(self, painter: QPainter, onto: Projection) -> None:
        piece = self.piece
        aura = piece.trim.aura
        assert aura
        secret = isinstance(piece, GmTokenView) and piece.trim.secret_aura
        radius = (aura.cells + piece.size / 2) * self._sizing.cell * onto.scale
        color = QColor(aura.color)
        line = Qt.PenStyle.DashLine if secret else Qt.PenStyle.SolidLine
        painter.setPen(QPen(color, 2 * self._sizing.ratio, line))
        color.setAlpha(36)
        painter.setBrush(color)
        x, y = self._centre(onto)
        painter.drawEllipse(QPointF(x + onto.across, y + onto.down), radius, radius)

    def paint_disc(self, painter: QPainter, onto: Projection) -> None:
        if self._disc is None:
            self._disc = self._draw_disc()
        if self._disc_spot is None or self._disc_spot.phase != onto.phase:
            self._disc_spot = self._spot_of_disc(onto, self._disc.width())
        _, x, y, stretched = self._disc_spot
        if stretched is None:
            painter.drawPixmap(x + onto.across, y + onto.down, self._disc)
        else:
            box = stretched.translated(onto.across, onto.down)
            painter.drawPixmap(box, self._disc, QRectF(self._disc.rect()))

    def paint_line(self, painter: QPainter, onto: Projection, place: Box) -> None:
        """Join a label to its token, unless it is right under it."""
        if joining := self._spot_of_label(onto, place).line:
            line, pen = joining
            painter.setPen(pen)
            painter.drawLine(line.translated(onto.across, onto.down))

    def paint_label(self, painter: QPainter, onto: Projection, place: Box) -> None:
        if self._plate is None:
            assert self.label
            self._plate = label_pixmap(self.label)
        x, y = self.label_corner(onto, place)
        painter.drawPixmap(x, y, self._plate)

    def label_corner(self, onto: Projection, place: Box) -> tuple[int, int]:
        """Return where the top left corner of its label is painted, in device pixels."""
        spot = self._spot_of_label(onto, place)
        return spot.x + onto.across, spot.y + onto.down

    def _spot_of_disc(self, onto: Projection, pixels: int) -> _DiscSpot:
        x, y = self._centre(onto)
        width = self._width(onto.scale)
        if self.standing.beneath:
            x -= width * _ASIDE
            y += width * _ASIDE
        fits = abs(width - pixels) <= 0.5
        stretched = None if fits else QRectF(x - width / 2, y - width / 2, width, width)
        return _DiscSpot(onto.phase, _whole(x - pixels / 2), _whole(y - pixels / 2), stretched)

    def _spot_of_label(self, onto: Projection, place: Box) -> _LabelSpot:
        spot = self._label_spot
        if spot and spot.phase == onto.phase and spot.place == place:
            return spot
        x, y = self._centre(onto)
        from_centre = left, top, _, _ = self._from_centre(place)
        line = self._line_to(from_centre, _whole(x), _whole(y))
        ratio = self._sizing.ratio
        corner = _whole(x + left * ratio), _whole(y + top * ratio)
        self._label_spot = _LabelSpot(onto.phase, place, *corner, line)
        return self._label_spot

    def _centre(self, onto: Projection) -> Point:
        """Return its centre in device pixels, less the whole pixels of the pan."""
        scale, dx, dy = onto.phase
        return self.at[0] * scale + dx, self.at[1] * scale + dy

    def _from_centre(self, place: Box) -> Box:
        x, y = self.piece.at
        x *= self._sizing.zoom
        y *= self._sizing.zoom
        return place[0] - x, place[1] - y, place[2] - x, place[3] - y

    def _width(self, scale: float) -> float:
        width = self.piece.size * self._sizing.cell * scale * CANVAS / 100
        return width * _SHRUNK if self.standing.beneath else width

    def _draw_disc(self) -> QPixmap:
        piece = self.piece
        name, selected, _ = self.standing
        width = self._width(self._sizing.zoom * self._sizing.ratio)
        pixels = min(_MOST_PIXELS, max(1, round(width)))
        hidden = _is_hidden(piece)
        return token_pixmap(piece.look, pixels, piece.acting, selected, hidden, piece.trim, name)

    def _line_to(self, from_centre: Box, x: int, y: int) -> tuple[QLineF, QPen] | None:
        """Return the line to a label from the token at those device pixels, and its pen."""
        assert self.label
        sizing = self._sizing
        left, top, right, bottom = from_centre
        radius = 0.45 * self.piece.size * sizing.cell * sizing.zoom
        if abs(left + right) < 2 and 0 < top < 1.25 * radius + 3:
            return None
        across = min(max(0, left + 3), right - 3) * sizing.ratio
        down = min(max(0, top + 1), bottom - 1) * sizing.ratio
        rim = radius * sizing.ratio / math.hypot(across, down)
        color = theme.ACCENT if self.label.acting else rim_color(self.piece.look)
        pen = _line_pen(color, max(2, self.label.size / 7) * sizing.ratio)
        return QLineF(x + across * rim, y + down * rim, x + across, y + down), pen


def depth_of(piece: TokenView, selected: bool) -> tuple[bool, bool, int]:
    """Return a key by which tokens are painted: the dead first, and by id in every window alike."""
    return not piece.look.out, selected or piece.acting, piece.id


@lru_cache(maxsize=64)
def _line_pen(color: str, width: float) -> QPen:
    return QPen(QColor(color), width, c=Qt.PenCapStyle.FlatCap)


def _whole(pixels: float) -> int:
    """Round so that a pan by whole pixels changes nothing, as `round` would at halves."""
    return math.floor(pixels + 0.501)


def _is_hidden(piece: TokenView) -> bool:
    return isinstance(piece, GmTokenView) and piece.hidden
