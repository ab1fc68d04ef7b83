"""The flickering lights that are seen, and how much of the ground flickers with each."""

from collections.abc import Sequence
from functools import partial
from math import dist

import numpy as np

from vtt.drawables.fog import REMEMBERED_LEVEL, FogMask
from vtt.drawables.moods import Flame
from vtt.geometry.rasters import Floats, Mask, by_tile
from vtt.sight.memo import Memo
from vtt.sight.runs import SeenArea
from vtt.sight.veils import veiled
from vtt.sight.vision import Source, Vision

_LIGHTS_KEPT = 48  # a torch is often carried back, and a scene shown again
_ANSWERS_KEPT = 32  # by each light, about eyes and about other lights
_LATTICE = 40  # points each way
_ALONG = (np.arange(_LATTICE) + 0.5) * 2 / _LATTICE - 1
_OFFSETS = np.stack(np.meshgrid(_ALONG, _ALONG), axis=-1).reshape(-1, 2)  # in reaches


class FlameBuilder:
    """Makes lights into flames. It keeps what the last ones were made of, so few are redone."""

    def __init__(self) -> None:
        self._kept = Memo()

    def flames(
        self, beams: Sequence[tuple[Source, SeenArea]], cover: FogMask, lookers: Vision | None
    ) -> tuple[Flame, ...]:
        """Return lights as flames on the ground that is in sight, in an order that tells nothing.

        With `lookers`, that ground must also be in line with one of their eyes. Where several
        lights shine they share the flicker, so that a hall of candles does not go dark.
        """
        self._kept.age(keep=_LIGHTS_KEPT)
        beams = sorted(beams, key=lambda beam: (beam[0].at, beam[0].dim, beam[0].cone))
        flames = []
        for source, area in beams:
            lit = self._kept.get((source, area), partial(_LitGround, source, area))
            seen = lit.look(cover, lookers)
            if seen.any():
                near = [each for each, _ in beams if _overlap(each, source)]
                flames.append(lit.flame(seen, near))
        return tuple(filter(None, flames))


class _LitGround:
    """The points of a light's lattice that it lights, with the latest answers about them."""

    def __init__(self, source: Source, area: SeenArea) -> None:
        self._source = source
        offsets = _OFFSETS * source.dim
        points = offsets + source.at
        is_lit = area.outline.holds(points, area.radius) & source.faces(*offsets.T)
        self._places = np.flatnonzero(is_lit & (_SWAY_ALONE > 0))
        self._points = points[self._places]
        self._by_tile = list(by_tile(self._points, area.raster.step))
        self._kept = Memo()
        self._latest: tuple[object, Flame | None] = None, None

    def look(self, cover: FogMask, lookers: Vision | None) -> Mask:
        """Return which of the points are seen."""
        self._kept.age(keep=_ANSWERS_KEPT)
        seen = np.zeros(len(self._points), bool)
        for tile, chosen, rows, columns in self._by_tile:
            if patch := cover.patches.get(tile):
                seen[chosen] = patch.level[rows, columns] > REMEMBERED_LEVEL
        if lookers is None:
            return seen
        unmet = seen.copy()
        for eye in lookers.eyes:
            if unmet.any():
                far = eye.far
                unmet &= ~self._kept.get(far, partial(far.outline.holds, self._points, far.radius))
        if lookers.veils:
            unmet |= veiled(lookers.veils, self._points)
        return seen & ~unmet

    def flame(self, seen: Mask, near: Sequence[Source]) -> Flame | None:
        """Return the flame on the points that are seen, which it shares with the lights `near`."""
        key = seen.tobytes(), near
        if key != self._latest[0]:
            self._latest = key, self._flame(seen, near)
        return self._latest[1]

    def _flame(self, seen: Mask, near: Sequence[Source]) -> Flame | None:
        all_together = sum(self._kept.get(each, partial(self._sway_of, each)) for each in near)
        sway = _SWAY_ALONE[self._places] * seen / np.sqrt(np.maximum(all_together, 1))
        levels = np.zeros(_LATTICE**2, np.uint8)
        levels[self._places] = (255 * sway).astype(np.uint8)
        if not levels.any():
            return None
        return Flame(self._source.at, self._source.dim, levels.reshape(_LATTICE, _LATTICE))

    def _sway_of(self, source: Source) -> Floats:
        return _sway(np.hypot(*(self._points - source.at).T) / source.dim)


def _overlap(one: Source, other: Source) -> bool:
    return dist(one.at, other.at) < one.dim + other.dim


def _sway(reaches_away: Floats) -> Floats:
    """It is most at some distance, so that the pool of light seems to swell and shrink."""
    return np.asarray(np.interp(reaches_away, (0, 0.45, 0.7, 1), (0.6, 1, 0.9, 0)))


_SWAY_ALONE = _sway(np.hypot(*_OFFSETS.T))
