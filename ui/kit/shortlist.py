"""One of several, picked by a chip. Those that are not on the shortlist wait in a menu."""

from collections.abc import Collection, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from ui.kit.flow import FlowLayout
from ui.kit.widgets import button, no_mnemonic


class Shortlist(FlowLayout):
    """A choice with a chip for each likely option, and a menu for the others."""

    picked = Signal(str)

    def __init__(self, rest: str) -> None:
        """`rest` is what the menu's chip says."""
        super().__init__()
        self._rest = rest
        self._menu = QMenu(self)
        self._keys: list[str] = []
        self._options: list[tuple[str, tuple[str, str]]] = []

    def offer(self, options: Mapping[str, tuple[str, str]], shortlist: Collection[str]) -> None:
        """Show options, given by key as (label, hint). Those on the shortlist get chips."""
        keys = [key for key in options if key in shortlist]
        if (keys, list(options.items())) == (self._keys, self._options):
            return
        self._keys = keys
        self._options = list(options.items())
        chips = []
        self._menu.clear()
        for key, (label, hint) in options.items():
            if key in shortlist:
                chips.append(button(label, partial(self.picked.emit, key), "option", hint))
                chips[-1].setCheckable(True)
            else:
                # Queued, because choosing it empties this menu.
                self._menu.addAction(no_mnemonic(label)).triggered.connect(
                    lambda _=False, key=key: self.picked.emit(key),
                    Qt.ConnectionType.QueuedConnection,
                )
        if not self._menu.isEmpty():
            chips.append(button(self._rest, lambda: None, "option"))
            chips[-1].setMenu(self._menu)
        self.fill(chips)

    def mark(self, chosen: str) -> None:
        """Check the chosen option's chip, and no other."""
        for key, chip in zip(self._keys, self.chips, strict=False):
            chip.setChecked(key == chosen)
