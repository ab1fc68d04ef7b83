"""The colours that a note is written in: those of the GM's window, or those for pale paper."""

import msgspec
from PySide6.QtGui import QColor

from ui.kit import theme


class NoteInks(msgspec.Struct, frozen=True):
    """The colours of a note's parts. The defaults suit the dark window."""

    text: str = theme.TEXT
    heading: str = ""  # without one, as the text
    highlight: str = theme.GLOW
    rule: str = theme.EDGE
    callout: str = theme.RAISED  # under its words
    darkening: int = 100  # of a callout's own colour, in percent

    def toned(self, color: str) -> str:
        """Return a colour of the window, made fit to be read on this ground."""
        return QColor(color).darker(self.darkening).name()


def inks_on_paper(paper: str, text: str, heading: str) -> NoteInks:
    """Return the inks for pale paper of that colour."""
    shade = QColor(paper).darker(110).name()
    return NoteInks(text, heading, heading, rule=text, callout=shade, darkening=220)
