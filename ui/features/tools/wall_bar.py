"""The options of both wall tools: the kind of wall, its ways, and the gaps between walls."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal, SignalInstance
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QPushButton, QWidget

from rules.numbers import plural
from ui.canvas.gm_canvas import GmCanvas
from ui.kit import theme
from ui.kit.pickers import Picker
from ui.kit.widgets import button, column, row
from ui.render.wall_art import LOOKS
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations.walls import close_gaps
from vtt.records.scenes import Wall, WallKind
from vtt.sight.walls import DOORS

KINDS: dict[WallKind, tuple[str, str]] = {
    "wall": ("Wall", "Stops sight and movement"),
    "door": ("Door", "Draw it along a wall to put it in that wall"),
    "secret_door": ("Secret", "A door that the players take for wall while it is closed"),
    "window": ("Window", "Stops movement, and is drawn for the players"),
    "curtain": ("Sight only", "Such as a curtain or a hedge"),
    "fence": ("Movement only", "Such as a fence or a chasm"),
    "terrain": ("Terrain", "Stops movement. One is seen past and two are not: ring a boulder"),
    "foliage": ("Foliage", "Stops no movement. One is seen past and two are not: ring a thicket"),
}


class WallBar(QWidget):
    """The bar that picks the kind of wall, and counts, visits and closes gaps between walls."""

    picked = Signal(str)
    see_through_set = Signal(bool)
    one_way_set = Signal(bool)
    flip_wanted = Signal()

    def __init__(self, live: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._shown_gap = -1
        self._kinds = kind_picker(list(KINDS))
        self._kinds.changed.connect(lambda: self.picked.emit(self.kind))
        self.see_through = _switch(
            "See-through", "A door that stops no sight, such as a gate", self.see_through_set
        )
        self.one_way = _switch(
            "One-way", "Stops nothing that goes the way of its arrows  (9)", self.one_way_set
        )
        self.flip = button("Flip", self.flip_wanted.emit, "option", "Turn the arrows round  (0)")
        self.flip.hide()
        self.next_gap = button("", self._go_to_gap, "option", "Go to the next one")
        self.next_gap.setIcon(theme.icon("alert-circle-outline", theme.BAD))
        self.next_gap.setAccessibleName("Go to the next gap")
        self._close_button = button("Close them", self._close_gaps, "option")
        ways = self.see_through, self.one_way, self.flip
        second_row = row(*ways, None, self.next_gap, self._close_button, spacing=4)
        self.setLayout(column(self._kinds, second_row, spacing=4))
        live.walls_changed.connect(self._count_gaps)
        focus.scene_changed.connect(self._count_gaps)

    @property
    def gaps(self) -> list[tuple[Point, Point]]:
        scene_id = self._focus.scene_id
        return [] if scene_id is None else self._live.campaign.sight(scene_id).gaps

    @property
    def kind(self) -> WallKind:
        return self._kinds.value

    def display(self, selected: Sequence[Wall]) -> None:
        """Set the switches to what some walls are, without emitting anything."""
        doors = [wall for wall in selected if wall.kind in DOORS]
        self.see_through.setChecked(bool(doors) and all(door.see_through for door in doors))
        self.one_way.setChecked(bool(selected) and all(wall.one_way for wall in selected))
        self.flip.setVisible(any(wall.one_way for wall in selected))

    def pick_by_key(self, key: Qt.Key) -> bool:
        """Press the button that a digit stands for. Return whether the key was such a digit."""
        if pressed := {Qt.Key.Key_9: self.one_way, Qt.Key.Key_0: self.flip}.get(key):
            pressed.click()
            return True
        place = key - Qt.Key.Key_1
        if not 0 <= place < len(KINDS):
            return False
        self._kinds.pick(list(KINDS)[place])
        return True

    def paint_gaps(self, painter: QPainter) -> None:
        """Ring each gap in red."""
        pen = QPen(QColor(theme.BAD), 2.5)
        pen.setCosmetic(True)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        radius = 12 / self._canvas.zoom
        for start, end in self.gaps:
            painter.drawEllipse((QPointF(*start) + QPointF(*end)) / 2, radius, radius)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self._count_gaps()

    def _count_gaps(self) -> None:
        if not self.isHidden():
            self.next_gap.setText(plural(len(self.gaps), "gap"))
            for each in (self.next_gap, self._close_button):
                each.setVisible(bool(self.gaps))
            self._canvas.viewport().update()

    def _go_to_gap(self) -> None:
        if gaps := self.gaps:
            self._shown_gap = (self._shown_gap + 1) % len(gaps)
            cell = self._focus.scene.grid.cell if self._focus.scene else 100
            x, y = gaps[self._shown_gap][0]
            self._canvas.frame(QRectF(x - 3 * cell, y - 3 * cell, 6 * cell, 6 * cell))

    def _close_gaps(self) -> None:
        if self._focus.scene_id is not None:
            self._live.do(close_gaps, self._focus.scene_id)


def kind_picker(kinds: Sequence[WallKind]) -> Picker[WallKind]:
    """Return a row of chips for some kinds of wall, each with its line and its key."""
    picker = Picker(
        {kind: KINDS[kind][0] for kind in kinds},
        {kind: f"{KINDS[kind][1]}  ({key})" for key, kind in enumerate(KINDS, 1)},
    )
    for kind, chip in picker.chips.items():
        chip.setIcon(_line_icon(kind))
    return picker


def _switch(text: str, hint: str, switched: SignalInstance) -> QPushButton:
    """Return a button that stays down, and tells of each click."""
    switch = button(text, lambda: switched.emit(switch.isChecked()), "option", hint)
    switch.setCheckable(True)
    return switch


def _line_icon(kind: WallKind) -> QIcon:
    """Return an icon of the line that this kind of wall is drawn with."""
    color, line, share, _ = LOOKS[kind]
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setPen(QPen(QColor(color), 7 * share, line, Qt.PenCapStyle.FlatCap))
        painter.drawLine(0, 16, 32, 16)
    return QIcon(pixmap)
