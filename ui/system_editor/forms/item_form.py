"""The form of an item that comes with the game: a preset of one of its lists."""

from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from rules.editing.draft import Draft
from rules.errors import Refusal
from rules.loading.spans import Path
from rules.schema.fields import Field
from rules.sheets.fields import default
from rules.words import slug
from ui.kit.forms import combo, form_of
from ui.kit.widgets import Label, column, empty, scrolled
from ui.system_editor.forms.part_form import PartForm, as_typed, line
from ui.system_editor.forms.typed_values import field_value

_MORE_FIELDS = "To give every item another value, add a field that goes on “Each item of {}”."
_MOST_ROWS = 10  # more are scrolled to


def lists_of(draft: Draft) -> dict[Path, Field]:
    """Return the game's lists, by their paths."""
    homes = {("fields",): draft.system.fields, ("shared", "fields"): draft.system.shared.fields}
    return {
        (*home, key): field
        for home, fields in homes.items()
        for key, field in fields.items()
        if field.type == "list"
    }


class ItemForm(PartForm):
    """An item's list, and a value for each field of that list's items."""

    def __init__(self, parent: QWidget, draft: Draft, of: Path, place: int | None = None) -> None:
        super().__init__(parent, draft, (*of, "presets"), place)
        self._lists = list(lists_of(draft).items())
        labels = {number: f"In {field.label}" for number, (_, field) in enumerate(self._lists)}
        self.list = combo("Its list", labels, [path for path, _ in self._lists].index(of))
        self.list.setEnabled(place is None)
        self.entries: dict[str, QLineEdit | QComboBox] = {}
        self._rows = column()
        self._area = scrolled(column(self._rows, None))
        self._hint = Label(role="muted", wrap=True)
        self.lay_out("item", column(self.list, self._area, self._hint), width=440)
        self.save_button.setDefault(True)
        self.list.currentIndexChanged.connect(self._follow_list)
        self._follow_list()

    def saved(self) -> tuple[Draft, Path]:
        _, of = self._lists[self.list.currentIndex()]
        values: dict[str, Any] = {}
        for key, entry in self.entries.items():
            text = entry.text() if isinstance(entry, QLineEdit) else entry.currentData()
            if text != as_typed(self.old.get(key)):
                values[key] = field_value(of.fields[key], text)
        name = values.get("name", self.old.get("name"))
        if not name:
            raise Refusal("Give it a name.")
        others = {slug(str(each.get("name"))) for each in of.presets}
        if slug(name) in others - {slug(str(self.old.get("name", "")))}:
            raise Refusal(f"{of.label} has “{name}” already.")
        path = self.old_path or (*self.home, len(of.presets))
        return self.draft.with_preset(path, values), path

    def _follow_list(self) -> None:
        path, of = self._lists[self.list.currentIndex()]
        self.home = (*path, "presets")
        typed = self.entries.get("name")
        fields = sorted(of.fields.items(), key=lambda each: each[0] != "name")
        self.entries = {key: self._entry(key, field) for key, field in fields if not field.formula}
        if isinstance(typed, QLineEdit) and isinstance(name := self.entries.get("name"), QLineEdit):
            name.setText(typed.text())
        empty(self._rows)
        form = form_of(*self.entries.values())
        self._rows.addLayout(form)
        self._area.setFixedHeight(32 * min(len(self.entries), _MOST_ROWS))
        self._hint.setText(_MORE_FIELDS.format(of.label))
        for before, after in pairwise([self.list, *self.entries.values()]):
            self.setTabOrder(before, after)
        next(iter(self.entries.values()), self.list).setFocus()

    def _entry(self, key: str, field: Field) -> QLineEdit | QComboBox:
        """Return where a value is filled in. Left empty, it is the field's usual one."""
        usual = "" if key == "name" else as_typed(default(field))
        if field.type == "flag":
            options = {"yes": "Yes", "no": "No"}
        elif field.type == "choice":
            options = {each: self.draft.system.choice_label(each) for each in field.choices}
        else:
            return line(field.label, self.old.get(key), usual)
        as_usual = {"": f"As usual: {options.get(usual, usual)}"}
        return combo(field.label, as_usual | options, as_typed(self.old.get(key)))
