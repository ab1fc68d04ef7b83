"""What the players' camera should look at. It is worked out from their view alone."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QMarginsF, QRectF

from ui.render.layers import rect_of
from vtt.drawables.players import PlayersView
from vtt.drawables.values import TokenView

_FIGHT_SHARE = 0.7  # of a new frame, which leaves the fighters room to move
_LEAST_FIGHT_SHARE = 0.5
_ROOMY_FIGHT = 10, 6  # cells across and down, round a fight that still fills its share of them
_CLOSEST_FIGHT = 6, 3
_CLOSEST_PLACE = 16, 9
_WIDEST = 36, 20  # more could not be read from across a table
_WIDEST_SHOWN = 44  # cells across


@dataclass(frozen=True)
class Subject:
    """A part of the scene to look at, and how long an earlier frame will do for it."""

    wanted: QRectF  # what a new frame takes in
    needed: QRectF  # what must stay in the frame
    slack: float  # how many times wider than a new one the frame may be
    filling: QRectF | None = None  # what should fill the frame; it stays while this does

    def fills(self, clear: QRectF) -> bool:
        """Return whether the subject takes up enough of that part of the scene."""
        if self.filling is None:
            return False
        seen = self.filling & clear
        return (
            max(seen.width() / clear.width(), seen.height() / clear.height()) >= _LEAST_FIGHT_SHARE
        )


def action_in(view: PlayersView, shown: QRectF, cell: float) -> Subject:
    """Return the fight, or else the party and what it sees, or else all that is `shown`."""
    fighters = [piece for piece in view.pieces if piece.fighting]
    if any(not piece.look.out for piece in fighters):
        return _fight(fighters, cell)
    heroes = [piece for piece in view.pieces if piece.hero]
    living = [piece for piece in heroes if not piece.look.out] or heroes
    if not (living and view.cover and view.cover.bright_box):
        return all_shown(view, shown, cell)
    party = _box_around(living, cell)
    sight = rect_of(view.cover.bright_box) & shown
    near = party + _margins(2 * cell)
    if _is_too_wide(sight, cell):
        sight &= party.adjusted(-12 * cell, -6 * cell, 12 * cell, 6 * cell)
        needed = near & shown
    else:  # a little may fall outside, since each step changes what is seen
        needed = (near & shown) | _shrunk(sight, 1.5 * cell)
    wanted = _at_least((sight + _margins(cell)) | near, _CLOSEST_PLACE, cell)
    return Subject(wanted, needed, slack=1.6)


def all_shown(view: PlayersView, shown: QRectF, cell: float) -> Subject:
    """Return all that is `shown`, or the part round the party if that is too much to read."""
    needed = shown
    heroes = [piece for piece in view.pieces if piece.hero]
    if heroes and max(shown.width(), shown.height() * 16 / 9) > _WIDEST_SHOWN * cell:
        party = _box_around(heroes, cell)
        needed = party.adjusted(-5 * cell, -3 * cell, 5 * cell, 3 * cell) & shown
        shown = shown & party.adjusted(-15 * cell, -8 * cell, 15 * cell, 8 * cell)
    return Subject(_at_least(shown + _margins(cell), _CLOSEST_PLACE, cell), needed, slack=1.3)


def _fight(fighters: list[TokenView], cell: float) -> Subject:
    """Return those who still fight. The fallen help to fill a frame, so no death moves it."""
    standing = [piece for piece in fighters if not piece.look.out]
    box = _box_around(standing, cell)
    if _is_too_wide(box, cell):
        x, y = next((piece for piece in standing if piece.acting), standing[0]).at
        across, down = (side * cell / 2 for side in _WIDEST)
        near = (p for p in standing if abs(p.at[0] - x) < across and abs(p.at[1] - y) < down)
        box = _box_around(near, cell)
    wider, taller = (max(cell, side * (1 / _FIGHT_SHARE - 1) / 2) for side in box.size().toTuple())
    roomy = _at_least(box.adjusted(-wider, -taller, wider, taller), _ROOMY_FIGHT, cell)
    wider, taller = (side * (1 / _LEAST_FIGHT_SHARE - 1) / 2 for side in box.size().toTuple())
    wanted = _at_least(roomy & box.adjusted(-wider, -taller, wider, taller), _CLOSEST_FIGHT, cell)
    return Subject(wanted, box + _margins(cell / 4), 1.01, _box_around(fighters, cell))


def _box_around(pieces: Iterable[TokenView], cell: float) -> QRectF:
    box = QRectF()
    for piece in pieces:
        side = piece.size * cell
        box |= QRectF(piece.at[0] - side / 2, piece.at[1] - side / 2, side, side)
    return box


def _is_too_wide(box: QRectF, cell: float) -> bool:
    return box.width() > _WIDEST[0] * cell or box.height() > _WIDEST[1] * cell


def _margins(width: float) -> QMarginsF:
    return QMarginsF(width, width, width, width)


def _shrunk(box: QRectF, by: float) -> QRectF:
    return box - _margins(min(by, box.width() / 3, box.height() / 3))


def _at_least(box: QRectF, cells: tuple[int, int], cell: float) -> QRectF:
    wider = max(0, cells[0] * cell - box.width()) / 2
    taller = max(0, cells[1] * cell - box.height()) / 2
    return box.adjusted(-wider, -taller, wider, taller)
