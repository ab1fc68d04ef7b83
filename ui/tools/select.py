"""Selecting and moving tokens."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Aim, Focus
from ui.kit import theme
from ui.table import Table
from ui.tools.doors import door_at, open_door_menu
from ui.tools.tool import MapTool, Pointer, outline
from vtt.grid import Point
from vtt.operations.tokens import move_tokens, step_tokens
from vtt.operations.walls import swing_door
from vtt.records import Token, Wall
from vtt.seen import in_view, is_seen
from vtt.surroundings import show_length
from vtt.view import Mark, Piece

_LONGEST_TRAIL = 150
_LONG_PRESS = 550  # ms
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class SelectTool(MapTool):
    hint = "Drag to move · Right-drag pans · A long press pings · Point and press T to target"

    def __init__(
        self, table: Table, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(table, focus, view, leave)
        self._trail: list[Point] = []  # where the drag has been, as steps from its start
        self._door: Wall | None = None
        self._long_press = QTimer(view, interval=_LONG_PRESS, singleShot=True)
        self._long_press.timeout.connect(self._ping_here)
        self._start: Point | None = None
        self._held: Piece | None = None
        self._dragging = False
        self._places: dict[int, Point] = {}
        self._box: QRectF | None = None

    def press(self, pointer: Pointer) -> None:
        focus, piece = self._focus, self._view.pieces.at(QPointF(*pointer.at))
        if piece and focus.aim and focus.aim.target is None and self._takes_target(focus.aim):
            actor = focus.token_of(focus.aim.actor)
            piece = self._view.pieces.at(QPointF(*pointer.at), actor.id if actor else None) or piece
            target = next(token.character_id for token in focus.tokens if token.id == piece.id)
            focus.take_aim(replace(focus.aim, target=target))
            return
        focus.take_aim(None)
        if door := self._door_at(pointer):
            self._start, self._door = pointer.at, door
            return
        if piece and pointer.shift:
            others = [each for each in focus.selected if each != piece.id]
            focus.select(others if piece.id in focus.selected else [*others, piece.id])
            return
        if piece is None or piece.id not in focus.selected:
            focus.select([piece.id] if piece else focus.selected if pointer.shift else [])
        self._start, self._held = pointer.at, piece
        self._long_press.start()

    def move(self, pointer: Pointer) -> None:
        scene = self.lookout.scene
        if self._start is None:
            hand = Qt.CursorShape.PointingHandCursor
            self._view.viewport().setCursor(hand if self._door_at(pointer) else self.cursor)
            return
        travelled = math.dist(self._start, pointer.at) * self._view.zoom
        self._dragging = self._dragging or travelled >= QApplication.startDragDistance() / 2
        if not self._dragging:
            return
        self._long_press.stop()
        if self._held is None:
            self._box = QRectF(QPointF(*self._start), QPointF(*pointer.at)).normalized()
            self._view.viewport().update()
            return
        (x, y), (grip_x, grip_y) = self._held.at, self._start
        to = x + pointer.at[0] - grip_x, y + pointer.at[1] - grip_y
        to = to if pointer.alt else scene.grid.snap(to, self._held.size)
        # The others keep their places around the one that is held.
        places = {t.id: (to[0] + (t.x - x), to[1] + (t.y - y)) for t in self._focus.selected_tokens}
        if all(map(scene.holds, places.values())):
            self._places = {} if math.dist(to, (x, y)) < 1e-6 else places
            self._view.preview_places(self._places)
            self._show_path(self._held, to)
            self._extend_trail(scene.grid.snap(to, self._held.size), self._held.at)

    def _ping_here(self) -> None:
        if self._start is not None and self._focus.scene:
            self.ping(self._start)

    def _show_path(self, piece: Piece, to: Point) -> None:
        """The players' is not shown where it would tell them where in the dark an enemy goes."""
        campaign, scene = self._table.campaign, self.lookout.scene
        public = is_seen(campaign, campaign.get(Token, piece.id)) and (
            piece.look.side == "party" or bool(in_view(campaign, scene.id, np.array([to]))[0])
        )
        label = show_length(campaign, scene.id, round(scene.grid.distance(piece.at, to)))
        self._focus.marks.put(
            "path", Mark("path", piece.at, to, public, label) if self._places else None
        )

    def _extend_trail(self, at: Point, start: Point) -> None:
        """Going back over it takes that stretch back."""
        step = at[0] - start[0], at[1] - start[1]
        if step in self._trail:
            del self._trail[self._trail.index(step) :]
        self._trail.append(step)

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        held, dragged, places, box = self._held, self._dragging, self._places, self._box
        door, trail = self._door, self._trail[:: len(self._trail) // _LONGEST_TRAIL + 1]
        self.cancel()
        if box is not None:
            inside = [token.id for token in self._focus.tokens if box.contains(QPointF(*token.at))]
            self._focus.select([*self._focus.selected, *inside])
        elif door:
            self._table.do(swing_door, door.id)
        elif places:
            self._warn(self._table.do(move_tokens, places, trail))
        elif held and not dragged and held.id in self._focus.selected:
            self._focus.select([held.id])

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)
        if self._held:
            self._focus.sheet_wanted.emit(False)

    def right_click(self, pointer: Pointer) -> None:
        self.cancel()
        if door := self._door_at(pointer):
            open_door_menu(self._table, door, self._view)
        elif piece := self._view.pieces.at(QPointF(*pointer.at)):
            self._focus.token_menu_wanted.emit(piece.id)

    def _door_at(self, pointer: Pointer) -> Wall | None:
        """A token at a door must not take the door's button, nor the door the token's middle."""
        door = door_at(self.lookout, pointer.at, self._view.zoom)
        piece = door and self._view.pieces.at(QPointF(*pointer.at))
        near = (
            piece
            and math.dist(piece.at, pointer.at) < 0.35 * piece.size * self.lookout.scene.grid.cell
        )
        return None if near else door

    def cancel(self) -> None:
        self._long_press.stop()
        self._focus.marks.put("path", None)
        self._view.preview_places({})
        if self._box is not None:
            self._view.viewport().update()
        self._start = self._held = self._box = self._door = None
        self._dragging, self._places, self._trail = False, {}, []

    def key(self, key: Qt.Key) -> bool:
        focus = self._focus
        if key == Qt.Key.Key_Escape:
            if self._start is not None:
                self.cancel()
            elif focus.aim:
                focus.take_aim(None)
            else:
                focus.select([])
        elif key in _ARROWS and focus.selected and focus.scene and self._start is None:
            self._warn(self._table.do(step_tokens, focus.selected, *_ARROWS[key]))
            focus.token_wanted.emit(focus.selected[-1])
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and focus.tokens:
            ids = [token.id for token in focus.tokens][:: 1 if key == Qt.Key.Key_Tab else -1]
            place = ids.index(focus.selected[-1]) + 1 if focus.selected else 0
            focus.select([ids[place % len(ids)]])
            focus.token_wanted.emit(focus.selected[0])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and focus.selected:
            focus.sheet_wanted.emit(False)
        elif key == Qt.Key.Key_Menu and focus.selected:
            focus.token_menu_wanted.emit(focus.selected[-1])
        else:
            return False
        return True

    def _takes_target(self, aim: Aim) -> bool:
        action = self._table.campaign.game.system.actions.get(aim.action or "")
        return action is None or action.target != "none"

    def _warn(self, objections: list[str] | None) -> None:
        if objections:
            self._table.refused.emit(f"{' '.join(objections)} Ctrl+Z takes the move back.")

    def paint(self, painter: QPainter) -> None:
        if self._box is not None:
            outline(painter, theme.TEXT)
            painter.drawRect(self._box)
