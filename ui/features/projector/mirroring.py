"""Finds out whether a display repeats the GM's screen, and says how to extend it instead."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtGui import QGuiApplication, QScreen

_ACTIVE_PATHS = 2  # QDC_ONLY_ACTIVE_PATHS
_PATH_BYTES = 72  # of a DISPLAYCONFIG_PATH_INFO
_MODE_BYTES = 64  # of a DISPLAYCONFIG_MODE_INFO
_CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_WAYS_TO_EXTEND = {
    "windows": "Hold the Windows key, press P, and choose Extend.",
    "cocoa": "Open System Settings > Displays, pick the projector, and set “Use as” to "
    "“Extended display”.",
}
_WAY_ON_LINUX = "Open your desktop’s display settings, often Super+P, and choose Extend or Join."


def platform() -> str:
    """Return Qt's name for the window system, such as "windows", "cocoa", "xcb" or "wayland"."""
    return QGuiApplication.platformName()


def way_to_extend() -> str:
    return _WAYS_TO_EXTEND.get(platform(), _WAY_ON_LINUX)


def overlap(one: QScreen, other: QScreen) -> bool:
    """Return whether two screens show the same part of the desktop, as clones do on Linux."""
    first, second = one.geometry(), other.geometry()
    # Not by intersecting: Qt scales a screen's size but not its corner.
    return first.topLeft() == second.topLeft() or first.contains(second) or second.contains(first)


def is_mirrored(screen: QScreen) -> bool:
    """Return whether another display shows what that screen does."""
    others = [each for each in QGuiApplication.screens() if each is not screen]
    if others:
        return any(overlap(screen, each) for each in others)
    return must_be_asked() and _ASK_SYSTEM[platform()]()


def must_be_asked() -> bool:
    """Return whether this system makes one screen of mirrored displays, and tells Qt nothing."""
    return platform() in _ASK_SYSTEM


def may_go_unseen() -> bool:
    """Return whether mirroring may leave no sign, as under some of Wayland's compositors."""
    return platform().startswith("wayland")


@cache
def _library(name: str) -> Any:
    return ctypes.CDLL(name)


def _windows_has_two_displays() -> bool:
    user32 = _library("user32")
    paths, modes = ctypes.c_uint32(), ctypes.c_uint32()
    if user32.GetDisplayConfigBufferSizes(_ACTIVE_PATHS, ctypes.byref(paths), ctypes.byref(modes)):
        return False
    # Those were upper bounds, and this lowers them to the true counts.
    failed = user32.QueryDisplayConfig(
        _ACTIVE_PATHS,
        ctypes.byref(paths),
        ctypes.create_string_buffer(paths.value * _PATH_BYTES),
        ctypes.byref(modes),
        ctypes.create_string_buffer(modes.value * _MODE_BYTES),
        None,
    )
    return not failed and paths.value > 1


def _mac_mirrors_its_display() -> bool:
    graphics = _library(_CORE_GRAPHICS)
    return bool(graphics.CGDisplayIsInMirrorSet(graphics.CGMainDisplayID()))


_ASK_SYSTEM: dict[str, Callable[[], bool]] = {
    "windows": _windows_has_two_displays,
    "cocoa": _mac_mirrors_its_display,
}
