"""Traces a scene's walls from the GM's samples and corrections. Safe to run on any one thread."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vtt.geometry.grid import Point, Segment
from vtt.geometry.rasters import Floats
from vtt.geometry.straight_runs import straight_runs
from vtt.media.pictures import Watch, unwatched
from vtt.records.scenes import Scene
from vtt.sight.nearby import Points, starts_and_ends
from vtt.tracing.instructions import Instruction, NotHere, Sample, Trace
from vtt.tracing.joining import Network, without_doubles
from vtt.tracing.lines import Line, apart_from, as_array, outside_box, outside_stretch
from vtt.tracing.look_alikes import lines_like
from vtt.tracing.surface import Surface

# With no grid, a scene's cell is a guess. Tracing suffers far less from one that is too small.
_GRIDLESS = 0.6
_TIGHTER_AGAIN = 2
_DIGITS = 4  # of a pixel


@dataclass(frozen=True)
class _Progress:
    """All that has been traced after some instructions, in cells, whatever walls the scene has."""

    lines: tuple[Line, ...] = ()
    struck: tuple[Line, ...] = ()  # what the GM has said is no wall
    fruitless: tuple[Sample, ...] = ()


class Tracer:
    """Traces one scene's picture. It keeps its work, so one more instruction costs only itself."""

    def __init__(self, scene: Scene, read_picture: Callable[[str], bytes]) -> None:
        self._scene = scene
        self._read_picture = read_picture
        self._cell = scene.grid.cell * (_GRIDLESS if scene.grid.kind == "none" else 1)
        is_square = scene.grid.kind == "square"
        self._grid_corner = self._in_cells((scene.grid.x, scene.grid.y)) if is_square else None
        self._surface: Surface | None = None
        self._known: dict[tuple[Instruction, ...], _Progress] = {}

    def prepare(self, watch: Watch = unwatched) -> Surface:
        """Decode the picture, unless that has been done."""
        if self._surface is None:
            picture = self._read_picture(self._scene.picture or "")
            size = self._in_cells((self._scene.width, self._scene.height))
            self._surface = Surface(picture, size.real, size.imag, watch)
        return self._surface

    def trace(
        self, instructions: Sequence[Instruction], walls: Floats, watch: Watch = unwatched
    ) -> Trace:
        """Return what the instructions add to a scene's walls, which are rows of x1, y1, x2, y2."""
        progress = _Progress()
        for count, instruction in enumerate(instructions, 1):
            so_far = tuple(instructions[:count])
            if so_far not in self._known:
                self._known[so_far] = self._after(progress, instruction, watch)
            progress = self._known[so_far]
        lines = list(progress.lines)
        if len(walls):
            lines = _added_to(np.column_stack(starts_and_ends(walls)) / self._cell, lines)
        segments = (each for each in map(self._on_the_map, lines) if each[0] != each[1])
        return Trace(tuple(segments), progress.fruitless)

    def _after(self, before: _Progress, instruction: Instruction, watch: Watch) -> _Progress:
        if isinstance(instruction, Sample):
            return self._with_sample(before, instruction, watch)
        if isinstance(instruction, NotHere):
            box = self._in_cells(instruction.start), self._in_cells(instruction.end)
            kept = [rest for line in before.lines for rest in outside_box(line, *box)]
        else:
            start, end = map(self._in_cells, instruction.segment)
            kept = [rest for line in before.lines for rest in outside_stretch(line, start, end)]
        gone = set(before.lines) - set(kept)
        struck = without_doubles((line for line in before.lines if line in gone), as_array(kept))
        return replace(before, lines=tuple(kept), struck=(*before.struck, *struck))

    def _with_sample(self, before: _Progress, sample: Sample, watch: Watch) -> _Progress:
        drag = self._in_cells(sample.start), self._in_cells(sample.end)
        # A drag along what was struck out takes that back.
        dragged = as_array([drag])
        struck = [each for each in before.struck if list(apart_from(each, dragged)) == [each]]
        done = as_array([*before.lines, *struck])
        # One along what is traced would stop at once. It goes over that again, for branches that
        # were missed, and strictly, or each such drag would add its own mistakes.
        is_again = not list(apart_from(drag, as_array(before.lines)))
        stops = as_array(struck) if is_again else done
        tightness = sample.tightness + _TIGHTER_AGAIN * is_again
        found = lines_like(self.prepare(watch), drag, tightness, stops, self._grid_corner, watch)
        if found is None:
            return replace(before, fruitless=(*before.fruitless, sample))
        network = Network(without_doubles(found, done), as_array(before.lines), as_array([]))
        network.join()
        network.drop_spurs(spared=dragged.mean(axis=1))
        if self._grid_corner is not None:
            network.round_ends(self._grid_corner)
        return replace(before, lines=_in_long_runs(network.lines), struck=tuple(struck))

    def _in_cells(self, point: Point) -> complex:
        return complex(*point) / self._cell

    def _on_the_map(self, line: Line) -> Segment:
        """Return a line in pixels, with any end that is just past the map's edge moved onto it."""
        size = self._scene.width, self._scene.height
        pixels = np.array([(each.real, each.imag) for each in line]) * self._cell
        (x1, y1), (x2, y2) = pixels.round(_DIGITS).clip(0, size).tolist()
        return (x1, y1), (x2, y2)


def _added_to(walls: Points, lines: list[Line]) -> list[Line]:
    """Return what some lines add to walls, with each end that is cut off joined to them."""
    rests = [rest for line in lines for rest in apart_from(line, walls)]
    whole = set(lines).intersection(rests)
    cut = [each for each in rests if each not in whole]
    network = Network(cut, as_array(each for each in rests if each in whole), walls)
    network.join()
    network.drop_spurs(spared=np.empty(0, complex))
    return network.lines


def _in_long_runs(lines: Iterable[Line]) -> tuple[Line, ...]:
    segments = (((a.real, a.imag), (b.real, b.imag)) for a, b in lines)
    return tuple((complex(*a), complex(*b)) for a, b in straight_runs(segments, 1e-5))
