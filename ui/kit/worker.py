"""Work that the window must not wait for."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from rules.errors import Cancelled, Refusal

T = TypeVar("T")


class Worker(QObject):
    """Runs jobs in order on one thread. What follows each runs on the window's thread."""

    _finished = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1)
        self._generation = 0  # goes up at each cancel, which outdates every job queued before
        self._pending = 0
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._pending > 0

    def run(
        self,
        job: Callable[[Callable[[], bool]], T],
        then: Callable[[T], object],
        refused: Callable[[Refusal], object],
    ) -> None:
        """Queue a job, and pass its result to `then` or its refusal to `refused`.

        The job is given a function that says whether it has been cancelled.
        """
        generation = self._generation
        self._pending += 1

        def work() -> None:
            """Run the job on the worker's thread, and send back what is to follow it."""
            outcome: Callable[[], object] | None = None
            try:
                if generation == self._generation:
                    outcome = partial(then, job(lambda: generation != self._generation))
            except Refusal as refusal:
                outcome = partial(refused, refusal)
            except Cancelled:
                pass
            except Exception as error:
                outcome = partial(raise_again, error)
            self._finished.emit(generation, outcome)

        self._pool.submit(work)

    def cancel(self) -> None:
        """Drop every job queued so far, and the result of the one that is running."""
        self._generation += 1

    def close(self) -> None:
        """Cancel, and wait for the thread to end."""
        self.cancel()
        self._pool.shutdown()

    def _deliver(self, generation: int, outcome: Callable[[], object] | None) -> None:
        self._pending -= 1
        if outcome and generation == self._generation:
            outcome()


def raise_again(error: Exception) -> None:
    """Raise an error on the window's thread, as for a job that has no reason to refuse."""
    raise error
