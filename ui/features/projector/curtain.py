"""Covers the GM's window while a display mirrors it, since the table may then be reading it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from ui.features.projector import mirroring, submenus
from ui.features.projector.control import Projector
from ui.features.projector.displays import WINDOWED
from ui.features.projector.status import still_on_devices
from ui.kit.commands import Command
from ui.kit.forms import tick
from ui.kit.widgets import Label, button, column, framed, row
from ui.workspace.context import FeatureContext

_ASKING = 1000  # milliseconds between questions to a system that does not tell
_SWITCHING = 10_000  # milliseconds that a system may take to extend the desktop
_WHY = (
    "A second display shows the same as this one. The table would see your whole map, your notes "
    "and every hidden monster, so they are covered."
)
_THEN = "This cover then lifts by itself, and the players’ window opens on their display."


class Curtain(QFrame):
    """The explanation, as large as the window. It takes the keys, and hides the GM's dialogs."""

    def __init__(self, window: QWidget, go_on: Callable[[], None]) -> None:
        super().__init__(window)
        self._window = window
        self._hidden: list[QWidget] = []
        self._had_keyboard: QWidget | None = None
        self.setProperty("role", "card")
        self.never = tick("Do not cover it again on this computer")
        self.go_on = button("Show my screen anyway", go_on)
        self.on_devices = Label(wrap=True)
        words = column(
            Label("Your screen is mirrored", "heading"),
            Label(_WHY, wrap=True),
            Label(mirroring.way_to_extend(), "accent", wrap=True),
            Label(_THEN, "muted", wrap=True),
            self.on_devices,
            row(self.never, None, self.go_on),
            spacing=14,
        )
        middle = framed(words)
        middle.setFixedWidth(560)
        self.setLayout(column(None, row(None, middle, None), None))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for each in (self, self.never, self.go_on, window):
            each.installEventFilter(self)

    def draw(self) -> None:
        self._had_keyboard = self._window.focusWidget()
        self._hidden = [
            each
            for each in self._window.findChildren(QWidget)
            if each.isWindow() and each.isVisible()
        ]
        for each in self._hidden:
            each.close() if each.windowType() == Qt.WindowType.Popup else each.hide()
        self.setGeometry(self._window.rect())
        self.show()
        self.raise_()
        self.setFocus()

    def lift(self) -> None:
        self.hide()
        # Some may have gone since, as a popup has.
        for each in QApplication.allWidgets():
            if each in self._hidden and each.windowType() != Qt.WindowType.Popup:
                each.show()
            if each is self._had_keyboard:
                each.setFocus()
        self.deleteLater()

    def focusNextPrevChild(self, forward: bool) -> bool:
        (self.never if self.go_on.hasFocus() else self.go_on).setFocus()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is not self._window:
            if kind == QEvent.Type.ShortcutOverride:
                event.accept()  # no key may change what the GM cannot see
        elif kind == QEvent.Type.Resize:
            self.setGeometry(self._window.rect())
        elif kind == QEvent.Type.ChildAdded:  # as a card that leaves the map is
            QTimer.singleShot(0, self, self.raise_)
        return False


class MirrorGuard(QObject):
    """Draws the curtain when mirroring begins, from the first frame on, and lifts it at the end."""

    def __init__(self, context: FeatureContext, projector: Projector) -> None:
        super().__init__(context.window)
        self._context = context
        self._projector = projector
        self.curtain: Curtain | None = None
        self._is_waived = False  # until this mirroring ends
        # The mirroring may end a moment before the display is there in its own right.
        self._expecting = QTimer(self, singleShot=True, interval=_SWITCHING)
        self._asking = QTimer(self, interval=_ASKING)
        self._asking.timeout.connect(self.look)
        if mirroring.must_be_asked():
            self._asking.start()
        projector.displays.rearranged.connect(self.look)
        projector.changed.connect(self._tell_of_devices)
        context.window.installEventFilter(self)
        context.events.replacing.connect(self._take_over)
        context.events.closing.connect(self._close)
        context.commands.add(
            Command(
                "mirror_guard",
                "Cover my window while it is mirrored",
                self._toggle,
                checked=lambda: context.preferences.warns_of_mirroring,
                words="duplicate clone extend display",
                menu=submenus.DISPLAY,
            )
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.look()
        return False

    def look(self) -> None:
        window = self._context.window
        if not window.isVisible():
            return
        if not mirroring.is_mirrored(window.screen()):
            self._is_waived = False
            if self.curtain:
                self._lift()
                self._expecting.start()
            if self._expecting.isActive() and self._projector.displays.others:
                self._expecting.stop()
                self._give_players_their_display()
        elif self._is_waived or not self._context.preferences.warns_of_mirroring:
            self._lift()
        elif self.curtain is None:
            self.curtain = Curtain(window, self._go_on)
            self._tell_of_devices()
            self.curtain.draw()

    def _tell_of_devices(self) -> None:
        if self.curtain:
            self.curtain.on_devices.say(still_on_devices(self._projector))

    def _give_players_their_display(self) -> None:
        projector = self._projector
        is_wanted = self._context.preferences.display != WINDOWED
        if is_wanted and projector.displays.window is None:
            projector.open_dark()
            black = ", and is black" if projector.presenter.blackout else ""
            self._context.live.said.emit(f"The players’ window is on their display{black}.")

    def _go_on(self) -> None:
        self._is_waived = True
        if self.curtain and self.curtain.never.isChecked():
            self._toggle()
            self._context.commands.refresh()
        self._lift()

    def _toggle(self) -> None:
        preferences = self._context.preferences
        preferences.keep_warning_of_mirroring(not preferences.warns_of_mirroring)
        self._is_waived = False
        self.look()

    def _take_over(self, old_window: QWidget) -> None:
        if old := old_window.findChild(MirrorGuard):
            self._is_waived = old._is_waived
            self.look()

    def _close(self) -> None:
        self._asking.stop()
        self._projector.displays.rearranged.disconnect(self.look)
        self._lift()  # or a floating pane would be remembered as closed

    def _lift(self) -> None:
        if self.curtain:
            self.curtain.lift()
            self.curtain = None
