"""The ruler, its templates, and the pointer."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Focus
from ui.kit.widgets import button, row
from ui.table import Table
from ui.tools.tool import MapTool, Pointer
from vtt.surroundings import show_length
from vtt.view import Mark, MarkKind

_KINDS: tuple[MarkKind, ...] = ("ruler", "circle", "cone", "line", "box")


class MeasureTool(MapTool):
    hint = (
        "Drag to measure · The players see it, unless it starts on something unseen · Esc clears it"
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self, table: Table, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(table, focus, view, leave)
        self._kind: MarkKind = "ruler"
        self._begun: Mark | None = None
        self._chips = {k: button(k.capitalize(), partial(self._pick, k), "option") for k in _KINDS}
        self.options = QWidget()
        self.options.setLayout(row(*self._chips.values(), spacing=4))
        self._pick("ruler")

    @property
    def busy(self) -> bool:
        return "measure" in self._focus.marks.shown

    def press(self, pointer: Pointer) -> None:
        grid = self.lookout.scene.grid
        snap = (
            grid.snap
            if self._kind == "ruler"
            else grid.corner
            if self._kind == "box"
            else grid.halved().corner
        )
        start = pointer.at if pointer.alt else snap(pointer.at)
        public = self.in_the_open(pointer.at) and self.in_the_open(start)
        self._begun = Mark(self._kind, start, start, public, width=grid.cell)
        self._focus.marks.put("measure", None)

    def move(self, pointer: Pointer) -> None:
        if (mark := self._begun) is None:
            return
        scene, end = self.lookout.scene, pointer.at
        length = partial(show_length, self._table.campaign, scene.id)
        if mark.kind in ("ruler", "box"):
            end = (
                end
                if pointer.alt
                else (scene.grid.snap if mark.kind == "ruler" else scene.grid.corner)(end)
            )
            sides = (length(abs(each)) for each in scene.grid.steps(mark.start, end))
            label = (
                " × ".join(sides)
                if mark.kind == "box"
                else length(round(scene.grid.distance(mark.start, end)))
            )
        else:
            far = math.dist(mark.start, end) or 1
            cells = max(1, round(far / scene.grid.cell))
            (x, y), stretch = mark.start, 1 if pointer.alt else cells * scene.grid.cell / far
            end, label = (x + (end[0] - x) * stretch, y + (end[1] - y) * stretch), length(cells)
        self._focus.marks.put("measure", replace(mark, end=end, label=label))

    def release(self, pointer: Pointer) -> None:
        self._begun = None

    def cancel(self) -> None:
        self._begun = None
        self._focus.marks.put("measure", None)

    def _pick(self, kind: MarkKind) -> None:
        self._kind = kind
        for each, chip in self._chips.items():
            chip.setCheckable(True)
            chip.setChecked(each == kind)


class PointerTool(MapTool):
    hint = "The players see a dot where you point, on ground that they are shown · Click pings"
    cursor = Qt.CursorShape.CrossCursor

    def press(self, pointer: Pointer) -> None:
        self.ping(pointer.at)

    def move(self, pointer: Pointer) -> None:
        """It passes over hidden tokens: a dot that vanished there would point them out."""
        shown = self._table.viewer.cover(self.lookout.scene).shows(np.array([pointer.at]))[0]
        self._focus.marks.put("pointer", Mark("pointer", pointer.at, pointer.at, bool(shown)))

    def leave(self) -> None:
        self.cancel()

    def cancel(self) -> None:
        self._focus.marks.put("pointer", None)
