"""Builds the menu bar from the places that commands name."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from ui.kit.menus import MENU_BAR, Menu, MenuPlace

_Entry = tuple[MenuPlace, QAction | Menu]


class StandIn(QAction):
    """A command's entry in a menu bar that the system draws, as macOS does.

    Such a bar answers its entries' keys wherever the keyboard is, so Copy in the log would copy
    tokens. This entry has a key only while its menu is open, to show it. The rest of the time Qt
    gives the key to the command itself, and only where that belongs.
    """

    def __init__(self, original: QAction, menu: QMenu) -> None:
        super().__init__(menu)
        self.original = original
        self.setMenuRole(QAction.MenuRole.NoRole)
        self.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # no rival of the original
        self._follow()
        original.changed.connect(self._follow)
        self.triggered.connect(self._run)
        menu.aboutToShow.connect(self._show_key)
        menu.aboutToHide.connect(self._drop_key)

    def _follow(self) -> None:
        self.setText(self.original.text())
        self.setEnabled(self.original.isEnabled())
        self.setCheckable(self.original.isCheckable())
        self.setChecked(self.original.isChecked())

    def _run(self) -> None:
        self.setChecked(self.original.isChecked())  # the command decides that, and not the click
        self.original.trigger()

    def _show_key(self) -> None:
        self.setShortcut(self.original.shortcut())

    def _drop_key(self) -> None:
        self.setShortcuts([])


def build_menu_bar(bar: QMenuBar, actions: Sequence[tuple[MenuPlace, QAction]]) -> dict[str, QMenu]:
    """Fill the bar, and return its menus by their plain titles."""
    entries: list[_Entry] = list(actions)
    submenus: set[Menu] = set()
    for place, _ in actions:
        while place.menu.inside and place.menu not in submenus:
            submenus.add(place.menu)
            entries.append((place.menu.inside, place.menu))
            place = place.menu.inside
    entries.sort(key=lambda entry: (entry[0].group, entry[0].rank))
    built = {}
    for menu in MENU_BAR:
        widget = bar.addMenu(menu.title)
        _fill(widget, menu, entries, bar.isNativeMenuBar())
        built[menu.title.replace("&", "")] = widget
    return built


def _fill(widget: QMenu, menu: Menu, entries: Sequence[_Entry], is_native: bool) -> None:
    group = None
    for place, entry in entries:
        if place.menu != menu:
            continue
        if group not in (None, place.group):
            widget.addSeparator()
        group = place.group
        if isinstance(entry, Menu):
            _fill(widget.addMenu(entry.title), entry, entries, is_native)
        elif is_native and entry.shortcuts() and entry.menuRole() == QAction.MenuRole.NoRole:
            widget.addAction(StandIn(entry, widget))
        else:
            widget.addAction(entry)
    for action in widget.actions():
        if action.menuRole() == QAction.MenuRole.TextHeuristicRole:  # as a submenu's or a pane's is
            action.setMenuRole(QAction.MenuRole.NoRole)
