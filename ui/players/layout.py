"""Puts each overlay at its side of the table, and draws it again only when it changes."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QTransform

from ui.players import overlays
from vtt.drawables.players import PlayersView
from vtt.drawables.values import SIDES, PresentationSettings

# For one who sits at its side: how far across and how far down it goes.
_OVERLAYS: dict[str, tuple[Callable[[Any, QSize], QImage], float, float]] = {
    "party": (overlays.draw_party, 0.5, 1),
    "turns": (overlays.draw_turns, 0, 0),
    "roll": (overlays.draw_roll, 1, 1),
    "exhibit": (overlays.draw_exhibit, 0.5, 0.5),
    "ask": (overlays.draw_ask, 0.5, 0),
    "interval": (overlays.draw_interval, 0.5, 0.5),
}


class Layout:
    def __init__(self) -> None:
        self._drawn: dict[str, tuple[object, QImage]] = {}
        self.places: dict[str, QRect] = {}

    def arrange(self, view: PlayersView, showing: PresentationSettings, size: QSize) -> list[QRect]:
        """Gives the parts of the picture that look different now."""
        before = self.places
        self.places = {}
        changed = []
        strip: dict[str, int] = {}  # what the party takes up at a side
        for name, (draw, across, down) in _OVERLAYS.items():
            content = getattr(view, name)
            side = showing.side_of("exhibit" if name == "interval" else name)
            if not content or (side is None and name != "interval"):
                continue
            side = side or "bottom"
            turn = QTransform().rotate(90 * SIDES.index(side))
            room = size.transposed() if side in ("left", "right") else size
            if self._drawn.get(name, (None,))[0] != (content, side, size):
                self._drawn[name] = (content, side, size), draw(content, room).transformed(turn)
                changed.append(name)
            image = self._drawn[name][1]
            upright = image.size().transposed() if side in ("left", "right") else image.size()
            spare = room - upright
            edge = 0 if name == "interval" else overlays.unit_of(size) // 2
            lift = strip.get(side, 0) * (down == 1)
            corner = QPoint(
                round(edge + (spare.width() - 2 * edge) * across),
                round(edge + (spare.height() - 2 * edge) * down) - lift,
            )
            whole = turn.mapRect(QRectF(0, 0, room.width(), room.height()))
            self.places[name] = (
                turn.mapRect(QRectF(QRect(corner, upright))).translated(-whole.topLeft()).toRect()
            )
            if name in ("turns", "roll", "ask"):
                others = [self.places[n] for n in self.places if n not in (name, "exhibit")]
                self.places[name] = _clear_of(self.places[name], others, size, edge)
            if name == "party":
                strip[side] = upright.height() + edge
        moved = (
            name
            for name in {*before, *self.places}
            if name in changed or before.get(name) != self.places.get(name)
        )
        return [
            place for name in moved for place in (before.get(name), self.places.get(name)) if place
        ]

    def free(self, size: QSize) -> QRectF:
        """What the overlays that stay all evening leave for the map."""
        free = QRectF(0, 0, size.width(), size.height())
        for place in (self.places[name] for name in ("turns", "party") if name in self.places):
            cuts = (
                free.intersected(QRectF(x, y, size.width(), size.height()))
                for x, y in (
                    (place.right(), 0),
                    (0, place.bottom()),
                    (place.left() - size.width(), 0),
                    (0, place.top() - size.height()),
                )
            )
            free = max(cuts, key=lambda cut: cut.width() * cut.height())
        return (
            free
            if free.width() > 0 and free.height() > 0
            else QRectF(0, 0, size.width(), size.height())
        )

    def paint(self, painter: QPainter, part: QRect) -> None:
        for name, place in self.places.items():
            if place.intersects(part):
                painter.drawImage(place.topLeft(), self._drawn[name][1])


def _clear_of(place: QRect, others: list[QRect], size: QSize, gap: int) -> QRect:
    """Moved as little as will do, if there is room at all."""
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
