"""The outline around dx set of cells, as one path in the scene's pixels."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath, QPolygonF

from vtt.geometry.grid import Point


@lru_cache(maxsize=8)
def region_path(middles: tuple[Point, ...], outline: tuple[Point, ...]) -> QPainterPath:
    """Return the outline around the cells with these middles, each of which has that `outline`.

    Sides that two cells share cancel out, and the rest join up into rings.
    """
    corners: dict[Point, Point] = {}
    sides: set[tuple[Point, Point]] = set()
    for x, y in middles:
        # The odd shift keeps round coordinates away from where rounding could go either way.
        ring = [(round(x + dx + 0.0137, 1), round(y + dy + 0.0137, 1)) for dx, dy in outline]
        corners.update(zip(ring, ((x + dx, y + dy) for dx, dy in outline), strict=True))
        sides.update(pairwise([*ring, ring[0]]))
    onward = defaultdict(list)
    for start, end in sides:
        if (end, start) not in sides:
            onward[start].append(end)
    path = QPainterPath()
    for first in list(onward):
        ring = [first]
        while onward[ring[-1]]:
            ring.append(onward[ring[-1]].pop())
        if len(ring) > 1:
            path.addPolygon(QPolygonF([QPointF(*corners[each]) for each in ring]))
    return path
