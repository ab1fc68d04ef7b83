"""The parts of a game as a tree, to pick one from."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from rules.loading.spans import Path
from rules.schema.fields import Field
from rules.schema.system import System
from ui.kit import theme
from ui.kit.keys import ENTER
from ui.kit.widgets import tip


class _Part(QTreeWidgetItem):
    def __init__(self, parent: QTreeWidget | QTreeWidgetItem, label: str, path: Path) -> None:
        super().__init__(parent, [label])
        self.path = path
        self.setToolTip(0, tip(label))


class Outline(QTreeWidget):
    """A game's fields, items, conditions, tables and actions, by their names."""

    picked = Signal(object)  # its path
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(16)
        self.setExpandsOnDoubleClick(False)
        self.setAccessibleName("The parts of the game")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._parts: dict[Path, _Part] = {}
        self.currentItemChanged.connect(lambda: self.picked.emit(self.path))
        self.itemClicked.connect(lambda: self.picked.emit(self.path))
        self.itemDoubleClicked.connect(lambda: self.opened.emit(self.path))

    @property
    def path(self) -> Path:
        """The path of the part that is picked, which is empty if none is."""
        item = self.currentItem()
        return item.path if isinstance(item, _Part) else ()

    def display(self, system: System) -> None:
        """List a game's parts. What is picked or folded stays so."""
        picked, scrolled = self.path, self.verticalScrollBar().value()
        were_open = {path: part.isExpanded() for path, part in self._parts.items()}
        self.blockSignals(True)
        self.clear()
        self._parts = {}
        self._add_game(system)
        for path, part in self._parts.items():
            part.setExpanded(were_open.get(path, part.parent() is None))
        self.blockSignals(False)
        self.mark(picked)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def mark(self, path: Path) -> None:
        """Pick a part, if it is there, without saying so."""
        if path in self._parts:
            self.blockSignals(True)
            self.setCurrentItem(self._parts[path])
            self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.opened.emit(self.path)
        else:
            super().keyPressEvent(event)

    def _add_game(self, system: System) -> None:
        homes: dict[Path, tuple[str, Mapping[str, Field]]] = {
            ("fields",): ("Fields", system.fields),
            ("shared", "fields"): (system.shared.name, system.shared.fields),
            ("house_rules",): ("House rules", system.house_rules),
        }
        for home, (title, fields) in homes.items():
            if fields:
                self._add_fields(self._add_group(title, home), fields)
        groups: dict[str, tuple[str, Mapping[str | int, str]]] = {
            "conditions": ("Conditions", {k: each.label for k, each in system.conditions.items()}),
            "tables": (
                "Tables",
                {key: key.replace("_", " ").capitalize() for key in system.tables},
            ),
            "actions": ("Actions", {key: each.label for key, each in system.actions.items()}),
            "ready_made": (
                "Ready-made",
                {n: each.name for n, each in enumerate(system.ready_made)},
            ),
        }
        for name, (title, labels) in groups.items():
            if labels:
                group = self._add_group(title, (name,))
                for key, label in labels.items():
                    self._add(group, label, key)

    def _add_fields(self, group: _Part, fields: Mapping[str, Field]) -> None:
        for key, field in fields.items():
            part = self._add(group, field.label, key)
            if field.fields:
                self._add_fields(self._add(part, "Each has", "fields"), field.fields)
            for place, preset in enumerate(field.presets):
                self._add(part, str(preset.get("name", place + 1)), "presets", place)

    def _add_group(self, title: str, path: Path) -> _Part:
        group = self._parts[path] = _Part(self, title, path)
        group.setFont(0, theme.font(12, bold=True))
        group.setForeground(0, self.palette().link())
        return group

    def _add(self, parent: _Part, label: str, *keys: str | int) -> _Part:
        part = _Part(parent, label, (*parent.path, *keys))
        self._parts[part.path] = part
        return part
