"""Selecting and moving tokens."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from ui.canvas.map_view import MapView
from ui.focus import Aim, Focus
from ui.kit import theme
from ui.table import Table
from ui.tools.tool import Pointer, Tool, outline
from vtt.grid import Point
from vtt.operations.tokens import move_tokens
from vtt.view import Piece

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class SelectTool(Tool):
    hint = "Drag to move · Alt ignores the grid · Right-drag pans · Point and press T to target"

    def __init__(self, table: Table, focus: Focus, view: MapView) -> None:
        self._table, self._focus, self._view = table, focus, view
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
        if piece and pointer.shift:
            others = [each for each in focus.selected if each != piece.id]
            focus.select(others if piece.id in focus.selected else [*others, piece.id])
            return
        if piece is None or piece.id not in focus.selected:
            focus.select([piece.id] if piece else focus.selected if pointer.shift else [])
        self._start, self._held = pointer.at, piece

    def move(self, pointer: Pointer) -> None:
        if self._start is None or (scene := self._focus.scene) is None:
            return
        travelled = math.dist(self._start, pointer.at) * self._view.zoom
        self._dragging = self._dragging or travelled >= QApplication.startDragDistance() / 2
        if not self._dragging:
            return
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
            for token_id, place in places.items():
                self._view.pieces.preview(token_id, place)

    def release(self, pointer: Pointer) -> None:
        self.move(pointer)
        held, dragged, places, box = self._held, self._dragging, self._places, self._box
        self.cancel()
        if box is not None:
            inside = [token.id for token in self._focus.tokens if box.contains(QPointF(*token.at))]
            self._focus.select([*self._focus.selected, *inside])
        elif places:
            self._move(places)
        elif held and not dragged and held.id in self._focus.selected:
            self._focus.select([held.id])

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)
        if self._held:
            self._focus.sheet_wanted.emit(False)

    def cancel(self) -> None:
        for token_id in self._places:
            self._view.pieces.preview(token_id, None)
        if self._box is not None:
            self._view.viewport().update()
        self._start = self._held = self._box = None
        self._dragging, self._places = False, {}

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
            grid = focus.scene.grid
            places = {
                token.id: grid.step(token.at, *_ARROWS[key]) for token in focus.selected_tokens
            }
            self._move(places)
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

    def _move(self, places: dict[int, Point]) -> None:
        if objections := self._table.do(move_tokens, places):
            self._table.refused.emit(f"{' '.join(objections)} Ctrl+Z takes the move back.")

    def paint(self, painter: QPainter) -> None:
        if self._box is not None:
            outline(painter, theme.TEXT)
            painter.drawRect(self._box)
