"""A small form that opens at the pointer, and closes on Enter, Esc or a click elsewhere."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QCursor, QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from rules.errors import Refusal
from ui.kit.keys import ENTER
from ui.kit.widgets import Label, LayoutPart, LineEntry, button, column, row


class Popup(QFrame):
    """A form with a title, Cancel, and a button that says `verb` and calls `accept`.

    `accept` may refuse. The form then stays open and says why.
    """

    closed = Signal()

    def __init__(
        self, parent: QWidget, title: str, form: LayoutPart, verb: str, accept: Callable[[], object]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(320)
        self._accept = accept
        self.problem = Label(role="problem", wrap=True)
        self.problem.hide()
        buttons = row(None, button("Cancel", self.close), button(verb, self.accept, "primary"))
        self.setLayout(
            column(Label(title, "strong"), form, self.problem, buttons, spacing=8, margins=(12, 10))
        )

    def open(self, first: QWidget, at: QPoint | None = None) -> None:
        """Show the form at `at` or the pointer, within the window, with the focus on `first`."""
        self.adjustSize()
        if self.hasHeightForWidth():  # which that takes at another width than its own
            self.resize(self.width(), self.heightForWidth(self.width()))
        parent = self.parentWidget()
        assert parent is not None
        room = parent.window().geometry().intersected(parent.screen().availableGeometry())
        at = at or QCursor.pos()
        x = max(room.left(), min(at.x(), room.right() - self.width()))
        y = max(room.top(), min(at.y(), room.bottom() - self.height() - 40))
        self.move(x, y)
        self.show()
        first.setFocus(Qt.FocusReason.TabFocusReason)

    def accept(self) -> None:
        """Submit the form: close it, or show why it was refused."""
        try:
            self._accept()
        except Refusal as refusal:
            self.problem.say(str(refusal))
            self.resize(self.width(), self.heightForWidth(self.width()))
        else:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.accept()
        else:
            super().keyPressEvent(event)


def ask_text(
    parent: QWidget,
    title: str,
    text: str,
    verb: str,
    accept: Callable[[str], object],
    hint: str = "",
) -> None:
    """Open a popup that asks for one line of text, and passes it to `accept`."""
    entry = LineEntry(title, placeholder=hint)
    entry.setText(text)
    Popup(parent, title, entry, verb, lambda: accept(entry.text())).open(entry)
