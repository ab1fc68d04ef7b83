"""A room of a scene, as a shape that a zone can have."""

from vtt.geometry.areas import AreaTemplate
from vtt.geometry.mask_outline import outline_of
from vtt.sight.rooms import Room

_SLACK = 0.1  # cells
_LEAST_HOLE = 2  # square cells; a pillar is less, and a room within the room is more


def shape_of_room(room: Room, cell: float) -> AreaTemplate | None:
    """Return a room as a polygon, unless it is a mere sliver between walls."""
    points = cell / room.step  # to a cell
    corners = outline_of(room.mask, _SLACK * points, _LEAST_HOLE * points**2)
    if len(corners) < 3:
        return None
    first, *via, last = ((x, y) for x, y in (corners * room.step + room.points[0]).tolist())
    return AreaTemplate("polygon", first, last, via=tuple(via))
