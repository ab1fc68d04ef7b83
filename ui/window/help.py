"""The list of keys, and what the program is."""

from importlib import metadata

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QWidget

from ui.kit.commands import Commands
from ui.kit.widgets import Label, column, scrolled

_GESTURES = {
    "Right-drag, Space+drag": "Pan the map",
    "Wheel": "Zoom at the pointer",
    "Click, Shift+click, box": "Select tokens",
    "Tab": "Select the next token",
    "Arrows": "Step a cell",
    "Space, in a drag": "Add a waypoint",
    "Arrows, in another tool": "Move a pointer (Shift: finely); Space is its button",
    "Long press": "Ping",
    "Alt+drag": "Move off the grid",
    "Enter, double-click": "Open the token’s sheet",
    "Right-click, Menu key": "The menu of a token, a door or the floor",
    "Esc": "Cancel, or go back to the map",
}


def show_keys(parent: QWidget, commands: Commands) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    bound = [
        (", ".join(k.toString(native) for k in a.shortcuts()), a.text())
        for a in commands
        if a.shortcuts()
    ]
    form = QFormLayout()
    form.setContentsMargins(16, 12, 16, 12)
    for keys, what in [*_GESTURES.items(), *bound]:
        form.addRow(Label(keys, "accent"), Label(what.rstrip("…")))
    _show(parent, "Keys", column(scrolled(form))).resize(580, 600)


def show_about(parent: QWidget) -> None:
    try:
        version = metadata.version("lantern-table")
    except metadata.PackageNotFoundError:
        version = ""
    text = "An offline tabletop for a game master and a projector.\nMIT licence."
    _show(
        parent,
        "About",
        column(Label(f"Lantern Table {version}", "heading"), Label(text), margins=(20, 16)),
    )


def _show(parent: QWidget, title: str, layout: QLayout) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(layout)
    dialog.show()
    return dialog
