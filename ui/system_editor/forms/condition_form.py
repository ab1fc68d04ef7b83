"""The form of a condition."""

from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from rules.editing.draft import Draft
from rules.errors import Refusal
from rules.schema.conditions import Condition
from ui.controls.icon_picker import IconPicker
from ui.kit.forms import combo, form_of
from ui.kit.widgets import Label, button, column, row
from ui.system_editor.forms.part_form import KeyedForm, formula_value

_EFFECTS = {"": "Can still act", "stopped": "Cannot act", "out": "Is dead, and takes no turns"}


class ConditionForm(KeyedForm):
    """A condition's icon, when it holds, and what it does to its bearer."""

    def __init__(self, parent: QWidget, draft: Draft, key: str | None = None) -> None:
        super().__init__(parent, draft, ("conditions",), key)
        old = draft.system.conditions[key] if key else Condition(label="")
        self.icon = IconPicker(old.icon)
        self.when = self.formula_line(
            "Holds by itself if",
            self.old.get("when"),
            "such as @hp <= 2; else it is put on",
            "when",
        )
        self.effect = combo(
            "Its bearer", _EFFECTS, "out" if old.out else "" if old.acts else "stopped"
        )
        self.changes: list[tuple[QComboBox, QLineEdit]] = []
        self._rows = column(spacing=4)
        for field, formula in self.old.get("changes", {}).items():
            self._add_change(field, formula)
        more = button("+ Change a value", self._add_blank_change, "option")
        hint = Label("@value is what it would be otherwise.", "muted")
        form = form_of(
            self.name,
            ("Key", self.key_row),
            ("Icon", self.icon),
            self.when,
            self.effect,
            ("Meanwhile", column(self._rows, row(more, hint, None), spacing=4)),
        )
        self.lay_out("condition", form, width=560)
        self.save_button.setDefault(True)

    def values(self) -> dict[str, Any]:
        effect = self.effect.currentData()
        changes = {}
        for field, formula in self.changes:
            if (value := formula_value(formula)) is not None and field.currentData():
                if field.currentData() in changes:
                    raise Refusal(f"{field.currentText()} is changed twice.")
                changes[field.currentData()] = value
        return {
            "label": self.name.text().strip(),
            "icon": self.icon.name,
            "when": formula_value(self.when),
            "acts": False if effect == "stopped" else None,
            "out": effect == "out" or None,
            "changes": changes or None,
        }

    def _add_blank_change(self) -> None:
        self._add_change("", "@value - 1")
        self.changes[-1][0].setFocus()
        self.changes[-1][0].setCurrentIndex(1)

    def _add_change(self, key: str, formula: object) -> None:
        fields = self.draft.system.fields.items()
        labels = {name: each.label for name, each in fields if each.type != "list" or name == key}
        field = combo("The value that changes", {"": "Nothing"} | labels, key)
        entry = self.formula_line("Becomes", formula, "such as @value - 2", "changes", key)
        self.changes.append((field, entry))
        self._rows.addLayout(row(field, Label("is", "muted"), entry))
