"""The sound process, as the window's process sees it.

Sound is mixed in a process of its own so that it does not stutter whenever the window is busy.
A decoder that crashes then loses nothing, too.
"""

import atexit
import threading
from collections.abc import Callable
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from ui.audio.file_service import FileServer, OpenFile
from ui.audio.messages import Order, Report, Stopped
from ui.kit.child_process import ChildProcess


class SoundProcess:
    """Starts the sound process, and carries orders, reports and files' bytes on threads."""

    def __init__(self, open_file: OpenFile, report: Callable[[Report], object]) -> None:
        """`report` is called on another thread."""
        self._report = report
        self._has_stopped = False
        files, their_files = Pipe()
        self._process = ChildProcess(
            "sound", _run, self._pass_on, lambda: self._pass_on(Stopped()), their_files
        )
        self._files = FileServer(open_file)
        self._file_thread = threading.Thread(target=self._serve_files, args=(files,), daemon=True)
        self._file_thread.start()
        atexit.register(self.close)

    def send(self, order: Order) -> None:
        self._process.send(order)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._process.close()
        self._files.close_files()
        self._file_thread.join()

    def _pass_on(self, report: Report) -> None:
        """Pass on the reports up to the first `Stopped`, which has the reason if any has."""
        if not self._has_stopped:
            self._has_stopped = isinstance(report, Stopped)
            self._report(report)

    def _serve_files(self, files: Connection) -> None:
        with files:
            if self._process.has_started.result():
                self._files.serve(files)


def _run(orders: Connection, reports: Connection, files: Connection) -> None:
    from ui.audio.program import run  # only the sound process needs the decoders and the mixer

    run(orders, reports, files)
