"""What the sheet expects of each of its parts."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.sheets.sheet import Sheet
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign


def on_the_scene(live: LiveCampaign, focus: Focus) -> dict[int, str]:
    """Return those whom a field can name, in the order of their names."""
    sheets = (live.campaign.sheet(token.character_id) for token in focus.tokens)
    return {each.who.id: each.name for each in sorted(sheets, key=lambda each: each.name)}


class SheetPart(QWidget):
    """A piece of the sheet pane. The pane sets `character_id`, and then calls `display`."""

    previewed = Signal(Sheet)  # as it would be if what is being typed were kept
    explained = Signal(str)  # about the field that has the keyboard

    character_id = 0

    def display(self, sheet: Sheet) -> None:
        """Show a sheet, which may be a preview that is not saved."""
        raise NotImplementedError

    def commit(self) -> None:
        """Save what is half typed, before another character is shown."""
