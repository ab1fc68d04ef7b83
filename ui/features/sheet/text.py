"""A block of the sheet that is only read, as a stat block is."""

from html import escape

from PySide6.QtCore import Qt

from rules.schema.system import Section
from rules.sheets.paragraphs import paragraphs_of
from rules.sheets.sheet import Sheet
from ui.features.sheet.part import SheetPart
from ui.kit import theme
from ui.kit.widgets import Label, column


class TextPart(SheetPart):
    """The paragraphs of a section of the style "text", each after its name in bold."""

    def __init__(self, section: Section) -> None:
        super().__init__()
        self._section = section
        self._title = Label(section.title, "section")
        self.body = Label(wrap=True)
        self.body.setTextFormat(Qt.TextFormat.RichText)  # all that goes into it is escaped
        self.setLayout(column(self._title, self.body, spacing=1))

    def display(self, sheet: Sheet) -> None:
        """Show the paragraphs, or not even the title if there are none."""
        html = "".join(
            f'<p style="margin: 0 0 3px 0"><b>{escape(name)}</b> '
            f'<span style="color: {theme.MUTED}">{escape(text)}</span></p>'
            for name, text in paragraphs_of(self._section, sheet)
        )
        self.body.say(html)
        self._title.say(self._section.title if html else "")
