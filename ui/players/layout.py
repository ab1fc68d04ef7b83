"""Puts each overlay at its side of the table, and draws it again only when it changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from ui.players import handouts, overlays, roll_card
from ui.players.hero_bar import draw_party
from ui.players.invitation import draw_invitation
from ui.players.plates import Room, unit_of
from ui.players.stage_art import draw_title
from ui.players.turn_strip import draw_turns
from ui.render.themes import THEMES
from vtt.drawables.players import Exhibit, PlayersView
from vtt.drawables.presentation import SIDES, Edge, PresentationSettings

_DIMMING = QColor(0, 0, 0, 130)


@dataclass(frozen=True)
class _Overlay:
    """What an overlay shows, and where it goes for one who sits at its side of the table."""

    content: Callable[[PlayersView], object]
    draw: Callable[[Any, Room], QImage]
    across: float  # from 0 at the left to 1 at the right
    down: float
    makes_way: bool = False  # for those before it
    keeps_clear: bool = False  # it is fitted into the room that those which stay have left


def _title_of(view: PlayersView) -> str:
    """Return a stage's title, unless a handout or a fight's banners need its place."""
    return view.stage.title if view.stage and not (view.exhibit or view.turns) else ""


_OVERLAYS = {
    "party": _Overlay(lambda view: view.party, draw_party, 0.5, 1),
    "turns": _Overlay(lambda view: view.turns, draw_turns, 0.5, 0, keeps_clear=True),
    "shared": _Overlay(lambda view: view.shared, overlays.draw_shared, 1, 0, makes_way=True),
    "title": _Overlay(_title_of, draw_title, 0.5, 0, makes_way=True),
    "exhibit": _Overlay(
        lambda view: view.exhibit, handouts.draw_exhibit, 0.5, 0.5, keeps_clear=True
    ),
    "roll": _Overlay(lambda view: view.roll, roll_card.draw_roll, 1, 0.4, makes_way=True),
    "ask": _Overlay(lambda view: view.ask, overlays.draw_ask, 0.5, 0, makes_way=True),
    "interval": _Overlay(lambda view: view.interval, handouts.draw_interval, 0.5, 0.5),
    "invitation": _Overlay(lambda view: view.invitation, draw_invitation, 0.5, 0.5),
}


class Layout:
    """The overlays' images, and their places in the players' picture."""

    def __init__(self) -> None:
        self._images: dict[str, QImage] = {}
        self._drawn_from: dict[str, object] = {}
        self._shrunk = QImage()
        self._shrunk_from: object = None
        self.places: dict[str, QRect] = {}
        self._arranged_for: object = None
        self._free: QRectF | None = None
        self.pages = 0  # of the handout that is up
        self._handout: tuple[Exhibit, Room] | None = None

    def arrange(
        self, view: PlayersView, settings: PresentationSettings, size: QSize
    ) -> list[QRect]:
        """Place a view's overlays, and return the parts of the picture that look different now."""
        wanted = [
            (name, each.content(view), _side_of(name, settings)) for name, each in _OVERLAYS.items()
        ]
        if self._arranged_for == (wanted, view.theme, size):
            return []
        self._arranged_for = wanted, view.theme, size
        before = self.places
        self.places = {}
        self.pages = 0
        self._handout = None
        unit = unit_of(size)
        redrawn = []
        party_heights: dict[Edge, int] = {}
        for name, content, side in wanted:
            overlay = _OVERLAYS[name]
            if not content or side is None:
                continue
            gap = 0 if name == "interval" else unit // 2
            area = self._left_over(size).toRect() if overlay.keeps_clear else QRect(QPoint(), size)
            room = Room(_seen_from(side, area.size()), unit, THEMES[view.theme])
            if self._drawn_from.get(name) != (content, side, room):
                self._images[name] = overlay.draw(content, room).transformed(_turn_to(side))
                self._drawn_from[name] = content, side, room
                redrawn.append(name)
            if isinstance(content, Exhibit) and overlay.keeps_clear:
                self.pages = handouts.page_count(content, room)
                self._handout = content, room
            upright = _seen_from(side, self._images[name].size())
            lift = party_heights.get(side, 0) if overlay.down == 1 else 0
            place = _place(overlay, side, upright, area.size(), gap, lift).translated(
                area.topLeft()
            )
            if overlay.makes_way:
                others = [taken for other, taken in self.places.items() if other != "exhibit"]
                place = _clear_of(place, others, size, gap)
            self.places[name] = place
            if name == "party":
                party_heights[side] = upright.height() + gap
        self._free = self._left_over(size, *_room_for_rolls(view, settings, size))
        if "exhibit" in self.places:
            self._move_handout_aside(size)
        if ("exhibit" in before) != ("exhibit" in self.places):
            return [QRect(QPoint(), size)]
        changed = []
        for name in {*before, *self.places}:
            if name in redrawn or before.get(name) != self.places.get(name):
                changed += [places[name] for places in (before, self.places) if name in places]
        return changed

    def letters_shown(self, words: str) -> int | None:
        """Return how many letters of a note come before its next page, or None at its last."""
        if self._handout is None or self._handout[0].words != words:
            return 0
        return handouts.letters_shown(*self._handout)

    def _move_handout_aside(self, size: QSize) -> None:
        """Move the handout off the cards of rolls, and shrink it if it must.

        It is not laid out again, so that those who are reading it keep their page.
        """
        place = self.places["exhibit"]
        cards = [self.places[name] for name in ("roll", "ask") if name in self.places]
        if not any(map(place.intersects, cards)):
            return
        room = self._left_over(size, *cards).toRect()
        most = room.size().boundedTo(place.size())
        fitted = place.size().scaled(most, Qt.AspectRatioMode.KeepAspectRatio)
        spare = room.size() - fitted
        corner = room.topLeft() + QPoint(spare.width() // 2, spare.height() // 2)
        self.places["exhibit"] = QRect(corner, fitted)

    def free(self, size: QSize) -> QRectF:
        """Return the room that is left for the map by the overlays that stay all evening."""
        return QRectF(self._free or QRect(QPoint(), size))

    def _left_over(self, size: QSize, *also_taken: QRect) -> QRectF:
        """Return the largest room beside the staying overlays that have been placed so far."""
        whole = QRectF(0, 0, size.width(), size.height())
        free = whole
        staying = ("turns", "party", "shared")
        places = [self.places[name] for name in staying if name in self.places]
        for place in (*places, *also_taken):
            shifts = (
                (place.right() + 1, 0),
                (0, place.bottom() + 1),
                (place.left() - size.width(), 0),
                (0, place.top() - size.height()),
            )
            cuts = [free & whole.translated(dx, dy) for dx, dy in shifts]
            free = max(cuts, key=lambda cut: cut.width() * cut.height())
        return whole if free.isEmpty() else free

    def paint(self, painter: QPainter, part: QRect) -> None:
        """Paint the overlays in a part of the picture. Behind a handout, the scene is dimmed."""
        if "exhibit" in self.places:
            painter.fillRect(part, _DIMMING)
        for name, place in self.places.items():
            if place.intersects(part):
                painter.drawImage(place.topLeft(), self._image_for(name, place.size()))

    def _image_for(self, name: str, size: QSize) -> QImage:
        """Return an overlay's image at the size of its place. The latest that shrank is kept."""
        image = self._images[name]
        if image.size() == size:
            return image
        if self._shrunk_from != (image.cacheKey(), size):
            stretch = Qt.AspectRatioMode.IgnoreAspectRatio
            self._shrunk = image.scaled(size, stretch, Qt.TransformationMode.SmoothTransformation)
            self._shrunk_from = image.cacheKey(), size
        return self._shrunk


def _room_for_rolls(view: PlayersView, settings: PresentationSettings, size: QSize) -> list[QRect]:
    """Return the room that is kept for the card of a roll all through a fight, if any."""
    side = settings.side_of("roll")
    if view.turns is None or side is None:
        return []
    card = QSize(roll_card.WIDEST * unit_of(size), _seen_from(side, size).height() // 2)
    return [_place(_OVERLAYS["roll"], side, card, size, unit_of(size) // 2, 0)]


def _side_of(name: str, settings: PresentationSettings) -> Edge | None:
    """Return the side that an overlay faces. The interval and invitation cannot be turned off."""
    if name in ("interval", "invitation"):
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
    whole = QRect(QPoint(), size)
    if whole.contains(place) and not any(map(place.intersects, others)):
        return place
    lefts = [x for each in others for x in (each.right() + gap, each.left() - gap - place.width())]
    tops = [y for each in others for y in (each.bottom() + gap, each.top() - gap - place.height())]
    moved = (
        QRect(QPoint(x, y), place.size()) for x in (place.x(), *lefts) for y in (place.y(), *tops)
    )
    clear = (
        each for each in moved if whole.contains(each) and not any(map(each.intersects, others))
    )
    return min(
        clear, key=lambda each: (each.topLeft() - place.topLeft()).manhattanLength(), default=place
    )
