"""Errors that nobody expected: each is logged and shown, and the game goes on."""

import faulthandler
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from traceback import walk_tb
from types import TracebackType

from rules.errors import Refusal
from vtt.disk import folders
from vtt.disk.last_error import crash_log, keep_error


@contextmanager
def reporting(show: Callable[[str], object]) -> Iterator[None]:
    """While open, log each uncaught error to a file and pass a sentence about it to `show`."""
    log = logging.Logger("lantern-table")
    path = folders.logs() / "errors.log"
    seen: set[object] = set()
    latest: object = None

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Stand in for `sys.excepthook`."""
        nonlocal latest
        if isinstance(error, Refusal):  # it is meant for a person, and was only not caught
            show(str(error))
            return
        # Logged once, or an error in painting would push all others out of the log.
        place = (kind, *((frame.f_code, line) for frame, line in walk_tb(trace)))
        if place != latest:
            latest = place
            keep_error(error)
        if place not in seen:
            seen.add(place)
            sys.__excepthook__(kind, error, trace)
            log.error("Unexpected error", exc_info=(kind, error, trace))
        details = f" The details are in {path}." if log.handlers else ""
        words = str(error).rpartition("(): ")[2]  # after the methods that PySide names
        what = f"{kind.__name__}: {words}"[:200]
        show(f"Something went wrong ({what}). Your campaign is saved, and you can go on.{details}")

    with ExitStack() as stack:
        with suppress(OSError):  # a full disk must not keep the window from opening
            path.parent.mkdir(parents=True, exist_ok=True)
            file = RotatingFileHandler(path, maxBytes=1 << 20, backupCount=1, encoding="utf-8")
            file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.addHandler(stack.enter_context(closing(file)))
            if not faulthandler.is_enabled():
                faulthandler.enable(stack.enter_context(crash_log().open("a")))
                stack.callback(faulthandler.disable)
        stack.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = report
        try:
            yield
        except Exception as error:  # it ends the program, so the next run must tell of it
            if not isinstance(error, Refusal):
                keep_error(error)
            raise
