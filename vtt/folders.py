"""Where the program keeps things. LANTERN_TABLE_HOME puts them all in one folder instead."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

_APP = "lantern-table"


def _folder(name: str, usual: Callable[[], Path]) -> Path:
    home = os.environ.get("LANTERN_TABLE_HOME")
    return Path(home, name) if home else usual()


def campaigns() -> Path:
    return _folder("campaigns", lambda: platformdirs.user_documents_path() / "Lantern Table")


def settings() -> Path:
    return _folder("settings", lambda: platformdirs.user_config_path(_APP, appauthor=False))


def cache() -> Path:
    return _folder("cache", lambda: platformdirs.user_cache_path(_APP, appauthor=False))


def backups() -> Path:
    return _folder(
        "backups", lambda: platformdirs.user_data_path(_APP, appauthor=False) / "backups"
    )


def logs() -> Path:
    return _folder("logs", lambda: platformdirs.user_log_path(_APP, appauthor=False))
