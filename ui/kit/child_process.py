"""A helper process that takes orders and makes reports, as the window's process sees it.

A thread would share the interpreter's lock with the window, so each would hold the other up.
"""

import atexit
import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any

_SPAWN = multiprocessing.get_context("spawn")  # a fork of a program with threads is not safe


class ChildProcess:
    """Starts `program(orders, reports, *more_pipes)`, and carries its messages on threads."""

    def __init__(
        self,
        name: str,
        program: Callable[..., None],
        report: Callable[[Any], object],
        ended: Callable[[], object],
        *more_pipes: Connection,
    ) -> None:
        """`report` is called on another thread, and so is `ended` if it ends by itself."""
        their_orders, orders = _SPAWN.Pipe(duplex=False)
        reports, their_reports = _SPAWN.Pipe(duplex=False)
        theirs = their_orders, their_reports, *more_pipes
        self._process = _SPAWN.Process(
            target=_greet_and_run, args=(program, *theirs), name=name, daemon=True
        )
        self._process.start()
        for end in theirs:
            end.close()
        self._waiting = SimpleQueue[object]()
        self._is_closed = False
        self.has_started = Future[bool]()  # no pipe may be used before it is known
        self._threads = [
            threading.Thread(target=self._send_orders, args=(orders,), daemon=True),
            threading.Thread(target=self._take_reports, args=(reports, report, ended), daemon=True),
        ]
        for thread in self._threads:
            thread.start()
        atexit.register(self.close)  # or a thread could report to objects that Qt has freed

    def send(self, order: object) -> None:
        self._waiting.put(order)

    def close(self) -> None:
        """End the process. It holds nothing to save, so it is killed, which cannot hang."""
        atexit.unregister(self.close)
        self._is_closed = True
        self._waiting.put(None)
        self._process.kill()
        self._process.join()
        for thread in self._threads:
            thread.join()

    def _send_orders(self, orders: Connection) -> None:
        with orders, suppress(OSError):
            while self.has_started.result() and (order := self._waiting.get()):
                orders.send(order)

    def _take_reports(
        self, reports: Connection, report: Callable[[Any], object], ended: Callable[[], object]
    ) -> None:
        self.has_started.set_result(self._await_greeting(reports))
        with reports, suppress(EOFError, OSError):
            while self.has_started.result():
                report(reports.recv())
        if not self._is_closed:
            ended()

    def _await_greeting(self, reports: Connection) -> bool:
        """Wait until the process has its ends of the pipes, and return False if it ends first.

        On Windows they stay open here until it takes them, so to use a pipe could hang for ever.
        """
        with suppress(EOFError, OSError):
            if reports in wait([reports, self._process.sentinel]):
                reports.recv()
                return True
        return False


def _greet_and_run(
    program: Callable[..., None], orders: Connection, reports: Connection, *more_pipes: Connection
) -> None:
    reports.send(None)
    program(orders, reports, *more_pipes)
