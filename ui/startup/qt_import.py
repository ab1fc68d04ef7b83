"""Imports Qt without the import hook that PySide installs.

For `from __feature__ import`, which is not used here, the hook reads the source of every module
that is imported after it. That slows the start, and all of that source stays in memory.
"""

import builtins


def import_qt() -> None:
    """Import Qt and take its hook away. This must come before the modules that use Qt."""
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import
