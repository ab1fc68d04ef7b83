"""One editor for each type of field. Sheets, items, house rules and actions all use them."""

import math
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QPlainTextEdit, QWidget

from rules.dice.values import CharacterId, show_value
from rules.schema.fields import Field
from rules.schema.system import System
from rules.sheets.fields import NUMERIC
from rules.sheets.values import Values, applies
from ui.controls.ticks_editor import HOW_TO_SET, TicksEditor
from ui.kit.pause import Pause
from ui.kit.widgets import Label, LineEntry, tip

Candidates = Callable[[], Mapping[int, str]]  # those whom a field can name: their names, by id


class Choice(QComboBox):
    """A drop-down list that leaves digits and signs to the widget that it is on.

    Letters run the window's commands, unless it was reached with Tab: then they find an entry.
    """

    picked_by_mouse = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._opened_by_mouse = False
        self._reached_by_tab = False
        self.activated.connect(self._picked)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)

    def takes_letters(self) -> bool:
        return self._reached_by_tab

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        is_letter = overriding and isinstance(event, QKeyEvent) and event.text().isalpha()
        if is_letter and self.takes_letters():
            event.accept()
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_tab = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._reached_by_tab = event.reason() in by_tab
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._opened_by_mouse = False
        if event.text().isdigit() or event.text() in ("=", "+", "-"):
            event.ignore()  # a die or a modifier, for the card that this is on
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._opened_by_mouse = True
        super().mousePressEvent(event)

    def _picked(self) -> None:
        if self._opened_by_mouse:
            self.picked_by_mouse.emit()


class Finder(Choice):
    """A long drop-down list, in which letters find an entry instead of running a command."""

    def takes_letters(self) -> bool:
        return True


class CharacterPicker(Choice):
    """A drop-down list of nobody and of the `candidates`, as they are when it is used."""

    def __init__(self) -> None:
        super().__init__()
        self.candidates: Candidates = dict
        self._named = CharacterId()

    def display(self, named: CharacterId) -> None:
        """Show whom a field names, who is listed even if they are no candidate."""
        self._named = named
        self._list(self.candidates() if self.hasFocus() or self.view().isVisible() else {})

    def _list(self, candidates: Mapping[int, str]) -> None:
        named = self._named
        names = {"": "Nobody"} | {str(key): name for key, name in candidates.items()}
        if named in named.names:
            names[str(named)] = named.name
        self.clear()
        for key, name in names.items():
            self.addItem(name, key)
        self.setCurrentIndex(max(0, self.findData(str(named))))

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._list(self.candidates())
        super().focusInEvent(event)

    def showPopup(self) -> None:
        self._list(self.candidates())
        super().showPopup()


class Notes(QPlainTextEdit):
    """A box for several lines of text, which commits them whenever the typing pauses."""

    committed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setTabChangesFocus(True)
        self.setMinimumHeight(120)
        self._pause = Pause(self, 1500, self.commit)
        self.textChanged.connect(self._pause.wait)

    def display(self, text: str) -> None:
        """Show stored text, but never over an edit that is not committed yet."""
        if not self.document().isModified() and text != self.toPlainText():
            self.setPlainText(text)
            self.document().setModified(False)

    def commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self.committed.emit(self.toPlainText())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit()
        super().focusOutEvent(event)


class WrappingEntry(Notes):
    """A box for one text, as tall as that needs. Enter commits it, as in a line."""

    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def sizeHint(self) -> QSize:
        return QSize(10, self.minimumHeight())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()

    def _fit(self) -> None:
        document = self.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        text = sum(self.blockBoundingRect(block).height() for block in blocks)
        margins = self.contentsMargins()
        around = margins.top() + margins.bottom() + 2 * document.documentMargin()
        self.setFixedHeight(math.ceil(max(text, self.fontMetrics().height()) + around) + 1)


