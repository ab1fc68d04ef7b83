"""The point of a scene from which phones measure.

Measured from the picture's corner, a hero's place would tell how much map lies under the fog.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from vtt.drawables.phones.map import PhoneMap
from vtt.drawables.players import PlayersView
from vtt.drawables.values import Stroke
from vtt.geometry.grid import Point

_STEP = 4  # cells, which is the side of the finest tiles
_DIGITS = 4


@dataclass(frozen=True)
class Origin:
    """Turns places in a scene into places on a phone's map, and back."""

    x: float = 0
    y: float = 0

    def on_phone(self, point: Sequence[float]) -> Point:
        return round(point[0] - self.x, _DIGITS), round(point[1] - self.y, _DIGITS)

    def all_on_phone(self, points: Iterable[Sequence[float]]) -> Stroke:
        return tuple(map(self.on_phone, points))

    def in_scene(self, point: Point) -> Point:
        return point[0] + self.x, point[1] + self.y

    def map_on_phone(self, shown: PhoneMap) -> PhoneMap:
        tiles = []
        for column, row, file in shown.tiles:
            across = round(column - self.x / shown.side, _DIGITS)
            down = round(row - self.y / shown.side, _DIGITS)
            tiles.append((across, down, file))
        box = shown.box
        if any(box):  # or else nothing shows
            box = *self.on_phone(box[:2]), *self.on_phone(box[2:])
        return replace(shown, tiles=tuple(tiles), box=box)


class Origins:
    """Gives each scene an origin beside the first of it that the phones are shown, and keeps it."""

    def __init__(self) -> None:
        self._by_scene: dict[int | None, Origin] = {}

    def of(self, scene_id: int | None, view: PlayersView) -> Origin:
        if scene_id not in self._by_scene and view.ground and view.cover and not view.stage:
            box = view.cover.open_box
            roofs = (each.pose.box for each in view.cutouts if each.tier == "roof")
            corners = [box, *(each.at for each in view.pieces), *roofs]
            if corner := next(filter(None, corners), None):
                step = _STEP * view.ground.grid.cell
                x, y = (step * math.floor(each / step) for each in corner[:2])
                self._by_scene[scene_id] = Origin(x, y)
        return self._by_scene.get(scene_id, Origin())
