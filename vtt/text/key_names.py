"""The keys of each platform: which of them a command gets, and how they are written.

The source names every key as Windows writes it. This module is below the window, since refusals
name keys too.
"""

import re
import sys

PLATFORM = sys.platform

# A key that a laptop lacks, or that macOS keeps for itself, and a second that does the same.
SECOND_KEYS = {
    "Del": "Backspace",
    "F1": "Ctrl+Shift+K",
    "F2": "Ctrl+R",
    "F3": "Ctrl+G",
    "Shift+F3": "Ctrl+Shift+G",
    "F5": "Ctrl+Shift+T",
    "Shift+F5": "Ctrl+Shift+U",  # it cannot be taken back, so it is no slip of a common key
    "F6": "Ctrl+Shift+O",
    "Home": "*",
    "PgUp": "<",
    "PgDown": ">",
    "Ctrl+PgUp": "Ctrl+G",
    "Ctrl+PgDown": "Ctrl+Shift+G",
    "Ctrl+H": "Ctrl+Shift+F",
    "Ctrl+M": "Ctrl+Shift+H",
    "Ctrl+Space": "Ctrl+I",
}
_KEPT_BY_MACOS = {"Ctrl+H", "Ctrl+M", "Ctrl+Space"}  # hide, minimise and Spotlight

_MAC_MODIFIERS = {"Alt": "⌥", "Shift": "⇧", "Ctrl": "⌘"}  # in the order that macOS writes them
_MAC_SIGNS = {
    "Backspace": "⌫",
    "Enter": "↩",
    "Return": "↩",
    "Left": "←",
    "Right": "→",
    "Up": "↑",
    "Down": "↓",
    "PgUp": "⇞",
    "PgDown": "⇟",
    "Home": "↖",
    "Del": "⌦",
}
_MAC_WORDS = {"Ctrl": "Command", "Alt": "Option", "Shift": "Shift", "Enter": "Return"}
_NAMED_KEY = re.compile(
    r"\b(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|\S)"
    r"|\b(?:Ctrl|Alt|Enter|Backspace|Del|Home|PgUp|PgDown|F\d\d?)\b"
)


def keys_for(*keys: str) -> list[str]:
    """Return all the keys of a command that is declared with these, the one to show first."""
    seconds = [SECOND_KEYS[each] for each in keys if each in SECOND_KEYS]
    if PLATFORM == "darwin":
        return [*seconds, *(each for each in keys if each not in _KEPT_BY_MACOS)]
    return [*keys, *seconds]


def written(key: str) -> str:
    """Return one key, with its modifiers, as this platform writes it."""
    if PLATFORM != "darwin":
        return key
    *held, last = re.split(r"\+(?=.)", key)
    if last.islower():  # a gesture, such as Alt+drag
        return "-".join([*(_MAC_WORDS[each] for each in held), last])
    if not held and last in _MAC_WORDS:
        return _MAC_WORDS[last]
    signs = [sign for name, sign in _MAC_MODIFIERS.items() if name in held]
    return "".join(signs) + _MAC_SIGNS.get(last, last)


def native_keys(text: str) -> str:
    """Return a text with each key in it as this platform has it and writes it.

    It is for the program's own words alone, since a user may call a character Alt.
    """
    return _NAMED_KEY.sub(lambda found: written(keys_for(found[0])[0]), text)
