"""Cutting zones down to the parts that the players see at this moment.

Remembered ground shows none, since a zone may have come there after they left.
"""

from collections.abc import Callable, Sequence

import numpy as np

from vtt.board.board import Board
from vtt.board.zones import footprint_of, is_secret
from vtt.drawables.fog import REMEMBERED_LEVEL, FogMask
from vtt.drawables.values import Stroke, ZoneView
from vtt.geometry.blocks import Block, narrowed
from vtt.geometry.rasters import Box, Floats, Mask
from vtt.records.cutouts import Cutout
from vtt.secrecy.drawings import points_along
from vtt.secrecy.shown_cutouts import shown_in
from vtt.sight.fog import Polygon
from vtt.sight.imprints import imprint_of
from vtt.sight.scene_sight import sliver_of
from vtt.sight.veils import Veil

# Given the veils that count, the masks in all of which a point must be bright to be in view.
Sight = Callable[[tuple[Veil, ...]], Sequence[FogMask]]


def shown_zones(
    board: Board, veils: tuple[Veil, ...], sight: Sight, roofs: Sequence[Cutout]
) -> tuple[ZoneView, ...]:
    """Return what is seen of each zone that is no secret. `veils` are those of the board."""
    views = []
    for zone in board.zones:
        footprint = footprint_of(board, zone)
        if is_secret(zone, board.tokens) or not (own := footprint.veil):
            continue
        # What blocks sight is itself seen, and so is a cloud that runs into it.
        others = tuple(each for each in veils if not (zone.blocks_sight and each.meets(own.box)))
        ground, rim = _seen_parts(board, own, others, sight(others), roofs)
        if ground:
            views.append(ZoneView(zone.color, ground, rim, zone.blocks_sight, zone.slows))
    return tuple(views)


def _seen_parts(
    board: Board,
    zone: Veil,
    veils: Sequence[Veil],
    masks: Sequence[FogMask],
    roofs: Sequence[Cutout],
) -> tuple[tuple[Stroke, ...], tuple[Stroke, ...]]:
    """Return the ground of a zone that is in view, and the stretches of its edge that are."""
    box = _overlap(zone.box, *(each.bright_box for each in masks))
    if box is None:
        return (), ()
    step = board.scene.fog_step
    # The fog is open a sliver past each wall, where nothing must show.
    margin = sliver_of(board.scene) + 1
    block = Block.around(box, step, margin + 1)
    bright = np.logical_and.reduce([shown_in(block, each, REMEMBERED_LEVEL) for each in masks])
    seen = narrowed(bright, margin)
    for veil in veils:
        if veil.meets(box):
            seen &= ~_within(block, veil.corners)
    for roof in (imprint_of(board.scene, each) for each in roofs):
        seen &= ~block.part_of(roof.block, roof.solid)
    boxes = block.boxes(seen & _within(block, zone.corners))
    ground = tuple(Polygon.box(each[:2], each[2:]).points for each in boxes)
    points, is_corner = points_along(np.vstack([zone.corners, zone.corners[:1]]), step)
    return ground, _stretches(points, is_corner, block.at(seen, points))


def _within(block: Block, corners: Floats) -> Mask:
    """Return which points of a block are inside a polygon."""
    return Polygon(tuple((x, y) for x, y in corners.tolist())).contains(*block.centres)


def _overlap(*boxes: Box | None) -> Box | None:
    """Return the part that all the boxes share, if they do. None is a box with nothing in it."""
    if None in boxes:
        return None
    lefts, tops, rights, bottoms = zip(*filter(None, boxes), strict=True)
    left, top, right, bottom = max(lefts), max(tops), min(rights), min(bottoms)
    return (left, top, right, bottom) if left < right and top < bottom else None


def _stretches(points: Floats, is_corner: Mask, seen: Mask) -> tuple[Stroke, ...]:
    """Return each run of a line's points that is seen, by its ends and its corners."""
    strokes = []
    for start, stop in np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2):
        kept = is_corner[start:stop].copy()
        kept[[0, -1]] = True
        if stop - start > 1:
            strokes.append(tuple((x, y) for x, y in points[start:stop][kept].round(2).tolist()))
    return tuple(strokes)
