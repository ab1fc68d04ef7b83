"""Turning and resizing a shape that lies on a map, and clipping an outline to one."""

import math

import numpy as np
from msgspec.structs import replace

from vtt.geometry.areas import AreaTemplate
from vtt.geometry.grid import Point
from vtt.geometry.rasters import Floats

_ROUND_ANGLE = 5  # degrees
_PLACES = 6  # of a pixel, so that a quarter turn leaves an edge exactly on its grid line


def scaled(shape: AreaTemplate, factor: float) -> AreaTemplate:
    """Return a shape with all its measures from (0, 0) so many times as long."""
    larger = shape.mapped(lambda point: (point[0] * factor, point[1] * factor))
    return replace(larger, width=shape.width * factor)


def turned(shape: AreaTemplate, degrees: float, about: Point) -> AreaTemplate:
    """Return a shape turned clockwise about a point. A box becomes a polygon."""
    if shape.kind == "box":
        first, *via, last = (_as_point(each) for each in shape.corners)
        shape = replace(shape, kind="polygon", start=first, via=tuple(via), end=last)
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))

    def round_about(point: Point) -> Point:
        x, y = point[0] - about[0], point[1] - about[1]
        return _as_point(np.add(about, (x * cos - y * sin, x * sin + y * cos)))

    return shape.mapped(round_about)


def measures(shape: AreaTemplate) -> tuple[float, ...]:
    """Return a circle's radius, a cone's length, or any other shape's length and width."""
    if shape.kind in ("circle", "cone"):
        return (shape.length,)
    if shape.kind == "line":
        return shape.length, shape.width
    length, width = np.ptp(shape.corners @ _axes(shape).T, axis=0).tolist()
    return length, width


def with_measures(shape: AreaTemplate, *wanted: float) -> AreaTemplate:
    """Return a shape with other `measures`. Its start stays where it is."""
    factors = np.divide(wanted, np.maximum(measures(shape), 1e-9))
    if shape.kind in ("box", "polygon"):
        axes = _axes(shape)
        stretch = axes.T @ np.diag(factors) @ axes
    else:
        stretch = np.identity(2) * factors[0]

    def stretched(point: Point) -> Point:
        return _as_point(shape.start + stretch @ np.subtract(point, shape.start))

    resized = shape.mapped(stretched)
    return replace(resized, width=wanted[1]) if shape.kind == "line" else resized


def handle_of(shape: AreaTemplate) -> Point:
    """Return the point by which a shape is stretched: its end, or the corner facing its start."""
    return shape.via[len(shape.via) // 2] if shape.via else shape.end


def pulled_to(shape: AreaTemplate, point: Point, cell: float) -> AreaTemplate:
    """Return a shape with its handle pulled to a point. A cone or a line turns to point there.

    Unless `cell` is 0, its measures change by whole cells, and its direction is a round angle.
    """
    pull = np.subtract(point, shape.start)
    held = np.subtract(handle_of(shape), shape.start)
    now = np.array(measures(shape))
    if shape.kind in ("box", "polygon"):
        wanted = _axes(shape) @ pull * np.sign(_axes(shape) @ held)
    else:
        wanted = np.array([math.hypot(*pull), *now[1:]])
    if cell:
        wanted = now + ((wanted - now) / cell).round() * cell
    least = np.minimum(now, cell) if cell else now / 10
    resized = with_measures(shape, *np.maximum(wanted, least).tolist())
    if shape.kind not in ("cone", "line"):
        return resized
    heading, before = (math.degrees(math.atan2(y, x)) for x, y in (pull, held))
    if cell:
        heading = round(heading / _ROUND_ANGLE) * _ROUND_ANGLE
    return turned(resized, heading - before, shape.start)


def _axes(shape: AreaTemplate) -> Floats:
    """Return unit vectors along a shape's first side, and across it."""
    first, second = shape.corners[:2]
    angle = math.atan2(second[1] - first[1], second[0] - first[0])
    return np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])


def _as_point(pair: Floats) -> Point:
    x, y = pair.round(_PLACES).tolist()
    return x, y


def clockwise(corners: Floats) -> Floats:
    """Return a polygon's corners in the order that is clockwise on the map."""
    x, y = corners.T
    return corners if x @ np.roll(y, -1) >= y @ np.roll(x, -1) else corners[::-1]


def clipped(corners: Floats, convex: Floats) -> Floats:
    """Return the corners of the part of a polygon that is within a convex one.

    It is cut along each side of the convex one in turn (Sutherland and Hodgman).
    """
    convex = clockwise(convex)
    for (x, y), (dx, dy) in zip(convex, np.roll(convex, -1, axis=0) - convex, strict=True):
        depth = dx * (corners[:, 1] - y) - dy * (corners[:, 0] - x)
        inside = depth >= 0
        if inside.all():
            continue
        next_depth = np.roll(depth, -1)
        crosses = inside != (next_depth >= 0)
        share = depth / np.where(crosses, depth - next_depth, 1)
        crossings = corners + (np.roll(corners, -1, axis=0) - corners) * share[:, None]
        corners = np.stack([corners, crossings], axis=1)[np.stack([inside, crosses], axis=1)]
    return corners
