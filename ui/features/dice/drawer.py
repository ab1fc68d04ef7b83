"""The part of the tray that takes room only while the tray is in use."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from ui.controls.dice_prompt import DicePrompt
from ui.features.dice.odds_panel import OddsPanel
from ui.kit.widgets import column, framed


class Drawer(QStackedWidget):
    """Holds a roll's figures, or in their place the prompt for real dice. It starts shut.

    It lies above the tray's buttons and line, so that opening it moves neither.
    """

    moved = Signal()  # it has opened or shut

    def __init__(self, figures: QWidget, prompt: DicePrompt, odds: OddsPanel) -> None:
        super().__init__()
        self._prompt = prompt
        self._odds = odds
        self.addWidget(figures)
        self.addWidget(framed(column(None, prompt)))
        prompt.opened.connect(self._show_prompt)
        prompt.closed.connect(lambda: self.setCurrentWidget(figures))
        self.hide()

    def open(self) -> None:
        if self.isHidden():
            self.show()
            self.moved.emit()

    def shut(self) -> None:
        """Give its room back, unless it waits for dice or has odds pinned."""
        if not (self.isHidden() or self._prompt.waiting or self._odds.pins):
            self.hide()
            self.moved.emit()

    def _show_prompt(self) -> None:
        self.setCurrentIndex(1)
        self.open()
