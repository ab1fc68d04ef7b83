"""Makes keys work on a keyboard layout that has no Latin letters, or has its digits under Shift.

Such a key is sent on as the one in its place on a US keyboard. Its text is kept, so whatever
takes typing gets what was typed.
"""

import sys
import unicodedata

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QWindow
from PySide6.QtWidgets import QApplication, QWidget

PLATFORM = sys.platform

# The US keyboard's rows, by the PC scan code of the first key of each.
_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./"}
_BY_SCAN_CODE = {code: key for first, row in _ROWS.items() for code, key in enumerate(row, first)}
_LINUX_OFFSET = 8  # what X11 and Wayland add to a scan code
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465=97-80]OU[IP LJ'K;\\,/NM.  `"))
_SHIFTED = dict(zip("-=[];'`\\,./", '_+{}:"~|<>?', strict=True))

# What the row of digits types without Shift in France, Belgium, Czechia and Slovakia.
_DIGIT_ROWS = "&É\"'(-È_ÇÀ", "&É\"'(§È!ÇÀ", "+ĚŠČŘŽÝÁÍÉ", "+ĽŠČŤŽÝÁÍÉ"
_ON_DIGITS = {pair for row in _DIGIT_ROWS for pair in zip("1234567890", row, strict=True)}
# The signs that the Hebrew and Greek layouts have in the places of letters.
_ON_LETTERS = {("Q", "/"), ("W", "'"), ("Q", ";"), ("Q", ":")}
_KEY_EVENTS = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress, QEvent.Type.KeyRelease


def us_key(event: QKeyEvent) -> int | None:
    """Return the key of a US keyboard that an event stands for, or None to leave it to Qt."""
    place = _place(event)
    held = event.modifiers()
    with_ctrl = bool(held & Qt.KeyboardModifier.ControlModifier)
    with_shift = bool(held & Qt.KeyboardModifier.ShiftModifier)
    if not place or not 0 < event.key() <= sys.maxunicode or _has_altgr(event):
        return None
    own = chr(event.key())
    if (place, own) in _ON_DIGITS and not with_shift:
        return ord(place) if with_ctrl or own not in "+-" else None  # those two zoom
    if with_shift and own == place and own.isalpha():
        return ord(own)  # Shift gives Latin capitals in Hebrew, so Qt would take Shift+N for N
    if (place, own) in _ON_LETTERS or (_is_of_another_script(own) and event.text() != "µ"):
        return ord(_SHIFTED.get(place, place) if with_shift else place)
    return None


def _has_altgr(event: QKeyEvent) -> bool:
    """Return whether AltGr is held, or a Mac's Option. With it a key types another character."""
    held = event.modifiers()
    keys = Qt.KeyboardModifier
    if held & keys.GroupSwitchModifier:
        return not held & keys.ControlModifier
    # Windows reports AltGr as Ctrl+Alt. On a Mac that is Command and Option, which type nothing.
    with_ctrl = bool(held & keys.ControlModifier)
    return bool(held & keys.AltModifier) and with_ctrl != (PLATFORM == "darwin")


def _place(event: QKeyEvent) -> str:
    """Return what a US keyboard has where the key is, or nothing if that is no character."""
    if PLATFORM == "darwin":
        return _BY_MAC_CODE.get(event.nativeVirtualKey(), "").strip()
    offset = 0 if PLATFORM == "win32" else _LINUX_OFFSET
    return _BY_SCAN_CODE.get(event.nativeScanCode() - offset, "")


def _is_of_another_script(character: str) -> bool:
    is_letter = unicodedata.category(character).startswith(("L", "M"))
    return is_letter and character > "ÿ" and "LATIN" not in unicodedata.name(character, "")


def _is_typed_with_altgr(event: QKeyEvent, receiver: QWidget) -> bool:
    takes_text = receiver.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    return takes_text and _has_altgr(event) and bool(event.text()) and event.text().isprintable()


class AnyLayout(QObject):
    """Watches whichever window has the keyboard, and replaces the keys that `us_key` knows."""

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self._sent: int | None = None  # the key on its way, which Qt offers to the window again
        # Not the whole application: every event of every object would pass through Python.
        app.focusWindowChanged.connect(self._watch)

    def _watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)  # Qt keeps it once, however often it is given

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() not in _KEY_EVENTS:
            return False
        receiver = QApplication.focusWidget() or QApplication.activeWindow()
        if receiver is None:
            return False
        if event.type() == QEvent.Type.ShortcutOverride and _is_typed_with_altgr(event, receiver):
            event.accept()  # Qt would give a [ that is typed so to the command that has that key
            return True
        key = us_key(event)
        if key is None or self._is_own(event) or QApplication.activePopupWidget():
            return False
        if event.type() != QEvent.Type.ShortcutOverride:
            # Qt offers a press that is sent to a widget to the shortcuts first.
            held = event.modifiers()
            if chr(key) in _SHIFTED.values():  # Shift is spent on making the sign
                held &= ~Qt.KeyboardModifier.ShiftModifier
            parts = held, event.text(), event.isAutoRepeat()
            self._sent = key
            QApplication.sendEvent(receiver, QKeyEvent(event.type(), key, *parts))
            self._sent = None
        event.accept()  # so that no shortcut takes the key as it came
        return True

    def _is_own(self, event: QKeyEvent) -> bool:
        return event.type() == QEvent.Type.ShortcutOverride and event.key() == self._sent
