"""Keeps an error in a method that Qt calls, such as painting, from crashing the program.

Python 3.11 makes an exception's object only when something catches it. PySide takes the object for
granted, and segfaults. Catching it and raising it again is enough.
"""

import sys
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QGraphicsItem


@cache
def shield_overrides() -> None:
    """Wrap the overrides of Qt's methods in every subclass.

    That includes subclasses yet to be imported, such as pyqtgraph's.
    """
    if sys.version_info < (3, 12):
        for root in (QObject, QGraphicsItem):
            _shield_later_subclasses(root)
            for kind in _descendants(root):
                _shield(kind)


def _shield_later_subclasses(root: Any) -> None:
    """Shield each subclass as it is made. Its other bases, such as `Generic`, still hear of it."""

    def on_subclass(kind: Any, /, **options: Any) -> None:
        super(root, kind).__init_subclass__(**options)
        _shield(kind)

    root.__init_subclass__ = classmethod(on_subclass)


def _descendants(kind: type) -> set[type]:
    children: list[type] = kind.__subclasses__()
    return {each for child in children for each in (child, *_descendants(child))}


def _shield(kind: type) -> None:
    """Wrap each method of this class that overrides one of Qt's."""
    qt_bases = [base for base in kind.__mro__[1:] if base.__module__.startswith("PySide6")]
    for name, method in list(vars(kind).items()):
        plain = isinstance(method, FunctionType) and not name.startswith("_")
        if plain and any(name in vars(base) for base in qt_bases):
            setattr(kind, name, _reraising(method))


def _reraising(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        except Exception:
            raise

    return call
