"""Sets Qt up to draw without showing a window. Call these before the application is made."""

import os
import sys
from pathlib import Path

_PLATFORM = "QT_QPA_PLATFORM"
_WINDOWS_FONTS = ["Segoe UI", "Arial"]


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