class FieldEditor(QObject):
    """The widget that edits one field, chosen by the field's type.

    Whatever the widget, its edits come out as text, like those of the command line.
    """

    typed = Signal(str, str)  # the key, and the text
    typing = Signal(str, str)  # the same, at each key press

    def __init__(
        self, key: str, field: Field, system: System, parent: QObject, items: Sequence[str] = ()
    ) -> None:
        """`items` are the names that a preset can be picked from."""
        super().__init__(parent)
        self.key = key
        self.field = field
        # `hold` may take typed text that cannot be saved yet, and `held` gives it back to show.
        self.hold: Callable[[str], bool] = lambda text: False
        self.held: Callable[[], str | None] = lambda: None
        choices = list(items) or field.choices
        self._choices = choices
        self.widget: QCheckBox | Choice | Notes | LineEntry | TicksEditor
        if field.style:
            self.widget = TicksEditor(field.style)
            self.widget.committed.connect(self._send)
        elif field.type == "character":
            self.widget = picker = CharacterPicker()
            picker.activated.connect(lambda place: self._send(picker.itemData(place)))
        elif field.type == "flag":
            self.widget = QCheckBox()
            self.widget.clicked.connect(lambda on: self._send(str(on)))
        elif field.type in ("choice", "preset"):
            self.widget = Finder() if items else Choice()
            self.widget.addItems(list(items) or [system.choice_label(each) for each in choices])
            self.widget.setMaxVisibleItems(24)
            self.widget.view().setMinimumWidth(self.widget.view().sizeHintForColumn(0) + 24)
            self.widget.activated.connect(lambda place: self._send(choices[place]))
        elif field.wraps:
            self.widget = WrappingEntry()
            self.widget.committed.connect(self._send)
        elif field.type == "notes":
            self.widget = Notes()
            self.widget.setPlaceholderText(field.label)
            self.widget.committed.connect(self._send)
        else:
            self.widget = LineEntry(field.label)
            self.widget.committed.connect(self._send)
            self.widget.textEdited.connect(lambda text: self.typing.emit(key, text))
        self.widget.setAccessibleName(field.label)
        self.widget.setToolTip(tip(self.help))

    @property
    def help(self) -> str:
        return self.field.help or (HOW_TO_SET if self.field.style else "")

    def pick_among(self, candidates: Candidates) -> None:
        """Say whom the field can name, if it names a character."""
        if isinstance(self.widget, CharacterPicker):
            self.widget.candidates = candidates

    def display(self, values: Values) -> None:
        """Show the field's value, or the text that is waiting to be saved in it."""
        held = self.held()
        value = values.value(self.key) if held is None else held
        if isinstance(self.widget, QCheckBox):
            self.widget.setChecked(bool(value))
        elif isinstance(self.widget, TicksEditor):
            self.widget.display(*values.ticks(self.key))
        elif isinstance(self.widget, CharacterPicker):
            self.widget.display(value if isinstance(value, CharacterId) else CharacterId())
        elif isinstance(self.widget, Choice):
            name = "" if value is None else show_value(value)
            self.widget.setCurrentIndex(self._choices.index(name) if name in self._choices else -1)
        else:
            self.widget.display("?" if value is None else show_value(value))

    def commit(self) -> None:
        if isinstance(self.widget, LineEntry | Notes):
            self.widget.commit()

    def _send(self, text: str) -> None:
        if not self.hold(text):
            self.typed.emit(self.key, text)


class FieldForm(QWidget):
    """A form with an editor for each field. A row is shown only while its field applies."""

    typed = Signal(str, str)
    typing = Signal(str, str)

    def __init__(
        self,
        fields: Mapping[str, Field],
        system: System,
        explained: bool = False,
        items: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.editors = {
            key: FieldEditor(key, field, system, self, (items or {}).get(key, ()))
            for key, field in fields.items()
        }
        for editor in self.editors.values():
            editor.typed.connect(self.typed)
            editor.typing.connect(self.typing)
            if editor.field.type in NUMERIC and not editor.field.style:
                editor.widget.setMaximumWidth(80)
            label = editor.field.label[:1].upper() + editor.field.label[1:]
            self._form.addRow(Label(label, "" if explained else "muted"), editor.widget)
            if explained and editor.field.help:
                self._form.addRow(Label(editor.field.help + "\n", "muted", wrap=True))

    def display(self, values: Values) -> None:
        for editor in self.editors.values():
            editor.display(values)
            self._form.setRowVisible(editor.widget, applies(editor.field.show, values))

    def commit(self) -> None:
        for editor in self.editors.values():
            editor.commit()
