"""Where the action card and the exchange float, so that they hide few tokens."""

from collections.abc import Iterable
from functools import reduce

from PySide6.QtCore import QPoint, QRect, QRectF, QSize

from ui.canvas.gm_canvas import GmCanvas
from ui.features.actions.card import ActionCard
from ui.state.focus import Focus
from ui.workspace.map_overlays import MapOverlays
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token

_USUAL_CARD_HEIGHT = 330
_ENOUGH_OF_CARD = 0.6  # of its width, for the panes beside the map to be a place for it
_UNDER_MENUS = 30  # pixels


class CardPlace:
    """Keeps the card beside its target. While it has a shape, it leaves the whole map to that.

    It then lies over the panes at the right. If there are none, it takes a side of the map, and
    gives way only to a shape at rest: one that fled from the pointer could never be reached.
    """

    def __init__(
        self,
        campaign: Campaign,
        card: ActionCard,
        focus: Focus,
        canvas: GmCanvas,
        overlays: MapOverlays,
    ) -> None:
        self._campaign = campaign
        self._card = card
        self._focus = focus
        self._canvas = canvas
        self._overlays = overlays
        self._shape = QRectF()  # in the scene, as it last came to rest
        self._has_shape = False
        self._is_on_the_left = False
        self._placed_for: object = None
        self._corner = QPoint()
        card.aiming.moved.connect(self._follow_shape)

    def keep_clear_of_shape(self) -> None:
        self._shape = QRectF()
        if area := self._card.aiming.area:
            left, top, right, bottom = area.bounds
            self._shape = QRectF(left, top, right - left, bottom - top)
        self._overlays.arrange()

    def _follow_shape(self) -> None:
        """Place the card anew when it takes up a shape, or puts one down."""
        has_shape = self._card.aiming.shape is not None
        if has_shape != self._has_shape:
            self._has_shape = has_shape
            self._overlays.arrange()

    def for_card(self, box: QRect, room: QRect) -> QRect:
        """Return where the card goes, which may be beyond the map."""
        if self._card.aiming.shape is None:
            return self._beside_target(box, room)
        window = self._overlays.window_box
        if window.right() + 1 - self._overlays.width() > _ENOUGH_OF_CARD * box.width():
            box.moveTopRight(window.topRight() + QPoint(0, _UNDER_MENUS))
            return box
        return self._at_a_side(box, room)

    def _beside_target(self, box: QRect, room: QRect) -> QRect:
        """Return the card's place, which stays the same through the several times that it grows."""
        focus = self._focus
        placed_for = (
            (box.width(), max(_USUAL_CARD_HEIGHT, box.height()), box.topLeft(), room),
            (focus.aim, focus.in_reach, focus.scene, focus.tokens),
            (self._canvas.viewportTransform(), self._campaign.find(Character), self._campaign.game),
        )
        if placed_for != self._placed_for:
            self._placed_for = placed_for
            self._corner = beside_target(self._campaign, focus, self._canvas, box, room).topLeft()
        return QRect(self._corner, box.size())

    def _at_a_side(self, box: QRect, room: QRect) -> QRect:
        shape = self._canvas.mapFromScene(self._shape).boundingRect()
        spots = [self._canvas.on_screen(token.at) for token in self._focus.tokens]

        def place(is_on_the_left: bool) -> QRect:
            left = room.left() if is_on_the_left else room.right() + 1 - box.width()
            return QRect(left, room.top(), box.width(), box.height())

        def cost(is_on_the_left: bool) -> tuple[int, int, bool]:
            side = place(is_on_the_left)
            side.setBottom(room.bottom())  # it grows with those who are caught
            covered = side & shape
            is_a_move = is_on_the_left != self._is_on_the_left
            return covered.width() * covered.height(), sum(map(side.contains, spots)), is_a_move

        self._is_on_the_left = min(False, True, key=cost)
        return place(self._is_on_the_left)


def in_emptiest_corner(focus: Focus, canvas: GmCanvas, box: QRect, room: QRect) -> QRect:
    """Return the box moved to the corner of the room where it covers the fewest tokens."""
    spots = [canvas.on_screen(token.at) for token in focus.tokens]
    corners = [
        QRect(QPoint(x, max(y, room.top())), box.size())
        for y in (room.top(), room.bottom() - box.height())
        for x in (room.left(), room.right() - box.width())
    ]
    return min(corners, key=lambda corner: sum(map(corner.contains, spots)))


def beside_target(
    campaign: Campaign, focus: Focus, canvas: GmCanvas, box: QRect, room: QRect
) -> QRect:
    """Return the box moved to where it covers the fewest tokens, least of all actor and target.

    The dead count for least, since nobody will click them.
    """
    aim = focus.aim
    scene = focus.scene
    if aim is None or scene is None:
        return box
    cell = scene.grid.cell * canvas.zoom

    def squares_of(tokens: Iterable[Token | None]) -> list[QRect]:
        squares = []
        for token in filter(None, tokens):
            half = _half_square(cell, token.size)
            corner = canvas.on_screen(token.at) - QPoint(half, half)
            squares.append(QRect(corner, QSize(2 * half, 2 * half)))
        return squares

    involved = squares_of(map(focus.token_of, (aim.actor, aim.target)))
    if not involved:
        return box
    to_be_clicked = [each.center() for each in squares_of(map(focus.token_of, focus.in_reach))]
    places = _places_near(involved[0], involved[-1], box.size(), room)
    # Of hundreds of tokens, few are on the screen.
    reach = _half_square(cell, max(token.size for token in focus.tokens)) + 1
    around = reduce(QRect.united, map(_usual, places)).adjusted(-reach, -reach, reach, reach)
    part = canvas.mapToScene(around).boundingRect()
    left, top, right, bottom = part.left(), part.top(), part.right(), part.bottom()
    near = [t for t in focus.tokens if left <= t.at[0] <= right and top <= t.at[1] <= bottom]
    living = squares_of(each for each in near if not campaign.sheet(each.character_id).out)
    dead = squares_of(each for each in near if campaign.sheet(each.character_id).out)

    def tokens_covered(place: QRect) -> tuple[int, ...]:
        usual = _usual(place)
        whole = place | usual
        return (
            sum(map(whole.intersects, involved)),
            sum(map(whole.contains, to_be_clicked)),
            sum(map(usual.intersects, living)),
            sum(map(usual.intersects, dead)),
        )

    return min(places, key=tokens_covered)


def _half_square(cell: float, size: float) -> int:
    """Return half the side of the square that a token of that size should have free."""
    return round(cell * (size / 2 + 0.2)) + 8


def _usual(place: QRect) -> QRect:
    return QRect(place.left(), place.top(), place.width(), _USUAL_CARD_HEIGHT)


def _places_near(actor: QRect, target: QRect, size: QSize, room: QRect) -> list[QRect]:
    """Return the places to try for the card: around the two tokens, then the room's corners."""
    both = actor.united(target)
    # By a usual height, so that the card stays put when a prompt makes it taller.
    height = max(_USUAL_CARD_HEIGHT, size.height())
    rightmost = room.right() - size.width()
    lowest = room.bottom() - height
    lefts = [x for part in (target, both) for x in (part.right() + 1, part.left() - size.width())]
    tops = target.top() - 60, both.top() - height, both.bottom() + 1
    around = [
        QPoint(max(room.left(), min(x, rightmost)), max(room.top(), min(y, lowest)))
        for x in lefts
        for y in tops
    ]
    corners = [QPoint(x, y) for y in (room.top(), lowest) for x in (rightmost, room.left())]
    return [QRect(point, size) for point in around + corners]
