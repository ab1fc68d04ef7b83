"""Sets Qt up to work without showing a window."""

import os
import sys
from pathlib import Path

from ui.startup.system_libraries import check_system_libraries

_PLATFORM = "QT_QPA_PLATFORM"
_WINDOWS_FONTS = ["Segoe UI", "Arial"]


def start_qt() -> None:
    """Make the application for a command that draws or decodes, unless there is one."""
    prepare_for_exports()
    check_system_libraries()
    from PySide6.QtWidgets import QApplication

    from ui.kit.theme import apply_theme

    if QApplication.instance() is None:
        apply_theme(QApplication([]))


def prepare_for_exports() -> None:
    """Choose a Qt platform that needs no display, with the font that the window has."""
    use_offscreen_platform()
    if sys.platform == "win32":
        from PySide6.QtGui import QFont

        # Windows has no font of this name, and Qt would take any other.
        QFont.insertSubstitutions("Sans Serif", _WINDOWS_FONTS)


def use_offscreen_platform() -> None:
    """Choose Qt's offscreen platform, keeping any options that it was already given.

    On Windows it reads fonts from one folder, by default one that Qt does not ship.
    """
    if not os.environ.get(_PLATFORM, "").startswith("offscreen"):
        os.environ[_PLATFORM] = "offscreen"
    if sys.platform == "win32":
        fonts = Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")
        os.environ.setdefault("QT_QPA_FONTDIR", str(fonts))
