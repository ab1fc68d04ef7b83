"""What the forms of all parts share: a name and a key, saving, and removing."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QPushButton, QWidget

from rules.editing.completion import names_for
from rules.editing.draft import Draft, is_fixed
from rules.errors import Refusal
from rules.loading.lines import Mistake
from rules.loading.spans import Path
from rules.loading.system_files import UnreadableSystem
from ui.kit.widgets import Label, button, column, row, window_title
from ui.system_editor.completer import Completer

_MOST_MISTAKES = 3


def line(name: str, value: object = None, placeholder: str = "") -> QLineEdit:
    """Return a line to type in, which starts with a value of the file."""
    entry = QLineEdit(as_typed(value), placeholderText=placeholder)
    entry.setAccessibleName(name)
    entry.setCursorPosition(0)
    return entry


def as_typed(value: object) -> str:
    """Return a value of the file as a person would type it."""
    if isinstance(value, list):
        return ", ".join(map(as_typed, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def formula_value(entry: QLineEdit) -> int | str | None:
    """Return what the file has for a typed formula: a whole number needs no quotes."""
    text = entry.text().strip()
    return int(text) if re.fullmatch("-?[0-9]{1,11}", text) else text or None


def _causes(mistakes: list[Mistake]) -> str:
    return "\n".join(each.cause for each in mistakes[:_MOST_MISTAKES])


class PartForm(QDialog):
    """A form that adds a part to a table or a list of the file, its `home`, or changes one there.

    A change that gives the file new mistakes is held back once, with the reason.
    """

    written = Signal(str, object)  # the new text, and the part's path

    def __init__(self, parent: QWidget, draft: Draft, home: Path, key: str | int | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.draft = draft
        self.home = home
        self.old_path = None if key is None else (*home, key)
        self.old: Mapping[str, Any] = draft.at(self.old_path) if self.old_path else {}
        self._held_back = ""  # the text that the last press would have written
        self.problem = Label(role="problem", wrap=True)
        self.problem.hide()
        self.hint = Label(role="muted", wrap=True)
        self.hint.hide()
        self.save_button = button("Save" if self.old_path else "Add", self._save, "primary")
        self.remove_button = button("Remove", self._remove)

    def lay_out(self, what: str, body: QLayout, width: int = 500) -> None:
        title = f"Change the {what}" if self.old_path else f"A new {what}"
        self.setWindowTitle(window_title(title))
        foot = row(self.remove_button, None, button("Cancel", self.reject), self.save_button)
        parts = Label(title, "heading"), self.hint, body, self.problem, foot
        self.setLayout(column(*parts, spacing=10, margins=(16, 12)))
        self.remove_button.setVisible(self.old_path is not None)
        self.setMinimumWidth(width)

    def formula_line(self, name: str, value: object, placeholder: str, *keys: str) -> QLineEdit:
        """Return a line for the formula under these keys of the part, which completes names."""
        entry = line(name, value, placeholder)
        names = partial(names_for, self.draft.system)
        Completer(entry, lambda typed: names((*(self.old_path or (*self.home, "")), *keys), typed))
        return entry

    def saved(self) -> tuple[Draft, Path]:
        """Return the draft with what has been filled in, and the part's path. It may refuse."""
        raise NotImplementedError

    def _save(self) -> None:
        self._write(self.saved, self.save_button, "")

    def _remove(self) -> None:
        assert self.old_path
        without = partial(self.draft.without, self.old_path)
        self._write(lambda: (without(), ()), self.remove_button, "The game still needs it.")

    def _write(
        self, change: Callable[[], tuple[Draft, Path]], pressed: QPushButton, why: str
    ) -> None:
        try:
            draft, path = change()
        except UnreadableSystem as refusal:
            self._object(_causes(refusal.mistakes))
            return
        except Refusal as refusal:
            self._object(str(refusal))
            return
        known = {each.cause for each in self.draft.mistakes()}
        new = [each for each in draft.mistakes() if each.cause not in known]
        if new and draft.text != self._held_back:
            self._held_back = draft.text
            again = f"Press {pressed.text()} again to go on anyway."
            self._object("\n".join(filter(None, (why, _causes(new), again))))
            return
        self.accept()
        self.written.emit(draft.text, path)

    def _object(self, text: str) -> None:
        self.problem.say(text)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


class KeyedForm(PartForm):
    """The form of a part with a name for people and a key for formulas.

    A new part's key follows its name until it is typed over.
    """

    def __init__(self, parent: QWidget, draft: Draft, home: Path, key: str | None) -> None:
        super().__init__(parent, draft, home, key)
        self.name = line("Name", self.old.get("label"))
        self.key = line("Key", key)
        self.key.setEnabled(not (self.old_path and is_fixed(self.old_path)))
        self.key_row = row(self.key, Label("its name in formulas", "muted"))
        self._untouched: Mapping[str, Any] = {}
        self.name.textEdited.connect(self.suggest_key)

    def values(self) -> dict[str, Any]:
        """Return the part's keys as they are filled in, with None for those that it lacks."""
        raise NotImplementedError

    def lay_out(self, what: str, body: QLayout, width: int = 500) -> None:
        super().lay_out(what, body, width)
        if self.old_path:
            self._untouched = self.values()
        self.name.setFocus()

    def suggest_key(self) -> None:
        if self.old_path is None and not self.key.isModified():
            name = self.name.text()
            self.key.setText(name.strip() and self.draft.free_key(self.home, name))

    def saved(self) -> tuple[Draft, Path]:
        """Write only what was changed, so that all else stays as the file spells it."""
        if self.name.isVisible() and not self.name.text().strip():
            raise Refusal("Give it a name.")
        key = self.key.text().strip().removeprefix("@")
        path = (*self.home, key)
        values = {k: new for k, new in self.values().items() if new != self._untouched.get(k)}
        if self.old_path is None:
            self.draft.check_key(self.home, key)
            return self.draft.changed(path, values), path
        return self.draft.changed(self.old_path, values).renamed(self.old_path, key), path
