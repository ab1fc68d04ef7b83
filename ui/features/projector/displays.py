"""Which display the players have, as displays come and go. The window never lands on the GM's."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget
from shiboken6 import getCppPointer

from ui.features.projector import mirroring
from ui.kit.awake import Awake
from ui.players.full_screen import fill_screen, fills_screen, leave_full_screen
from ui.players.lens import Lens
from ui.players.window import PlayersWindow
from ui.state.preferences import Preferences

WINDOWED = "window"
_SETTLING = 400  # milliseconds for which a window may be off its display, on its way there
_ONE_DISPLAY = (
    "There is no second display, so the players’ window is an ordinary one. If a projector shows "
    "this same screen, the table can read it."
)
_MISPLACED = (
    "The players’ window would not stay on their display. Drag it there and double-click it."
)


def screens() -> dict[str, QScreen]:
    """Return the screens, by keys that outlast a replug. Twins are told apart by their order."""
    found = {}
    seen = Counter[str]()
    for screen in sorted(QGuiApplication.screens(), key=lambda each: each.geometry().x()):
        details = screen.manufacturer(), screen.model(), screen.serialNumber()
        key = " ".join(filter(None, details)) or screen.name() or "Display"
        seen[key] += 1
        found[key if seen[key] == 1 else f"{key} ({seen[key]})"] = screen
    return found


class Displays(QObject):
    """Opens and closes the players' window, and keeps it on its display."""

    changed = Signal()
    dismissed = Signal()  # the GM has closed the window, or given up waiting for its display
    corner_picked = Signal(int)
    rearranged = Signal()  # a display has come, gone or moved
    said = Signal(str)  # to the GM

    def __init__(
        self, gm: QWidget, preferences: Preferences, make_window: Callable[[], PlayersWindow]
    ) -> None:
        super().__init__(gm)
        self._gm = gm
        self._preferences = preferences
        self._make_window = make_window
        self.window: PlayersWindow | None = None
        self.key = WINDOWED  # of the display in use, or of the one that is waited for
        self.unplugged = False
        self._screen_id: int | None = None
        self._is_closing = False
        self.pattern = False  # the test pattern is showing
        self._awake = Awake()
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        self._was_sent_back = False
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING)
        self._settling.timeout.connect(self._keep_on_display)
        app.screenRemoved.connect(self._screen_removed)
        app.screenRemoved.connect(self.rearranged)
        for screen in app.screens():
            screen.geometryChanged.connect(self._follow_arrangement)
        app.screenAdded.connect(self._screen_added)

    @property
    def others(self) -> dict[str, QScreen]:
        """The screens that the GM's window is not on. A clone of the GM's is none of them."""
        own = self._gm.screen()
        return {key: each for key, each in screens().items() if not mirroring.overlap(each, own)}

    @property
    def _screen(self) -> QScreen | None:
        """The display in use. It is not kept: PySide lets it die with any widget that named it."""
        found = (each for each in QGuiApplication.screens() if _id_of(each) == self._screen_id)
        return next(found, None)

    @property
    def lens(self) -> Lens:
        return self._preferences.lens(self.key)

    def open(self, key: str = "") -> None:
        """Fill that display, the one last chosen or any other; else open an ordinary window."""
        if key:
            self._preferences.choose_display(key)
        self.close()
        others = self.others
        wanted = self._preferences.display
        self.key = wanted if wanted in (*others, WINDOWED) else next(iter(others), WINDOWED)
        self._screen_id = _id_of(others[self.key]) if self.key in others else None
        window = self._make_window()
        self.window = window
        window.closed.connect(self._window_closed)
        window.handles.moved.connect(self.set_lens)
        window.handles.picked.connect(self.corner_picked)
        self.corner_picked.connect(window.handles.pick)
        window.set_lens(self.lens, self.pattern)
        if self._screen:
            self._was_sent_back = False
            _put_on(self._screen, window)
            window.windowHandle().screenChanged.connect(self._window_moved)
        else:
            window.show()
            if (
                not others
                and mirroring.may_go_unseen()
                and self._preferences.is_first_time("one_display")
            ):
                # After the message of the command that opens it.
                hint = f"{_ONE_DISPLAY} {mirroring.way_to_extend()}"
                QTimer.singleShot(0, self, lambda: self.said.emit(hint))
        self._awake.keep(True)
        self.changed.emit()

    def close(self) -> None:
        self.unplugged = False
        if self.window:
            self._is_closing = True
            self.window.close()
            self._is_closing = False
        self.changed.emit()

    def dismiss(self) -> None:
        """Close the window at the GM's word."""
        self.close()
        self.dismissed.emit()

    def set_lens(self, lens: Lens) -> None:
        """Apply a lens, and remember it for the display in use."""
        self._preferences.keep_lens(self.key, lens)
        self.show_pattern(self.pattern)

    def show_pattern(self, shown: bool) -> None:
        self.pattern = shown
        if self.window:
            self.window.set_lens(self.lens, shown)
        self.changed.emit()

    def _window_closed(self) -> None:
        self.window = None
        self._screen_id = None
        self._awake.keep(False)
        self.changed.emit()
        if not self._is_closing:  # by its own button
            self.dismissed.emit()

    def _screen_removed(self, screen: QScreen) -> None:
        if _id_of(screen) == self._screen_id:  # Qt would move it over the GM's own window
            self.close()
            self.unplugged = True
            self.changed.emit()

    def _window_moved(self) -> None:
        """Wait before judging a move: Wayland may show a window elsewhere first."""
        self._settling.start()

    def _keep_on_display(self) -> None:
        """Send a window that fills the wrong display back, once, and then make it an ordinary one.

        If its display has been unplugged, the system says so sooner or later, and it closes.
        """
        window, screen = self.window, self._screen
        if not (window and screen and fills_screen(window)):
            return
        if window.screen() is screen:
            self._was_sent_back = False
            return
        leave_full_screen(window)
        if self._was_sent_back:
            self.said.emit(_MISPLACED)
        else:
            self._was_sent_back = True
            window.hide()  # Wayland takes a display only from a window that is being shown
            _put_on(screen, window)
            self._settling.start()

    def _screen_added(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._follow_arrangement)
        self._follow_arrangement()

    def _follow_arrangement(self) -> None:
        """Follow a new or moved display. On X11, a move is all that mirroring or extending is."""
        own = self._gm.screen()
        if self._screen and mirroring.is_mirrored(own) and mirroring.overlap(self._screen, own):
            self._screen_removed(self._screen)
        if self.unplugged and self.key in self.others:
            self.open(self.key)
        elif (
            self.window
            and self._screen_id is None
            and self.others
            and self._preferences.display != WINDOWED
        ):
            self.open()  # it was a window only for want of a display
        self.changed.emit()
        self.rearranged.emit()


def _id_of(screen: QScreen) -> int:
    return int(getCppPointer(screen)[0])


def _put_on(screen: QScreen, window: QWidget) -> None:
    window.setScreen(screen)
    window.setGeometry(screen.geometry())
    fill_screen(window)
