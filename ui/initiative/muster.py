"""Before a fight: who is in it, and any initiative totals that the players call out."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from rules.fields import read_number
from rules.numbers import Number
from ui.focus import Focus
from ui.kit.widgets import Entry, Label, column, empty, framed, growing, no_mnemonic, row, scrolled
from ui.table import Table
from vtt.seen import stands_revealed


class Muster(QWidget):
    confirmed = Signal()

    def __init__(self, table: Table, focus: Focus) -> None:
        super().__init__()
        self._table, self._focus = table, focus
        self.rows: dict[int, tuple[QCheckBox, Entry]] = {}
        self._chosen_by_hand: dict[int, bool] = {}
        self._numbered = table.campaign.game.system.turns.numbered
        self._hint = Label(role="muted", wrap=True)
        self._rows = column(spacing=4)
        self.setLayout(column(self._hint, scrolled(column(self._rows, None))))

    def refresh(self) -> None:
        """What was typed or ticked stays."""
        campaign = self._table.campaign
        tokens = [t for t in self._focus.tokens if not campaign.sheet(t.character_id).prop]
        sheets = {token.character_id: campaign.sheet(token.character_id) for token in tokens}
        if list(sheets) != list(self.rows):
            typed = {key: entry.text() for key, (_, entry) in self.rows.items()}
            empty(self._rows)
            self.rows = {key: self._add_row(key, typed.get(key, "")) for key in sheets}
        standing = [token for token in tokens if not sheets[token.character_id].out]
        # Rooms that are still covered are not in this fight, unless the GM uses no fog at all.
        near = [
            t for t in standing if sheets[t.character_id].who.hero or stands_revealed(campaign, t)
        ]
        everyone_else_covered = all(sheets[token.character_id].who.hero for token in near)
        likely = {token.character_id for token in (standing if everyone_else_covered else near)}
        if len(self._focus.selected) > 1:
            likely = set(self._focus.selected_characters)
        for key, (tick, entry) in self.rows.items():
            tick.setText(no_mnemonic(sheets[key].name))
            tick.setChecked(self._chosen_by_hand.get(key, key in likely))
            entry.setAccessibleName(f"{sheets[key].name}’s initiative")
        hint = "Type the totals that are called out. The rest follow from the rules."
        hint = hint if self._numbered else "Tick who is in it. The rules give the order."
        self._hint.setText(
            hint if tokens else "Drag characters from the Library onto the map, then start a fight."
        )

    def totals(self) -> dict[int, Number | None]:
        return {
            key: read_number(entry.text(), entry.accessibleName(), whole=False)
            if entry.text().strip()
            else None
            for key, (tick, entry) in self.rows.items()
            if tick.isChecked() or entry.text().strip()
        }

    def clear(self) -> None:
        empty(self._rows)
        self.rows, self._chosen_by_hand = {}, {}

    def _add_row(self, key: int, typed: str) -> tuple[QCheckBox, Entry]:
        tick, entry = QCheckBox(), Entry("Initiative", placeholder="roll")
        tick.clicked.connect(lambda on: self._chosen_by_hand.update({key: on}))
        tick.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Tab goes from total to total
        entry.setText(typed)
        entry.setFixedWidth(50)
        entry.returnPressed.connect(self.confirmed)
        self._rows.addWidget(framed(row(growing(tick), entry, margins=(8, 3)), "card"))
        entry.setVisible(self._numbered)
        return tick, entry
