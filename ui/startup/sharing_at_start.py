"""Turns sharing on as the window opens, for `vtt --share`."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from ui.window.main_window import MainWindow


class SharingAtStart:
    """Tells once of the address to join at, or closes the window if sharing does not start."""

    def __init__(self, address: str, port: int, tell: Callable[[str], object]) -> None:
        self._place = address, port
        self._tell = tell
        self._is_awaited = True
        self.trouble = ""

    def start(self, window: MainWindow) -> None:
        def succeed(join_at: str) -> None:
            if self._is_awaited:
                self._is_awaited = False
                self._tell(join_at)

        def fail(trouble: str) -> None:
            if self._is_awaited:
                self.trouble = trouble
                QTimer.singleShot(0, window, window.close)

        window.context.events.shared.connect(succeed)
        window.context.events.not_shared.connect(fail)
        window.context.requests.share.emit(*self._place)
