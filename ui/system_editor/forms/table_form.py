"""The form of a table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from rules.editing.draft import Draft
from rules.errors import Refusal
from rules.loading.spans import Path
from rules.words import slug
from ui.kit.forms import form_of
from ui.kit.widgets import Label, button, column, row
from ui.system_editor.forms.part_form import KeyedForm, line
from ui.system_editor.forms.row_grid import RowGrid
from vtt.text.key_names import native_keys

_HOW = native_keys(
    "A roll takes the first row whose “Up to” it does not pass; the last row takes all the rest. "
    "Ctrl+V pastes rows from a spreadsheet."
)


class TableForm(KeyedForm):
    """A table's rows. A new one can come with an action that rolls on it."""

    def __init__(self, parent: QWidget, draft: Draft, key: str | None = None) -> None:
        super().__init__(parent, draft, ("tables",), key)
        self.grid = RowGrid(self.old.get("rows", []))
        self.dice = line(
            "Rolled with", placeholder="such as 2d6, to add an action that rolls on it"
        )
        self.column_name = line("A new column", placeholder="A new column")
        self.column_name.returnPressed.connect(partial(self._try, self._add_column))
        tools = row(
            button("Insert row", self.grid.insert_row, "option"),
            button("Remove row", self.grid.remove_rows, "option"),
            None,
            self.column_name,
            button("Add column", partial(self._try, self._add_column), "option"),
            button("Remove column", partial(self._try, self.grid.remove_column), "option"),
        )
        # The file has no name for a table: this one is for the action.
        head = (
            form_of(("Key", self.key_row))
            if key
            else form_of(self.name, ("Key", self.key_row), self.dice)
        )
        self.lay_out("table", column(head, self.grid, tools, Label(_HOW, "muted", wrap=True)), 640)
        self.resize(640, 560)
        if key:
            self.grid.setFocus()

    def values(self) -> dict[str, Any]:
        rows = self.grid.rows()
        if not rows:
            raise Refusal("A table needs a row.")
        return {"rows": rows}

    def saved(self) -> tuple[Draft, Path]:
        self.save_button.setFocus()  # which ends any edit of a cell
        draft, path = super().saved()
        if dice := self.dice.text().strip():
            label = self.name.text().strip()
            lookup = {
                "do": "lookup",
                "name": "row",
                "table": path[-1],
                "dice": f"{dice} + @modifier",
            }
            steps = [lookup | {"label": label, "bands": True}, {"do": "say", "text": "{@row}"}]
            action = ("actions", draft.free_key(("actions",), str(path[-1])))
            draft = draft.changed(action, {"label": label, "steps": steps})
        return draft, path

    def _add_column(self) -> None:
        if not (key := slug(self.column_name.text())):
            self.column_name.setFocus()
            raise Refusal("Type the new column’s name beside the button.")
        self.grid.add_column(key)
        self.column_name.clear()
        self.grid.setCurrentCell(0, self.grid.columnCount() - 1)
        self.grid.setFocus()

    def _try(self, change: Callable[[], None]) -> None:
        try:
            change()
            self.problem.say("")
        except Refusal as refusal:
            self.problem.say(str(refusal))
