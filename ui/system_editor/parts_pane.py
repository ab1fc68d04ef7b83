"""The outline of a game, and the buttons that add to it and change it through forms."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from rules.editing.draft import Draft
from rules.editing.examples import with_parts_for
from rules.errors import Refusal
from rules.loading.lines import first_lines
from rules.loading.spans import Path
from rules.loading.system_files import UnreadableSystem
from rules.numbers import listed
from rules.schema.system import System
from ui.kit.widgets import button, column
from ui.system_editor.forms.choosing import FormMaker, form_to_change, new_item_form
from ui.system_editor.forms.condition_form import ConditionForm
from ui.system_editor.forms.field_form import FieldForm
from ui.system_editor.forms.table_form import TableForm
from ui.system_editor.outline import Outline
from ui.system_editor.snippets import SNIPPETS, Snippet, with_snippet
from ui.system_editor.source_edit import SourceEdit
from vtt.text.key_names import native_keys

_WIDTH = 176


class PartsPane(QWidget):
    """The outline beside the text. Whatever a form writes is one step of that text's undo."""

    written = Signal()
    said = Signal(str)

    def __init__(self, source: SourceEdit) -> None:
        super().__init__()
        self._source = source
        self._added_action = ""
        self._written: Path = ()  # the part to pick once the outline has it
        self.outline = Outline()
        self.change_button = button("Change…", lambda: self._change(self.outline.path), "option")
        self.change_button.setEnabled(False)
        self.setLayout(column(self.outline, self.change_button, spacing=4))
        self.setFixedWidth(_WIDTH)
        forms: dict[str, FormMaker] = {
            "+ Field": FieldForm,
            "+ Item": lambda parent, draft: new_item_form(parent, draft, self.outline.path),
            "+ Condition": ConditionForm,
            "+ Table": TableForm,
        }
        self.adders = [
            button(text, partial(self._open, form), "option") for text, form in forms.items()
        ]
        self.adders.append(button("+ Action", lambda: None, "option"))
        menu = QMenu(self)
        self.adders[-1].setMenu(menu)
        self._snippets = {
            menu.addAction(text, partial(self._add_action, snippet)): snippet
            for text, snippet in SNIPPETS.items()
        }
        self.outline.picked.connect(self._show_in_text)
        self.outline.opened.connect(self._change)

    def display(self, system: System) -> None:
        self.outline.display(system)
        self.outline.mark(self._written)
        self._written = ()
        self.change_button.setEnabled(len(self.outline.path) > 1)
        for action, snippet in self._snippets.items():
            action.setEnabled(system.has_hit_points or not snippet.needs_hit_points)

    def take_added_action(self) -> str:
        """Return the key of an action that has been added since this was last asked, or ""."""
        key, self._added_action = self._added_action, ""
        return key

    def add_example(self, base_game: str, example: str) -> None:
        """Work an example of the reference into the text, with what it needs of the base game."""
        if not (draft := self._draft()):
            return
        try:
            ready, brought = with_parts_for(draft, example, base_game)
            new, replaced = ready.with_example(example)
        except Refusal as refusal:
            self.said.emit(f"The example does not fit here. {' '.join(str(refusal).split())}")
            return
        had = first_lines(ready.text)
        added = (path for path in first_lines(new.text) if path not in had)
        self._write(draft.system, new.text, next(added, replaced[0] if replaced else ()))
        keys = [".".join(map(str, path)) for path in replaced]
        instead = f", in place of your {listed(keys, 'and')}" if keys else ""
        labels = [new.at((*path, "label")) for path in brought]
        also = f" It brought {listed(labels, 'and')}, which it needs." if labels else ""
        self.said.emit(
            f"The example is in your game{instead}.{also} {native_keys('Ctrl+Z')} takes that back."
        )

    def _draft(self) -> Draft | None:
        """Return the text as a draft, or else go to the mistake that prevents that."""
        try:
            return Draft(self._source.toPlainText())
        except UnreadableSystem as refusal:
            self._source.go_to(refusal.mistakes[0].line)
            self.said.emit(
                f"Mend this first, or take it back with {native_keys('Ctrl+Z')}. "
                f"{refusal.mistakes[0]}"
            )
            return None

    def _show_in_text(self, path: Path) -> None:
        self.change_button.setEnabled(len(path) > 1)
        if line := first_lines(self._source.toPlainText()).get(path):
            self._source.show_line(line)

    def _change(self, path: Path) -> None:
        """Open a part's form. One that has none is changed in the text."""
        if form := form_to_change(path):
            self._open(form, path)
        elif len(path) > 1:
            self._show_in_text(path)
            self._source.setFocus()
            self.said.emit(
                native_keys("Change this in the text. F1 explains whatever the cursor is on.")
            )

    def _open(self, make: FormMaker, path: Path = ()) -> None:
        if (draft := self._draft()) and draft.at(path) is not None:
            form = make(self.window(), draft)
            form.written.connect(partial(self._write, draft.system))
            form.show()

    def _add_action(self, snippet: Snippet) -> None:
        if draft := self._draft():
            key, text = with_snippet(draft, snippet)
            self._write(draft.system, text, ("actions", key))

    def _write(self, before: System, text: str, path: Path) -> None:
        keys = (each[1] for each in first_lines(text) if each[0] == "actions" and len(each) == 2)
        self._added_action = next((str(key) for key in keys if key not in before.actions), "")
        self._written = path
        self._source.change_to(text)
        self._show_in_text(path)
        self.window().activateWindow()
        self._source.setFocus()
        self.written.emit()
