"""Conditions: chips on the sheet, and the form that adds one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from rules.fields import read_number
from rules.numbers import plural
from rules.sheet import Applied, Sheet
from ui.kit import theme
from ui.kit.flow import Flow
from ui.kit.popup import Popup
from ui.kit.widgets import Entry, button, column, growing, row
from ui.sheet.part import SheetPart
from ui.table import Table
from vtt.campaign import Campaign
from vtt.clock import show_span
from vtt.operations.sheets import add_condition, remove_condition, reveal_condition


def ask_condition(parent: QWidget, campaign: Campaign, character_ids: Sequence[int]) -> None:
    name = Entry("Condition", placeholder="Any text, or pick below")
    rounds = Entry("Rounds", placeholder="Rounds")
    rounds.setFixedWidth(70)
    rounds.setToolTip("Leave it empty for a condition that lasts until it is removed")

    public = QCheckBox("The players see it")
    system = campaign.game.system

    def guess_public(text: str) -> None:
        """The GM's own words stay private unless the GM says otherwise."""
        public.setChecked(system.condition_name(text) in system.conditions)

    name.textChanged.connect(guess_public)
    public.clicked.connect(
        lambda: name.textChanged.disconnect(guess_public), Qt.ConnectionType.SingleShotConnection
    )

    def pick(label: str) -> None:
        name.setText(label)
        rounds.setFocus()

    def accept() -> None:
        lasting = int(read_number(rounds.text(), "Rounds")) if rounds.text().strip() else None
        add_condition(campaign, character_ids, name.text(), lasting, not public.isChecked())

    known = Flow()
    conditions = system.conditions.values()
    known.fill(
        button(each.label, partial(pick, each.label), "chip")
        for each in conditions
        if not each.prop
    )
    whom = ", ".join(campaign.sheet(each).name for each in character_ids)
    form = column(row(growing(name), rounds), known, public)
    Popup(parent, f"A condition for {whom}", form, "Add", accept).open(name)


def _caption(sheet: Sheet, held: Applied, clock: int) -> str:
    condition = sheet.game.system.condition(held.name)
    parts = [condition.label, condition.note.fill(sheet) if condition.note else ""]
    parts += [str(held.rounds)] * bool(held.rounds)
    if held.due is not None and held.due > clock and (condition.when or not sheet.out):
        rounds = -((clock - held.due) // sheet.game.system.turns.round_seconds)
        parts.append(plural(rounds, "round") if rounds <= 20 else show_span(held.due - clock))
    return " · ".join(filter(None, parts))


class ConditionsPart(SheetPart):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self._shown: list[tuple[Applied, str]] | None = None
        self.flow = Flow()
        self.setLayout(column(self.flow))

    def display(self, sheet: Sheet) -> None:
        clock = self._table.campaign.settings.clock
        wanted = [(held, _caption(sheet, held, clock)) for held in sheet.conditions]
        if wanted == self._shown:
            return
        self._shown = wanted
        chips = []
        for held, text in wanted:
            condition = sheet.game.system.condition(held.name)
            if held in sheet.applied:
                chip = button(
                    f"{text}  ×", partial(self._remove, held.name), "chip", "Click to remove"
                )
            else:
                chip = button(text, lambda: None, "chip", "Follows from the values above")
            chip.setIcon(theme.icon("eye-off" if held.secret else condition.icon, theme.ACCENT))
            chips.append(chip)
            if held.secret:
                hint = f"Let the players see {condition.label}"
                chips.append(button("Reveal", partial(self._reveal, held.name), "chip", hint))
        self.flow.fill([*chips, button("+ Condition", self._add, "chip", "Add a condition  (C)")])

    def _add(self) -> None:
        ask_condition(self, self._table.campaign, [self.character_id])

    def _remove(self, name: str) -> None:
        self._table.do(remove_condition, [self.character_id], name)

    def _reveal(self, name: str) -> None:
        self._table.do(reveal_condition, [self.character_id], name)
