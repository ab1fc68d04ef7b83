"""Cutting public drawings down to the parts that are not under fog."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from vtt.drawables.fog import FogMask
from vtt.drawables.values import Sketch
from vtt.geometry.rasters import Box, Floats, Mask, counted

# Fonts are not known here. These are on the small side, in text heights, so that writing that
# only comes near shown ground is left out.
_LETTER_WIDTH = 0.45
_LETTER_HEIGHT = 0.6
_ELLIPSE_SIDES = 360


class SketchClipper:
    """Clips sketches to a fog mask. It keeps what shows of the latest ones.

    A sketch is looked at again only where ground has been uncovered or covered, and most moves
    change no more than the light.
    """

    def __init__(self) -> None:
        self._sketches: tuple[Sketch, ...] = ()
        self._cuts: list[_Cut] = []  # one for each of those
        self._cover = FogMask({}, 1)
        self._parts: tuple[Sketch, ...] = ()

    def clip(self, sketches: tuple[Sketch, ...], cover: FogMask) -> tuple[Sketch, ...]:
        """Return what shows of each sketch, in order. It is the same tuple until that changes."""
        before, self._cover = self._cover, cover
        if before.step != cover.step:
            self._sketches, self._cuts, self._parts = (), [], ()
        has_changed = False
        if self._cuts and cover is not before:
            has_changed = _look_again(self._cuts, cover.shown.changes_from(before.shown), cover)
        if sketches != self._sketches:
            self._take_in(sketches, cover)
            has_changed = True
        if has_changed:
            self._parts = tuple(part for cut in self._cuts for part in cut.parts)
        return self._parts

    def _take_in(self, sketches: tuple[Sketch, ...], cover: FogMask) -> None:
        cuts = dict(zip(self._sketches, self._cuts, strict=True))
        new = {each: _Cut(each, cover.step) for each in sketches if each not in cuts}
        if cover.open_box:
            _look_again(new.values(), [cover.open_box], cover)
        cuts |= new
        self._sketches = sketches
        self._cuts = [cuts[each] for each in sketches]


class _Cut:
    """Points all over one sketch, which of them are near shown ground, and so what shows of it."""

    def __init__(self, sketch: Sketch, step: int) -> None:
        self._sketch = sketch
        if sketch.kind == "text":
            self.reach = 0.0
            self.points = _points_on_text(sketch)
        else:
            self.reach = sketch.width / 2 + 2 * step
            self.points, self._is_corner = points_along(_corners(sketch), self.reach)
        self._margin = self.reach + 1  # with a pixel to spare for rounding
        self._box = [*self.points.min(axis=0).tolist(), *self.points.max(axis=0).tolist()]
        self._is_near = np.zeros(len(self.points), bool)
        self.parts: tuple[Sketch, ...] = ()

    def within_reach(self, boxes: Sequence[Box]) -> Mask | None:
        """Return which points the ground in some boxes has a say in, or None if it has in none."""
        margin = self._margin
        own_left, own_top, own_right, own_bottom = self._box
        found = None
        for box in boxes:
            left, top = box[0] - margin, box[1] - margin
            right, bottom = box[2] + margin, box[3] + margin
            if left <= own_right and own_left <= right and top <= own_bottom and own_top <= bottom:
                x, y = self.points.T
                inside = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
                found = inside if found is None else found | inside
        return found if found is not None and found.any() else None

    def mark(self, chosen: Mask, is_near: Mask) -> bool:
        """Note which of the chosen points are near shown ground. Return whether that is news."""
        if np.array_equal(self._is_near[chosen], is_near):
            return False
        self._is_near[chosen] = is_near
        self.parts = self._shown_parts()
        return True

    def _shown_parts(self) -> tuple[Sketch, ...]:
        """Return the sketch if all of it shows, or else the stretches that do, as pen strokes.

        A stretch goes on a little way into the fog, so that no cut end is seen. Writing is not cut:
        it is given whole if any of it shows.
        """
        sketch = self._sketch
        near = self._is_near
        if sketch.kind == "text" or near.all():
            return (sketch,) if near.any() else ()
        parts = []
        edges = np.flatnonzero(np.diff(near, prepend=False, append=False))
        for start, stop in edges.reshape(-1, 2).tolist():
            stretch = slice(max(start - 1, 0), stop + 1)
            kept = self._is_corner[stretch].copy()
            kept[0] = kept[-1] = True
            stroke = tuple(zip(*self.points[stretch][kept].T.tolist(), strict=True))
            parts.append(replace(sketch, kind="pen", points=stroke))
        return tuple(parts)


def _look_again(cuts: Iterable[_Cut], boxes: Sequence[Box], cover: FogMask) -> bool:
    """Bring cuts up to date with the fog in some boxes. Return whether any has changed.

    The fog is asked once for all lines of one width.
    """
    by_reach = defaultdict[float, list[tuple[_Cut, Mask]]](list)
    for cut in cuts if boxes else ():
        if (chosen := cut.within_reach(boxes)) is not None:
            by_reach[cut.reach].append((cut, chosen))
    has_changed = False
    for reach, due in by_reach.items():
        points = [cut.points[chosen] for cut, chosen in due]
        near = _near_shown_ground(np.concatenate(points), reach, cover)
        answers = np.split(near, np.cumsum([len(each) for each in points[:-1]], dtype=np.intp))
        for (cut, chosen), answer in zip(due, answers, strict=True):
            has_changed |= cut.mark(chosen, answer)
    return has_changed


def _points_on_text(sketch: Sketch) -> Floats:
    across = np.linspace(-0.5, 0.5, 4 * len(sketch.text) + 1) * len(sketch.text) * _LETTER_WIDTH
    down = np.linspace(-0.5, 0.5, 5) * _LETTER_HEIGHT
    return np.asarray(np.array(list(product(across, down))) * sketch.width + sketch.points[0])


def _corners(sketch: Sketch) -> Floats:
    """Return the corners of the line that a stroke or a shape follows."""
    points = np.array(sketch.points, float)
    low = points.min(axis=0)
    size = points.max(axis=0) - low
    if sketch.kind == "box":
        return np.asarray(low + size * [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    if sketch.kind == "ellipse":
        angles = np.linspace(0, math.tau, _ELLIPSE_SIDES + 1)
        return np.asarray(low + size * (1 + np.column_stack([np.cos(angles), np.sin(angles)])) / 2)
    return points


def points_along(corners: Floats, spacing: float) -> tuple[Floats, Mask]:
    """Return points along a line, at most `spacing` apart, and which of them are its corners."""
    legs = np.diff(corners, axis=0)
    counts = np.clip(np.ceil(np.hypot(*legs.T) / spacing), 1, 100_000).astype(np.intp)
    leg, number = counted(counts)
    points = corners[leg] + legs[leg] * (number / counts[leg])[:, None]
    return np.vstack([points, corners[-1:]]), np.append(number == 0, True)


def _near_shown_ground(points: Floats, reach: float, cover: FogMask) -> Mask:
    """Return which points have shown ground within `reach`."""
    near = cover.shows(points)
    if not reach:
        return near
    steps = np.linspace(-1, 1, 2 * min(math.ceil(reach / (2 * cover.step)), 6) + 1)
    offsets = reach * np.array([each for each in product(steps, steps) if math.hypot(*each) <= 1])
    around = (points[~near, None] + offsets).reshape(-1, 2)
    near[~near] = cover.shows(around).reshape(-1, len(offsets)).any(axis=1)
    return near
