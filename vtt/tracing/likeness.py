"""Learns what a sample's wall looks like, against all else in the picture.

It is kernel ridge regression on profiles: 1 for those along the sample, and 0 for those beside it
and all over the picture. The examples are drawn with a fixed seed, so a trace can be repeated.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vtt.sight.nearby import Points
from vtt.tracing.surface import ACROSS, Profiles, Surface

Numbers = NDArray[np.float32]

# How many examples there are: on the sample, of each kind beside it, and of each kind anywhere.
_ON_THE_WALL = 500
_OF_EACH_BESIDE = 150
_OF_EACH_ANYWHERE = 375
# From a profile's five measures to lightness, two of hue and two of texture, each with its weight.
_MIX = np.array(
    [
        [1 / 3, 1 / 3, 1 / 3, 0, 0],
        [3, -3, 0, 0, 0],
        [1.5, 1.5, -3, 0, 0],
        [0, 0, 0, 0.2, 0],
        [0, 0, 0, 0, 0.35],
    ],
    np.float32,
).T.copy()
_FADE = np.repeat(1 / (1 + (ACROSS / 0.2) ** 2), 5).astype(np.float32)  # the middle counts most
_IS_BESIDE = np.repeat(np.abs(ACROSS) > 0.14, 5)
_ODDEST = 1.5  # standard deviations that count of what stands beside a wall, however odd it is
_RIDGE = 0.03
_PERHAPS_WALL = 0.3  # the likeness from which an example from anywhere may well be a wall


class Likeness:
    """Says how much any place looks like one stretch of wall: about 1 if it does, and 0 if not."""

    def __init__(self, surface: Surface, start: complex, end: complex) -> None:
        self._surface = surface
        rng = np.random.default_rng(0)
        plain = surface.profiles(*_on_the_wall(rng, start, end))
        beside = surface.profiles(*_beside_the_wall(rng, surface, start, end))
        others = np.concatenate([beside, surface.profiles(*_anywhere(rng, surface, start, end))])
        examples = _features(np.concatenate([_in_other_rooms(rng, plain, others), others]))
        self._mean = examples[:_ON_THE_WALL].mean(axis=0)
        examples -= self._mean
        self._most = np.where(_IS_BESIDE, _ODDEST * examples[:_ON_THE_WALL].std(axis=0), np.inf)
        examples = examples.clip(-self._most, self._most)
        self._place_kernels(examples)
        self._weights = _fitted(self._kernels(examples), _ON_THE_WALL + len(beside))
        # How like itself the sample is. That is low if much that is no wall looks the same.
        self.distinctness = float(np.median(self._of_profiles(plain[:100])))

    def of(self, places: Points, headings: Points) -> Numbers:
        """Return the likeness of a wall through each place, with that heading."""
        found = self._of_profiles(self._surface.profiles(places, headings))
        found[~self._surface.holds(places)] = 0
        return found

    def of_either_side(self, places: Points, headings: Points) -> Numbers:
        """Return `of`, but high even where furniture hides one side of the wall."""
        profiles = self._surface.profiles(places, headings)
        middle = len(ACROSS) // 2
        outward = np.abs(np.arange(len(ACROSS)) - middle)
        views = profiles, profiles[:, middle - outward], profiles[:, middle + outward]
        return np.asarray(np.max([self._of_profiles(each) for each in views], axis=0))

    def _of_profiles(self, profiles: Profiles) -> Numbers:
        features = _features(profiles) - self._mean
        np.minimum(features, self._most, out=features)
        np.maximum(features, -self._most, out=features)
        return self._kernels(features) @ self._weights

    def _place_kernels(self, examples: Numbers) -> None:
        """Centre the kernels on a few examples: of the wall, of near misses, and of the rest."""
        away = (examples**2).sum(axis=1)
        by_nearness = _ON_THE_WALL + np.argsort(away[_ON_THE_WALL:])
        chosen = np.concatenate([np.arange(54), by_nearness[:800:11], by_nearness[800::90]])
        spread = away[:_ON_THE_WALL].mean() + np.quantile(away[_ON_THE_WALL:], 0.2)
        centres = np.vstack([2 * examples[chosen].T, -away[chosen], -np.ones(len(chosen))])
        self._centres = (centres / spread).astype(np.float32)

    def _kernels(self, features: Numbers) -> Numbers:
        """Return a bell curve of the distance from each row to each centre.

        Two more columns make one product give all of -|a - b|² = 2ab - b² - a².
        """
        rows = np.ones((len(features), len(self._centres)), np.float32)
        rows[:, :-2] = features
        rows[:, -1] = np.einsum("ij,ij->i", features, features)
        powers: Numbers = rows @ self._centres
        np.maximum(powers, -20, out=powers)  # smaller numbers are slow to multiply
        np.exp(powers, out=powers)
        return powers


def _features(profiles: Profiles) -> Numbers:
    mixed = np.sqrt(profiles + 8).reshape(-1, 5) @ _MIX
    return np.asarray(mixed.reshape(-1, len(_FADE)) * _FADE)


def _fitted(kernels: Numbers, known: int) -> Numbers:
    """Return the kernels' weights. The examples past those that are `known` are from anywhere.

    Some of those are walls, so the ones that a first fit takes for walls are left out of the next.
    """
    is_wall = np.arange(len(kernels)) < _ON_THE_WALL
    ridge = _RIDGE * np.eye(kernels.shape[1])

    def fit(importance: Numbers) -> Numbers:
        rows = kernels * np.sqrt(importance)[:, None]
        wanted = kernels[:_ON_THE_WALL].sum(axis=0)
        return np.linalg.solve(rows.T @ rows + ridge, wanted).astype(np.float32)

    counted = np.ones(len(kernels), np.float32)
    weights = fit(counted)
    counted[known:] = kernels[known:] @ weights < _PERHAPS_WALL
    for _ in range(2):
        is_safely_floor = ~is_wall & (kernels @ weights < -0.02)
        weights = fit(np.where(is_safely_floor, counted / 10, counted))
    return weights


def _along(rng: Generator, start: complex, end: complex, count: int) -> tuple[Points, Points]:
    """Return places on the sample, clear of its ends, which face along it one way or the other."""
    heading = (end - start) / abs(end - start)
    inset = heading * min(0.15, abs(end - start) / 3)
    places = start + inset + (end - start - 2 * inset) * rng.random(count)
    return places, heading * rng.choice([-1, 1], count)


def _on_the_wall(rng: Generator, start: complex, end: complex) -> tuple[Points, Points]:
    places, headings = _along(rng, start, end, _ON_THE_WALL)
    slips = 1j * headings * rng.normal(0, 0.02, _ON_THE_WALL)
    return places + slips, headings * np.exp(1j * rng.normal(0, 0.05, _ON_THE_WALL))


def _beside_the_wall(
    rng: Generator, surface: Surface, start: complex, end: complex
) -> tuple[Points, Points]:
    """Return places near the sample that must not be taken for it."""
    count = _OF_EACH_BESIDE
    straight = np.zeros(count)
    kinds = [  # how far to the side, and how far turned
        (rng.normal(0, 0.2, count), rng.uniform(0.7, np.pi - 0.7, count)),  # across the wall
        (rng.uniform(0.12, 0.5, count), straight),  # its edge and its shadow
        (rng.uniform(0.45, 2.5, count), rng.uniform(0, np.pi, count)),  # the floor
        (rng.uniform(0.15, 2.2, count), straight),
        (rng.choice([0.5, 1, 2], count), straight),  # the next lines of tiles and of the grid
        (rng.choice([0.25, 0.5, 1, 1.5, 2], count), straight),
    ]
    aside, turns = map(np.concatenate, zip(*kinds, strict=True))
    places, headings = _along(rng, start, end, len(aside))
    places += headings * (1j * aside + rng.normal(0, 0.3, len(aside)))
    usable = surface.holds(places, -0.1) | (aside < 0.5)
    return places[usable], (headings * np.exp(1j * turns))[usable]


def _anywhere(
    rng: Generator, surface: Surface, start: complex, end: complex
) -> tuple[Points, Points]:
    """Return places all over the picture. Many are square to it, or on the sample's own grid."""
    count = _OF_EACH_ANYWHERE
    places = rng.uniform(0, surface.width, 4 * count).astype(np.complex128)
    places.imag = rng.uniform(0, surface.height, 4 * count)
    headings = np.exp(2j * np.pi * rng.random(4 * count))
    headings[: 2 * count] = 1j ** rng.integers(4, size=2 * count)
    middle = (start + end) / 2
    heading = (end - start) / abs(end - start)
    in_step = middle + np.round((places[:count] - middle) * 2) / 2
    headings[:count] = np.exp(0.5j * np.pi * np.round(np.angle(heading) / (np.pi / 2)))
    places[:count] = in_step + headings[:count] * rng.random(count)
    return places, headings


def _in_other_rooms(rng: Generator, walls: Profiles, others: Profiles) -> Profiles:
    """Return profiles of a wall as they might be elsewhere: beside other floors, in other light."""
    varied = walls.copy()
    count = len(walls)
    for side in (-1, 1):
        is_floor = side * ACROSS > rng.uniform(0.08, 0.5, (count, 1))
        varied[is_floor] = others[rng.integers(len(others), size=count)][is_floor]
    varied *= np.exp(rng.normal(0, 0.15, (count, 1, 1)) + rng.normal(0, 0.025, (count, 1, 5)))
    return varied
