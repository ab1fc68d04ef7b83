"""What each key means on the action card."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ui.features.actions.aiming import Aiming
from ui.features.actions.shape_keys import is_shape_key, steer
from ui.kit.keys import ENTER, RESULT_KEYS, is_ctrl_enter

_SIGNS = ("+", "-")
_ANSWER_STARTS = tuple("0123456789=hm")  # how a die, a total, "hit" and "miss" begin
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


def _typed(event: QKeyEvent) -> str:
    """Return what a key types. Ctrl+1 has the text "1", but is a command; AltGr is Ctrl+Alt."""
    held = event.modifiers()
    keys = Qt.KeyboardModifier
    if held & keys.ControlModifier and not held & keys.AltModifier:
        return ""
    return RESULT_KEYS.get(Qt.Key(event.key()), event.text())


class CardKeys(QObject):
    """Turns the keys that are pressed on a card, or in its empty dice prompt, into signals."""

    entered = Signal(bool)  # whether with Ctrl
    escaped = Signal()
    steered = Signal()  # a key has moved the shape
    stepped = Signal(int)  # to the previous action or the next
    signed = Signal(str)  # the first character of a modifier
    answered = Signal(str)  # the first character of an amount, a die or a result

    def __init__(self, card: QWidget, entry: QLineEdit, aiming: Aiming) -> None:
        super().__init__(card)
        self._entry = entry
        self._aiming = aiming
        self._ignores_digits = False
        self._is_stepping = False  # through the actions, so the arrows go on past any shape
        card.installEventFilter(self)
        entry.installEventFilter(self)

    def start_afresh(self) -> None:
        """Forget what the last keys were."""
        self._ignores_digits = False
        self._is_stepping = False

    def ignore_digits(self) -> None:
        """Drop the digits that follow: those of a modifier which the action lacks are no dice."""
        self._ignores_digits = True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        is_press = event.type() == QEvent.Type.KeyPress
        if watched is self._entry:  # it has no use for the arrows while it is empty
            moves = event.key() in _STEPS or is_shape_key(self._aiming, event)
            return is_press and moves and not self._entry.text() and self._press(event)
        if event.type() == QEvent.Type.ShortcutOverride and self._outranks_commands(event):
            event.accept()
            return True
        return is_press and self._press(event)

    def _outranks_commands(self, event: QKeyEvent) -> bool:
        """Return whether a key is the card's own, although the window may have a command on it."""
        starts_typing = _typed(event).lower() in (*_SIGNS, *_ANSWER_STARTS)
        return starts_typing or is_ctrl_enter(event) or is_shape_key(self._aiming, event)

    def _press(self, event: QKeyEvent) -> bool:
        """Signal what a key means, and return whether it means anything."""
        step = _STEPS.get(Qt.Key(event.key()))
        steers = is_shape_key(self._aiming, event) and not (step and self._is_stepping)
        if self._ignores_digits and event.text().isdigit():
            return True
        self.start_afresh()
        if event.key() in ENTER:
            self.entered.emit(is_ctrl_enter(event))
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif steers:
            steer(self._aiming, event)
            self.steered.emit()
        elif step:
            self.stepped.emit(step)
            self._is_stepping = True
        elif _typed(event) in _SIGNS:
            self.signed.emit(event.text())
        elif _typed(event).lower() in _ANSWER_STARTS:
            self.answered.emit(_typed(event))
        else:
            return False
        return True
