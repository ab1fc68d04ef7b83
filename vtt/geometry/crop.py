"""The square of a picture that a token shows."""

from __future__ import annotations

from typing import NamedTuple

_LEAST_SIDE = 24  # pixels


class Crop(NamedTuple):
    """A square of a picture, by its centre and its side, in the picture's pixels."""

    x: float
    y: float
    side: float

    def within(self, width: float, height: float) -> Crop:
        """Return the nearest crop that wastes no room on a picture of that size.

        It may be as large as the longer side, so that all of a tall picture can be on a token.
        """
        longer = max(width, height)
        side = min(max(self.side, _LEAST_SIDE), longer)
        return Crop(_centre_within(self.x, side, width), _centre_within(self.y, side, height), side)


def _centre_within(centre: float, side: float, length: float) -> float:
    least, most = sorted((side / 2, length - side / 2))
    return min(max(centre, least), most)
