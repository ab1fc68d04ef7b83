"""The card of one item in a list on the sheet."""

from functools import cached_property, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu

from rules.errors import Refusal
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.values import Values, applies, item_problems, item_summary
from ui.controls.field_editors import Candidates, FieldEditor, FieldForm
from ui.features.sheet.roller import SheetRoller
from ui.kit import theme
from ui.kit.widgets import (
    Label,
    column,
    framed,
    growing,
    icon_button,
    row,
    styled,
)

_RECOUNTS = ("plus", "One more", 1), ("minus", "One fewer", -1)


class ItemCard(QFrame):
    """One item of a list: its name, summary and buttons, over a form that opens to edit it.

    Its clocks and boxes are not in the form, so that they can be ticked while that is shut. The
    form is made when it is first wanted, since a spell has dozens of fields.
    """

    drag_started = Signal()
    recounted = Signal(int)  # by how many its stack is to change
    typed = Signal(str, str)  # the key of one of the item's fields, and the text

    def __init__(
        self, field: Field, system: System, roller: SheetRoller | None, candidates: Candidates
    ) -> None:
        super().__init__()
        self._field = field
        self._system = system
        self._candidates = candidates
        self._item: Values | None = None
        self._is_open = False
        self.roller = roller
        self.name = Label(
            role="strong", wrap=bool(field.stacks)
        )  # whose buttons leave it little room
        self._summary = Label(role="muted", wrap=True)
        self.problem = Label(role="problem", wrap=True)
        drawn = {key: each for key, each in field.fields.items() if each.style}
        self.ticks = {key: FieldEditor(key, each, system, self) for key, each in drawn.items()}
        self._tick_rows: dict[str, QFrame] = {}
        self.opener = icon_button(
            "pencil-outline", "Edit", lambda: self.set_open(not self._is_open)
        )
        self.remover = icon_button("close", "Remove", lambda: None)
        words = column(growing(self.name), growing(self._summary), spacing=0)
        self.takers = QMenu(self)
        giving = icon_button(
            "account-arrow-right-outline", "Give to… Or drag it onto a token.", self.takers
        )
        if not field.carried:
            giving.hide()
        head = row(words, giving, self.opener, self.remover, spacing=2)
        self.holder = icon_button("hand-back-right", "Take it in hand", lambda: None)
        self.holder.setCheckable(True)
        if field.held:
            head.insertWidget(1, self.holder)
        for icon, hint, by in _RECOUNTS if field.stacks else ():
            head.insertWidget(1, icon_button(icon, hint, partial(self.recounted.emit, by)))
        if roller:
            head.insertWidget(1, roller)
        self.user = icon_button("play", "Use it", lambda: None)
        if field.headings:
            head.insertWidget(1, self.user)
        for key, editor in self.ticks.items():
            editor.typed.connect(self.typed)
            label = [Label(editor.field.label, "muted")] if len(drawn) > 1 else []
            self._tick_rows[key] = framed(row(*label, editor.widget))
            if editor.field.style == "clock" and not label:
                head.insertWidget(0, self._tick_rows[key])
            else:
                words.addWidget(self._tick_rows[key])
        head.setStretchFactor(words, 1)
        self._column = column(head, self.problem, spacing=4, margins=(9, 6))
        self.setLayout(self._column)

    @cached_property
    def form(self) -> FieldForm:
        fields = {key: each for key, each in self._field.fields.items() if not each.style}
        form = FieldForm(fields, self._system)
        form.typed.connect(self.typed)
        for editor in form.editors.values():
            editor.pick_among(self._candidates)
        form.hide()
        self._column.addWidget(form)
        return form

    def shows(self, item: Values) -> bool:
        """Return whether its item is like that one, whichever is in hand."""
        if self._item is None:
            return False
        aside = {self._field.held: None}
        return {**self._item.stored, **aside} == {**item.stored, **aside}

    def shut(self) -> None:
        """Save what is half typed in the form, and close it."""
        if self._is_open:
            self.form.commit()
            self.set_open(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()  # or the moves of a drag would go elsewhere

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Use a power at a click on its name or summary."""
        is_click = event.button() == Qt.MouseButton.LeftButton and not self._is_open
        if is_click and self.user.isVisible() and self.rect().contains(event.position().toPoint()):
            self.user.click()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._field.carried and event.buttons() & Qt.MouseButton.LeftButton:
            self.drag_started.emit()

    def set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        if is_open and self._item:
            self.form.display(self._item)
        self.form.setVisible(is_open)
        self.opener.setIcon(theme.icon("chevron-up" if is_open else "pencil-outline"))

    def display(self, item: Values) -> None:
        """Show an item's values, and what is wrong with them."""
        self.name.setText(item.name)
        self.user.setAccessibleName(f"Use {item.name}")
        if self.roller:
            self.roller.setAccessibleName(f"Roll {item.name}")
        self.holder.setChecked(bool(self._field.held and item.value(self._field.held)))
        self._item = item
        if self._is_open:
            self.form.display(item)
        for key, editor in self.ticks.items():
            editor.display(item)
            self._tick_rows[key].setVisible(applies(editor.field.show, item))
        try:
            problems = item_problems(self._field, item)
            self._summary.say(item_summary(self._field, item))
        except Refusal as refusal:
            problems = [str(refusal)]
        self.problem.say("\n".join(problems))
        styled(self, "troubled" if problems else "card")
