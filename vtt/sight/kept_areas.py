"""What is in line of sight of each eye and light, kept until a wall within it changes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Set
from functools import partial
from typing import NamedTuple

from vtt.sight.memo import Memo
from vtt.sight.outline import SightOutline
from vtt.sight.runs import SeenArea
from vtt.sight.walls import WallMap

_FEW_WALLS = 16  # changed walls; after more, it is quicker to look at everything afresh
_MOST_SHELVED = 80


class _Shelved(NamedTuple):
    """An area that some doors have changed. The doors are given by their places among the walls."""

    key: Hashable
    area: SeenArea
    were_open: frozenset[int]  # when it last held
    swung: frozenset[int]  # just then


class KeptAreas:
    """The areas of one scene. One that a door has changed comes back if the door swings back."""

    def __init__(self, walls: WallMap) -> None:
        self._walls = walls
        self._areas = Memo()
        self._inner = Memo()  # by a wider area and a radius, so none goes stale
        self._shelf = deque[_Shelved](maxlen=_MOST_SHELVED)

    def get(self, key: Hashable, make: Callable[[], SeenArea]) -> SeenArea:
        """Return the area under a key, which holds all that decides it but the walls."""
        return self._areas.get(key, lambda: self._from_shelf(key) or make())

    def within(self, area: SeenArea, radius: float) -> SeenArea:
        """Return the part of an area that is within a radius, which takes no second look."""
        if radius >= area.radius:
            return area
        return self._inner.get((area, radius), partial(area.within, radius))

    def age(self, keep: int) -> None:
        """Start to forget what has not been used lately, once there are more than `keep`."""
        self._areas.age(keep)
        self._inner.age(keep)

    def follow(self, walls: WallMap, in_use: Set[SightOutline]) -> None:
        """Take the walls as they now are. An area that is not in use gets no close look."""
        before, self._walls = self._walls, walls
        only_doors = walls.differs_only_in_doors(before)
        if not only_doors:
            self._shelf.clear()
        if self._areas.is_empty:
            return
        changed = walls.changed_from(before).tolist()
        if len(changed) > _FEW_WALLS:
            self._areas = Memo()
            return

        def is_touched(area: SeenArea) -> bool:
            outline = area.outline
            near = (wall for wall in changed if outline.may_meet(wall))
            return any(outline not in in_use or outline.meets(wall) for wall in near)

        for key, area in self._areas.drop(is_touched).items():
            if only_doors and area.outline in in_use:
                swung = before.open_places ^ walls.open_places
                self._shelf.append(_Shelved(key, area, before.open_places, swung))

    def _from_shelf(self, key: Hashable) -> SeenArea | None:
        """Take down an area that meets no door which is otherwise than when it last held."""
        for each in self._shelf:
            if each.key == key:
                others = each.were_open ^ self._walls.open_places
                if len(others) <= _FEW_WALLS and others.isdisjoint(each.swung):
                    outline = each.area.outline
                    lines = self._walls.lines_of(others).tolist()
                    if not any(map(outline.meets, filter(outline.may_meet, lines))):
                        self._shelf.remove(each)
                        return each.area
        return None
