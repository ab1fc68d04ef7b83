"""Where the action card and the exchange float, so that they hide few tokens."""

from PySide6.QtCore import QPoint, QRect, QSize

from ui.canvas.gm_canvas import GmCanvas
from ui.state.focus import Focus

_USUAL_CARD_HEIGHT = 330


def in_emptiest_corner(focus: Focus, canvas: GmCanvas, box: QRect, room: QRect) -> QRect:
    """Return the box moved to the corner of the room where it covers the fewest tokens."""
    spots = [canvas.on_screen(token.at) for token in focus.tokens]
    corners = [
        QRect(QPoint(x, max(y, room.top())), box.size())
        for y in (room.top(), room.bottom() - box.height())
        for x in (room.left(), room.right() - box.width())
    ]
    return min(corners, key=lambda corner: sum(map(corner.contains, spots)))


def beside_target(focus: Focus, canvas: GmCanvas, box: QRect, room: QRect) -> QRect:
    """Return the box moved to where it covers the fewest tokens, least of all actor and target."""
    aim = focus.aim
    scene = focus.scene
    if aim is None or scene is None:
        return box
    squares = {}
    for token in focus.tokens:
        half = round(scene.grid.cell * canvas.zoom * (token.size / 2 + 0.2)) + 8
        corner = canvas.on_screen(token.at) - QPoint(half, half)
        squares[token.id] = QRect(corner, QSize(2 * half, 2 * half))
    tokens = map(focus.token_of, (aim.actor, aim.target))
    involved = [squares[token.id] for token in tokens if token]
    if not involved:
        return box

    to_be_clicked = [squares[token.id] for token in map(focus.token_of, focus.in_reach) if token]

    def tokens_covered(place: QRect) -> tuple[int, ...]:
        usual = QRect(place.left(), place.top(), place.width(), _USUAL_CARD_HEIGHT)
        return (
            sum(square.intersects(place | usual) for square in involved),
            sum((place | usual).contains(square.center()) for square in to_be_clicked),
            sum(square.intersects(usual) for square in squares.values()),
        )

    return min(_places_near(involved[0], involved[-1], box.size(), room), key=tokens_covered)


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
