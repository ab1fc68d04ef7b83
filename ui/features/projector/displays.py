"""Which display the players have, as displays come and go. The window never lands on the GM's."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ui.kit.awake import Awake
from ui.players.lens import Lens
from ui.players.window import PlayersWindow
from ui.state.preferences import Preferences

WINDOWED = "window"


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
    corner_picked = Signal(int)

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
        self._screen: QScreen | None = None
        self.pattern = False  # the test pattern is showing
        self._awake = Awake()
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenRemoved.connect(self._screen_removed)
        app.screenAdded.connect(self._screen_added)

    @property
    def others(self) -> dict[str, QScreen]:
        """The screens that the GM's window is not on."""
        return {key: each for key, each in screens().items() if each is not self._gm.screen()}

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
        self._screen = others.get(self.key)
        window = self._make_window()
        self.window = window
        window.closed.connect(self._window_closed)
        window.handles.moved.connect(self.set_lens)
        window.handles.picked.connect(self.corner_picked)
        self.corner_picked.connect(window.handles.pick)
        window.set_lens(self.lens, self.pattern)
        if self._screen:
            window.setScreen(self._screen)
            window.setGeometry(self._screen.geometry())
            window.showFullScreen()
            window.windowHandle().screenChanged.connect(self._window_moved)
        else:
            window.show()
        self._awake.keep(True)
        self.changed.emit()

    def close(self) -> None:
        self.unplugged = False
        if self.window:
            self.window.close()
        self.changed.emit()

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
        self._screen = None
        self._awake.keep(False)
        self.changed.emit()

    def _screen_removed(self, screen: QScreen) -> None:
        if screen is self._screen:  # Qt would move it, full screen, over the GM's own window
            self.close()
            self.unplugged = True
            self.changed.emit()

    def _window_moved(self, screen: QScreen) -> None:
        """Treat a move off its display as an unplugging, which the system may report later."""
        if (
            self._screen
            and screen is not self._screen
            and self.window
            and self.window.isFullScreen()
        ):
            self._screen_removed(self._screen)

    def _screen_added(self) -> None:
        if self.unplugged and self.key in self.others:
            self.open(self.key)
        elif (
            self.window
            and not self._screen
            and self.others
            and self._preferences.display != WINDOWED
        ):
            self.open()  # it was a window only for want of a display
        self.changed.emit()
