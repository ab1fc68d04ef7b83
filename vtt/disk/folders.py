"""Where the program keeps things. LANTERN_TABLE_HOME puts them all in one folder instead."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from vtt.disk.scratch import is_writable

_APP = "lantern-table"


def _folder(name: str, usual: Callable[[], Path]) -> Path:
    """Return the folder of that name in LANTERN_TABLE_HOME if that is set, else the usual."""
    home = os.environ.get("LANTERN_TABLE_HOME")
    return Path(home, name) if home else usual()


def campaigns() -> Path:
    """Return the folder for new campaigns."""
    return _folder("campaigns", _usual_campaigns)


def _usual_campaigns() -> Path:
    """Return a folder in Documents, or one among the program's data if that cannot be written."""
    folder = platformdirs.user_documents_path() / "Lantern Table"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if is_writable(folder) else _data() / "campaigns"


def _data() -> Path:
    return platformdirs.user_data_path(_APP, appauthor=False)


def settings() -> Path:
    return _folder("settings", lambda: platformdirs.user_config_path(_APP, appauthor=False))


def cache() -> Path:
    return _folder("cache", lambda: platformdirs.user_cache_path(_APP, appauthor=False))


def backups() -> Path:
    return _folder("backups", lambda: _data() / "backups")


def logs() -> Path:
    return _folder("logs", lambda: platformdirs.user_log_path(_APP, appauthor=False))
