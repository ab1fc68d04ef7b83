"""The mouse on the map while a shape is aimed, and the rings on those whom it catches."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool
from ui.features.actions.aiming import Aiming
from ui.kit import theme
from ui.state.focus import Focus
from vtt.geometry.grid import Point

_RING = 0.52  # of a token's width
_REST = 450  # ms that the pointer is still before the card gets out of the shape's way


class AimingTool(Tool):
    """Takes the map from the tool in use for as long as there is a shape. Keys go to the card."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, aiming: Aiming, focus: Focus, canvas: GmCanvas, card: QWidget) -> None:
        self._aiming = aiming
        self._focus = focus
        self._canvas = canvas
        self._card = card
        self._pressed_at: Point | None = None
        self._ringed = QRectF()
        self.rested = QTimer(card, interval=_REST, singleShot=True)
        aiming.pointer = self._pointer
        aiming.moved.connect(self._follow)

    def _pointer(self) -> Point | None:
        """Return where the pointer is on the map, even if a menu has only just uncovered that."""
        position = self._canvas.pointer
        viewport = self._canvas.viewport()
        window = viewport.window()
        if position is None and window.childAt(window.mapFromGlobal(QCursor.pos())) is viewport:
            position = QPointF(viewport.mapFromGlobal(QCursor.pos()))
        return None if position is None else self._canvas.spot(position)

    def _follow(self) -> None:
        """Take the map or give it back, and repaint the rings."""
        is_aimed = self._aiming.shape is not None
        if is_aimed != (self._canvas.borrower is self):
            self._pressed_at = None
            self._canvas.lend_to(self if is_aimed else None, self._card)
        ringed = QRectF()
        for box, _ in self._rings():
            ringed |= box
        self._canvas.update_around(ringed | self._ringed, 5)
        self._ringed = ringed

    def press(self, pointer: Pointer) -> None:
        """Place the shape. Where it cannot be laid, name whoever is clicked, or let them off."""
        if self._aiming.can_be_laid:
            self._pressed_at = pointer.at
            self._aiming.place(pointer.at, pointer.alt)
        elif piece := self._canvas.pieces.at(QPointF(*pointer.at)):
            (token,) = (each for each in self._focus.tokens if each.id == piece.id)
            self._aiming.toggle(token.character_id)

    def move(self, pointer: Pointer) -> None:
        """Lead the shape. A drag moves one that is placed, or turns it if it can be turned."""
        aiming = self._aiming
        scene = self._focus.scene
        if self._pressed_at is None:
            aiming.hover(pointer.at, pointer.alt)
            self.rested.start()
        elif not (aiming.shape and aiming.shape.can_be_turned):
            aiming.place(pointer.at, pointer.alt)
        elif scene and math.dist(self._pressed_at, pointer.at) > scene.grid.cell / 2:
            aiming.turn_towards(pointer.at, pointer.alt)

    def release(self, pointer: Pointer) -> None:
        if self._pressed_at:
            self._pressed_at = None
            self._aiming.settled.emit()

    def leave(self) -> None:
        self.rested.stop()  # the pointer may be on its way to the card

    def paint(self, painter: QPainter) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for box, color in self._rings():
            for pen in (QPen(QColor(0, 0, 0, 170), 5), QPen(QColor(color), 2.5)):
                pen.setCosmetic(True)
                painter.setPen(pen)
                painter.drawEllipse(box)

    def _rings(self) -> list[tuple[QRectF, str]]:
        """Return the box and the colour of each victim's ring."""
        scene = self._focus.scene
        rings = []
        for token in filter(None, map(self._focus.token_of, self._aiming.victims)):
            radius = scene.grid.cell * token.size * _RING if scene else 0
            box = QRectF(token.x - radius, token.y - radius, 2 * radius, 2 * radius)
            is_friend = self._aiming.is_friend(token.character_id)
            rings.append((box, theme.FRIEND if is_friend else theme.GLOW))
        return rings
