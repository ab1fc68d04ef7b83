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
from vtt.records.notes import Note, Pin
from vtt.store.editing import Notice


class Pins(Tool):
    """The layer over the other tools that draws pins, and takes clicks and drags on them."""

    def __init__(self, live: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._held: Pin | None = None
        self._dragged_to: Point | None = None
        canvas.over_tools.insert(0, self)
        canvas.drops.note_dropped.connect(self._pin_dropped_note)
        live.changed.connect(self._repaint_if_changed)

    def grabs(self, pointer: Pointer) -> bool:
        """Return whether a press here is for a pin.

        Other tools work through pins, and a token that stands on one comes first.
        """
        free = self._canvas.tool.takes_arrows and not self._canvas.pieces.at(QPointF(*pointer.at))
        return free and self._pin_at(pointer.at) is not None

    def tip_at(self, at: Point) -> str:
        """Return the name of the note that is pinned at a point, or ""."""
        pin = self._pin_at(at)
        return self._note(pin).name if pin else ""

    def press(self, pointer: Pointer) -> None:
        self._held = self._pin_at(pointer.at)

    def move(self, pointer: Pointer) -> None:
        if pin := self._held:
            far = math.dist((pin.x, pin.y), pointer.at) * self._canvas.zoom
            if self._dragged_to or far > PIN_RADIUS + QApplication.startDragDistance() / 2:
                self._dragged_to = pointer.at
                self._canvas.viewport().update()

    def release(self, pointer: Pointer) -> None:
        """Move the pin that was dragged, or open the note of one that was clicked."""
        pin = self._held
        to = self._dragged_to
        self._held = None
        self._dragged_to = None
        if pin and to:
            self._live.do(notes.move_pin, pin.id, to)
        elif pin:
            self._live.do(lambda _: self._focus.open(self._note(pin)))

    def right_click(self, pointer: Pointer) -> None:
        if pin := self._pin_at(pointer.at):
            menu = passing_menu(self._canvas)
            menu.addAction("Open the note", partial(self._focus.open, self._note(pin)))
            menu.addAction("Remove the pin", partial(self._live.do, notes.remove_pins, pin.id))
            menu.popup(QCursor.pos())

    def paint(self, painter: QPainter) -> None:
        for pin in self._pins:
            at = self._dragged_to if self._dragged_to and pin is self._held else (pin.x, pin.y)
            paint_pin(painter, QPointF(self._canvas.on_screen(at)), self._note(pin).name)

    @property
    def _pins(self) -> tuple[Pin, ...]:
        return self._live.campaign.find(Pin, scene_id=self._focus.scene_id)

    def _note(self, pin: Pin) -> Note:
        return self._live.campaign.get(Note, pin.note_id)

    def _pin_at(self, at: Point) -> Pin | None:
        """Return the topmost pin at a point of the map."""
        reach = (PIN_RADIUS + 1) / self._canvas.zoom
        for pin in reversed(self._pins):
            if max(abs(pin.x - at[0]), abs(pin.y - at[1])) <= reach:
                return pin
        return None

    def _pin_dropped_note(self, note_id: int, position: QPointF) -> None:
        if scene := self._focus.scene:
            self._live.do(notes.pin_note, note_id, scene.id, self._canvas.spot(position))

    def _repaint_if_changed(self, notice: Notice) -> None:
        if notice.touches(Pin, Note):
            self._canvas.viewport().update()
