"""Sets Qt up to work without showing a window."""

import os
import sys
from pathlib import Path

from ui.startup.system_libraries import check_system_libraries

_PLATFORM = "QT_QPA_PLATFORM"
_FONT_FOLDER = "QT_QPA_FONTDIR"
# The offscreen platform asks for two fonts that Windows lacks, and Qt would take any other.
_WINDOWS_FONTS = {
    "Sans Serif": ["Segoe UI", "Arial", "DejaVu Sans"],
    "monospace": ["Consolas", "Courier New", "DejaVu Sans Mono"],
}


def start_qt() -> None:
    """Make the application for a command that draws or decodes, unless there is one."""
    use_offscreen_platform()
    check_system_libraries()
    from PySide6.QtWidgets import QApplication

    from ui.kit.theme import apply_theme

    if QApplication.instance() is None:
        apply_theme(QApplication([]))
        add_font_collections()


def use_offscreen_platform() -> None:
    """Choose Qt's offscreen platform, keeping any options that it was already given."""
    if not os.environ.get(_PLATFORM, "").startswith("offscreen"):
        os.environ[_PLATFORM] = "offscreen"
    if sys.platform == "win32":
        _use_windows_fonts()


def add_font_collections() -> None:
    """Add the .ttc files of the font folder, which the offscreen platform passes over.

    Windows keeps its fonts for Chinese and Japanese in such files. The application must exist.
    """
    from PySide6.QtGui import QFontDatabase

    if folder := os.environ.get(_FONT_FOLDER):
        for collection in sorted(Path(folder).glob("*.ttc")):
            QFontDatabase.addApplicationFont(str(collection))


def _use_windows_fonts() -> None:
    """Show the offscreen platform the system's fonts, since its own folder is empty."""
    from PySide6.QtGui import QFont

    fonts = Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")
    os.environ.setdefault(_FONT_FOLDER, str(fonts))
    for family, substitutes in _WINDOWS_FONTS.items():
        QFont.insertSubstitutions(family, substitutes)
