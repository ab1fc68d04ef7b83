"""A map that hands the mouse and the keys to a tool."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from ui.canvas.key_cursor import KeyCursor
from ui.canvas.map_view import MapView
from ui.canvas.tool import Pointer, Tool
from ui.kit.keys import is_key
from ui.kit.widgets import tip
from ui.render.map_pictures import MapArt
from vtt.drawables.gm import GmTokenView
from vtt.geometry.grid import Point


class ToolView(MapView):
    """Routes input to the tool in use, or to one of the `over_tools` that grabs it."""

    def __init__(self, art: MapArt) -> None:
        super().__init__(art)
        self.tool = Tool()
        self.pointer: QPointF | None = None  # in the viewport
        self.scene_id: int | None = None
        self._space_held = False
        self.over_tools: list[Tool] = []  # are offered each press first
        self.borrower: Tool | None = None  # has the mouse for a while, in place of all of those
        self._pressed: Tool | None = None
        self._key_cursor = KeyCursor(self)
        self.viewport().setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def lend_to(self, borrower: Tool | None, keys: QWidget) -> None:
        """Give the mouse to a tool and the keyboard to a widget, or with None take both back."""
        self.borrower = borrower
        self._pressed = None
        self.setFocusProxy(keys if borrower else None)  # type: ignore[arg-type]
        self.viewport().setCursor((borrower or self.tool).cursor)
        self.viewport().update()

    def pointed_at(self, rather_than: int | None = None) -> GmTokenView | None:
        """Return the token under the mouse, preferring any other to `rather_than`."""
        if self.pointer is None:
            return None
        return self.pieces.at(self.in_scene(self.pointer), rather_than)

    def spot(self, position: QPointF | None = None) -> Point:
        """Return the point of the scene at that position in the viewport, or else in its middle."""
        at = self.in_scene(position or QRectF(self.viewport().rect()).center())
        return at.x(), at.y()

    def starts_pan(self, event: QMouseEvent) -> bool:
        return event.button() != Qt.MouseButton.LeftButton or self._space_held

    def clicked_without_panning(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton and self.scene_id is not None:
            pointer = self._track_pointer(event)
            self._tool_at(pointer).right_click(pointer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = self._track_pointer(event)
        super().mousePressEvent(event)
        if not self.panning and self.scene_id is not None:
            self._pressed = self._tool_at(pointer)
            self._pressed.press(pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.starts_pan(event):
            self.mousePressEvent(event)
        elif self.scene_id is not None:
            pointer = self._track_pointer(event)
            self._pressed = self._tool_at(pointer)
            self._pressed.double_click(pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        pointer = self._track_pointer(event)
        if not self.panning and self.scene_id is not None:
            self._active_tool.move(pointer)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.scene_id is not None:
            held = self._active_tool
            self._pressed = None
            held.release(self._track_pointer(event))

    def drop_press(self) -> None:
        super().drop_press()
        if self._pressed:
            self._pressed.cancel()
            self._pressed = None
            self.viewport().update()

    def _tool_at(self, pointer: Pointer) -> Tool:
        grabbing = (each for each in self.over_tools if each.grabs(pointer))
        return self.borrower or next(grabbing, self.tool)

    @property
    def _active_tool(self) -> Tool:
        if self._pressed and self._pressed in self.over_tools:
            return self._pressed
        return self.borrower or self.tool

    def _track_pointer(self, event: QMouseEvent) -> Pointer:
        """Note where the mouse is, and return that as a tool takes it."""
        self.pointer = event.position()
        self._key_cursor.hide()
        at = self.in_scene(event.position())
        keys = event.modifiers()
        return Pointer(
            (at.x(), at.y()),
            shift=bool(keys & Qt.KeyboardModifier.ShiftModifier),
            alt=bool(keys & Qt.KeyboardModifier.AltModifier),
            ctrl=bool(keys & Qt.KeyboardModifier.ControlModifier),
        )

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.pointer = None
            (self.borrower or self.tool).leave()
        elif isinstance(event, QHelpEvent):
            piece = self.pointed_at()
            tools_tip = "".join(
                each.tip_at(self.spot(QPointF(event.pos()))) for each in self.over_tools
            )
            QToolTip.showText(
                event.globalPos(), tip(piece.look.caption if piece else tools_tip), self
            )
            return True
        return super().viewportEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return False  # Tab goes through the tokens; F6 leaves the map

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        space = event.key() == Qt.Key.Key_Space
        if self.scene_id is None:
            event.ignore()
        elif space and self._pressed:
            self._pressed.add_stop()
        elif is_key(event, "Shift+Return") and self.tool.key(Qt.Key.Key_Menu):
            event.accept()  # few laptops have the menu key
        elif not (self.tool.key(Qt.Key(event.key())) or self._steer_key_cursor(event, down=True)):
            self._space_held |= space
            event.setAccepted(space)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
            self._steer_key_cursor(event, down=False)

    def _steer_key_cursor(self, event: QKeyEvent, down: bool) -> bool:
        return not self.tool.takes_arrows and self._key_cursor.key(event, self.tool, down)
