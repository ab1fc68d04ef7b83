"""A list on the sheet, such as abilities or gear: a card for each item, which opens to edit."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu

from rules.errors import Refusal
from rules.fields import default, read_field
from rules.sheet import Sheet, Values, item_problems, item_summary
from rules.spec import Field, System
from ui.kit import theme
from ui.kit.widgets import Label, button, column, growing, icon_button, no_mnemonic, row, styled
from ui.sheet.editors import FieldForm
from ui.sheet.part import SheetPart
from ui.table import Table
from vtt.operations.sheets import set_list
from vtt.records import Character


class ItemCard(QFrame):
    def __init__(self, field: Field, system: System) -> None:
        super().__init__()
        self._field = field
        self.name, self._summary = Label(role="strong"), Label(role="muted")
        self.problem = Label(role="problem", wrap=True)
        self.form = FieldForm(field.fields, system)
        self.opener = icon_button(
            "pencil-outline", "Edit", lambda: self.set_open(self.form.isHidden())
        )
        self.remover = icon_button("close", "Remove", lambda: None)
        words = column(growing(self.name), growing(self._summary), spacing=0)
        head = row(words, self.opener, self.remover, spacing=2)
        head.setStretchFactor(words, 1)
        self.setLayout(column(head, self.problem, self.form, spacing=4, margins=(9, 6)))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.form.setVisible(is_open)
        self.opener.setIcon(theme.icon("chevron-up" if is_open else "pencil-outline"))

    def display(self, item: Values) -> None:
        self.name.setText(item.name)
        self.form.display(item)
        try:
            problems = item_problems(self._field, item)
            self._summary.say(item_summary(self._field, item))
        except Refusal as refusal:
            problems = [str(refusal)]
        self.problem.say("\n".join(problems))
        styled(self, "troubled" if problems else "card")


class ListPart(SheetPart):
    def __init__(self, table: Table, key: str) -> None:
        super().__init__()
        self._table, self._key = table, key
        self._system = table.campaign.game.system
        self._field = field = self._system.fields[key]
        self.cards: list[ItemCard] = []
        self._cards = column(spacing=5)
        self._empty = Label(f"No {field.label.lower()} yet. Press Add.", "muted", wrap=True)
        self.adder = button("Add", lambda: None if field.presets else self._add({}), "option")
        if field.presets:
            menu = QMenu(self)
            menu.addAction("Your own", partial(self._add, {}))
            menu.addSeparator()
            for preset in field.presets:
                menu.addAction(no_mnemonic(str(preset.get("name", ""))), partial(self._add, preset))
            self.adder.setMenu(menu)
        self.setLayout(
            column(
                row(Label(field.label, "section"), None, self.adder),
                self._empty,
                self._cards,
                spacing=5,
            )
        )

    def display(self, sheet: Sheet) -> None:
        items = sheet.items(self._key)
        # Cards are reused, so that Tab can go on to the next field of one that was just changed.
        while len(self.cards) > len(items):
            card = self.cards.pop()
            card.hide()
            card.deleteLater()
        for place in range(len(self.cards), len(items)):
            self.cards.append(card := ItemCard(self._field, self._system))
            card.form.typed.connect(partial(self._change, place))
            card.remover.clicked.connect(partial(self._remove, place))
            self._cards.addWidget(card)
        for card, item in zip(self.cards, items, strict=True):
            card.display(item)
        self._empty.setVisible(not items)

    def commit(self) -> None:
        for card in self.cards:
            card.form.commit()
            card.set_open(False)

    def _items(self) -> list[Mapping[str, Any]]:
        return [
            item.stored for item in self._table.campaign.sheet(self.character_id).items(self._key)
        ]

    def _add(self, preset: Mapping[str, Any]) -> None:
        name = {"name": default(self._field.fields["name"])} if "name" in self._field.fields else {}
        self._table.do(set_list, self.character_id, self._key, [*self._items(), {**name, **preset}])
        if self.cards and not preset:
            self.cards[-1].set_open(True)
            next(iter(self.cards[-1].form.editors.values())).widget.setFocus(
                Qt.FocusReason.TabFocusReason
            )

    def _remove(self, place: int) -> None:
        self.commit()
        items = self._items()
        self._table.do(set_list, self.character_id, self._key, items[:place] + items[place + 1 :])

    def _change(self, place: int, key: str, text: str) -> None:
        if not self._table.campaign.maybe(Character, self.character_id) or place >= len(
            items := self._items()
        ):
            return
        try:
            items[place] = {**items[place], key: read_field(self._field.fields[key], text)}
            set_list(self._table.campaign, self.character_id, self._key, items)
        except Refusal as refusal:
            self.display(self._table.campaign.sheet(self.character_id))
            self.cards[place].problem.say(str(refusal))
