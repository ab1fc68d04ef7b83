"""Selecting and moving tokens."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from rules.actions.cup import Cup
from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, outline
from ui.features.tools.doors import door_at, open_door_menu
from ui.features.tools.group_drag import GroupDrag
from ui.features.tools.map_tool import MapTool
from ui.kit import theme
from ui.kit.keys import ARROWS, ENTER
from ui.state.focus import Aim, Focus
from ui.state.live_campaign import LiveCampaign
from vtt.drawables.values import TokenView
from vtt.geometry.grid import Point
from vtt.operations.moves import step_tokens
from vtt.operations.walls import swing_door
from vtt.records.characters import Token
from vtt.records.scenes import Wall
from vtt.text.key_names import native_keys

_LONG_PRESS = 550  # ms


class SelectTool(MapTool):
    """The default tool: it selects and moves tokens, picks targets, and opens doors."""

    hint = "Drag to move, Space adds a waypoint · Right-drag pans · Point and press T to target"
    takes_arrows = True

    def __init__(
        self, live: LiveCampaign, focus: Focus, view: GmCanvas, leave: Callable[[], None]
    ) -> None:
        super().__init__(live, focus, view, leave)
        self._drag: GroupDrag | None = None
        self._door: Wall | None = None
        self._long_press = QTimer(view, interval=_LONG_PRESS, singleShot=True)
        self._long_press.timeout.connect(self._ping_here)
        self._start: Point | None = None
        self._held: TokenView | None = None
        self._dragging = False
        self._box: QRectF | None = None

    def press(self, pointer: Pointer) -> None:
        """Pick the open card's target; or else take hold of a door, a token or the floor."""
        focus = self._focus
        piece = self._view.pieces.at(QPointF(*pointer.at))
        if piece and focus.aim and focus.aim.target is None and self._takes_target(focus.aim):
            actor = focus.token_of(focus.aim.actor)
            piece = self._view.pieces.at(QPointF(*pointer.at), actor.id if actor else None) or piece
            target = next(token.character_id for token in focus.tokens if token.id == piece.id)
            focus.take_aim(replace(focus.aim, target=target))
            return
        if piece and focus.aim and focus.give_blow:
            clicked = self._live.campaign.get(Token, piece.id).character_id
            if clicked != focus.aim.actor:
                focus.give_blow(clicked)
                return
        focus.take_aim(None)
        if door := self._door_at(pointer):
            self._start = pointer.at
            self._door = door
            return
        if piece and pointer.shift:
            others = [each for each in focus.selected if each != piece.id]
            focus.select(others if piece.id in focus.selected else [*others, piece.id])
            return
        if piece is None:
            focus.select(focus.selected if pointer.shift else [])
        elif piece.id not in focus.selected:
            focus.select([piece.id])
        # A drag from a locked token draws a box, as from the floor.
        self._start = pointer.at
        self._held = None if piece and piece.trim.locked else piece
        self._long_press.start()

    def move(self, pointer: Pointer) -> None:
        """Drag the held tokens or stretch the box; with no button down, show a hand over doors."""
        scene = self.scene_sight.scene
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
        x, y = self._held.at
        grip_x, grip_y = self._start
        to = x + pointer.at[0] - grip_x, y + pointer.at[1] - grip_y
        if not pointer.alt:
            to = scene.grid.snap(to, self._held.size)
        if scene.holds(to):
            if self._drag is None:
                self._drag = self._begin_drag(self._held)
            if self._drag.lead_to(to, lifted=pointer.ctrl):
                self._view.preview_places(self._drag.places)
                self._focus.marks.put("path", self._drag.mark())

    def _begin_drag(self, held: TokenView) -> GroupDrag:
        campaign = self._live.campaign
        selected = self._focus.selected_tokens
        followers = [each for each in selected if not each.locked and each.id != held.id]
        return GroupDrag(campaign, campaign.get(Token, held.id), followers, self._view.guides.reach)

    def add_stop(self) -> None:
        """Set a waypoint in the drag that is under way."""
        if self._drag:
            self._drag.add_stop()

    def _ping_here(self) -> None:
        if self._start is not None and self._focus.scene:
            self.ping(self._start)

    def release(self, pointer: Pointer) -> None:
        """Finish what the press began: a selection box, a click on a door or token, or a move."""
        self.move(pointer)
        held = self._held
        dragged = self._dragging
        box = self._box
        door = self._door
        drag = self._drag
        self.cancel()
        if box is not None:
            inside = [token.id for token in self._focus.tokens if box.contains(QPointF(*token.at))]
            self._focus.select([*self._focus.selected, *inside])
        elif door:
            self._live.do(swing_door, door.id)
        elif drag:
            if drag.hindrance:
                self._live.said.emit(drag.hindrance)
            if drag.places:
                self._move(drag.drop)
        elif held and not dragged and held.id in self._focus.selected:
            self._focus.select([held.id])

    def double_click(self, pointer: Pointer) -> None:
        self.press(pointer)
        if self._held:
            self._focus.sheet_wanted.emit(False)

    def right_click(self, pointer: Pointer) -> None:
        self.cancel()
        if door := self._door_at(pointer):
            open_door_menu(self._live, door, self._view)
        elif piece := self._view.pieces.at(QPointF(*pointer.at)):
            self._focus.token_menu_wanted.emit(piece.id)
        else:
            self._focus.floor_menu_wanted.emit()

    def _door_at(self, pointer: Pointer) -> Wall | None:
        """Return the door under the pointer, unless that is on the middle of a token.

        A token at a door must not take the door's button, nor the door the token's middle.
        """
        door = door_at(self.scene_sight, pointer.at, self._view.zoom)
        piece = door and self._view.pieces.at(QPointF(*pointer.at))
        if not piece:
            return door
        middle = 0.35 * piece.size * self.scene_sight.scene.grid.cell
        return None if math.dist(piece.at, pointer.at) < middle else door

    def cancel(self) -> None:
        """Drop the press or drag that is under way, and its preview."""
        self._long_press.stop()
        self._focus.marks.put("path", None)
        self._view.preview_places({})
        if self._box is not None:
            self._view.viewport().update()
        self._start = None
        self._held = None
        self._box = None
        self._door = None
        self._drag = None
        self._dragging = False

    def key(self, key: Qt.Key) -> bool:
        """Act on Esc, the arrows, Tab, Enter or the menu key. Return whether the key was used."""
        focus = self._focus
        if key == Qt.Key.Key_Escape:
            if self._start is not None:
                self.cancel()
            elif focus.aim:
                focus.take_aim(None)
            else:
                focus.select([])
        elif key in ARROWS and focus.selected and focus.scene and self._start is None:
            self._move(partial(step_tokens, self._live.campaign, focus.selected, *ARROWS[key]))
            focus.token_wanted.emit(focus.selected[-1])
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and focus.tokens:
            self._select_next(forward=key == Qt.Key.Key_Tab)
        elif key in ENTER and focus.selected:
            focus.sheet_wanted.emit(False)
        elif key == Qt.Key.Key_Menu and focus.selected:
            focus.token_menu_wanted.emit(focus.selected[-1])
        elif key == Qt.Key.Key_Menu:
            focus.floor_menu_wanted.emit()
        else:
            return False
        return True

    def _select_next(self, forward: bool) -> None:
        focus = self._focus
        ids = [token.id for token in focus.tokens]
        if not forward:
            ids.reverse()
        place = ids.index(focus.selected[-1]) + 1 if focus.selected else 0
        focus.select([ids[place % len(ids)]])
        focus.token_wanted.emit(focus.selected[0])

    def _takes_target(self, aim: Aim) -> bool:
        action = self._live.campaign.game.system.actions.get(aim.action or "")
        return action is None or action.target != "none"

    def _move(self, move: Callable[[Cup], list[str]]) -> None:
        self.run_among_zones(lambda cup: self._warn(move(cup)))

    def _warn(self, objections: list[str] | None) -> None:
        if objections:
            self._live.refused.emit(
                f"{' '.join(objections)} {native_keys('Ctrl+Z')} takes the move back."
            )

    def paint(self, painter: QPainter) -> None:
        if self._box is not None:
            outline(painter, theme.TEXT)
            painter.drawRect(self._box)
