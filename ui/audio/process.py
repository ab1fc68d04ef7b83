"""The sound process, as the window's process sees it.

Sound is mixed in a process of its own because a thread would share the interpreter's lock with
the window, and stutter whenever that is busy. A decoder that crashes then loses nothing, too.
"""

import atexit
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection, wait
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
        self._has_started = Future[bool]()
        self._threads = [
            threading.Thread(target=self._send_orders, args=(orders,), daemon=True),
            threading.Thread(target=self._take_reports, args=(reports, report), daemon=True),
            threading.Thread(target=self._serve_files, args=(files,), daemon=True),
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
            while self._has_started.result() and (order := self._waiting.get()):
                orders.send(order)

    def _serve_files(self, files: Connection) -> None:
        with files:
            if self._has_started.result():
                self._files.serve(files)

    def _take_reports(self, reports: Connection, report: Callable[[Report], object]) -> None:
        self._has_started.set_result(self._await_greeting(reports))
        with reports, suppress(EOFError, OSError):
            while self._has_started.result():
                report(latest := reports.recv())
                if isinstance(latest, Stopped):
                    return
        if not self._is_closed:
            report(Stopped())

    def _await_greeting(self, reports: Connection) -> bool:
        """Wait until the process has its ends of the pipes, and return False if it ends first.

        On Windows they stay open here until it takes them, so to use a pipe could hang for ever.
        """
        with suppress(EOFError, OSError):
            if reports in wait([reports, self._process.sentinel]):
                reports.recv()
                return True
        return False


def _run(orders: Connection, reports: Connection, files: Connection) -> None:
    reports.send(None)  # the greeting
    from ui.audio.program import run  # only the sound process needs the decoders and the mixer

    run(orders, reports, files)
