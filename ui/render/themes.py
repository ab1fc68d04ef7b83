"""The looks that the players' screen can have: the colours, type and paper of each theme."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainter, QPen

from rules.schema.system import ThemeName
from ui.kit import theme as window_theme

_STYLES = ("Regular", "Italic", "Bold", "BoldItalic")
_PLATE_OPACITY = 0.94


@dataclass(frozen=True)
class Typeface:
    """A family of fonts, and the Python package that brings its files."""

    family: str
    package: str
    scale: float = 1  # by which its letters are as tall as those of the window's font

    @property
    def file_names(self) -> list[str]:
        return [f"{self.family.replace(' ', '')}-{style}.ttf" for style in _STYLES]


_BOOK = Typeface("Crimson Text", "fontpkg_crimson_text", 1.2)
_SIGNS = Typeface("Barlow", "fontpkg_barlow", 1.06)
_TYPEWRITER = Typeface("IBM Plex Mono", "fontpkg_ibm_plex_mono", 0.96)
TYPEFACES = _BOOK, _SIGNS, _TYPEWRITER


@dataclass(frozen=True)
class Paper:
    """What a handout is written on, and with."""

    color: str
    ink: str
    heading: str
    face: Typeface | None
    stain: str = ""  # the colour of its blots and worn edges; without one it is clean
    band: str = ""  # the colour of a letterhead's stripe

    def font(self, pixels: float, bold: bool = False) -> QFont:
        return _font(self.face, pixels, bold)


@dataclass(frozen=True)
class Theme:
    """One look of the players' screen. Where it has no typeface, it has the window's."""

    plate: str  # under the words of an overlay
    edge: str
    text: str
    muted: str
    accent: str
    rounding: float  # of a plate's corners, in heights of its text
    face: Typeface | None
    title_face: Typeface | None
    capitals: bool  # titles are set in them
    paper: Paper

    def font(self, pixels: float, bold: bool = False) -> QFont:
        """Return the font for names and numbers."""
        return _font(self.face, pixels, bold)

    def title_font(self, pixels: float) -> QFont:
        """Return the font for titles and banners."""
        font = _font(self.title_face, pixels, bold=True)
        if self.capitals:
            font.setCapitalization(QFont.Capitalization.AllUppercase)
            font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, 106)
        return font

    def paint_plate(
        self, painter: QPainter, rect: QRect | QRectF, unit: int, outline: str = ""
    ) -> None:
        """Paint what an overlay's words stand on. An `outline` makes it stand out."""
        line = max(1.0, unit / (9 if outline else 16))
        fill = QColor(self.plate)
        fill.setAlphaF(_PLATE_OPACITY)
        painter.setPen(QPen(QColor(outline or self.edge), line))
        painter.setBrush(fill)
        inside = QRectF(rect).adjusted(line / 2, line / 2, -line / 2, -line / 2)
        painter.drawRoundedRect(inside, unit * self.rounding, unit * self.rounding)


THEMES: dict[ThemeName, Theme] = {
    "parchment": Theme(
        plate="#17120f",
        edge="#54452f",
        text="#f6eedb",
        muted="#c2b59b",
        accent="#f2b64c",
        rounding=0.55,
        face=_BOOK,
        title_face=_BOOK,
        capitals=False,
        paper=Paper("#efe0bb", ink="#2e2012", heading="#7a2412", face=_BOOK, stain="#8a5a22"),
    ),
    "modern": Theme(
        plate="#0c141c",
        edge="#2f4658",
        text="#eef5fa",
        muted="#a3b8c8",
        accent="#4fd1f0",
        rounding=0.15,
        face=_SIGNS,
        title_face=_SIGNS,
        capitals=True,
        paper=Paper("#f3f5f6", ink="#161d24", heading="#0f4c68", face=_SIGNS, band="#0f4c68"),
    ),
    "horror": Theme(
        plate="#110b0b",
        edge="#522624",
        text="#ece6da",
        muted="#b3a89c",
        accent="#f4604e",
        rounding=0,
        face=_SIGNS,
        title_face=_BOOK,
        capitals=True,
        paper=Paper("#d9d4c0", ink="#1b1815", heading="#7d1410", face=_TYPEWRITER, stain="#4a2a1a"),
    ),
    "plain": Theme(
        plate=window_theme.INK,
        edge=window_theme.EDGE,
        text=window_theme.TEXT,
        muted="#aeb5c2",
        accent=window_theme.ACCENT,
        rounding=0.5,
        face=None,
        title_face=None,
        capitals=False,
        paper=Paper("#f4f2ed", ink="#1b1e25", heading="#1b1e25", face=None),
    ),
}


def _font(face: Typeface | None, pixels: float, bold: bool) -> QFont:
    """Return a typeface's font. Letters that it lacks come from the window's."""
    if face is None:
        return window_theme.font(pixels, bold)
    _load(face)
    font = window_theme.font(pixels * face.scale, bold)
    font.setFamilies([face.family, *font.families()])
    return font


@cache
def _load(face: Typeface) -> None:
    for name in face.file_names:
        QFontDatabase.addApplicationFont(str(files(face.package) / "files" / name))
