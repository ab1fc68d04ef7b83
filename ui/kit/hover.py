"""Puts out the highlight of a button that the pointer left while a menu or a popup was open."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from ui.kit.wheel import WheelSafeStyle


class HoverSafeStyle(WheelSafeStyle):
    """A style under which, besides, no button stays lit after a popup has closed.

    A popup takes the mouse, so Qt either does not tell the button that opened it that the pointer
    has left, or tells it and does not paint it again.
    """

    def __init__(self, base: str) -> None:
        super().__init__(base)
        self._watcher = _PopupWatcher(self)

    def polish(self, target: Any) -> Any:
        result = super().polish(target)
        if isinstance(target, QWidget) and target.windowType() == Qt.WindowType.Popup:
            target.installEventFilter(self._watcher)
        return result


class _PopupWatcher(QObject):
    """A filter that puts out the buttons that were left, once a popup has gone."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # It waits, since a popup also hides while its window is being destroyed.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(_put_out_left_buttons)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self._soon.start()
        return False


def _put_out_left_buttons() -> None:
    pointer = QCursor.pos()
    for window in QApplication.topLevelWidgets():
        for button in window.findChildren(QAbstractButton):
            if button.isVisible() and not button.rect().contains(button.mapFromGlobal(pointer)):
                button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
                button.update()
