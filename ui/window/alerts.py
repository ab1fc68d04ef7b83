"""The bar for what the GM must not miss. Unlike a toast it stays, and it stops nothing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ui.kit.commands import Commands
from ui.kit.widgets import Label, empty, growing, icon_button, row


class AlertBar(QFrame):
    """A bar above the map that shows one warning until it is dismissed."""

    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self.setProperty("role", "troubled")
        self.label = Label(wrap=True)
        self._remedy = row()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close = icon_button("close", "Dismiss the warning", self.hide)
        self.setLayout(row(growing(self.label), self._remedy, close, margins=(10, 5)))
        self.hide()

    def say(self, text: str, remedy: str = "") -> None:
        """Show a warning, or hide the bar if it is empty. `remedy` names a command to offer."""
        self.label.setText(text)
        empty(self._remedy)
        if remedy:
            label = self._commands[remedy].text()
            self._remedy.addWidget(self._commands.button(remedy, label, "option"))
        self.setVisible(bool(text))

    def withdraw(self, text: str) -> None:
        """Take the bar down, unless it has gone on to say something else."""
        if text == self.label.text():
            self.say("")
