"""Keys on a laptop, on a Mac, and in other layouts than the US one."""

# ruff: noqa: RUF001

import re
import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QMenuBar, QTreeWidget

from tests.ui.hands import ALT, CTRL, PLAIN, SHIFT
from ui.kit import layouts
from ui.kit.keys import keys_of
from ui.window.menu_bar import StandIn
from vtt.text import key_names
from vtt.text.key_names import SECOND_KEYS, keys_for, native_keys, written

NOT_ON_A_MACBOOK = re.compile(r"\b(F\d+|Ins|Del|Home|End|PgUp|PgDown|Menu|Num)\b")
# From Apple's and Microsoft's lists of shortcuts. Ctrl is Command on a Mac.
TAKEN_BY_MACOS = {
    *(f"Ctrl+{key}" for key in ("H", "M", "Space", "Tab", "`", "?", ",")),
    *(f"Ctrl+Shift+{key}" for key in "345Q/"),
}
TAKEN_BY_WINDOWS = {"Ctrl+Esc", "Ctrl+Shift+Esc", "Ctrl+Shift+0"}
# The scan codes of Windows, those of Linux, and macOS's key codes.
CODES = {
    "N": (49, 57, 45),
    "Q": (16, 24, 12),
    "V": (47, 55, 9),
    "M": (50, 58, 46),
    "H": (35, 43, 4),
    "Z": (44, 52, 6),
    "2": (3, 11, 19),
    "5": (6, 14, 23),
    "6": (7, 15, 22),
    "[": (26, 34, 33),
    ".": (52, 60, 47),
}
ALTGR = Qt.KeyboardModifier.GroupSwitchModifier
PLATFORMS = "win32", "linux", "darwin"


@pytest.fixture
def on_a_mac(monkeypatch):
    monkeypatch.setattr(key_names, "PLATFORM", "darwin")
    monkeypatch.setattr(QMenuBar, "isNativeMenuBar", lambda bar: True)


def key_event(place, text, held=PLAIN, kind=QEvent.Type.KeyPress):
    """The event of the key that is `place` on a US keyboard, and types `text` on this one."""
    code = CODES[place][PLATFORMS.index(layouts.PLATFORM)]
    return QKeyEvent(kind, ord(text.upper()), held, code, code, 0, text)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_key_goes_by_its_place_only_where_the_layout_has_no_other_way(platform, monkeypatch):
    monkeypatch.setattr(layouts, "PLATFORM", platform)
    for place, text, held, meant in [
        ("N", "т", PLAIN, "N"),
        ("N", "ν", CTRL, "N"),
        ("N", "מ", PLAIN, "N"),
        ("[", "х", PLAIN, "["),
        (".", "Ю", SHIFT, ">"),
        ("Q", "/", PLAIN, "Q"),  # Hebrew
        ("N", "N", SHIFT, "N"),
        ("Q", ";", PLAIN, "Q"),  # Greek
        ("2", "é", CTRL, "2"),  # AZERTY
        ("6", "-", CTRL, "6"),
        ("6", "-", PLAIN, None),
        ("5", "[", ALTGR, None),
        ("Q", "a", PLAIN, None),
        ("Z", "y", CTRL, None),  # QWERTZ
        ("[", "ü", PLAIN, None),
        ("M", "µ", PLAIN, None),
        ("N", "ђ", ALT if platform == "darwin" else CTRL | ALT, None),
    ]:
        assert layouts.us_key(key_event(place, text, held)) == (meant and ord(meant)), text


def test_a_russian_layout_gives_commands_and_still_types(gm, monkeypatch):
    monkeypatch.setattr(layouts, "PLATFORM", "linux")

    def press(*key):
        for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            QApplication.sendEvent(gm.window.windowHandle(), key_event(*key, kind=kind))

    press("M", "ь")
    assert gm.window.commands["measure"].isChecked()
    press("V", "м")
    gm.click((5, 2))
    press("H", "р")
    assert gm.token("Ghoul 1").hidden
    press("Z", "я", CTRL)
    assert not gm.token("Ghoul 1").hidden

    monkeypatch.setattr(layouts, "PLATFORM", "darwin")  # where a made-up event has the code of A
    asked = []
    gm.window.commands["advance"].setEnabled(True)
    gm.window.commands["advance"].triggered.disconnect()
    gm.window.commands["advance"].triggered.connect(lambda: asked.append("advance"))
    gm.press("Shift+A")
    assert asked == ["advance"]
    monkeypatch.setattr(layouts, "PLATFORM", "linux")

    gm.press("D")
    press("M", "ь")
    press("H", "р")
    press("2", "é")
    assert QApplication.focusWidget().text() == "ьрé"
    for altgr in (ALTGR, CTRL | ALT):
        asked = key_event("5", "[", altgr, QEvent.Type.ShortcutOverride)
        asked.ignore()
        QApplication.sendEvent(gm.window.windowHandle(), asked)
        assert asked.isAccepted()
    gm.press("Backspace", "Backspace", "Backspace", "Backspace")
    assert gm.selected == ["Ghoul 1"]

    gm.canvas.setFocus()
    gm.press("P", "Backspace", "V")  # which takes back a corner of the fog's polygon
    assert gm.selected == ["Ghoul 1"]
    gm.press("Shift+Return")
    assert "Open sheet" in [each.text() for each in QApplication.activePopupWidget().actions()]
    gm.press("Esc")
    gm.come_back()
    gm.undoable(lambda: gm.press("Backspace"))
    assert len(gm.window.focus.tokens) == 1


