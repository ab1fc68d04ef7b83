"""Selecting the pictures that lie on the map, and moving, turning and sizing them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools import cutout_handles
from ui.features.tools.cutout_commands import CutoutCommands
from ui.features.tools.cutout_handles import Handle
from ui.features.tools.cutout_selection import CutoutSelection
from ui.features.tools.map_tool import MapTool
from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.keys import ARROWS
from ui.render.layers import rect_of
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board import handling
from vtt.geometry.grid import Point
from vtt.operations.cutouts import misfit, pose_cutouts
from vtt.queries.cutouts import cutouts_at, cutouts_on
from vtt.records.cutouts import Cutout
from vtt.text.key_names import native_keys

_STEP = 0.5  # cells, for an arrow key
_FINE_STEP = 0.05
_DECOR = 80  # pixels of the screen around a frame, in which its handles and words are


@dataclass
class _Grip:
    """A press, and what the drag from it has come to."""

    start: Point
    handle: Handle | None = None
    lead: int | None = None  # the picture that is held; with neither, it draws a box
    was_selected: bool = False
    dragging: bool = False
    poses: handling.Poses = field(default_factory=dict)
    box: QRectF = field(default_factory=QRectF)

    @property
    def verb(self) -> str:
        return self.handle.does.capitalize() if self.handle else "Move"


class CutoutTool(MapTool):
    """The only tool that takes hold of pictures. A press on a token puts it down."""

    hint = native_keys(
        "Drag a picture or a handle, with Alt for no snapping · Click again for the one beneath"
    )
    takes_delete = True
    takes_arrows = True
    fog = 0.25

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        view: GmCanvas,
        leave: Callable[[], None],
        commands: Commands,
    ) -> None:
        super().__init__(live, focus, view, leave)
        self.selection = CutoutSelection(live, focus)
        self.options = self._bar = CutoutCommands(live, focus, self.selection, view, commands)
        self._grip: _Grip | None = None
        self.selection.changed.connect(self._drop_grip_if_stale)
        self.selection.changed.connect(view.viewport().update)
        focus.selection_changed.connect(self._give_way_to_tokens)

    def _give_way_to_tokens(self) -> None:
        if self._view.tool is self and self._focus.selected:
            self._leave()

    def _drop_grip_if_stale(self) -> None:
        """End a drag whose pictures a key has changed meanwhile."""
        if self._grip and self._grip.dragging:
            self._drop_grip()

    # The mouse

    def press(self, pointer: Pointer) -> None:
        """Take hold of a handle, a picture or the floor. A selected picture comes first."""
        selected = self.selection.ids
        if handle := self._handle_at(pointer):
            self._grip = _Grip(pointer.at, handle)
            return
        if self._view.pieces.at(QPointF(*pointer.at)):
            self._leave()
            self._view.tool.press(pointer)
            return
        here = self._free_at(pointer.at)
        held = next((each for each in here if each in selected), None)
        if pointer.shift and here:
            toggled = [each for each in selected if each != held] if held else [*selected, here[0]]
            self.selection.select(toggled)
            return
        if held is None and not pointer.shift:
            self.selection.select(here[:1])
        lead = held or next(iter(here), None)
        self._grip = _Grip(pointer.at, lead=lead, was_selected=held is not None)

    def move(self, pointer: Pointer) -> None:
        """Preview the drag; with no button down, show what a handle does."""
        grip = self._grip
        if grip is None:
            handle = self._handle_at(pointer)
            self._view.viewport().setCursor(handle.cursor if handle else self.cursor)
            return
        travelled = math.dist(grip.start, pointer.at) * self._view.zoom
        grip.dragging |= travelled >= QApplication.startDragDistance() / 2
        if not grip.dragging:
            return
        self._repaint()
        if grip.handle or grip.lead:
            poses = self._dragged(grip, pointer)
            if not any(misfit(self.scene_sight.scene, each) for each in poses.values()):
                grip.poses = poses
                self._view.preview_poses(poses)
        else:
            grip.box = QRectF(QPointF(*grip.start), QPointF(*pointer.at)).normalized()
        self._repaint()

    def _dragged(self, grip: _Grip, pointer: Pointer) -> handling.Poses:
        """Return the poses that a drag has come to. Locked pictures stay."""
        poses = {each.id: each.pose for each in self.selection.cutouts if not each.locked}
        grid = self.scene_sight.scene.grid
        offset = pointer.at[0] - grip.start[0], pointer.at[1] - grip.start[1]
        is_free = pointer.alt or grid.kind == "none"
        if grip.lead and grip.lead in poses:
            return handling.dragged(poses, grip.lead, offset, None if is_free else grid)
        if poses and grip.handle and grip.handle.does == "turn":
            return handling.swung(poses, grip.start, pointer.at, pointer.alt)
        if poses and grip.handle and grip.handle.does == "size":
            return handling.pulled(poses, grip.handle.on_frame, offset, grid.cell, is_free)
        return {}

    def release(self, pointer: Pointer) -> None:
        """Finish what the press began: a drag, a box, or a click on a button or a picture."""
        self.move(pointer)
        grip = self._grip
        if grip is None:
            return
        self._drop_grip()
        if grip.poses:
            self._live.do(pose_cutouts, grip.poses, grip.verb)
        elif grip.handle:
            if grip.handle.does in ("raise", "lower"):
                self._bar.run(grip.handle.does)
        elif grip.dragging:
            self.selection.select([*self.selection.ids, *self._inside(grip.box)])
        elif grip.lead and grip.was_selected:
            self._select_beneath(grip.lead, grip.start)

    def _inside(self, box: QRectF) -> list[int]:
        cutouts = cutouts_on(self._live.campaign, self._focus.scene_id)
        return [c.id for c in cutouts if not c.locked and box.contains(rect_of(c.pose.box))]

    def _select_beneath(self, clicked: int, at: Point) -> None:
        """Select the picture that was clicked alone or, if it was alone, the next one down."""
        here = self._free_at(at)
        if len(self.selection.ids) == 1 and clicked in here:
            clicked = here[(here.index(clicked) + 1) % len(here)]
        self.selection.select([clicked])

    def right_click(self, pointer: Pointer) -> None:
        """Open the menu of the picture there, even a locked one, or else the select tool's."""
        here = [each.id for each in self._at(pointer.at)]
        if not here or self._view.pieces.at(QPointF(*pointer.at)):
            self._leave()
            self._view.tool.right_click(pointer)
            return
        if set(here).isdisjoint(self.selection.ids):
            self.selection.select(here[:1])
        self._bar.open_menu()

    def _at(self, at: Point) -> list[Cutout]:
        return cutouts_at(self._live.campaign, self._focus.scene_id, at)

    def _free_at(self, at: Point) -> list[int]:
        return [each.id for each in self._at(at) if not each.locked]

    # The keys

    def key(self, key: Qt.Key) -> bool:
        """Act on the arrows, Tab, the menu key or Esc. Return whether the key was used."""
        selection = self.selection
        if key == Qt.Key.Key_Escape and self._grip:
            self._drop_grip()
        elif key == Qt.Key.Key_Escape:
            self._leave()
        elif key in ARROWS and selection.ids:
            is_fine = QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
            step = self.scene_sight.scene.grid.cell * (_FINE_STEP if is_fine else _STEP)
            offset = ARROWS[key][0] * step, ARROWS[key][1] * step
            poses = handling.dragged(selection.poses, selection.ids[0], offset, None)
            self._live.do(pose_cutouts, poses)
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._select_next(forward=key == Qt.Key.Key_Tab)
        elif key == Qt.Key.Key_Menu and selection.ids:
            self._bar.open_menu()
        else:
            return False
        return True

    def _select_next(self, forward: bool) -> None:
        cutouts = self._live.campaign.find(Cutout, scene_id=self._focus.scene_id)
        ids = [each.id for each in (cutouts if forward else reversed(cutouts))]
        if ids:
            place = ids.index(self.selection.ids[-1]) + 1 if self.selection.ids else 0
            self.selection.select([ids[place % len(ids)]])
            self._view.bring_into_view(self.selection.cutouts[0].pose.at)

    def cancel(self) -> None:
        self._drop_grip()
        self.selection.clear()

    def _drop_grip(self) -> None:
        if self._grip:
            self._grip = None
            self._view.preview_poses({})
            self._view.viewport().update()

    # Drawing

    @property
    def _poses(self) -> handling.Poses:
        """The selected pictures' poses, as they are drawn now."""
        return {**self.selection.poses, **(self._grip.poses if self._grip else {})}

    @property
    def handles(self) -> list[Handle]:
        poses = self._poses
        if not poses or any(each.locked for each in self.selection.cutouts):
            return []
        to_screen = self._view.viewportTransform()
        return cutout_handles.handles_of(handling.frame_of(poses), to_screen, len(poses) == 1)

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        point = self._view.viewportTransform().map(QPointF(*pointer.at))
        return cutout_handles.handle_at(self.handles, point)

    def _repaint(self) -> None:
        """Have the part of the map drawn again on which the frame or the box is."""
        if poses := self._poses:
            self._view.update_around(rect_of(handling.frame_of(poses).box), _DECOR)
        if self._grip and not self._grip.box.isNull():
            self._view.update_around(self._grip.box, 3)

    def paint(self, painter: QPainter) -> None:
        """Draw the box, each selected picture's outline, the handles, and a drag's figures."""
        grip = self._grip
        if grip and not grip.box.isNull():
            outline(painter, theme.TEXT)
            painter.drawRect(grip.box)
        poses = self._poses
        to_screen = self._view.viewportTransform()
        painter.save()
        painter.resetTransform()
        for cutout in self.selection.cutouts:
            cutout_handles.paint_outline(painter, poses[cutout.id], to_screen, cutout.locked)
        if grip and grip.poses and grip.handle:
            frame = handling.frame_of(poses)
            across, down = self.scene_sight.scene.grid.in_cells((frame.width, frame.height))
            is_turned = grip.handle.does == "turn"
            text = f"{next(iter(poses.values())).angle:.0f}°"
            text = text if is_turned else f"{round(across, 2):g} × {round(down, 2):g}"
            cutout_handles.paint_readout(painter, to_screen.mapRect(rect_of(frame.box)), text)
        if not (grip and grip.poses and grip.lead):
            cutout_handles.paint_handles(painter, self.handles, self._view.devicePixelRatioF())
        painter.restore()
