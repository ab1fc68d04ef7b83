"""A block of the sheet that is only read, as a stat block is."""

from html import escape

from PySide6.QtCore import Qt

from rules.schema.system import Section
from rules.sheets.paragraphs import paragraphs_of
from rules.sheets.sheet import Sheet
from ui.controls.deed_chips import begin_deed
from ui.features.sheet.part import SheetPart
from ui.kit import theme
from ui.kit.widgets import Label, column
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.repertoire import Deed, repertoire


class TextPart(SheetPart):
    """The paragraphs of a section of the style "text", each after its name in bold.

    A click on the name of a power opens its card.
    """

    def __init__(self, live: LiveCampaign, focus: Focus, section: Section) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._deeds: list[Deed] = []
        self._section = section
        self._title = Label(section.title, "section")
        self.body = Label(wrap=True)
        self.body.setTextFormat(Qt.TextFormat.RichText)  # all that goes into it is escaped
        self.body.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.body.linkActivated.connect(self._use)
        self.setLayout(column(self._title, self.body, spacing=1))

    def display(self, sheet: Sheet) -> None:
        """Show the paragraphs, or not even the title if there are none."""
        has_powers = any(sheet.specs[key].headings for key in self._section.fields)
        deeds = repertoire(self._live.campaign, sheet.who.id) if has_powers else ()
        self._deeds = [each for each in deeds if each.list_key in self._section.fields]
        html = "".join(
            f'<p style="margin: 0 0 3px 0"><b>{self._linked(name)}</b> '
            f'<span style="color: {theme.MUTED}">{escape(text)}</span></p>'
            for name, text in paragraphs_of(self._section, sheet)
        )
        self.body.say(html)
        self._title.say(self._section.title if html else "")

    def _linked(self, name: str) -> str:
        for place, deed in enumerate(self._deeds):
            if deed.item == name:
                color = theme.FAINT if deed.lack else theme.ACCENT
                style = f"color: {color}; text-decoration: none"
                return f'<a href="{place}" style="{style}">{escape(name)}</a>'
        return escape(name)

    def _use(self, place: str) -> None:
        begin_deed(self._live.campaign, self._focus, self.character_id, self._deeds[int(place)])
