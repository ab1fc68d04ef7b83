"""Keeps dialogs within a small screen, such as a laptop's 1366x768 at 125%."""

from typing import Any

from PySide6.QtCore import QEvent, QMargins, QObject, QSize
from PySide6.QtWidgets import QDialog

from ui.kit.hover import HoverSafeStyle

_FRAME = QMargins(8, 32, 8, 4)  # that a system puts round a dialog, and tells of only afterwards


class ScreenSafeStyle(HoverSafeStyle):
    """A style under which, besides, no dialog opens larger than its screen has room for."""

    def __init__(self, base: str) -> None:
        super().__init__(base)
        self._fitter = _DialogFitter(self)

    def polish(self, target: Any) -> Any:
        result = super().polish(target)
        if isinstance(target, QDialog):
            target.installEventFilter(self._fitter)
        return result


class _DialogFitter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_opening = event.type() == QEvent.Type.Show and not event.spontaneous()
        if is_opening and isinstance(watched, QDialog):
            fit_screen(watched, watched.size())
        return False


def fit_screen(dialog: QDialog, wanted: QSize) -> None:
    """Give a dialog that size, or as much of it as its screen has room for."""
    screen = (dialog.parentWidget() or dialog).screen()
    dialog.resize(wanted.boundedTo(screen.availableSize().shrunkBy(_FRAME)))
