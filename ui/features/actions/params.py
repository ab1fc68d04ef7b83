"""An action's parameters, as the card asks for them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.sheets.fields import read_field
from ui.controls.field_editors import FieldForm
from ui.features.actions.catalogue import Catalogue
from ui.features.actions.choice_chips import MOST_CHIPS, ChoiceChips
from ui.kit.flow import FlowLayout
from ui.kit.widgets import Label, LineEntry, button, column, empty


class Params(QWidget):
    changed = Signal()
    taken = Signal()  # a double click in a catalogue

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, Any] = {}
        self.mistakes: dict[str, str] = {}
        self.form: FieldForm | None = None
        self.pickers: dict[str, FlowLayout] = {}
        self.catalogues: dict[str, Catalogue] = {}
        self._choices: list[ChoiceChips] = []
        self._attempt: Attempt | None = None
        self._column = column(spacing=4)
        self.setLayout(self._column)

    def ask_for(self, attempt: Attempt) -> None:
        """Starts from the attempt's own parameters, less any item that the actor no longer has."""
        empty(self._column)
        self._attempt = attempt
        self.values = dict(attempt.params)
        self.mistakes = {}
        self.pickers = {}
        self.catalogues = {}
        self._choices = []
        plain = {}
        presets = {}
        for key, field in attempt.fields.items():
            names = list(dict.fromkeys(i.name for i in attempt.options(key))) if field.of else []
            if field.type in ("item", "items"):
                self._offer_chips(key, names)
                continue
            if field.of and self.values.get(key) not in names:
                self.values.pop(key, None)
            if field.shelf:
                self._offer_catalogue(key)
            elif attempt.spec.target == "required" and 0 < len(field.choices) <= MOST_CHIPS:
                self._choices.append(chips := ChoiceChips(key, field.label))
                chips.picked.connect(partial(self._choose, key))
                self._column.addWidget(chips)
            else:
                plain[key] = field
                presets[key] = [""] * (bool(field.of) and field.optional) + names
        self.form = FieldForm(plain, attempt.actor.game.system, items=presets)
        self.form.typing.connect(self._type)
        self.form.typed.connect(self._type)
        self._column.addWidget(self.form)

    def display(self, attempt: Attempt) -> None:
        """A parameter that was not typed may follow from a picked item."""
        if self.form and not self.mistakes:
            self.form.display(attempt.scope.params)
        for catalogue in self.catalogues.values():
            catalogue.display(attempt)
        for chips in self._choices:
            chips.display(attempt)

    def move_on(self, attempt: Attempt) -> None:
        """To the next choice that is allowed, if the one just taken no longer is."""
        for key in [key for key in self.values if self.catalogues and attempt.fields[key].start]:
            del self.values[key]
        attempt = replace(attempt, params=dict(self.values))
        for key, catalogue in self.catalogues.items():
            self.values[key] = catalogue.next_allowed(attempt)

    def _offer_chips(self, key: str, names: list[str]) -> None:
        assert self._attempt is not None
        field = self._attempt.fields[key]
        given = self.values.get(key, [])
        kept = [name for name in ([given] if isinstance(given, str) else given) if name in names]
        self.values[key] = kept or names[: field.type == "item"]
        if names:
            self.pickers[key] = FlowLayout()
            self.pickers[key].fill(
                button(name, partial(self._pick, key, name), "option", field.label)
                for name in names
            )
            self._column.addWidget(Label(field.label, "muted"))
            self._column.addWidget(self.pickers[key])
            self._mark(key)

    def _offer_catalogue(self, key: str) -> None:
        assert self._attempt is not None
        self.catalogues[key] = catalogue = Catalogue(self._attempt, key)
        catalogue.picked.connect(partial(self._type, key))
        catalogue.taken.connect(self.taken)
        self._column.addWidget(catalogue)

    def start_typing(self, key: str, text: str) -> None:
        editor = self.form.editors.get(key) if self.form else None
        if editor and isinstance(entry := editor.widget, LineEntry):
            entry.setFocus()
            entry.selectAll()
            entry.insert(text)

    def _pick(self, key: str, name: str) -> None:
        assert self._attempt is not None
        chosen = self.values[key]
        several = self._attempt.fields[key].type == "items"
        others = [each for each in chosen if each != name] if several else []
        self.values[key] = others if several and name in chosen else [*others, name]
        self._mark(key)
        self.changed.emit()

    def _choose(self, key: str, choice: str) -> None:
        self.values[key] = choice
        self.changed.emit()

    def _mark(self, key: str) -> None:
        assert self._attempt is not None
        names = dict.fromkeys(item.name for item in self._attempt.options(key))
        for name, chip in zip(names, self.pickers[key].chips, strict=True):
            chip.setCheckable(True)
            chip.setChecked(name in self.values[key])

    def _type(self, key: str, text: str) -> None:
        assert self._attempt is not None
        before = dict(self.values), dict(self.mistakes)
        self.mistakes.pop(key, None)
        self.values.pop(key, None)
        try:
            if text.strip() not in ("", "+", "-"):
                self.values[key] = read_field(self._attempt.fields[key], text)
        except Refusal as refusal:
            self.mistakes[key] = str(refusal)
        if before != (self.values, self.mistakes):
            self.changed.emit()
