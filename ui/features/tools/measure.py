"""The ruler, its templates, and the pointer."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, cast

import numpy as np
from PySide6.QtCore import Qt

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer
from ui.features.tools.area_targets import AreaTargets
from ui.features.tools.map_tool import MapTool
from ui.kit.forms import tick
from ui.kit.keys import ENTER
from ui.kit.pickers import Picker
from ui.kit.widgets import button, column, framed, row
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.templates import cells_of, tokens_in
from vtt.drawables.values import Mark
from vtt.geometry.areas import AreaKind, AreaTemplate
from vtt.geometry.grid import Point
from vtt.operations.zones import keep_shape
from vtt.queries.lengths import show_length
from vtt.secrecy.areas import seen_fill
from vtt.secrecy.visibility import in_view
from vtt.text.key_names import native_keys

_KINDS: tuple[Literal["ruler"] | AreaKind, ...] = ("ruler", "circle", "cone", "line", "box")


class MeasureTool(MapTool):
    """The tool that measures a distance, or lays out an area and lists who is in it."""

    hint = native_keys(
        "Drag measures, Space adds a waypoint · In an area: type an amount, T acts, Enter keeps it"
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        pick_zone: Callable[[int], None],
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._pick_zone = pick_zone
        self._area: AreaTemplate | None = None  # that is shown
        self._keep = button(
            "Keep", self._keep_area, "option", native_keys("Leave it on the map  (Enter)")
        )
        self._keep.hide()
        self._dragged_mark: Mark | None = None
        self._kind = Picker({kind: kind.capitalize() for kind in _KINDS})
        self._walls_cut = tick("Walls cut it", True)
        self._walls_cut.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.area_targets = AreaTargets(live, focus)
        self.options = framed(
            column(row(self._kind, self._walls_cut, None, self._keep), self.area_targets)
        )
        self._kind.changed.connect(lambda: self._walls_cut.setVisible(self._kind.value != "ruler"))
        self._walls_cut.hide()
        self._walls_cut.toggled.connect(self._refresh_mark)
        live.changed.connect(self._refresh_mark)

    @property
    def busy(self) -> bool:
        return "measure" in self._focus.marks.shown

    def press(self, pointer: Pointer) -> None:
        start = self._snapped(pointer)
        grid = self.scene_sight.scene.grid
        public = self.in_the_open(pointer.at) and self.in_the_open(start)
        self.cancel()
        self._focus.take_aim(None)
        self._dragged_mark = Mark(self._kind.value, start, start, public, width=grid.cell)

    def move(self, pointer: Pointer) -> None:
        """Stretch the ruler or the area to the pointer, and label it with its size."""
        if (mark := self._dragged_mark) is None:
            return
        scene = self.scene_sight.scene
        end = self._snapped(pointer)
        length = partial(show_length, self._live.campaign, scene.id)
        if mark.kind == "ruler":
            cells = scene.grid.length([mark.start, *mark.via, end])
            label = length(round(cells, 1 if scene.grid.exact else 0))
        elif mark.kind == "box":
            sides = (abs(a - b) / scene.grid.cell for a, b in zip(mark.start, end, strict=True))
            label = " × ".join(length(round(each, 1)) for each in sides)
        else:
            distance = math.dist(mark.start, pointer.at) or 1
            cells = distance / scene.grid.cell
            if not pointer.alt:
                cells = max(1, round(cells))
            x, y = mark.start
            stretch = cells * scene.grid.cell / distance
            end = (x + (pointer.at[0] - x) * stretch, y + (pointer.at[1] - y) * stretch)
            label = length(round(cells, 1))
        mark = replace(mark, end=end, label=label)
        self._dragged_mark = mark
        self._show(self._kept_secret(mark) if mark.kind == "ruler" else mark)

    def _kept_secret(self, ruler: Mark) -> Mark:
        """Return the ruler, for the GM alone if it ends or turns on something unseen.

        Once it has touched a hidden token it stays so: blinking there would point the token out.
        """
        if not ruler.public or all(map(self.in_the_open, (*ruler.via, ruler.end))):
            return ruler
        private = replace(ruler, public=False)
        if in_view(self._live.campaign, self.scene_sight.scene.id, np.array([ruler.end]))[0]:
            self._dragged_mark = private
        return private

    def add_stop(self) -> None:
        """Add a waypoint to the ruler where it now ends."""
        if (mark := self._dragged_mark) and mark.kind == "ruler":
            self._dragged_mark = replace(mark, via=(*mark.via, mark.end))

    def release(self, pointer: Pointer) -> None:
        self._dragged_mark = None

    def key(self, key: Qt.Key) -> bool:
        if self.targets and Qt.Key.Key_0 <= key <= Qt.Key.Key_9:
            self.area_targets.start_typing(chr(key))
            return True
        if self._area and key in ENTER:
            self._keep_area()
            return True
        return super().key(key)

    def _keep_area(self) -> None:
        """Leave the area on the map, and select it. One drawn from a hidden token is hidden."""
        mark = self._focus.marks.shown.get("measure")
        if not (self._area and mark):
            return
        scene_id = self.scene_sight.scene.id
        is_in_view = in_view(self._live.campaign, scene_id, np.array([mark.start]))[0]
        hidden = bool(is_in_view and not mark.public)
        if zone := self._live.do(keep_shape, scene_id, self._area, hidden):
            self._pick_zone(zone.id)

    def cancel(self) -> None:
        self._dragged_mark = None
        self._area = None
        self._keep.hide()
        self.targets = ()
        self._focus.marks.put("measure", None)
        self.area_targets.display(None)

    def _snapped(self, pointer: Pointer) -> Point:
        grid = self.scene_sight.scene.grid
        snap = {"ruler": grid.snap, "box": grid.corner}.get(self._kind.value, grid.landmark)
        return pointer.at if pointer.alt else snap(pointer.at)

    def _refresh_mark(self) -> None:
        if mark := self._focus.marks.shown.get("measure"):
            self._show(mark)

    def _show(self, mark: Mark) -> None:
        """Put a mark on the map. For an area, first find its cells and who is in them."""
        if mark.kind != "ruler":
            scene = self.scene_sight.scene
            board = self._live.campaign.board(scene.id)
            area = AreaTemplate(
                cast(AreaKind, mark.kind),
                mark.start,
                mark.end,
                mark.width,
                self._walls_cut.isChecked(),
            )
            mark = replace(mark, cells=cells_of(board, area), cell=tuple(scene.grid.outline))
            if area.cut and mark.public and board.walls.walls:
                mark = replace(mark, seen_fill=seen_fill(self._live.campaign, scene.id, area))
            else:
                mark = replace(mark, seen_fill=None)
            self.targets = tuple(each.character_id for each in tokens_in(board, area))
            self.area_targets.display(self.targets)
            self._area = area
            self._keep.show()
        self._focus.marks.put("measure", mark)


class PointerTool(MapTool):
    """The tool that shows the players a dot where the GM points."""

    hint = "The players see a dot where you point, on ground that they are shown · Click pings"
    cursor = Qt.CursorShape.CrossCursor

    def press(self, pointer: Pointer) -> None:
        self.ping(pointer.at)

    def move(self, pointer: Pointer) -> None:
        """Move the dot. It passes over hidden tokens: vanishing there would point them out."""
        shown = self._live.gm_views.cover(self.scene_sight.scene).shows(np.array([pointer.at]))[0]
        self._focus.marks.put("pointer", Mark("pointer", pointer.at, pointer.at, bool(shown)))

    def leave(self) -> None:
        self.cancel()

    def cancel(self) -> None:
        self._focus.marks.put("pointer", None)
