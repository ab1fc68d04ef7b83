"""The preview of a trace: the GM's instructions so far, and what a worker has made of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np
from PySide6.QtCore import QObject, Signal

from rules.errors import Refusal
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Segment
from vtt.records.scenes import Scene
from vtt.sight.openings import find_openings
from vtt.sight.rooms import Rooms
from vtt.sight.walls import WallMap
from vtt.tracing.instructions import MOST_TIGHTNESS, Instruction, Sample, Trace, have_one_layout

if TYPE_CHECKING:
    from vtt.tracing.tracer import Tracer

_NOTHING_THERE = (
    "Nothing along that drag stands out from the floor. Drag along the middle of a wall, "
    "or press W to draw it."
)
_NOTHING_NEW = "That adds no wall to those that are there."
_ROOM_POINTS = 600_000  # at most, so that a room is tinted at once on any map

_Result = tuple[Trace, list[Segment], Rooms | None]


class _Waiting(NamedTuple):
    """The preview of a scene that is not in view."""

    scene: Scene  # as it was pointed at
    instructions: list[Instruction]
    earlier: list[list[Instruction]]


class TracePreview(QObject):
    """Keeps the traced walls, and the leaks that they leave, in step with the instructions.

    It is never saved. Each scene has its own, until that is cleared or the scene's layout changes.
    """

    changed = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QObject) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._worker = Worker(self)
        self._tracer: Tracer | None = None
        self._scene = focus.scene  # that the instructions are on
        self._waiting: dict[int, _Waiting] = {}  # by scene
        self._is_watched = False
        self._asked = 0  # how often the worker has been, so that only its last answer is taken
        self.is_working = False
        self.instructions: list[Instruction] = []
        self._earlier: list[list[Instruction]] = []  # the instructions before each change, for undo
        self._undone: list[list[Instruction]] = []
        self.walls: tuple[Segment, ...] = ()
        self.leaks: list[Segment] = []
        self.rooms: Rooms | None = None  # the scene's, while no wall is previewed
        live.walls_changed.connect(self._follow_walls)
        live.scenes_changed.connect(self._follow_scene)
        focus.scene_changed.connect(self._follow_scene)

    @property
    def samples(self) -> list[Sample]:
        return [each for each in self.instructions if isinstance(each, Sample)]

    def watch(self, is_watched: bool) -> None:
        """Start or stop keeping up to date. Nothing is worked out while nobody looks."""
        if is_watched != self._is_watched:
            self._is_watched = is_watched
            self._work()
            self._read_ahead()

    def add(self, instruction: Instruction) -> None:
        self._change_to([*self.instructions, instruction])

    def can_tighten(self, by: int) -> bool:
        return bool(self.samples) and abs(self.samples[-1].tightness + by) <= MOST_TIGHTNESS

    def tighten(self, by: int) -> None:
        """Make the last sample stricter, or with a negative number more lenient."""
        if self.can_tighten(by):
            last = self.samples[-1]
            tightened = replace(last, tightness=last.tightness + by)
            self._worker.cancel()
            self._change_to([tightened if each is last else each for each in self.instructions])

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self, back: bool) -> None:
        """Take back the last change to the instructions, or if not `back` make it again."""
        source, target = (self._earlier, self._undone) if back else (self._undone, self._earlier)
        if source:
            target.append(self.instructions)
            self.instructions = source.pop()
            self._worker.cancel()
            self._work()

    def clear(self) -> None:
        self._begin_with([], [])

    def _begin_with(
        self, instructions: list[Instruction], earlier: list[list[Instruction]]
    ) -> None:
        self._worker.cancel()
        self.instructions = instructions
        self._earlier = earlier
        self._undone = []
        self.walls = ()
        self._work()

    def _read_ahead(self) -> None:
        """Decode the picture while the GM takes aim. If that fails, the first drag says why."""
        scene = self._focus.map
        if self._is_watched and scene and scene.picture and (tracer := self._tracer):
            self._worker.run(
                lambda cancelled: tracer.prepare(lambda _: not cancelled()),
                then=lambda _: None,
                refused=lambda _: None,
            )

    def _change_to(self, instructions: list[Instruction]) -> None:
        self._earlier.append(self.instructions)
        self._undone = []
        self.instructions = instructions
        self._work()

    def _follow_walls(self) -> None:
        self._undone = []  # redo is the campaign's from here on
        self._work()

    def _follow_scene(self) -> None:
        """Put the preview by when its scene leaves the view, and take up that of the next."""
        before, scene = self._scene, self._focus.scene
        self._scene = scene
        if before and scene and have_one_layout(before, scene):
            return
        if before and self.instructions:
            self._waiting[before.id] = _Waiting(before, self.instructions, self._earlier)
        self._tracer = None
        self.leaks = []
        self.rooms = None
        waiting = self._waiting.pop(scene.id, None) if scene else None
        if scene and waiting and have_one_layout(waiting.scene, scene):
            self._begin_with(waiting.instructions, waiting.earlier)
        else:
            self.clear()

    def _work(self) -> None:
        """Have the worker trace the instructions, and find the leaks that are left."""
        scene = self._focus.map
        self._asked += 1
        self.is_working = bool(scene and self._is_watched)
        if scene and self.is_working:
            if self._tracer is None:
                from vtt.tracing.tracer import Tracer  # here, so that start-up is spared it

                self._tracer = Tracer(scene, self._live.campaign.files.read_apart)
            walls = self._live.campaign.sight(scene.id).walls
            job = partial(_worked_out, self._tracer, tuple(self.instructions), scene, walls)
            self._worker.run(job, partial(self._show, self._asked), self._refused)
        self.changed.emit()

    def _show(self, asked: int, result: _Result) -> None:
        if asked != self._asked:
            return
        trace, self.leaks, self.rooms = result
        self.walls = trace.segments
        self.is_working = False
        if trace.fruitless:
            self._forget(trace.fruitless)
            self._live.refused.emit(_NOTHING_THERE)
        elif self.instructions and not self.walls and self.instructions == self.samples:
            self._forget(tuple(self.samples))
            self._live.said.emit(_NOTHING_NEW)
        self.changed.emit()

    def _forget(self, samples: tuple[Sample, ...]) -> None:
        """Drop samples that came to nothing, so that there is no step to undo for them."""

        def without(instructions: list[Instruction]) -> list[Instruction]:
            return [each for each in instructions if each not in samples]

        self.instructions = without(self.instructions)
        self._earlier = [without(each) for each in self._earlier]
        while self._earlier and self._earlier[-1] == self.instructions:
            self._earlier.pop()

    def _refused(self, refusal: Refusal) -> None:
        self._live.refuse(refusal)
        self.clear()


def _worked_out(
    tracer: Tracer,
    instructions: tuple[Instruction, ...],
    scene: Scene,
    walls: WallMap,
    cancelled: Callable[[], bool],
) -> _Result:
    """Return a trace, the leaks that it leaves, and the rooms if it adds no wall to them."""
    trace = tracer.trace(instructions, walls.bounding_ends, lambda _: not cancelled())
    all_walls = np.concatenate([walls.bounding_ends, np.reshape(trace.segments, (-1, 4))])
    rooms = None
    if walls.walls and not trace.segments:
        step = max(scene.fog_step, math.ceil(math.sqrt(scene.width * scene.height / _ROOM_POINTS)))
        rooms = Rooms(msgspec.structs.replace(scene, fog_step=step), walls, sliver=0)
    return trace, find_openings(all_walls, scene.grid.cell), rooms
