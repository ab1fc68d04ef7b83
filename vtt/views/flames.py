"""The flickering lights that are seen, and how much of the ground flickers with each."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from vtt.drawables.moods import Flame
from vtt.geometry.rasters import Floats, Mask
from vtt.sight.runs import SeenArea
from vtt.sight.vision import Source

_LATTICE = 40  # points each way
_ALONG = (np.arange(_LATTICE) + 0.5) * 2 / _LATTICE - 1
_OFFSETS = np.stack(np.meshgrid(_ALONG, _ALONG), axis=-1).reshape(-1, 2)  # in reaches


def flames_of(
    beams: Sequence[tuple[Source, SeenArea]], sees: Callable[[Floats], Mask]
) -> tuple[Flame, ...]:
    """Return lights as flames on the ground where `sees` holds, in an order that tells nothing.

    Where several shine they share the flicker, so that a hall of candles does not go dark.
    """
    if not beams:
        return ()
    beams = sorted(beams, key=lambda beam: (beam[0].at, beam[0].dim, beam[0].cone))
    places = np.array([source.at for source, _ in beams])
    reaches = np.array([source.dim for source, _ in beams])
    points = places[:, None] + _OFFSETS * reaches[:, None, None]
    seen = sees(points.reshape(-1, 2)).reshape(len(beams), -1)
    flames = []
    for (source, area), own_points, own_seen in zip(beams, points, seen, strict=True):
        is_near = np.hypot(*(places - source.at).T) < reaches + source.dim
        away = own_points[:, None] - places[is_near]
        all_together = _sway(np.hypot(away[..., 0], away[..., 1]) / reaches[is_near]).sum(axis=1)
        sway = _lit_by(source, area) * own_seen / np.sqrt(np.maximum(all_together, 1))
        levels = (255 * sway).astype(np.uint8).reshape(_LATTICE, _LATTICE)
        if levels.any():
            flames.append(Flame(source.at, source.dim, levels))
    return tuple(flames)


@lru_cache(maxsize=128)
def _lit_by(source: Source, area: SeenArea) -> Floats:
    """Return how much each point of a light's lattice would flicker, were it alone."""
    offsets = _OFFSETS * source.dim
    is_lit = area.outline.holds(offsets + source.at, area.radius) & source.faces(*offsets.T)
    return np.asarray(_sway(np.hypot(*_OFFSETS.T)) * is_lit)


def _sway(reaches_away: Floats) -> Floats:
    """It is most at some distance, so that the pool of light seems to swell and shrink."""
    return np.asarray(np.interp(reaches_away, (0, 0.45, 0.7, 1), (0.6, 1, 0.9, 0)))
