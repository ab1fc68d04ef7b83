"""All heroes in one table: a column for each, and one that changes or rolls for all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from rules.actions.cup import Cup
from rules.dice.values import show_value
from rules.errors import Refusal
from rules.sheets.fields import NUMERIC
from rules.sheets.gear import gear_lists
from rules.sheets.values import applies
from ui.controls.dice_prompt import DicePrompt
from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.widgets import Label, LineEntry, button, column, growing, row
from ui.state.focus import Focus
from ui.state.gifts import GiftDrops
from ui.state.live_campaign import LiveCampaign
from vtt.operations import party
from vtt.operations.damage import deal, is_for_an_action
from vtt.operations.sheets import type_value
from vtt.queries.party import party_heroes
from vtt.text.key_names import native_keys

_HINT = (
    "Type in any cell. Under All, +10 or +1d6 awards, -3 takes and 12 sets. Pick a row to roll it."
)


class PartyTable(QDialog):
    """A window with the heroes' numbers side by side. It is not modal, and saves each change."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, commands: Commands, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._heroes: list[int] = []
        self._keys: list[str] = []
        self.setWindowTitle("The party")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(700, 560)
        self.grid = QTableWidget()
        self.grid.setAccessibleName("The heroes’ values")
        self.grid.setTabKeyNavigation(False)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.verticalHeader().setDefaultSectionSize(24)
        self.dice = LineEntry("Roll for all", "roll", "d20 + @field")
        self.prompt = DicePrompt(live)
        self.roll_button = button("Roll for all", self._roll, "primary", native_keys("Enter"))
        self.note = Label(_HINT, "muted", wrap=True)
        self.outcome = Label(role="accent", wrap=True)
        self.outcome.hide()
        system = live.campaign.game.system
        errands = [commands.button(f"rest {key}", each.label) for key, each in system.rests.items()]
        if system.coins or gear_lists(system):
            errands.append(commands.button("treasure", commands["treasure"].text()))
        for part in (self.grid.viewport(), self.grid.horizontalHeader().viewport()):
            GiftDrops(live, part, self._hero_at)
        parts = (
            row(*errands, None),
            self.grid,
            self.note,
            row(growing(self.dice), self.roll_button),
            self.prompt,
            self.outcome,
        )
        self.setLayout(column(*parts, margins=(12, 12)))
        self.grid.itemChanged.connect(self._cell_edited)
        self.grid.currentCellChanged.connect(self._suggest)
        self.dice.returnPressed.connect(self._roll)
        live.changed.connect(self._refresh)
        live.refused.connect(self.outcome.say)
        self.grid.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        campaign = self._live.campaign
        system = campaign.game.system
        self._heroes = party_heroes(campaign)
        sheets = [campaign.sheet(each) for each in self._heroes]
        on_sheet = [key for section in system.sheet for key in section.fields]
        self._keys = [
            key
            for key in dict.fromkeys(["hp", *on_sheet])
            if key in system.fields
            and system.fields[key].type in NUMERIC
            and any(applies(system.fields[key].show, each) for each in sheets)
        ]
        self.grid.blockSignals(True)
        self.grid.setRowCount(len(self._keys) + 1)
        self.grid.setColumnCount(len(sheets) + 1)
        self.grid.setHorizontalHeaderLabels(["All", *(each.name for each in sheets)])
        labels = [system.fields[key].label for key in self._keys]
        self.grid.setVerticalHeaderLabels(["Conditions", *labels])
        self._set_cell(0, 0, "", editable=False)
        for across, sheet in enumerate(sheets, 1):
            held = (system.condition(each.name).label for each in sheet.conditions)
            self._set_cell(0, across, ", ".join(held), editable=False)
            for down, key in enumerate(self._keys, 1):
                self._set_cell(down, 0, "")
                value = sheet.value(key)
                self._set_cell(down, across, "?" if value is None else show_value(value))
        self.grid.blockSignals(False)
        self.note.setText(_HINT if sheets else "There are no heroes yet. Make them in the Library.")

    def _hero_at(self, position: QPoint) -> int | None:
        across = self.grid.columnAt(position.x())
        return self._heroes[across - 1] if across > 0 else None

    def _set_cell(self, down: int, across: int, text: str, editable: bool = True) -> None:
        if (item := self.grid.item(down, across)) is None:
            item = QTableWidgetItem()
            self.grid.setItem(down, across, item)
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setBackground(QColor(theme.INK if across else theme.CARD))
            if not editable:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        item.setText(text)

    def _cell_edited(self, item: QTableWidgetItem) -> None:
        """Save an edited cell to its hero, or to all of them if it is in the first column."""
        key = self._keys[item.row() - 1]
        text = item.text()
        self.outcome.say("")
        campaign = self._live.campaign
        scene_id = self._focus.scene_id
        if item.column():
            hero = self._heroes[item.column() - 1]
            if is_for_an_action(campaign.sheet(hero), key, text):
                self.prompt.run(partial(deal, campaign, scene_id, [hero], text))
            else:
                self._live.do(type_value, hero, key, text)
        elif text.strip():
            self.prompt.run(partial(party.award, campaign, scene_id, self._heroes, key, text))
        self._refresh()

    @property
    def _picked_test(self) -> tuple[str, str] | None:
        """The picked row's key, and the action that the game rolls for it."""
        key = self._keys[self.grid.currentRow() - 1] if self.grid.currentRow() > 0 else ""
        sections = self._live.campaign.game.system.sheet
        return next(
            ((key, each.rolls) for each in sections if each.rolls and key in each.fields), None
        )

    def _suggest(self, down: int) -> None:
        """Show in the empty roll entry what could be rolled for this row."""
        if down > 0 and not self.dice.isModified():
            key = self._keys[down - 1]
            field = self._live.campaign.game.system.fields[key]
            example = f"Such as d20 + @{key}, or d100 <= @{key}"
            self.dice.setPlaceholderText(
                f"{field.label}, by the game’s rule" if self._picked_test else example
            )

    def _roll(self) -> None:
        campaign = self._live.campaign
        scene_id = self._focus.scene_id
        text = self.dice.text()
        rolling: Callable[[Cup], list[str]]
        if text.strip():
            rolling = partial(party.roll_for_all, campaign, scene_id, self._heroes, text)
        elif test := self._picked_test:
            rolling = partial(party.test_all, campaign, scene_id, self._heroes, *test)
        else:
            self._live.refuse(Refusal("Type a roll, or pick a row."))
            return
        self.prompt.run(lambda cup: self.outcome.say(" · ".join(rolling(cup))))
