"""Puts each overlay at its side of the table, and draws it again only when it changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QTransform

from ui.players import overlays
from vtt.drawables.players import PlayersView
from vtt.drawables.values import SIDES, Edge, PresentationSettings


@dataclass(frozen=True)
class _Overlay:
    """What an overlay shows, and where it goes for one who sits at its side of the table."""

    content: Callable[[PlayersView], object]
    draw: Callable[[Any, QSize], QImage]
    across: float  # from 0 at the left to 1 at the right
    down: float
    makes_way: bool = False  # for those before it


_OVERLAYS = {
    "party": _Overlay(lambda view: view.party, overlays.draw_party, 0.5, 1),
    "turns": _Overlay(lambda view: view.turns, overlays.draw_turns, 0, 0, makes_way=True),
    "shared": _Overlay(lambda view: view.shared, overlays.draw_shared, 1, 0, makes_way=True),
    "roll": _Overlay(lambda view: view.roll, overlays.draw_roll, 1, 1, makes_way=True),
    "exhibit": _Overlay(lambda view: view.exhibit, overlays.draw_exhibit, 0.5, 0.5),
    "ask": _Overlay(lambda view: view.ask, overlays.draw_ask, 0.5, 0, makes_way=True),
    "interval": _Overlay(lambda view: view.interval, overlays.draw_interval, 0.5, 0.5),
}


class Layout:
    """The overlays' images, and their places in the players' picture."""

    def __init__(self) -> None:
        self._images: dict[str, QImage] = {}
        self._drawn_from: dict[str, object] = {}
        self.places: dict[str, QRect] = {}

    def arrange(
        self, view: PlayersView, settings: PresentationSettings, size: QSize
    ) -> list[QRect]:
        """Place a view's overlays, and return the parts of the picture that look different now."""
        before = self.places
        self.places = {}
        redrawn = []
        party_heights: dict[Edge, int] = {}
        for name, overlay in _OVERLAYS.items():
            content = overlay.content(view)
            side = _side_of(name, settings)
            if not content or side is None:
                continue
            if self._drawn_from.get(name) != (content, side, size):
                upright_image = overlay.draw(content, _seen_from(side, size))
                self._images[name] = upright_image.transformed(_turn_to(side))
                self._drawn_from[name] = content, side, size
                redrawn.append(name)
            upright = _seen_from(side, self._images[name].size())
            gap = 0 if name == "interval" else overlays.unit_of(size) // 2
            lift = party_heights.get(side, 0) if overlay.down == 1 else 0
            place = _place(overlay, side, upright, size, gap, lift)
            if overlay.makes_way:
                others = [taken for other, taken in self.places.items() if other != "exhibit"]
                place = _clear_of(place, others, size, gap)
            self.places[name] = place
            if name == "party":
                party_heights[side] = upright.height() + gap
        changed = []
        for name in {*before, *self.places}:
            if name in redrawn or before.get(name) != self.places.get(name):
                changed += [places[name] for places in (before, self.places) if name in places]
        return changed

    def free(self, size: QSize) -> QRectF:
        """Return the room that is left for the map by the overlays that stay all evening."""
        whole = QRectF(0, 0, size.width(), size.height())
        free = whole
        staying = ("turns", "party", "shared")
        for place in (self.places[name] for name in staying if name in self.places):
            shifts = (
                (place.right(), 0),
                (0, place.bottom()),
                (place.left() - size.width(), 0),
                (0, place.top() - size.height()),
            )
            cuts = [free & whole.translated(dx, dy) for dx, dy in shifts]
            free = max(cuts, key=lambda cut: cut.width() * cut.height())
        return whole if free.isEmpty() else free

    def paint(self, painter: QPainter, part: QRect) -> None:
        for name, place in self.places.items():
            if place.intersects(part):
                painter.drawImage(place.topLeft(), self._images[name])


def _side_of(name: str, settings: PresentationSettings) -> Edge | None:
    """Return the side that an overlay faces. The interval screen cannot be turned off."""
    if name == "interval":
        return settings.side_of("exhibit") or "bottom"
    return settings.side_of(name)


def _turn_to(side: Edge) -> QTransform:
    return QTransform().rotate(90 * SIDES.index(side))


def _seen_from(side: Edge, size: QSize) -> QSize:
    return size.transposed() if side in ("left", "right") else size


def _place(
    overlay: _Overlay, side: Edge, upright: QSize, size: QSize, gap: int, lift: int
) -> QRect:
    """Return an overlay's usual place in the picture, `gap` from the edges and raised by `lift`."""
    room = _seen_from(side, size)
    spare = room - upright
    corner = QPoint(
        round(gap + (spare.width() - 2 * gap) * overlay.across),
        round(gap + (spare.height() - 2 * gap) * overlay.down) - lift,
    )
    turn = _turn_to(side)
    whole = turn.mapRect(QRectF(0, 0, room.width(), room.height()))
    return turn.mapRect(QRectF(QRect(corner, upright))).translated(-whole.topLeft()).toRect()


def _clear_of(place: QRect, others: list[QRect], size: QSize, gap: int) -> QRect:
    """Return the place moved off the others by as little as will do, if there is room at all."""
    lefts = [x for each in others for x in (each.right() + gap, each.left() - gap - place.width())]
    tops = [y for each in others for y in (each.bottom() + gap, each.top() - gap - place.height())]
    moved = (
        QRect(QPoint(x, y), place.size()) for x in (place.x(), *lefts) for y in (place.y(), *tops)
    )
    whole = QRect(QPoint(), size)
    clear = (
        each for each in moved if whole.contains(each) and not any(map(each.intersects, others))
    )
    return min(
        clear, key=lambda each: (each.topLeft() - place.topLeft()).manhattanLength(), default=place
    )
