"""The rooms that walls, doors and cuts divide a scene into, for fog that a click reveals."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vtt.grid import Point
from vtt.masks import Floats, Mask, counted, grown
from vtt.pictures import vips
from vtt.records import Scene
from vtt.sight.walls import WallMap

_POINTS_A_CELL = 16
_INTO_WALLS = 3  # points: the wall's own line, and a sliver for its artwork


@dataclass(frozen=True, eq=False)
class Room:
    """A shape that fog can be painted with."""

    mask: Mask
    points: tuple[Point, Point]  # its box
    step: float
    radius = 0.0

    def contains(self, xs: Floats, ys: Floats) -> Mask:
        (left, top), (rows, columns) = self.points[0], self.mask.shape
        across, down = ((xs - left) // self.step).astype(int), ((ys - top) // self.step).astype(int)
        inside = self.mask.take(down, axis=0, mode="clip").take(across, axis=1, mode="clip")
        within = ((down >= 0) & (down < rows))[:, None] & (across >= 0) & (across < columns)
        return np.asarray(inside & within)


class Rooms:
    def __init__(self, scene: Scene, walls: WallMap) -> None:
        self._step = max(scene.grid.cell / _POINTS_A_CELL, max(scene.width, scene.height) / 2500)
        size = np.ceil(np.array([scene.width, scene.height]) / self._step).astype(int)
        bounding = ~walls.of_kind("fence")
        ends = np.concatenate([walls.ends[bounding], walls.seals.between(bounding)]) / self._step
        along = ends[:, 2:] - ends[:, :2]
        counts = np.ceil(np.abs(along).max(axis=1, initial=0) * 1.5).astype(np.intp) + 2
        wall, number = counted(counts)
        points = np.floor(ends[wall, :2] + along[wall] * (number / (counts[wall] - 1))[:, None])
        x, y = points[((points >= 0) & (points < size)).all(axis=1)].astype(np.intp).T
        self._lines = np.zeros(size[::-1], np.uint8)
        self._lines[y, x] = 1
        self._labels = vips().Image.new_from_array(self._lines).labelregions().numpy()
        self._last: tuple[int, Room] | None = None

    def at(self, point: Point) -> Room | None:
        """None on a wall, and off the map."""
        column, row = (int(each // self._step) for each in point)
        rows, columns = self._lines.shape
        if not (0 <= row < rows and 0 <= column < columns) or self._lines[row, column]:
            return None
        label = int(self._labels[row, column])
        if self._last is None or self._last[0] != label:
            self._last = label, self._room(self._labels == label)
        return self._last[1]

    def apart(self, room: Room, shows: Callable[[Floats], Mask]) -> Room:
        """To hide it: less the walls that it shares with rooms that show."""
        (left, top), (rows, columns), pad = room.points[0], room.mask.shape, 3 * _INTO_WALLS
        xs, ys = (
            round(at / self._step) + np.arange(-pad, size + pad)
            for at, size in ((left, columns), (top, rows))
        )
        labels = self._labels.take(ys, axis=0, mode="clip").take(xs, axis=1, mode="clip")
        own = np.pad(room.mask, pad + _INTO_WALLS).view(np.uint8)
        down, across = np.nonzero((grown(own, _INTO_WALLS) > 0) & ~np.pad(room.mask, pad))
        seen = shows((np.column_stack([xs[across], ys[down]]) + 0.5) * self._step)
        off_line = (
            self._lines[
                ys.clip(0, len(self._lines) - 1)[down], xs.clip(0, self._lines.shape[1] - 1)[across]
            ]
            == 0
        )
        around = labels[down, across]
        shown = [each for each in np.unique(around[off_line]) if seen[around == each].mean() > 0.5]
        spared = grown(np.isin(labels, shown).view(np.uint8), _INTO_WALLS)[
            2 * _INTO_WALLS :, 2 * _INTO_WALLS :
        ]
        return replace(room, mask=room.mask & (spared[:rows, :columns] == 0))

    def _room(self, inside: Mask) -> Room:
        columns, rows = (np.flatnonzero(inside.any(axis=axis)) for axis in (0, 1))
        part = inside[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        mask = grown(np.pad(part, 2 * _INTO_WALLS).view(np.uint8), _INTO_WALLS) > 0
        left, top = (float(each[0] - _INTO_WALLS) * self._step for each in (columns, rows))
        far = left + mask.shape[1] * self._step, top + mask.shape[0] * self._step
        return Room(mask, ((left, top), far), self._step)
