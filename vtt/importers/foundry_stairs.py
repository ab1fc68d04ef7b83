"""The stairs and teleporters of a Foundry scene, as Foundry and three of its modules keep them.

They are read leniently: one that makes no sense is left out with Foundry's other regions and
drawings, and does not cost the GM the scene.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from vtt.geometry.grid import Point
from vtt.importers.draft import DraftEnd
from vtt.importers.foundry_floors import Floor, number_in
from vtt.importers.foundry_format import value_at
from vtt.importers.foundry_layout import Layout

_MOST_ENDS = 1000  # of one scene
# What the Levels module calls its stairs in a region's script, by a drawing's mode.
_LEVELS_MODES = {"2": "stair", "3": "elevator", "21": "stairDown", "22": "stairUp"}
_LEVELS_SCRIPT = re.compile(r"RegionHandler\.(stairDown|stairUp|stair|elevator)\b")


class FoundEnd(NamedTuple):
    """One end of a passage, its floor, and the region or drawing that it was read from."""

    floor: Floor
    end: DraftEnd
    origin: tuple[str, int]  # the scene's key, and the place in that list


class _Marked(NamedTuple):
    """A region, a drawing or a stairway, with its middle on the picture."""

    data: Any
    at: Point
    origin: tuple[str, int]


def ends_of(document: Any, floors: Sequence[Floor], layout: Layout) -> list[FoundEnd]:
    """Return the ends of all the passages of a scene. Its `floors` are the lowest first."""
    found: list[FoundEnd] = []
    readers = {"regions": _of_region, "drawings": _of_drawing, "stairways": _of_stairway}
    for key, read in readers.items():
        listed = value_at(document, key) or value_at(document, "flags", key, "data")
        for place, data in enumerate(_list(listed)):
            middle = _middle(data)
            if middle and len(found) < _MOST_ENDS:
                found += read(_Marked(data, layout.place(*middle), (key, place)), floors)
    return found


def _of_region(region: _Marked, floors: Sequence[Floor]) -> Iterator[FoundEnd]:
    data = region.data
    bottom, top = (number_in(value_at(data, "elevation", each)) for each in ("bottom", "top"))
    levels = _list(value_at(data, "levels"))
    on = [each for each in floors if each.level_id in levels] or _between(floors, bottom, top)
    leads_to = ""
    for behavior in _list(value_at(data, "behaviors")):
        if value_at(behavior, "disabled"):
            continue
        kind = value_at(behavior, "type")
        system = value_at(behavior, "system")
        script = _LEVELS_SCRIPT.search(str(value_at(system, "source")))
        if kind == "changeLevel" or script:
            yield from _flights(region, on, script[1] if script else "stair")
            return
        targets = [value_at(system, "destination"), *_list(value_at(system, "destinations"))]
        if kind == "teleportToken" and (target := next(filter(None, targets), None)):
            leads_to = f"region {str(target).rpartition('.')[2]}"
    # Any region may be where a teleporter leads, perhaps from another scene.
    end = DraftEnd(f"region {value_at(data, '_id')}", region.at, leads_to)
    yield FoundEnd((on or floors)[0], end, region.origin)


def _of_drawing(drawing: _Marked, floors: Sequence[Floor]) -> Iterator[FoundEnd]:
    """Yield the stairs of the Levels module, or the teleporter of Multilevel Tokens."""
    levels = value_at(drawing.data, "flags", "levels")
    bottom = number_in(value_at(levels, "rangeBottom"), value_at(drawing.data, "elevation"))
    if mode := _LEVELS_MODES.get(str(value_at(levels, "drawingMode"))):
        top = number_in(value_at(levels, "rangeTop"))
        # It ends just under the floor that it leads up to.
        yield from _flights(
            drawing, _between(floors, bottom, None if top is None else top + 1), mode
        )
        return
    flags = value_at(drawing.data, "flags", "multilevel-tokens")
    enters, leaves = value_at(flags, "in"), value_at(flags, "out")
    pair = value_at(flags, "teleportId")
    if pair and (enters or leaves) and not value_at(flags, "disabled"):
        name = f"teleporter {pair}"
        end = DraftEnd(name if leaves else "", drawing.at, name if enters else "")
        yield FoundEnd(_floor_at(floors, bottom), end, drawing.origin)


def _of_stairway(stairway: _Marked, floors: Sequence[Floor]) -> Iterator[FoundEnd]:
    """Yield an end of the Stairways module, which pairs them by name."""
    data = stairway.data
    name = f"stairway {value_at(data, 'name')}"
    end = DraftEnd(name, stairway.at, name, hidden=bool(value_at(data, "hidden")))
    yield FoundEnd(_floor_at(floors, number_in(value_at(data, "elevation"))), end, stairway.origin)


def _flights(stairs: _Marked, floors: Sequence[Floor], mode: str) -> Iterator[FoundEnd]:
    """Yield both ends of a flight between each floor and the next, at one spot."""
    for number, (lower, upper) in enumerate(pairwise(floors)):
        foot, head = (f"{stairs.origin} {number} {end}" for end in ("foot", "head"))
        up = DraftEnd(foot, stairs.at, "" if mode == "stairDown" else head, indoors=True)
        down = DraftEnd(head, stairs.at, "" if mode == "stairUp" else foot, indoors=True)
        yield FoundEnd(lower, up, stairs.origin)
        yield FoundEnd(upper, down, stairs.origin)


def _between(floors: Sequence[Floor], bottom: float | None, top: float | None) -> list[Floor]:
    """Return the floors that something reaches which stands between two heights."""
    return [
        each
        for each in floors
        if (bottom is None or bottom < each.top) and (top is None or each.bottom <= top)
    ]


def _floor_at(floors: Sequence[Floor], height: float | None) -> Floor:
    return (_between(floors, height or 0, height or 0) or floors)[0]


def _middle(data: Any) -> Point | None:
    """Return the middle of a drawing, of a stairway, or of a region's first shape."""
    shapes = [each for each in _list(value_at(data, "shapes")) if not value_at(each, "hole")]
    shape = shapes[0] if shapes else data
    corners = [
        each for each in map(number_in, _list(value_at(shape, "points"))) if each is not None
    ]
    if shapes and len(corners) > 1:
        xs, ys = corners[::2], corners[1::2]
        return sum(xs) / len(xs), sum(ys) / len(ys)
    middle = []
    for axis, side, anchor in (("x", "width", "anchorX"), ("y", "height", "anchorY")):
        start = number_in(value_at(shape, axis))
        if start is None:
            return None
        length = number_in(value_at(shape, "shape", side), value_at(shape, side)) or 0
        middle.append(start + length * (0.5 - (number_in(value_at(shape, anchor)) or 0)))
    return middle[0], middle[1]


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
