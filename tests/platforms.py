"""Which system the tests run on, and a mark for each kind of test that cannot apply on one."""

import ctypes
import sys
import tempfile
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
MACOS = sys.platform == "darwin"
LINUX = sys.platform == "linux"
WINE = WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def _can_link():
    """Windows lets only an administrator or a developer make a link, and Wine makes none."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder) / "link"
        try:
            link.symlink_to(folder, target_is_directory=True)
        except OSError:
            return False
        return link.is_symlink()


CAN_LINK = _can_link()

needs_links = pytest.mark.skipif(not CAN_LINK, reason="this account cannot make symbolic links")


def only_on_linux(reason):
    return pytest.mark.skipif(not LINUX, reason=reason)


def only_on_windows(reason):
    return pytest.mark.skipif(not WINDOWS, reason=reason)


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


takes_an_open_file_away = not_on_windows("Windows lets nobody remove or replace an open campaign")


def not_under_wine(reason):
    """For what Wine gets wrong. The test still runs on Windows itself."""
    return pytest.mark.skipif(WINE, reason=f"only under Wine: {reason}")