def test_a_mac_writes_keys_in_its_own_way(on_a_mac):
    assert native_keys("Ctrl+Shift+Z redoes. Shift+F5 shows it.") == "⇧⌘Z redoes. ⇧⌘U shows it."
    assert native_keys("Hold Ctrl, or Alt+drag") == "Hold Command, or Option-drag"
    assert native_keys("Del, Enter, (Ctrl+Enter), Ctrl+.") == "⌫, Return, (⌘↩), ⌘."
    assert native_keys("Delete the Altar") == "Delete the Altar"
    assert keys_for("Ctrl+M") == ["Ctrl+Shift+H"]


def test_keys_are_written_as_qt_writes_them_here(qapp, monkeypatch):
    monkeypatch.setattr(key_names, "PLATFORM", sys.platform)
    for key in ("Ctrl+Shift+Z", "Ctrl+Up", "Shift+A", "Backspace", "Ctrl+.", "+", "F5"):
        assert written(key) == QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def entries_with_keys(menu):
    """Those that hold a key once every submenu has been opened and closed."""
    for entry in menu.actions():
        if entry.shortcuts():
            yield entry.text()
        if inner := QMenu.menuInAction(entry):  # with Qt 6.8, `entry.menu()` would own it
            inner.aboutToShow.emit()
            inner.aboutToHide.emit()
            yield from entries_with_keys(inner)


def test_every_command_suits_a_macbook_and_its_menu_bar(on_a_mac, gm):
    commands = gm.window.commands
    for action in (each for each in commands if each.shortcuts()):
        keys = [each.toString() for each in action.shortcuts()]
        assert not NOT_ON_A_MACBOOK.search(keys[0]), f"{keys[0]} needs one of the SECOND_KEYS"
        assert not {*keys} & (TAKEN_BY_MACOS | TAKEN_BY_WINDOWS)
        assert not any("Alt+" in key or "Meta+" in key for key in keys)  # AltGr and Option type
        assert "Ctrl" not in action.toolTip()
    assert not any(map(NOT_ON_A_MACBOOK.search, SECOND_KEYS.values()))
    assert keys_of(commands["delete"]) == ["⌫", "⌦"]

    entries = [each for menu in gm.window.menus.values() for each in menu.actions()]
    roles = {each.text(): each.menuRole() for each in entries}
    assert {text: role for text, role in roles.items() if role != QAction.MenuRole.NoRole} == {
        "Quit": QAction.MenuRole.QuitRole,
        "About Lantern Table": QAction.MenuRole.AboutRole,
    }
    assert list(entries_with_keys(gm.window.menuBar())) == ["Quit"]

    menu = gm.window.menus["Token"]
    (delete,) = [each for each in menu.findChildren(StandIn) if each.text() == "Delete"]
    assert not delete.isEnabled()
    gm.click((5, 2))
    menu.aboutToShow.emit()
    assert keys_of(delete) == ["⌫"]
    menu.aboutToHide.emit()
    assert keys_of(delete) == []
    gm.undoable(delete.trigger)
    gm.press("Ctrl+Shift+U")
    assert gm.window.projector.displays.window.isVisible()


def test_no_slip_of_a_ctrl_key_shows_the_players_a_scene(gm):
    commands = gm.window.commands
    keys = {key.toString() for action in commands for key in action.shortcuts()}
    held, _, letter = SECOND_KEYS["Shift+F5"].rpartition("+")
    (row,) = [each for each in ("QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM") if letter in each]
    beside = [each for each in row if abs(row.index(each) - row.index(letter)) == 1]
    assert held == "Ctrl+Shift"
    assert not keys & {f"Ctrl+{letter}", *(f"{held}+{each}" for each in beside)}

    gm.open_players()
    gm.press("B", "Ctrl+T")
    assert gm.window.projector.presenter.blackout


def test_the_list_of_keys_finds_a_whole_menu_by_its_name(gm):
    gm.press("Ctrl+Shift+K")
    (tree,) = [each for each in gm.window.findChildren(QTreeWidget) if each.isVisible()]

    def found(text):
        tree.window().findChild(QLineEdit).setText(text)
        rows = tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
        return {each.text(1) for each in rows if each.parent()}

    assert {"Blackout", "Freeze", "Hidden from players"} <= found("players")
    assert found("this  SHOW players scene") == {"Show this scene to the players"}
    assert found("ctrl+shift+u") >= {"Show this scene to the players"}
    tree.window().close()
