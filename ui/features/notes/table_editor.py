"""A table's text, beside what it is understood to say."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from rules.errors import Refusal
from rules.numbers import show_chance
from ui.features.notes.note_editor import LinkingEdit
from ui.features.notes.note_page import link_names
from ui.kit.forms import tick
from ui.kit.widgets import Label, LineEntry, button, column, growing, row
from ui.state.live_campaign import LiveCampaign
from vtt.operations.roll_tables import save_table, unknown_links
from vtt.records import RollTable
from vtt.text.pasted_tables import lines_of, read_chart

_EXAMPLE = """Paste from a book or a spreadsheet:

1-3  2d6 Zombies
4-5  [[Another table]]
6    Nothing but rain

Or weights:  Rats (x3)
Or plain lines, all equally likely."""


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
        self.text = LinkingEdit("The table’s rows", partial(link_names, live.campaign))
        self.text.setPlaceholderText(_EXAMPLE)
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
        self.encounter.toggled.connect(self._show_rows)
        self.name.returnPressed.connect(self.text.setFocus)
        self.resize(800, 460)
        self._show_rows()

    def done(self, result: int) -> None:
        """Save and close. If saving is refused, say why, and close only at a second try."""
        name = self.name.text().strip() or "Table"
        text = self.text.toPlainText()
        try:
            if self._id or text.strip():
                edited = RollTable(
                    id=self._id, name=name, text=text, encounter=self.encounter.isChecked()
                )
                self.saved.emit(save_table(self._live.campaign, edited))
        except Refusal as refusal:
            if self._refused != (name, text):
                self._refused = name, text
                self.problems.setText(f"{refusal} Close again to leave without saving.")
                return
        super().done(result)

    def _show_rows(self) -> None:
        """Show the rows that the text is understood as, with their chances and any problems."""
        text = self.text.toPlainText()
        dice = ""
        shown = [["", "always", line] for line in lines_of(text)[:1000]]
        problems = unknown_links(self._live.campaign, text)
        if shown and not self.encounter.isChecked():
            try:
                chart = read_chart(text)
                dice = chart.dice
                problems = chart.problems() + problems
                pairs = zip(chart.rows, chart.shares(), strict=True)
                shown = [[each.span, show_chance(share), each.text] for each, share in pairs]
            except Refusal as refusal:
                shown = []
                problems = [str(refusal)]
        self.rows.clear()
        self.rows.setHeaderLabels([dice, "Chance", "Result"])
        self.rows.addTopLevelItems([QTreeWidgetItem(each) for each in shown])
        for place in range(2):
            self.rows.resizeColumnToContents(place)
        more = " And more." if len(problems) > 5 else ""
        self.problems.setText(" ".join(problems[:5]) + more)
