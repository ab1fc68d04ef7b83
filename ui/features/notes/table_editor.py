"""A table's text, beside what it is understood to say."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from rules.errors import Refusal
from rules.numbers import show_chance
from ui.features.notes.note_editor import LinkingEdit
from ui.features.notes.note_page import link_names
from ui.kit.forms import tick
from ui.kit.widgets import Label, LineEntry, button, column, growing, row, tip
from ui.state.live_campaign import LiveCampaign
from vtt.operations.roll_tables import save_table, unknown_links
from vtt.records.notes import RollTable
from vtt.text.found_tables import table_from_text
from vtt.text.html_tables import tables_as_text
from vtt.text.pasted_tables import MOST_ROWS, lines_of, read_chart
from vtt.text.table_dice import odds_of

_EXAMPLE = """Paste from a book, a web page or a spreadsheet:

1-3  2d6 Zombies
4-5  [[Another table]]
6    Nothing but rain

Or weights:  Rats (x3)
Or plain lines, all equally likely."""


class _RowsEdit(LinkingEdit):
    """The text box for a table's rows, which keeps the columns of a pasted web page."""

    refused = Signal(str)

    def __init__(self, names: Callable[[], list[str]]) -> None:
        super().__init__("The table’s rows", names)
        self.setPlaceholderText(_EXAMPLE)

    def insertFromMimeData(self, source: QMimeData) -> None:
        try:
            tables = tables_as_text(source.html())
        except Refusal as refusal:
            self.refused.emit(str(refusal))
            return
        if tables:
            self.insertPlainText("\n\n".join(tables))
        else:
            super().insertFromMimeData(source)


class TableEditor(QDialog):
    """A window for typing or pasting a table to roll on.

    Closing it saves, so that nothing pasted is lost.
    """

    saved = Signal(RollTable)

    def __init__(self, live: LiveCampaign, edited: RollTable, parent: QWidget) -> None:
        super().__init__(parent)
        self._live = live
        self._id = edited.id
        self._refused: tuple[str, str] | None = None
        self.setWindowTitle("Table")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name = LineEntry("The table’s name", placeholder="Name")
        self.name.display(edited.name)
        self.encounter = tick("An encounter: all rows come at once", edited.encounter)
        self.text = _RowsEdit(partial(link_names, live.campaign))
        self.text.setPlainText(edited.text)
        self.rows = QTreeWidget()
        self.rows.setAccessibleName("The rows as they are understood")
        self.rows.setRootIsDecorated(False)
        self.problems = Label(role="problem", wrap=True)
        self.setLayout(
            column(
                row(growing(self.name), self.encounter),
                row(growing(self.text), growing(self.rows)),
                row(growing(self.problems), button("Done", self.close, "primary")),
                margins=(14, 12),
            )
        )
        self._pause = QTimer(self, interval=120, singleShot=True)
        self._pause.timeout.connect(self._show_rows)
        self.text.textChanged.connect(self._pause.start)
        self.text.refused.connect(self.problems.setText)
        self.encounter.toggled.connect(self._show_rows)
        self.name.returnPressed.connect(self.text.setFocus)
        self.resize(800, 460)
        self._show_rows()

    def done(self, result: int) -> None:
        """Save and close. If saving is refused, say why, and close only at a second try."""
        text = self.text.toPlainText()
        name = self.name.text().strip() or _title_in(text)
        try:
            if self._id or text.strip():
                edited = RollTable(
                    id=self._id, name=name, text=text, encounter=self.encounter.isChecked()
                )
                self.saved.emit(save_table(self._live.campaign, edited))
        except Refusal as refusal:
            if self._refused != (name, text):
                self._refused = name, text
                self._pause.stop()  # or it would write over the reason
                self._show_rows()
                self.problems.setText(f"{refusal} Close again to leave without saving.")
                return
        super().done(result)

    def _show_rows(self) -> None:
        """Show the rows that the text is understood as, with their chances and any problems."""
        text = self.text.toPlainText()
        dice = ""
        shown = []
        problems = unknown_links(self._live.campaign, text)
        if self.encounter.isChecked():
            shown = [["", "always", line] for line in lines_of(text)[:MOST_ROWS]]
        elif text.strip():
            try:
                chart = read_chart(text)
                dice = chart.dice
                doubts = [f"{doubt[0].upper()}{doubt[1:]}." for doubt in chart.doubts]
                problems = doubts + chart.problems() + problems
                pairs = zip(chart.rows, chart.shares(), strict=True)
                is_exact = odds_of(dice).exact
                shown = [
                    [each.span, show_chance(share, is_exact), each.text] for each, share in pairs
                ]
            except Refusal as refusal:
                problems = [str(refusal)]
        self.rows.clear()
        self.rows.setHeaderLabels([dice, "Chance", "Result"])
        for cells in shown:
            item = QTreeWidgetItem(self.rows, cells)
            item.setToolTip(2, tip(cells[2]))
        for place in range(2):
            self.rows.resizeColumnToContents(place)
        more = " And more." if len(problems) > 5 else ""
        self.problems.setText(" ".join(problems[:5]) + more)


def _title_in(text: str) -> str:
    """Return the name for a table that was given none: the title that was pasted with it."""
    found = table_from_text(text, "Table")
    return found.name if found else "Table"
