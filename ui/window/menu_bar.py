"""Builds the menu bar from the places that commands name."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from ui.kit.menus import MENU_BAR, Menu, MenuPlace

_Entry = tuple[MenuPlace, QAction | Menu]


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
        _fill(widget, menu, entries)
        built[menu.title.replace("&", "")] = widget
    return built


def _fill(widget: QMenu, menu: Menu, entries: Sequence[_Entry]) -> None:
    group = None
    for place, entry in entries:
        if place.menu != menu:
            continue
        if group not in (None, place.group):
            widget.addSeparator()
        group = place.group
        if isinstance(entry, Menu):
            _fill(widget.addMenu(entry.title), entry, entries)
        else:
            widget.addAction(entry)
