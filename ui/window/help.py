"""The list of keys, and what the program is."""

from collections.abc import Iterator, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QLayout,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ui.kit import theme
from ui.kit.keys import keys_of
from ui.kit.version import version
from ui.kit.widgets import Label, LineEntry, column
from ui.window.menu_bar import StandIn
from vtt.text.key_names import native_keys

_GESTURES = {
    "Right-drag, Space+drag": "Pan the map",
    "Two fingers": "Pan the map",
    native_keys("Wheel, pinch, Ctrl+scroll"): "Zoom at the pointer",
    native_keys("Click, Shift+click, box"): "Select tokens",
    "Tab": "Select the next token",
    "Arrows": "Step a cell",
    "Space, in a drag": "Add a waypoint",
    "Arrows, in another tool": "Move a pointer (Shift: finely); hold Space as its button",
    "[ and ]": "A smaller and a larger fog brush",
    "Long press": "Ping",
    native_keys("Alt+drag"): "Move off the grid",
    native_keys("Enter, double-click"): "Open the token’s sheet",
    native_keys("Right-click, Shift+Enter"): "The menu of a token, a door or the floor",
    "Esc": "Cancel, or go back to the map",
}
_ABOUT = """An offline tabletop for a game master and a projector.

It is under the MIT licence. It runs on Qt, PySide6 and libvips (LGPL 3),
and on Python and libraries under the PSF, MIT and BSD licences.
Its icons are Material Design Icons (Apache 2.0)."""


def show_keys(parent: QWidget, menus: Mapping[str, QMenu]) -> None:
    """Open a list, to search, of the map's gestures and of every key in the menus."""
    groups = {"On the map": list(_GESTURES.items())}
    groups |= {title: list(_keys_in(menu)) for title, menu in menus.items()}
    search = LineEntry("Find a key", placeholder="Find")
    tree = QTreeWidget()
    tree.setAccessibleName("Keys")
    tree.setColumnCount(2)
    tree.setHeaderHidden(True)

    def fill(text: str) -> None:
        """List the keys that have each word of the text, in their row or their menu's name."""
        words = text.casefold().split()
        tree.clear()
        for title, pairs in groups.items():
            found = [pair for pair in pairs if _has_all(words, title, *pair)]
            if found:
                group = QTreeWidgetItem(tree, [title])
                group.setFont(0, theme.font(13, True))
                for pair in found:
                    QTreeWidgetItem(group, list(pair)).setForeground(0, QColor(theme.ACCENT))
        tree.expandAll()
        tree.resizeColumnToContents(0)

    search.textChanged.connect(fill)
    fill("")
    _show_dialog(parent, "Keys", column(search, tree, margins=(14, 12)), QSize(680, 560))


def _has_all(words: list[str], *texts: str) -> bool:
    whole = " ".join(texts).casefold()
    return all(word in whole for word in words)


def _keys_in(menu: QMenu) -> Iterator[tuple[str, str]]:
    """Yield the keys and the label of each entry of a menu and of its submenus."""
    for part in (menu, *menu.findChildren(QMenu)):
        for entry in part.actions():
            if keys := keys_of(entry.original if isinstance(entry, StandIn) else entry):
                yield ", ".join(keys), entry.text().rstrip("…")


def show_about(parent: QWidget) -> None:
    _show_dialog(
        parent,
        "About",
        column(Label(f"Lantern Table {version()}", "heading"), Label(_ABOUT), margins=(20, 16)),
    )


def _show_dialog(parent: QWidget, title: str, layout: QLayout, size: QSize | None = None) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(layout)
    dialog.resize(size or dialog.sizeHint())
    dialog.show()
