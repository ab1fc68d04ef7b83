"""Tells the window of the server's own errors, in a form that can hold no key."""

import traceback
from collections.abc import Callable

from vtt.server.messages import Fault


class Faults:
    """Reports each place that fails, once, so that no device can flood the window through one."""

    def __init__(self, report: Callable[[Fault], object]) -> None:
        self._report = report
        self._seen: set[Fault] = set()

    def tell(self, error: BaseException) -> None:
        frames = "".join(traceback.format_tb(error.__traceback__))
        fault = Fault(f"{type(error).__name__} in the server\n{frames}")
        if fault not in self._seen:
            self._seen.add(fault)
            self._report(fault)
