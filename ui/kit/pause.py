"""When to save what is being typed."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

_LONGEST = 5  # seconds


class Pause(QTimer):
    """A timer that fires when typing pauses, and within a few seconds even if it never does."""

    def __init__(self, parent: QObject, milliseconds: int, then: Callable[[], object]) -> None:
        super().__init__(parent, interval=milliseconds, singleShot=True)
        self._begun = 0.0
        self.timeout.connect(then)

    def wait(self) -> None:
        """Start the pause again, unless that would put off its end for too long."""
        if not self.isActive():
            self._begun = time.monotonic()
        if time.monotonic() - self._begun <= _LONGEST - self.interval() / 1000:
            self.start()
