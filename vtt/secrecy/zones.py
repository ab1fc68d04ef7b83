"""Cutting zones down to the parts that the players see at this moment.

Remembered ground shows none, since a zone may have come there after they left.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vtt.board.board import Board
from vtt.board.zones import footprint_of, is_secret
from vtt.drawables.values import REMEMBERED_LEVEL, FogMask, Stroke, ZoneView
from vtt.geometry.rasters import TILE, Box, Floats, Mask, shrunk
from vtt.secrecy.drawings import points_along
from vtt.sight.fog import Polygon
from vtt.sight.scene_sight import SLIVER
from vtt.sight.veils import Veil

# Given the veils that count, the masks in all of which a point must be bright to be in view.
Sight = Callable[[tuple[Veil, ...]], Sequence[FogMask]]


@dataclass(frozen=True)
class _Window:
    """A block of the points of a scene's fog raster."""

    columns: range
    rows: range
    step: int

    @classmethod
    def around(cls, box: Box, step: int, margin: int) -> "_Window":
        left, top = (math.floor(each / step) - margin for each in box[:2])
        right, bottom = (math.ceil(each / step) + margin for each in box[2:])
        return cls(range(left, right), range(top, bottom), step)

    def bright(self, mask: FogMask) -> Mask:
        """Return which points a mask shows, and not only as remembered."""
        found = np.zeros((len(self.rows), len(self.columns)), bool)
        for down, tile_rows, rows in _by_tile(self.rows):
            for across, tile_columns, columns in _by_tile(self.columns):
                if patch := mask.patches.get((across, down)):
                    found[rows, columns] = patch.level[tile_rows, tile_columns] > REMEMBERED_LEVEL
        return found

    def within(self, corners: Floats) -> Mask:
        """Return which points are inside a polygon."""
        xs, ys = ((np.array(each) + 0.5) * self.step for each in (self.columns, self.rows))
        return Polygon(tuple((x, y) for x, y in corners.tolist())).contains(xs, ys)

    def at(self, mask: Mask, points: Floats) -> Mask:
        """Return what one of its masks says of some points of the scene."""
        x, y = (points // self.step - (self.columns.start, self.rows.start)).astype(np.intp).T
        is_inside = (x >= 0) & (x < len(self.columns)) & (y >= 0) & (y < len(self.rows))
        return np.asarray(is_inside & mask[y * is_inside, x * is_inside])


def _by_tile(points: range) -> Iterator[tuple[int, slice, slice]]:
    """Yield each tile that has some of these points, with their places in it and among them."""
    for tile in range(points.start // TILE, (points.stop - 1) // TILE + 1):
        first = max(points.start, tile * TILE)
        stop = min(points.stop, (tile + 1) * TILE)
        in_tile = slice(first - tile * TILE, stop - tile * TILE)
        yield tile, in_tile, slice(first - points.start, stop - points.start)


def shown_zones(board: Board, veils: tuple[Veil, ...], sight: Sight) -> tuple[ZoneView, ...]:
    """Return what is seen of each zone that is no secret. `veils` are those of the board."""
    views = []
    for zone in board.zones:
        footprint = footprint_of(board, zone)
        if is_secret(zone, board.tokens) or not (own := footprint.veil):
            continue
        # What blocks sight is itself seen, and so is a cloud that runs into it.
        others = tuple(each for each in veils if not (zone.blocks_sight and each.meets(own.box)))
        ground, rim = _seen_parts(board, own, others, sight(others))
        if ground:
            views.append(ZoneView(zone.color, ground, rim, zone.blocks_sight, zone.slows))
    return tuple(views)


def _seen_parts(
    board: Board, zone: Veil, veils: Sequence[Veil], masks: Sequence[FogMask]
) -> tuple[tuple[Stroke, ...], tuple[Stroke, ...]]:
    """Return the ground of a zone that is in view, and the stretches of its edge that are."""
    box = _overlap(zone.box, *(each.bright_box for each in masks))
    if box is None:
        return (), ()
    step = board.scene.fog_step
    # The fog is open a sliver past each wall, where nothing must show.
    margin = int(SLIVER * board.grid.cell / step) + 1
    window = _Window.around(box, step, margin + 1)
    bright = np.logical_and.reduce([window.bright(each) for each in masks])
    seen = np.pad(shrunk(bright.view(np.uint8), margin), margin).view(bool)
    for veil in veils:
        if veil.meets(box):
            seen &= ~window.within(veil.corners)
    ground = _strips(seen & window.within(zone.corners), window)
    points, is_corner = points_along(np.vstack([zone.corners, zone.corners[:1]]), step)
    return ground, _stretches(points, is_corner, window.at(seen, points))


def _overlap(*boxes: Box | None) -> Box | None:
    """Return the part that all the boxes share, if they do. None is a box with nothing in it."""
    if None in boxes:
        return None
    lefts, tops, rights, bottoms = zip(*filter(None, boxes), strict=True)
    left, top, right, bottom = max(lefts), max(tops), min(rights), min(bottoms)
    return (left, top, right, bottom) if left < right and top < bottom else None


def _strips(mask: Mask, window: _Window) -> tuple[Stroke, ...]:
    """Return rectangles that make up a mask: the runs of its rows, with those that match joined."""
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    runs = zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)
    tops: dict[tuple[int, int, int], int] = {}  # by the row below a strip, and its two sides
    for row, left, right in runs:
        tops[row + 1, left, right] = tops.pop((row, left, right), row)
    strips = []
    for (bottom, left, right), top in tops.items():
        x1, x2 = (float((window.columns.start + each) * window.step) for each in (left, right))
        y1, y2 = (float((window.rows.start + each) * window.step) for each in (top, bottom))
        strips.append(((x1, y1), (x2, y1), (x2, y2), (x1, y2)))
    return tuple(strips)


def _stretches(points: Floats, is_corner: Mask, seen: Mask) -> tuple[Stroke, ...]:
    """Return each run of a line's points that is seen, by its ends and its corners."""
    strokes = []
    for start, stop in np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2):
        kept = is_corner[start:stop].copy()
        kept[[0, -1]] = True
        if stop - start > 1:
            strokes.append(tuple((x, y) for x, y in points[start:stop][kept].round(2).tolist()))
    return tuple(strokes)
