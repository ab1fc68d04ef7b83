"""The options of the tracing tool: what to do with a preview, or else what to put in a leak."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from rules.numbers import plural
from ui.canvas.gm_canvas import GmCanvas
from ui.features.tools.trace_preview import TracePreview
from ui.features.tools.wall_bar import KINDS, kind_picker
from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.widgets import Label, button, column, row
from ui.state.focus import Focus
from vtt.records.scenes import WallKind
from vtt.text.key_names import native_keys

_FILLINGS: tuple[WallKind, ...] = ("wall", "door", "secret_door", "window")


class TraceBar(QWidget):
    """The bar that says how a trace stands, and tightens, accepts or discards it."""

    accept_wanted = Signal()

    def __init__(
        self, preview: TracePreview, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._commands = commands
        self._preview = preview
        self._focus = focus
        self._canvas = canvas
        self._shown_leak = -1
        self.status = Label()
        self.next_leak = button("", self._go_to_leak, "option", "Go to the next one")
        self.next_leak.setIcon(theme.icon("alert-circle-outline", theme.BAD))
        self.next_leak.setAccessibleName("Go to the next leak")
        less = "Trace less from the last drag  (9)"
        more = "Trace more from the last drag  (0)"
        self._tighter = button("Tighter", partial(preview.tighten, 1), "option", less)
        self._looser = button("Looser", partial(preview.tighten, -1), "option", more)
        undo = button("Undo", partial(preview.undo, True), "option", native_keys("Ctrl+Z"))
        discard = button("Discard", preview.clear, "option", "Esc")
        self._accept = button("Accept", self.accept_wanted.emit, "primary", native_keys("Enter"))
        self._of_preview = QWidget()
        self._of_preview.setLayout(
            row(self._tighter, self._looser, undo, discard, None, self._accept, spacing=4)
        )
        self._kinds = kind_picker(_FILLINGS)
        self._kinds.pick("door")
        self._kinds.changed.connect(canvas.viewport().update)
        self._of_leaks = QWidget()
        self._of_leaks.setLayout(row(Label("A click puts in", "muted"), self._kinds, None))
        first_row = row(self.status, None, self.next_leak)
        self.setLayout(column(first_row, self._of_preview, self._of_leaks, spacing=4))
        preview.changed.connect(self._refresh)

    @property
    def kind(self) -> WallKind:
        """What a click puts in."""
        return self._kinds.value

    def press_by_key(self, key: Qt.Key) -> bool:
        """Press the button that a key stands for. Return whether it stands for one."""
        kinds = {Qt.Key.Key_1 + list(KINDS).index(each): each for each in _FILLINGS}
        if key in kinds:
            self._kinds.pick(kinds[key])
        elif key in (Qt.Key.Key_9, Qt.Key.Key_0):
            (self._tighter if key == Qt.Key.Key_9 else self._looser).click()
        else:
            return False
        return True

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self._preview.watch(visible)
        if visible:
            self._canvas.installEventFilter(self)
        else:
            self._canvas.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Give the map's undo and redo keys to the preview, for as long as there is one."""
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        keys = QKeySequence(event.keyCombination())
        back = keys in self._commands["undo"].shortcuts()
        if not (back or keys in self._commands["redo"].shortcuts()):
            return False
        if not (self._preview.instructions or (not back and self._preview.can_redo)):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._preview.undo(back)
        event.accept()
        return True

    def _refresh(self) -> None:
        preview = self._preview
        self.status.setText(self._status())
        self.next_leak.setText(plural(len(preview.leaks), "leak"))
        self.next_leak.setVisible(bool(preview.leaks))
        self._of_leaks.setVisible(not preview.instructions)
        self._of_preview.setVisible(bool(preview.instructions))
        self._tighter.setEnabled(preview.can_tighten(1))
        self._looser.setEnabled(preview.can_tighten(-1))
        self._accept.setEnabled(bool(preview.walls) or preview.is_working)

    def _status(self) -> str:
        preview = self._preview
        if not preview.instructions:
            scene = self._focus.scene
            can_trace = scene and scene.picture
            return "Drag along a bit of wall" if can_trace else "This scene has no picture to trace"
        if preview.is_working:
            return "Tracing…"
        found = f"{plural(len(preview.walls), 'wall')} from {plural(len(preview.samples), 'drag')}"
        if tightness := preview.samples[-1].tightness if preview.samples else 0:
            found += f", the last {'tighter' if tightness > 0 else 'looser'} by {abs(tightness)}"
        return found

    def _go_to_leak(self) -> None:
        if (leaks := self._preview.leaks) and self._focus.scene:
            self._shown_leak = (self._shown_leak + 1) % len(leaks)
            reach = 5 * self._focus.scene.grid.cell
            x, y = leaks[self._shown_leak][0]
            self._canvas.frame(QRectF(x - reach, y - reach, 2 * reach, 2 * reach))
