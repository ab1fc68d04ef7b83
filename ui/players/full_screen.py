"""Makes a window fill a display, in the way that does no harm on this system."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

_FRAMELESS = Qt.WindowType.FramelessWindowHint


def is_on_a_mac() -> bool:
    return QGuiApplication.platformName() == "cocoa"


def displays_share_a_space() -> bool:
    """Return whether macOS's "Displays have separate Spaces" is off."""
    path = Path.home() / "Library" / "Preferences" / "com.apple.spaces.plist"
    spaces = QSettings(str(path), QSettings.Format.NativeFormat)
    return str(spaces.value("spans-displays")).lower() in ("true", "1")


def fill_screen(window: QWidget) -> None:
    """Show a window over all of its screen.

    Where a Mac's displays share a Space, its own full screen blacks out the others. Those have no
    menu bar then, so a window with no frame covers one as well.
    """
    if is_on_a_mac() and displays_share_a_space() and len(QGuiApplication.screens()) > 1:
        whole = window.screen().geometry()
        window.setWindowFlag(_FRAMELESS)
        window.setGeometry(whole)
        window.show()
    else:
        window.showFullScreen()


def fills_screen(window: QWidget) -> bool:
    return window.isFullScreen() or bool(window.windowFlags() & _FRAMELESS)


def leave_full_screen(window: QWidget) -> None:
    """Make it an ordinary window again."""
    if window.windowFlags() & _FRAMELESS:
        window.setWindowFlag(_FRAMELESS, False)
        window.setGeometry(window.geometry().adjusted(80, 80, -80, -80))
    window.showNormal()


def give_back_space(window: QWidget) -> None:
    """Prepare a window to close: on a Mac, one that is full screen would leave a black Space."""
    if is_on_a_mac() and window.isFullScreen():
        window.showNormal()
