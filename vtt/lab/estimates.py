"""The party's chance at a glance: only as many fights as it takes, out of the window's way."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from rules.errors import Cancelled, Refusal
from vtt.lab.match import Match
from vtt.lab.tally import Tally

if TYPE_CHECKING:
    from vtt.lab.workers import Lab

_MARGIN = 0.04  # that is close enough
_MOST_RUNS = 1000
_LONGEST = 20  # seconds, after which a wider margin must do
_BETWEEN_FIGURES = 0.4  # seconds; a figure that changed any faster could not be read


class Estimator:
    """Plays one match after another in one process of low priority, which it keeps until it rests.

    `rest` may be called on any thread.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lab: Lab | None = None
        self._open = ExitStack()
        self._cancelled: Callable[[], bool] = lambda: False

    def estimate(self, match: Match, cancelled: Callable[[], bool]) -> Iterator[Tally]:
        """Yield a match's tally now and then, until the party's chance is known well enough."""
        from vtt.lab.workers import Lab  # slow to import, and not needed to open the window

        with self._lock:
            if cancelled():
                raise Cancelled
            self._cancelled = cancelled
            lab = self._lab or self._open.enter_context(Lab(lambda: self._cancelled(), aside=True))
            self._lab = lab
        begun = time.monotonic()
        next_figure = begun
        try:
            for tally in lab.run(match, _MOST_RUNS, seed=0):
                now = time.monotonic()
                if tally.margin("party") <= _MARGIN or now > begun + _LONGEST:
                    break
                if now >= next_figure:
                    next_figure = now + _BETWEEN_FIGURES
                    yield tally
        except Refusal:
            self.rest()  # its process may have been stopped, and a new one will do
            raise
        yield tally

    def rest(self) -> None:
        """End the process. The next estimate starts another."""
        with self._lock:
            self._open.close()
            self._lab = None
