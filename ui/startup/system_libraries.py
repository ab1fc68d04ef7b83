"""Qt's wheels count on some Linux libraries. Without one Qt aborts, so they are checked first."""

import os
import sys

from rules.errors import Refusal
from ui.kit.system_packages import require_libraries

# Library: its package on Debian and Ubuntu, and on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_X11 = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def check_system_libraries() -> None:
    """Refuse, naming the packages to install, if Qt could not start on this Linux."""
    if not sys.platform.startswith("linux"):
        return
    guess = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = (os.environ.get("QT_QPA_PLATFORM") or guess) == "xcb"
    needed = _ALWAYS | _X11 if on_x11 else _ALWAYS
    require_libraries("The window needs", needed)
    if on_x11 and not os.environ.get("DISPLAY"):
        raise Refusal("There is no display to open the window on. See vtt --help for the rest.")
