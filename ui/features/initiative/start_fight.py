"""Before a fight: who is in it, and any initiative totals that the players call out."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from rules.numbers import Number
from rules.sheets.fields import read_total
from rules.sheets.sheet import Sheet
from ui.kit.widgets import (
    Label,
    LineEntry,
    column,
    empty,
    framed,
    growing,
    no_mnemonic,
    row,
    scrolled,
)
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.records import Character
from vtt.secrecy.visibility import tokens_in_view


class StartFightForm(QWidget):
    confirmed = Signal()

    def __init__(self, table: LiveCampaign, focus: Focus) -> None:
        super().__init__()
        self._table = table
        self._focus = focus
        self.rows: dict[int, tuple[QCheckBox, LineEntry]] = {}
        self._cast: object = None
        self._sheets: dict[int, Sheet] = {}
        self._shown: dict[int, tuple[str, bool]] = {}
        self._chosen_by_hand: dict[int, bool] = {}
        self._numbered = table.campaign.game.system.turns.numbered
        self._hint = Label(role="muted", wrap=True)
        self._rows = column(spacing=4)
        self.setLayout(column(self._hint, scrolled(column(self._rows, None))))

    def refresh(self) -> None:
        if self.isVisible():
            self._fill()

    def _fill(self) -> None:
        """What was typed or ticked stays."""
        campaign = self._table.campaign
        tokens = self._focus.tokens
        cast = [t.character_id for t in tokens], campaign.find(Character), campaign.game
        if cast != self._cast:  # most changes are moves, and a scene can have hundreds of tokens
            self._cast = cast
            self._sheets = {
                key: sheet
                for key in sorted(cast[0], key=lambda each: not campaign.sheet(each).who.hero)
                if not (sheet := campaign.sheet(key)).prop
            }
            self._keep_rows(self._sheets)
        sheets = self._sheets
        standing = {key for key, sheet in sheets.items() if not sheet.out}
        heroes = {key for key in standing if sheets[key].who.hero}
        # Rooms that are still covered are not in this fight, unless the GM uses no fog at all.
        shown = tokens_in_view(campaign, tokens[0].scene_id) if tokens else frozenset()
        near = {token.character_id for token in tokens if token.id in shown} & standing - heroes
        sighted = self._focus.scene is not None and self._focus.scene.sight and heroes
        likely = heroes | near if near or sighted else standing
        if len(self._focus.selected) > 1:
            chosen = set(self._focus.selected_characters)
            # Whom the GM selected, and if they are of one side, the other as guessed.
            sides = {key in heroes for key in chosen}
            likely = chosen | {key for key in likely if (key in heroes) not in sides}
        for key, (tick, entry) in self.rows.items():
            wanted = sheets[key].name, self._chosen_by_hand.get(key, key in likely)
            if self._shown.get(key) != wanted:
                self._shown[key] = wanted
                tick.setText(no_mnemonic(wanted[0]))
                tick.setChecked(wanted[1])
                entry.setAccessibleName(f"{wanted[0]}’s initiative")
        hint = "Type the totals that are called out. The rest follow from the rules."
        hint = hint if self._numbered else "Tick who is in it. The rules give the order."
        self._hint.setText(
            hint if sheets else "Drag characters from the Library onto the map, then start a fight."
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def totals(self) -> dict[int, Number | None]:
        self._fill()
        return {
            key: read_total(entry.text(), entry.accessibleName()) if entry.text().strip() else None
            for key, (tick, entry) in self.rows.items()
            if tick.isChecked() or entry.text().strip()
        }

    def clear(self) -> None:
        empty(self._rows)
        self.rows = {}
        self._chosen_by_hand = {}
        self._shown = {}
        self._cast = None

    def _keep_rows(self, keys: Collection[int]) -> None:
        for key in self.rows.keys() - keys:
            if frame := self.rows[key][0].parentWidget():
                frame.hide()
                frame.deleteLater()
            self._shown.pop(key, None)
        self.rows = {key: self.rows.get(key) or self._add_row(key) for key in keys}

    def _add_row(self, key: int) -> tuple[QCheckBox, LineEntry]:
        tick = QCheckBox()
        entry = LineEntry("Initiative", placeholder="roll")
        tick.clicked.connect(lambda on: self._chosen_by_hand.update({key: on}))
        tick.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Tab goes from total to total
        entry.setFixedWidth(50)
        entry.returnPressed.connect(self.confirmed)
        self._rows.addWidget(framed(row(growing(tick), entry, margins=(8, 3)), "card"))
        entry.setVisible(self._numbered)
        return tick, entry
