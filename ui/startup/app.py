"""Starts Qt and runs the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from ui.kit.layouts import AnyLayout
from ui.kit.theme import apply_theme
from ui.startup.error_reports import reporting
from ui.startup.preloading import preload_when_idle
from ui.startup.pyside_workaround import shield_overrides
from ui.startup.sharing_at_start import SharingAtStart
from ui.window.shell import Shell
from vtt.campaign.campaign import Campaign
from vtt.session.opening import open_campaign


class Application(QApplication):
    """Qt's application, with a signal for files that the desktop asks it to open."""

    file_opened = Signal(Path)  # how macOS passes on a double click

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def run(campaign: Campaign | None, players: bool, sharing: SharingAtStart | None = None) -> int:
    """Show the GM's window, and the players' if asked. Return the exit status when it closes."""
    shield_overrides()
    app = _application()
    if campaign is None and (path := _double_clicked(app)):
        campaign = open_campaign(path)
    shell = Shell()
    with reporting(shell.alert):
        window = shell.start(campaign)
        if players:
            window.context.requests.open_players_window.emit()
        if sharing:
            sharing.start(window)
        if isinstance(app, Application):
            app.file_opened.connect(shell.open)
        for stop in (signal.SIGINT, signal.SIGTERM):  # not at once: it can come amid a step
            signal.signal(stop, lambda *_: QTimer.singleShot(0, app.closeAllWindows))
        _collect_garbage_here(app)
        preload_when_idle(window)
        return app.exec()


def tell(text: str) -> None:
    """Show a message box, for someone who has no terminal to say why the window did not open."""
    _application()
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Lantern Table", text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def _application() -> QApplication:
    """Return the running application, making it first if there is none."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = Application(sys.argv[:1])
        app.setApplicationName("Lantern Table")
        app.setDesktopFileName("lantern-table")
        apply_theme(app)
        AnyLayout(app)
    return app


def _double_clicked(app: QApplication) -> Path | None:
    """Return the file whose double click started the program, where that is not an argument.

    macOS sends it as an event. To wait for the event loop would first open the last campaign, or
    make a demo that nobody asked for.
    """
    paths: list[Path] = []

    def note(path: Path) -> None:
        paths.append(path)

    if isinstance(app, Application):
        app.file_opened.connect(note)
        app.processEvents()
        app.file_opened.disconnect(note)
    return paths[-1] if paths else None


def _collect_garbage_here(app: QApplication) -> None:
    """Collect garbage from a timer on the window's thread, and nowhere else.

    Python would collect on any thread, and a Qt object freed on a worker's can crash.

    The timer also gives Python the moment it needs to notice Ctrl+C.
    """

    def collect() -> None:
        """Collect the oldest generation that is due, much as Python itself would."""
        young, middle, old = gc.get_count()
        if young <= gc.get_threshold()[0]:
            return
        if old > 10:
            gc.collect(2)
        elif middle > 10:
            gc.collect(1)
        else:
            gc.collect(0)

    gc.disable()
    gc.freeze()  # the program's own objects, which a full collection would pause the game to visit
    timer = QTimer(app, interval=500)
    timer.timeout.connect(collect)
    timer.start()
