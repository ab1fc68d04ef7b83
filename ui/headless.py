"""Sets Qt up to draw without showing a window. Call these before the application is made."""

import os
import sys
from pathlib import Path

_PLATFORM = "QT_QPA_PLATFORM"


def prepare_for_exports() -> None:
    """Choose a Qt platform that needs no display and has the system's fonts.

    Windows' own platform is both, while the offscreen one finds fonts there only with help.
    """
    if sys.platform != "win32" or _is_offscreen():
        use_offscreen_platform()


def use_offscreen_platform() -> None:
    """Choose Qt's offscreen platform, keeping any options that it was already given.

    On Windows it reads fonts from one folder, by default one that Qt does not ship.
    """
    if not _is_offscreen():
        os.environ[_PLATFORM] = "offscreen"
    if sys.platform == "win32":
        fonts = Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")
        os.environ.setdefault("QT_QPA_FONTDIR", str(fonts))


def _is_offscreen() -> bool:
    return os.environ.get(_PLATFORM, "").startswith("offscreen")
