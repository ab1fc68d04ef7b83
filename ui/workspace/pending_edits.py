"""Text that is typed in a feature's editor and is not yet in the campaign."""

from collections.abc import Callable, Iterable

import msgspec
from PySide6.QtCore import QObject, Signal


class PendingEdit(msgspec.Struct, frozen=True):
    """An editor that may hold such text."""

    save: Callable[[], object]
    unsaved: Callable[[], Iterable[object]]  # values that differ whenever the unsaved text does
    trouble: Callable[[], str] = lambda: ""  # why saving failed, in sentences for the GM


class PendingEdits(QObject):
    """All such editors of a window, which saves them before it closes."""

    trouble_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._edits: list[PendingEdit] = []

    def add(self, edit: PendingEdit) -> None:
        self._edits.append(edit)

    def save(self) -> None:
        for edit in self._edits:
            edit.save()

    def unsaved(self) -> list[object]:
        return [text for edit in self._edits for text in edit.unsaved()]

    def trouble(self) -> str:
        return " ".join(filter(None, (edit.trouble() for edit in self._edits)))
