"""Where the portraits on a stage stand, and how large they are. Every stage has one size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vtt.geometry.grid import Point

WIDTH = 1920
HEIGHT = 1080
PITCH = 1.24  # of a portrait's width: from its middle to its neighbour's
NAME_ROOM = 0.42  # of a portrait's width: what is kept free under it

_LISTENER = 230  # pixels wide, at most
_SPEAKER = 360
_FLOOR = 885  # the heroes' bar is below it
_HEADROOM = 660  # above the floor; then come the title and the turn order
_LEFT = 50
_RIGHT = WIDTH - _LEFT
_RIGHT_IN_FIGHT = 1450  # the dice are rolled beyond it
_HERO = 130
_HERO_PITCH = 420  # as of their cards in the bar
_HERO_LEVEL = 980
_WING = 120
_WING_LEVEL = 130


class Place(NamedTuple):
    """The middle and the width of one portrait."""

    at: Point
    width: float


def cast_places(ids: Sequence[int], speaker: int | None, fighting: bool) -> dict[int, Place]:
    """Return places for those who stand before the picture, in order and as large as will fit.

    The speaker is larger than the rest, and has a column alone.
    """
    listeners = [each for each in ids if each != speaker]
    right = _RIGHT_IN_FIGHT if fighting else _RIGHT
    room = right - _LEFT - (_SPEAKER * PITCH if speaker in ids else 0)

    def width_in(rows: int) -> float:
        across = max(1, math.ceil(len(listeners) / rows))
        return min(_LISTENER, room / across / PITCH, _HEADROOM / rows / (1 + NAME_ROOM))

    # Another row hides more of the picture, so it has to be worth it.
    rows = max(range(1, len(listeners) + 2), key=lambda rows: width_in(rows) * 0.85**rows)
    columns = [(width_in(rows), listeners[at : at + rows]) for at in range(0, len(listeners), rows)]
    if speaker is not None and speaker in ids:
        columns.insert(ids.index(speaker) // rows, (_SPEAKER, [speaker]))
    whole = sum(width * PITCH for width, _ in columns)
    left = min((WIDTH - whole) / 2, right - whole)
    places = {}
    for width, column in columns:
        lowest = _FLOOR - width / 2 - NAME_ROOM * min(width, _LISTENER)
        for row, each in enumerate(reversed(column)):
            at = left + width * PITCH / 2, lowest - row * width * (1 + NAME_ROOM)
            places[each] = Place(at, width)
        left += width * PITCH
    return places


def hero_places(ids: Sequence[int]) -> dict[int, Place]:
    """Return places along the bottom, where the players have the heroes' bar."""
    return _in_a_row(ids, _HERO_LEVEL, _HERO, _HERO_PITCH)


def wing_places(ids: Sequence[int]) -> dict[int, Place]:
    """Return places along the top, for the hidden: no gap among the others may tell of them."""
    return _in_a_row(ids, _WING_LEVEL, _WING, 2 * _WING)


def _in_a_row(ids: Sequence[int], level: float, width: float, pitch: float) -> dict[int, Place]:
    pitch = min(pitch, (WIDTH - _LEFT) / max(1, len(ids)))
    first = (WIDTH - pitch * (len(ids) - 1)) / 2
    width = min(width, pitch / PITCH)
    return {each: Place((first + at * pitch, level), width) for at, each in enumerate(ids)}
