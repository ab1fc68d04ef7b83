"""Chances over a run of whole numbers."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec
import numpy as np
from numpy.typing import NDArray

from rules.dice.work import TooLarge, Work

MAX_WIDTH = 2_000_000
NEGLIGIBLE = 1e-16  # a chance that is lost in rounding, and so need not be followed
Chances = NDArray[np.float64]


class Spread(msgspec.Struct, frozen=True, eq=False):
    """The chances of a run of whole numbers: `chances[i]` is that of `low + i`.

    They add up to less than 1 in a spread that is only some of the ways in which a roll can go.
    """

    low: int
    chances: Chances

    @staticmethod
    def point(value: int, chance: float = 1.0) -> Spread:
        """Return the spread of a single value."""
        return Spread(value, np.array([chance]))

    @staticmethod
    def uniform(faces: range) -> Spread:
        return Spread(faces.start, np.full(len(faces), 1 / len(faces)))

    @property
    def values(self) -> NDArray[np.int64]:
        return np.arange(self.low, self.low + len(self.chances))

    @property
    def mass(self) -> float:
        """The sum of its chances."""
        return float(self.chances.sum())

    def items(self) -> list[tuple[int, float]]:
        """Return each possible value with its chance."""
        places = np.flatnonzero(self.chances)
        pairs = zip(places.tolist(), self.chances[places].tolist(), strict=True)
        return [(self.low + place, chance) for place, chance in pairs]

    def weighted(self, weight: float) -> Spread:
        return Spread(self.low, self.chances * weight)

    def shifted(self, by: int) -> Spread:
        return Spread(self.low + by, self.chances)

    def negated(self) -> Spread:
        return Spread(-self.low - len(self.chances) + 1, self.chances[::-1])

    def split(self, hit: NDArray[np.bool_]) -> tuple[Spread, Spread]:
        """Return the part at whose values `hit` is true, and the rest."""
        return _trimmed(self.low, self.chances * hit), _trimmed(self.low, self.chances * ~hit)

    def plus(self, other: Spread, work: Work) -> Spread:
        """Return the sum of two independent rolls, which is the convolution of their chances.

        It is done directly where that is affordable, as it keeps the tiny chances of the tails,
        and otherwise by multiplying Fourier transforms.
        """
        a = self.chances
        b = other.chances
        width = len(a) + len(b) - 1
        if width > MAX_WIDTH:
            raise TooLarge
        if len(a) * len(b) <= 2e8:
            work.spend(5 + len(a) * len(b) / 4000)
            return _trimmed(self.low + other.low, np.convolve(a, b))
        work.spend(width / 8)
        size = 1 << (width - 1).bit_length()  # the next power of two
        sums = np.fft.irfft(np.fft.rfft(a, size) * np.fft.rfft(b, size), size)[:width]
        sums[sums < sums.max() * 1e-14] = 0  # the transform's rounding noise
        return _trimmed(self.low + other.low, sums)

    def repeated(self, count: int, work: Work) -> Spread:
        """Return the sum of `count` independent rolls of this.

        For each binary digit of the count after the first, the rolls so far are doubled, and a 1
        adds one more.
        """
        if count == 0:
            return Spread.point(0)
        total = self
        for bit in bin(count)[3:]:
            total = total.plus(total, work)
            if bit == "1":
                total = total.plus(self, work)
        return total


def mix(parts: Iterable[Spread], work: Work) -> Spread:
    """Return the spread of some alternatives, each already weighted, by adding their chances."""
    spreads = list(parts)
    low = min(part.low for part in spreads)
    width = max(part.low + len(part.chances) for part in spreads) - low
    if width > MAX_WIDTH:
        raise TooLarge
    work.spend(len(spreads) + width / 200)
    chances = np.zeros(width)
    for part in spreads:
        chances[part.low - low : part.low - low + len(part.chances)] += part.chances
    return _trimmed(low, chances)


def _trimmed(low: int, chances: Chances) -> Spread:
    """Return a spread without the vanishing chances at either end."""
    # Products of two chances above this stay normal floats; subnormal ones are very slow.
    floor = 1e-150
    if chances[0] > floor and chances[-1] > floor:
        return Spread(low, chances)
    places = np.flatnonzero(chances > floor)
    if not len(places):
        return Spread.point(low, 0.0)
    return Spread(low + int(places[0]), chances[places[0] : places[-1] + 1])
