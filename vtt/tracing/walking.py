"""Walks along a wall, always to the place ahead that looks most like it."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vtt.geometry.rasters import Floats
from vtt.tracing.likeness import Likeness

STEP = 0.2  # cells
_MOST_BLIND_STEPS = 2  # in a row; a doorway takes more
_CLEAR = 0.6  # the likeness from which a wall is taken in strides


def pairings(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Return every pairing of two lists, as two longer ones."""
    return np.repeat(first, len(second)), np.tile(second, len(first))


# For a walker at 0 who faces 1: the steps that it may take, and the likeness that each costs.
_ANGLES, _SLIPS = pairings(
    np.radians([0, -8, 8, -18, 18, -30, 30, -45, 45]), np.array([0, -1, 1, -2.2, 2.2]) / 32
)
_TURNS = np.exp(1j * _ANGLES)
_MOVES = STEP * np.exp(0.5j * _ANGLES) + 1j * _TURNS * _SLIPS
_COSTS = 0.25 * np.abs(_ANGLES) + 1.2 * np.abs(_SLIPS)
# Its strides, each a row of steps in one line. They save asking about each step apart.
_BEARINGS, _SHIFTS = pairings(np.radians([0, -4, 4, -9, 9]), np.array([0, -1, 1]) / 32)
_STRIDE_TURNS = np.exp(1j * _BEARINGS)[:, None].repeat(3, axis=1)
_STRIDE_MOVES = _STRIDE_TURNS * STEP * np.arange(1, 4) + 1j * _SHIFTS[:, None]
_STRIDE_COSTS = 0.25 * np.abs(_BEARINGS) + 0.6 * np.abs(_SHIFTS)


class Footstep(NamedTuple):
    """One point of a walk."""

    place: complex
    heading: complex
    likeness: float
    is_blind: bool = False  # nothing ahead was like the wall, so it went straight on


def steps_along(
    likeness: Likeness, place: complex, heading: complex, faintest: float
) -> Iterator[Footstep]:
    """Yield the steps from a place, until for several in a row nothing is even `faintest`."""
    last = Footstep(place, heading, 0)
    trail: deque[complex] = deque(maxlen=5)
    blind = 0
    while blind <= _MOST_BLIND_STEPS:
        steps = _stride(likeness, last) if last.likeness >= _CLEAR else []
        if not steps:
            step = _step(likeness, last, faintest, caution=1 + blind / 2)
            if step.is_blind and len(trail) == trail.maxlen:
                heading = _unit(trail[-1] - trail[0])
                step = step._replace(place=last.place + heading * STEP, heading=heading)
            steps = [step]
        last = steps[-1]
        blind = blind + 1 if last.is_blind else 0
        trail.extend(each.place for each in steps)
        yield from steps


def _stride(likeness: Likeness, last: Footstep) -> list[Footstep]:
    """Return the steps of the best stride, or none unless the wall is clear at each."""
    places = last.place + last.heading * _STRIDE_MOVES
    headings = last.heading * _STRIDE_TURNS
    found = likeness.of(places.ravel(), headings.ravel()).reshape(places.shape)
    best = (found.mean(axis=1) - _STRIDE_COSTS).argmax()
    if found[best].min() < _CLEAR:
        return []
    return list(map(Footstep, *(each[best].tolist() for each in (places, headings, found))))


def _step(likeness: Likeness, last: Footstep, faintest: float, caution: float) -> Footstep:
    """Return the best step, or a blind one. `caution` multiplies what a turn must make up for."""
    found = likeness.of(last.place + last.heading * _MOVES, last.heading * _TURNS)
    best = (found - _COSTS).argmax()
    if found[best] - caution * _COSTS[best] < faintest:
        return Footstep(last.place + last.heading * STEP, last.heading, float(found[best]), True)
    move = complex(_MOVES[best])
    turn = _unit(complex(_TURNS[best]) + (1 + _unit(move)) / 2)
    return Footstep(last.place + last.heading * move, last.heading * turn, float(found[best]))


def _unit(offset: complex) -> complex:
    return offset / abs(offset)
