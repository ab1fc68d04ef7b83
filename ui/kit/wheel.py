"""Keeps the mouse wheel for scrolling, whatever passes under the pointer."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDial,
    QProxyStyle,
    QSlider,
    QTabBar,
    QWidget,
)

_TURNED_BY_WHEEL = QComboBox | QAbstractSpinBox | QSlider | QDial | QTabBar


class WheelSafeStyle(QProxyStyle):
    """A style under which the wheel gives no focus, and changes no field, slider or tab.

    Every widget passes through the style once, so this holds in any pane or dialog. A filter on
    the application would do too, but would slow every event of the map.
    """

    def __init__(self, base: str) -> None:
        super().__init__(base)
        self._filter = _WheelPasser(self)

    def polish(self, target: Any) -> Any:
        result = super().polish(target)
        if isinstance(target, QWidget) and target.focusPolicy() == Qt.FocusPolicy.WheelFocus:
            target.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if isinstance(target, _TURNED_BY_WHEEL):
            target.installEventFilter(self._filter)
        return result


class _WheelPasser(QObject):
    """A filter that sends a widget's wheel events on to the widget that it is in."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True
