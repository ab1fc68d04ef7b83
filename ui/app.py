"""Starts Qt and runs the window."""

import gc
import signal
import sys
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from ui.kit.theme import apply_theme
from ui.window.shell import Shell
from vtt.campaign import Campaign


def run(campaign: Campaign | None, players: bool) -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Lantern Table")
    apply_theme(app)
    shell = Shell()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        if shell.window:
            shell.window.table.refused.emit(f"Something went wrong, but nothing was lost: {error}")

    window = shell.start(campaign)
    sys.excepthook = report
    if players:
        window.projector.open_at_start()
        window.commands.refresh()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: app.closeAllWindows())
    _collect_garbage_here(app)
    return app.exec()


def _collect_garbage_here(app: QApplication) -> None:
    """Python would collect on any thread, and a Qt object freed on a worker's can crash.

    The timer also gives Python the moment it needs to notice Ctrl+C.
    """

    def collect() -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        if counts[0] > limits[0]:
            gc.collect(2 if counts[2] > 10 else 1 if counts[1] > 10 else 0)

    gc.disable()
    gc.freeze()  # the program's own objects, which a full collection would pause the game to visit
    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()
