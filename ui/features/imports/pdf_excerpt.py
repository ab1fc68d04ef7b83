"""The text that is selected in a PDF, to be corrected and kept as a note or a table."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTabBar, QWidget

from rules.numbers import plural
from ui.kit.widgets import Label, button, column, styled
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.importers.pdf_text import Excerpt
from vtt.operations.notes import add_note
from vtt.operations.roll_tables import save_table
from vtt.records.notes import Note, RollTable
from vtt.text.found_tables import dice_and_rows, table_from_text
from vtt.text.names import name_from, unique

_NOTE = 0
_TABLE = 1
HOW_TO_SELECT = "Drag a box round text on the page, to make a note or a table of it."


class ExcerptPane(QWidget):
    """A tab for the text as a note and one for it as a table, each with a button to add it."""

    added = Signal(object)  # the new note or table

    def __init__(self, live: LiveCampaign) -> None:
        super().__init__()
        self._live = live
        self._doubts: tuple[str, ...] = ()
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("What to make")
        self.name = QLineEdit(placeholderText="Name")
        self.name.setAccessibleName("Name")
        self.note = QPlainTextEdit()
        self.table = QPlainTextEdit()
        self.reading = Label(wrap=True)
        self._add_button = button("", self._add, "primary")
        for title, editor in (("Note", self.note), ("Table", self.table)):
            self.tabs.addTab(title)
            editor.setAccessibleName(f"{title}’s text")
            editor.setTabChangesFocus(True)
            editor.textChanged.connect(self._refresh)
        self.tabs.currentChanged.connect(self._refresh)
        self.setLayout(
            column(self.tabs, self.name, self.note, self.table, self.reading, self._add_button)
        )
        self.clear(HOW_TO_SELECT)

    def clear(self, hint: str) -> None:
        """Empty the pane, and say in it what to do."""
        self._doubts = ()
        self.name.clear()
        for editor in (self.note, self.table):
            editor.clear()
            editor.setPlaceholderText(hint)
        self._refresh()

    def show_excerpt(self, excerpt: Excerpt, fallback_name: str) -> None:
        """Show a text, on the table's tab if most of it is one."""
        name = excerpt.title or fallback_name
        found = table_from_text(excerpt.table, name)
        is_table = found is not None and len(excerpt.table) > len(excerpt.note) / 2
        self._doubts = found.doubts if found else ()
        self.name.setText(found.name if found and is_table and not excerpt.title else name)
        self.name.setCursorPosition(0)
        self.note.setPlainText(excerpt.note)
        self.table.setPlainText(found.text if found else excerpt.table)
        self.tabs.setCurrentIndex(_TABLE if is_table else _NOTE)
        self._refresh()

    def _refresh(self) -> None:
        is_table = self.tabs.currentIndex() == _TABLE
        self.note.setVisible(not is_table)
        self.table.setVisible(is_table)
        text = (self.table if is_table else self.note).toPlainText().strip()
        self._add_button.setText("Add the table" if is_table else "Add the note")
        self._add_button.setEnabled(bool(text))
        self.reading.say("")
        if not (is_table and text):
            return
        dice, rows = dice_and_rows(text)
        lines = [f"{dice}, {plural(rows, 'row')}." if rows else "This does not read as a table."]
        lines += (f"{doubt[0].upper()}{doubt[1:]}." for doubt in self._doubts)
        styled(self.reading, "good" if rows and not self._doubts else "accent")
        self.reading.say(" ".join(lines))
        self._add_button.setEnabled(rows > 0)

    def _add(self) -> None:
        record: Note | RollTable | None
        if self.tabs.currentIndex() == _TABLE:
            table = RollTable(0, name_from(self.name.text(), "Table"), self.table.toPlainText())
            record = self._live.do(save_table, table)
        else:
            record = self._live.do(self._add_note)
        if record:
            self.added.emit(record)

    def _add_note(self, campaign: Campaign) -> Note:
        taken = (each.name for each in campaign.find(Note))
        name = unique(name_from(self.name.text(), "Note"), taken)
        return add_note(campaign, name, self.note.toPlainText())
