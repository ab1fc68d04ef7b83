"""Lays a GM's drag exactly along the wall that it was meant to follow."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vtt.tracing.lines import Line
from vtt.tracing.surface import Surface

_STEP = 1 / 32  # cells
_FURTHEST_SLIP = 5  # steps by which a hand may miss the middle of a wall
_HALF_WIDTH = 9  # steps to each side in which a wall's edges are looked for
_FAINTEST_EDGE = 0.5  # in square roots of levels: about 6 of 255 in middle grey
_SLIPS = np.arange(-_FURTHEST_SLIP, _FURTHEST_SLIP + 1)
_LIKELIHOOD = np.exp(-0.5 * (_SLIPS / _FURTHEST_SLIP) ** 2)


def laid_on_wall(surface: Surface, start: complex, end: complex) -> Line | None:
    """Return a straight drag, turned to run with the lines under it and moved to their middle.

    The right turn makes the edges sharpest, and about the middle they lie in pairs. Where there
    is no edge, return None.
    """
    length = abs(end - start)
    middle = (start + end) / 2
    headings = (end - start) / length * np.exp(1.5j * _SLIPS * _STEP / max(length, 1))
    reach = _FURTHEST_SLIP + _HALF_WIDTH + 1
    along = np.linspace(-0.5, 0.5, 48)[:, None] * length
    across = np.arange(-reach, reach + 1) * _STEP
    levels = surface.at(middle + headings[:, None, None] * (along + 1j * across))
    colours = np.sqrt(levels[..., :3].mean(axis=1) + 8)
    edges = np.linalg.norm(colours[:, 2:] - colours[:, :-2], axis=2)
    if edges[:, _FURTHEST_SLIP:-_FURTHEST_SLIP].max() < _FAINTEST_EDGE:
        return None

    turn = ((edges**2).sum(axis=1) * np.sqrt(_LIKELIHOOD)).argmax()
    around = sliding_window_view(edges[turn], 2 * _HALF_WIDTH + 1)
    paired = np.minimum(around, around[:, ::-1])[:, : _HALF_WIDTH - 1].sum(axis=1)
    heading = complex(headings[turn])
    middle += 1j * heading * _STEP * int(_SLIPS[(paired * _LIKELIHOOD).argmax()])
    return middle - heading * length / 2, middle + heading * length / 2
