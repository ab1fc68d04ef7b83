"""Loads Qt's multimedia module at first need, so that all else runs on a laptop where it cannot."""

import ctypes
import re
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from PySide6.QtCore import QLibrary, QLibraryInfo, QLoggingCategory

from rules.errors import Refusal
from ui.kit.system_packages import require_libraries

# Library: its package on Debian and Ubuntu, and on Fedora.
_ON_LINUX = {
    "libva.so.2": ("libva2", "libva"),
    "libva-drm.so.2": ("libva-drm2", "libva"),
    "libpulse.so.0": ("libpulse0", "pulseaudio-libs"),
    "libdrm.so.2": ("libdrm2", "libdrm"),
    "libXrandr.so.2": ("libxrandr2", "libXrandr"),
    "libXext.so.6": ("libxext6", "libXext"),
    "libgssapi_krb5.so.2": ("libgssapi-krb5-2", "krb5-libs"),
}
_FFMPEG_CORE = re.compile(r"libavutil\.so\.\d+|libavutil\.\d+\.dylib|avutil-\d+\.dll")
_QUIET_QT = "qt.multimedia.*=false"  # what matters arrives as an error
_QUIET = -8  # FFmpeg's AV_LOG_QUIET


@cache  # a refusal is not kept, so installing what is missing needs no restart
def multimedia() -> ModuleType:
    """Return `PySide6.QtMultimedia`, or refuse with what is missing and how to get it.

    Call it before importing a module that imports QtMultimedia.
    """
    if sys.platform.startswith("linux"):
        require_libraries("Sound and video need", _ON_LINUX)
    QLoggingCategory.setFilterRules(_QUIET_QT)
    try:
        from PySide6 import QtMultimedia
    except ImportError as error:
        raise Refusal(
            f"Sound and video need Qt's multimedia module, which cannot be loaded: {error}. "
            "Install Lantern Table again."
        ) from None
    _silence_ffmpeg()
    return QtMultimedia


def _silence_ffmpeg() -> None:
    """Keep FFmpeg's remarks off the terminal. It writes them there itself, past Qt's rules."""
    for place in (QLibraryInfo.LibraryPath.LibrariesPath, QLibraryInfo.LibraryPath.PrefixPath):
        for file in Path(QLibraryInfo.path(place)).glob("*avutil*"):
            if _FFMPEG_CORE.fullmatch(file.name):
                # Not `ctypes.CDLL`, which would insist on symbols that Qt's build leaves out.
                set_level = QLibrary(str(file)).resolve("av_log_set_level")  # type: ignore[arg-type]
                if set_level:
                    ctypes.CFUNCTYPE(None, ctypes.c_int)(set_level)(_QUIET)
