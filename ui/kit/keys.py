"""Keys that several controls read alike."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from vtt.text.key_names import SECOND_KEYS, keys_for, written

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
RESULT_KEYS = {Qt.Key.Key_H: "h", Qt.Key.Key_M: "m"}  # hit and miss, in any alphabet
_DELETE_KEY = "Del"
DELETE = Qt.Key.Key_Delete, Qt.Key[f"Key_{SECOND_KEYS[_DELETE_KEY]}"]


def is_ctrl_enter(event: QKeyEvent) -> bool:
    return event.key() in ENTER and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)


def is_key(event: QKeyEvent, key: str) -> bool:
    """Return whether an event is the press of a key, or of its second key."""
    return QKeySequence(event.keyCombination()) in sequences(key)


def sequences(*keys: str) -> list[QKeySequence]:
    """Return what Qt is to listen for, given the keys that something is declared with."""
    return [QKeySequence(each) for each in keys_for(*keys)]


def add_shortcuts(window: QWidget, runs: Mapping[str, Callable[[], object]]) -> None:
    """Give keys to a window that has no commands."""
    for key, run in runs.items():
        shortcut = QShortcut(window)
        shortcut.setKeys(sequences(key))
        shortcut.activated.connect(run)


def keys_of(action: QAction) -> list[str]:
    """Return an action's keys as this platform writes them."""
    return [written(each.toString()) for each in action.shortcuts()]


def first_key_of(action: QAction) -> str:
    """Return the key to show beside an action, or nothing if it has none."""
    return next(iter(keys_of(action)), "")
