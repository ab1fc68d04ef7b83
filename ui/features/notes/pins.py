"""Notes' pins on the GM's map: a click opens one, and a drag moves it."""

import math
from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QCursor, QPainter
from PySide6.QtWidgets import QApplication

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Pointer, Tool
from ui.kit.widgets import passing_menu
from ui.render.pin_art import PIN_RADIUS, paint_pin
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations import notes
from vtt.records import Note, Pin
from vtt.store.editing import Notice


class Pins(Tool):
    def __init__(self, table: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        self._table = table
        self._focus = focus
        self._canvas = canvas
        self._held: Pin | None = None
        self._to: Point | None = None
        canvas.over_tools.insert(0, self)
        canvas.drops.note_dropped.connect(self._drop)
        table.changed.connect(self._follow)

    def grabs(self, pointer: Pointer) -> bool:
        """Other tools work through pins, and a token that stands on one comes first."""
        free = self._canvas.tool.takes_arrows and not self._canvas.pieces.at(QPointF(*pointer.at))
        return free and self._at(pointer.at) is not None

    def tip_at(self, at: Point) -> str:
        return self._note(pin).name if (pin := self._at(at)) else ""

    def press(self, pointer: Pointer) -> None:
        self._held = self._at(pointer.at)

    def move(self, pointer: Pointer) -> None:
        if pin := self._held:
            far = math.dist((pin.x, pin.y), pointer.at) * self._canvas.zoom
            if self._to or far > PIN_RADIUS + QApplication.startDragDistance() / 2:
                self._to = pointer.at
                self._canvas.viewport().update()

    def release(self, pointer: Pointer) -> None:
        pin = self._held
        to = self._to
        self._held = None
        self._to = None
        if pin and to:
            self._table.do(notes.move_pin, pin.id, to)
        elif pin:
            self._table.do(lambda _: self._focus.open(self._note(pin)))

    def right_click(self, pointer: Pointer) -> None:
        if pin := self._at(pointer.at):
            menu = passing_menu(self._canvas)
            menu.addAction("Open the note", partial(self._focus.open, self._note(pin)))
            menu.addAction("Remove the pin", partial(self._table.do, notes.remove_pins, pin.id))
            menu.popup(QCursor.pos())

    def paint(self, painter: QPainter) -> None:
        for pin in self._pins:
            at = self._to if self._to and pin is self._held else (pin.x, pin.y)
            paint_pin(painter, QPointF(self._canvas.on_screen(at)), self._note(pin).name)

    @property
    def _pins(self) -> tuple[Pin, ...]:
        return self._table.campaign.find(Pin, scene_id=self._focus.scene_id)

    def _note(self, pin: Pin) -> Note:
        return self._table.campaign.get(Note, pin.note_id)

    def _at(self, at: Point) -> Pin | None:
        reach = (PIN_RADIUS + 1) / self._canvas.zoom
        near = (p for p in self._pins[::-1] if max(abs(p.x - at[0]), abs(p.y - at[1])) <= reach)
        return next(near, None)

    def _drop(self, note_id: int, position: QPointF) -> None:
        if scene := self._focus.scene:
            self._table.do(notes.pin_note, note_id, scene.id, self._canvas.spot(position))

    def _follow(self, notice: Notice) -> None:
        if notice.touches(Pin, Note):
            self._canvas.viewport().update()
