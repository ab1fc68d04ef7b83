"""An action's parameters, as the card asks for them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from rules.actions.attempt import Attempt
from rules.errors import Refusal
from rules.fields import read_field
from ui.kit import theme
from ui.kit.flow import Flow
from ui.kit.widgets import Entry, Label, button, column, empty, tip
from ui.sheet.editors import Choice, FieldForm


class Params(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, Any] = {}
        self.mistakes: dict[str, str] = {}
        self.form: FieldForm | None = None
        self.pickers: dict[str, Flow] = {}
        self._attempt: Attempt | None = None
        self._column = column(spacing=4)
        self.setLayout(self._column)

    def ask_for(self, attempt: Attempt) -> None:
        """Starts from the attempt's own parameters, less any item that the actor no longer has."""
        empty(self._column)
        self._attempt, self.values, self.mistakes, self.pickers = (
            attempt,
            dict(attempt.params),
            {},
            {},
        )
        system = attempt.actor.game.system
        for key, field in attempt.fields.items():
            if not field.of:
                continue
            names = list(dict.fromkeys(item.name for item in attempt.options(key)))
            kept = [name for name in self.values.get(key, []) if name in names]
            self.values[key] = kept or names[: field.type == "item"]
            if names:
                self.pickers[key] = Flow()
                self.pickers[key].fill(
                    button(n, partial(self._pick, key, n), "option", field.label) for n in names
                )
                self._column.addWidget(Label(field.label, "muted"))
                self._column.addWidget(self.pickers[key])
                self._mark(key)
        self.form = FieldForm({key: f for key, f in attempt.fields.items() if not f.of}, system)
        self.form.typing.connect(self._type)
        self.form.typed.connect(self._type)
        self._column.addWidget(self.form)

    def display(self, attempt: Attempt) -> None:
        """A parameter that was not typed may follow from a picked item."""
        if self.form and not self.mistakes:
            self.form.display(attempt.scope.params)
        for box, _, options in self._catalogues(attempt):
            for place, option in enumerate(options):
                unmet = option.unmet()
                box.setItemData(
                    place,
                    QColor(theme.FAINT if unmet else theme.TEXT),
                    Qt.ItemDataRole.ForegroundRole,
                )
                box.setItemData(
                    place, tip("\n".join(option.summaries() + unmet)), Qt.ItemDataRole.ToolTipRole
                )

    def move_on(self, attempt: Attempt) -> None:
        """To the next choice that is allowed, if the one just taken no longer is."""
        for box, key, options in self._catalogues(attempt):
            onward = options[box.currentIndex() :] + options[: box.currentIndex()]
            if allowed := next((option for option in onward if not option.unmet()), None):
                self.values[key] = allowed.params[key]

    def _catalogues(self, attempt: Attempt) -> Iterator[tuple[Choice, str, list[Attempt]]]:
        """What a repeated action picks from, such as a shop's goods, each as an attempt."""
        for key, editor in (
            self.form.editors.items() if self.form and attempt.spec.stays_open else ()
        ):
            if isinstance(editor.widget, Choice):
                options = [
                    replace(attempt, params={**attempt.params, key: each})
                    for each in editor.field.choices
                ]
                yield editor.widget, key, options

    def start_typing(self, key: str, text: str) -> None:
        if self.form and isinstance(entry := self.form.editors[key].widget, Entry):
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
