"""An action's parameters, as the card asks for them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rules.actions.amount import is_folded
from rules.actions.attempt import Attempt
from rules.actions.item_choice import preferred_items
from rules.actions.typed_damage import params_named
from rules.errors import Refusal
from rules.sheets.fields import read_field
from rules.sheets.values import applies
from ui.controls.field_editors import FieldForm
from ui.features.actions.catalogue import Catalogue
from ui.features.actions.choice_chips import MOST_CHIPS, ChoiceChips
from ui.kit.flow import FlowLayout
from ui.kit.widgets import Label, LineEntry, button, column, empty, row


class Params(QWidget):
    """The controls for an action's parameters.

    `values` holds what has been filled in, and `mistakes` why any typed text could not be read.
    """

    changed = Signal()
    taken = Signal()  # a double click in a catalogue

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, Any] = {}
        self.mistakes: dict[str, str] = {}
        self.form: FieldForm | None = None
        self.folded: FieldForm | None = None
        self.pickers: dict[str, FlowLayout] = {}
        self.catalogues: dict[str, Catalogue] = {}
        self._choices: list[ChoiceChips] = []
        self._attempt: Attempt | None = None
        self._column = column(spacing=4)
        self.setLayout(self._column)

    def ask_for(self, attempt: Attempt, has_its_power: bool = False) -> None:
        """Make a control for each parameter, but none for a power that has been picked elsewhere.

        They start from the attempt's own values, less any item that the actor no longer has.
        """
        empty(self._column)
        self._attempt = attempt
        self.values = dict(attempt.params)
        self.mistakes = {}
        self.pickers = {}
        self.catalogues = {}
        self._choices = []
        plain = {}
        presets = {}
        folded = {}
        for key, field in attempt.asked_fields.items():
            items = attempt.options(key) if field.of else ()
            names = list(dict.fromkeys(item.name for item in items))
            if field.type in ("item", "items"):
                names += attempt.named_from_paper(key)
                is_power = has_its_power and key == next(iter(_single_items(attempt)), None)
                self._offer_items(key, names, shown=not is_power)
                continue
            if is_folded(attempt, key):
                folded[key] = field
                continue
            if field.of and self.values.get(key) not in names:
                self.values.pop(key, None)
            if field.shelf:
                self._offer_catalogue(key)
            elif attempt.spec.target == "required" and 0 < len(field.choices) <= MOST_CHIPS:
                chips = ChoiceChips(key, field.label)
                self._choices.append(chips)
                chips.picked.connect(partial(self._choose, key))
                self._column.addWidget(chips)
            else:
                plain[key] = field
                presets[key] = ["", *names] if field.of and field.optional else names
        self.form = FieldForm(plain, attempt.actor.game.system, items=presets)
        self.form.typing.connect(self._read_typed)
        self.form.typed.connect(self._read_typed)
        self._column.addWidget(self.form)
        self._offer_folded(FieldForm(folded, attempt.actor.game.system) if folded else None)

    def _offer_folded(self, form: FieldForm | None) -> None:
        """Add the form that is seldom needed, shut, under the button that opens it."""
        self.folded = form
        if form is None:
            return
        form.typing.connect(self._read_typed)
        form.typed.connect(self._read_typed)
        labels = ", ".join(each.field.label.lower() for each in form.editors.values())
        opener = button("Adjust…", lambda: None, "option", labels.capitalize())
        opener.setCheckable(True)
        opener.toggled.connect(form.setVisible)
        self._column.addLayout(row(opener, None))
        self._column.addWidget(form)
        form.hide()

    def meaning_of(self, words: list[str]) -> str:
        """Say which choices and flags some typed words stand for, or refuse them."""
        assert self._attempt is not None
        fields = self._attempt.fields
        label = self._attempt.actor.game.system.choice_label
        return ", ".join(
            f"{fields[key].label}: {label(text).lower()}"
            for key, text in self._named(words).items()
        )

    def take_words(self, words: list[str]) -> None:
        """Fill in what some words stand for, with no signal: the dice are being typed."""
        assert self._attempt is not None
        for key, text in self._named(words).items():
            self.values[key] = read_field(self._attempt.fields[key], text)

    def _named(self, words: list[str]) -> dict[str, str]:
        assert self._attempt is not None
        shown = self.form.editors.items() if self.form else ()
        params = replace(self._attempt, target=self._attempt.actor).scope.params
        fields = {key: each.field for key, each in shown if applies(each.field.show, params)}
        return params_named(
            {k: f for k, f in fields.items() if f.type in ("choice", "flag")}, words
        )

    def display(self, attempt: Attempt) -> None:
        """Show the attempt's values. One that was not typed may follow from a picked item."""
        for form in (self.form, self.folded):
            if form and not self.mistakes:
                form.display(attempt.scope.params)
        for catalogue in self.catalogues.values():
            catalogue.display(attempt)
        for chips in self._choices:
            chips.display(attempt)

    def leave_empty(self, key: str) -> None:
        """Show nothing in a parameter's entry, since what it would start from is a guess."""
        editor = self.form.editors.get(key) if self.form else None
        if editor and isinstance(editor.widget, LineEntry):
            editor.widget.display("")

    def move_on(self, attempt: Attempt) -> None:
        """Pick each catalogue's next allowed item, if the one just taken is no longer allowed."""
        if self.catalogues:
            for key in [key for key in self.values if attempt.fields[key].start]:
                del self.values[key]
        attempt = replace(attempt, params=dict(self.values))
        for key, catalogue in self.catalogues.items():
            self.values[key] = catalogue.next_allowed(attempt)

    def _offer_items(self, key: str, names: list[str], shown: bool) -> None:
        """Add a chip for each of the actor's items that the parameter can name."""
        assert self._attempt is not None
        field = self._attempt.fields[key]
        given = self.values.get(key)
        if given is None:
            given = preferred_items(self._attempt, key)
        if isinstance(given, str):
            given = [given]
        default = names[:1] if field.type == "item" else []
        self.values[key] = [name for name in given if name in names] or default
        if names and shown:
            self.pickers[key] = FlowLayout()
            self.pickers[key].fill(
                button(name, partial(self._pick_item, key, name), "option", field.label)
                for name in names
            )
            self._column.addWidget(Label(field.label, "muted"))
            self._column.addWidget(self.pickers[key])
            self._check_picked_chips(key)

    def _offer_catalogue(self, key: str) -> None:
        assert self._attempt is not None
        catalogue = Catalogue(self._attempt, key)
        self.catalogues[key] = catalogue
        catalogue.picked.connect(partial(self._read_typed, key))
        catalogue.taken.connect(self.taken)
        self._column.addWidget(catalogue)

    def start_typing(self, key: str, text: str) -> bool:
        """Move the focus to a parameter's entry, and replace what is there with `text`.

        Return whether there is such an entry.
        """
        editor = self.form.editors.get(key) if self.form else None
        if not (editor and isinstance(editor.widget, LineEntry)):
            return False
        editor.widget.setFocus()
        editor.widget.selectAll()
        editor.widget.insert(text)
        return True

    def _pick_item(self, key: str, name: str) -> None:
        """Pick an item, or toggle it where the parameter takes several."""
        assert self._attempt is not None
        chosen = self.values[key]
        if self._attempt.fields[key].type != "items":
            self.values[key] = [name]
        elif name in chosen:
            self.values[key] = [each for each in chosen if each != name]
        else:
            self.values[key] = [*chosen, name]
        self._check_picked_chips(key)
        self.changed.emit()

    def _choose(self, key: str, choice: str) -> None:
        self.values[key] = choice
        self.changed.emit()

    def _check_picked_chips(self, key: str) -> None:
        assert self._attempt is not None
        names = dict.fromkeys(item.name for item in self._attempt.options(key))
        for name, chip in zip(names, self.pickers[key].chips, strict=True):
            chip.setCheckable(True)
            chip.setChecked(name in self.values[key])

    def _read_typed(self, key: str, text: str) -> None:
        """Take typed text as a parameter's value, or note why it cannot be."""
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


def _single_items(attempt: Attempt) -> list[str]:
    return [key for key, field in attempt.fields.items() if field.type == "item"]
