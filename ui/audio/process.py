"""The sound process, as the window's process sees it.

Sound is mixed in a process of its own because a thread would share the interpreter's lock with
the window, and stutter whenever that is busy. A decoder that crashes then loses nothing, too.
"""

import atexit
import multiprocessing
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue

from ui.audio.file_service import FileServer, OpenFile
from ui.audio.messages import Order, Report, Stopped


class SoundProcess:
    """Starts the sound process, and carries orders, reports and files' bytes on threads."""

    def __init__(self, open_file: OpenFile, report: Callable[[Report], object]) -> None:
        """`report` is called on another thread."""
        context = multiprocessing.get_context("spawn")
        their_orders, orders = context.Pipe(duplex=False)
        reports, their_reports = context.Pipe(duplex=False)
        files, their_files = context.Pipe()
        theirs = their_orders, their_reports, their_files
        self._process = context.Process(target=_run, args=theirs, name="sound", daemon=True)
        self._process.start()
        for end in theirs:
            end.close()
        self._waiting = SimpleQueue[Order | None]()
        self._files = FileServer(open_file)
        self._is_closed = False
        self._threads = [
            threading.Thread(target=self._send_orders, args=(orders,), daemon=True),
            threading.Thread(target=self._take_reports, args=(reports, report), daemon=True),
            threading.Thread(target=self._files.serve, args=(files,), daemon=True),
        ]
        for thread in self._threads:
            thread.start()
        atexit.register(self.close)  # or a thread could report to objects that Qt has freed

    def send(self, order: Order) -> None:
        self._waiting.put(order)

    def close(self) -> None:
        """End the process. It holds nothing to save, so it is killed, which cannot hang."""
        atexit.unregister(self.close)
        self._is_closed = True
        self._waiting.put(None)
        self._process.kill()
        self._files.close_files()
        self._process.join()
        for thread in self._threads:
            thread.join()

    def _send_orders(self, orders: Connection) -> None:
        with orders, suppress(OSError):
            while order := self._waiting.get():
                orders.send(order)

    def _take_reports(self, reports: Connection, report: Callable[[Report], object]) -> None:
        with reports, suppress(EOFError, OSError):
            while not isinstance(latest := reports.recv(), Stopped):
                report(latest)
            report(latest)
            return
        if not self._is_closed:
            report(Stopped())


def _run(orders: Connection, reports: Connection, files: Connection) -> None:
    from ui.audio.program import run  # only the sound process needs the decoders and the mixer

    run(orders, reports, files)
