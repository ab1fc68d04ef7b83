"""What a drag of a picture, or of one of its handles, makes of its pose."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from vtt.geometry.grid import Grid, Point
from vtt.geometry.pose import Pose

Poses = Mapping[int, Pose]  # by the id of a cutout
TURN = 15  # degrees, by which turns go unless they are free
_SIZE_STEP = 0.25  # cells, by which sizes do
_THINNEST = 0.1  # cells


def frame_of(poses: Poses) -> Pose:
    """Return the box that the handles stand on."""
    return Pose.around(list(poses.values()))


def dragged(poses: Poses, lead: int, offset: Point, grid: Grid | None) -> Poses:
    """Return the poses moved together. On a grid, the lead's middle goes to a landmark of it."""
    x, y = poses[lead].at
    to = x + offset[0], y + offset[1]
    to_x, to_y = grid.landmark(to) if grid else to
    return {each: pose.moved(to_x - x, to_y - y) for each, pose in poses.items()}


def turned_by(poses: Poses, degrees: float) -> Poses:
    """Return the poses turned together, about the mean of their middles, which stays put."""
    return {each: pose.turned(degrees, _middle(poses)) for each, pose in poses.items()}


def swung(poses: Poses, start: Point, to: Point, free: bool) -> Poses:
    """Return the poses turned as far as the pointer has gone round them."""
    x, y = _middle(poses)
    degrees = math.degrees(
        math.atan2(to[1] - y, to[0] - x) - math.atan2(start[1] - y, start[0] - x)
    )
    angle = frame_of(poses).angle
    return turned_by(poses, degrees if free else round((angle + degrees) / TURN) * TURN - angle)


def scaled_by(poses: Poses, factor: float) -> Poses:
    return {each: pose.scaled(factor, _middle(poses)) for each, pose in poses.items()}


def mirrored(poses: Poses) -> Poses:
    return {each: pose.mirrored(_middle(poses)[0]) for each, pose in poses.items()}


def pulled(poses: Poses, handle: Point, offset: Point, cell: float, free: bool) -> Poses:
    """Return the poses with a handle of their frame pulled, and the one across from it still.

    `handle` is on the frame's own axes. A corner keeps the shape; a side stretches one picture.
    """
    frame = frame_of(poses)
    right, down = handle
    fixed = frame.in_scene(-right, -down)
    x, y = frame.in_scene(right, down)
    arm = x - fixed[0], y - fixed[1]
    factor = 1 + (offset[0] * arm[0] + offset[1] * arm[1]) / (arm[0] ** 2 + arm[1] ** 2)
    side = max(abs(right) * frame.width, abs(down) * frame.height)
    cells = side * factor / cell
    if not free:
        cells = max(_SIZE_STEP, round(cells / _SIZE_STEP) * _SIZE_STEP)
    factor = max(_THINNEST, cells) * cell / side
    scaled = {each: pose.scaled(factor, fixed) for each, pose in poses.items()}
    if right and down:
        return scaled
    kept = {"height": frame.height} if right else {"width": frame.width}
    return {each: replace(pose, **kept) for each, pose in scaled.items()}


def _middle(poses: Poses) -> Point:
    xs, ys = zip(*(pose.at for pose in poses.values()), strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)
