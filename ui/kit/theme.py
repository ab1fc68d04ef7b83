"""The dark theme: its colours, fonts and icons."""

from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources
from resources.icon_font import code_points
from ui.kit.dialog_sizes import ScreenSafeStyle
from ui.kit.glyph_icon import GlyphEngine

INK = "#14161b"
PANEL = "#1b1e25"
CARD = "#252933"
RAISED = "#2e333f"
LINE = "#303541"
EDGE = "#434a5a"
FAINT = "#6b7384"
MUTED = "#98a0b0"
TEXT = "#e8eaef"
ACCENT = "#f0a93b"
GLOW = "#ffc164"
GOOD = "#5cc689"
BAD = "#ea6560"
FRIEND = "#5fe0e6"  # marks those of the actor’s own side in an area
SIDES = {"party": "#6aa7f8", "enemy": BAD, "neutral": "#b9a6e8"}

_FOLDER = Path(resources.__file__).parent


def apply_theme(app: QApplication) -> None:
    """Give the application its font, palette, style sheet and icon."""
    app.setStyle(ScreenSafeStyle("Fusion"))
    base = app.font()
    base.setFamilies(["Inter", base.family()])
    base.setPixelSize(13)
    app.setFont(base)
    palette = QPalette(QColor(RAISED), QColor(PANEL))
    role = QPalette.ColorRole
    colors = {
        role.Base: INK,
        role.AlternateBase: CARD,
        role.Highlight: ACCENT,
        role.Link: ACCENT,
        role.HighlightedText: INK,
        role.PlaceholderText: FAINT,
    }
    for each, color in colors.items():
        palette.setColor(each, QColor(color))
    app.setPalette(palette)
    names = {name: value for name, value in globals().items() if name.isupper()}
    sheet = Template((_FOLDER / "theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(names, FOLDER=_FOLDER.as_posix()))
    app.setWindowIcon(QIcon(str(_FOLDER / "icons" / "lantern.svg")))


def font(pixels: float, bold: bool = False) -> QFont:
    """Return the application's font at a size in pixels."""
    result = QFont(QApplication.font())
    result.setPixelSize(max(1, round(pixels)))
    result.setBold(bold)
    return result


@cache
def icon(name: str, color: str = MUTED) -> QIcon:
    """Return a Material Design icon by name. It is dark where its button is switched on."""
    points = code_points()
    point = points.get(name) or points["alert-circle"]  # the name may be from a GM's system file
    return QIcon(GlyphEngine(chr(int(point, 16)), color, lit=INK, disabled=EDGE))


def health_color(health: float) -> QColor:
    """Return green, amber or red for a share of hit points from 0 to 1."""
    if health > 0.5:
        return QColor(GOOD)
    return QColor(ACCENT if health > 0.25 else BAD)
