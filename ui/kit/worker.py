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
        self._era = 0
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
        """The job is given a function that says whether it has been cancelled."""
        era = self._era
        self._pending += 1

        def work() -> None:
            outcome: Callable[[], object] | None = None
            try:
                if era == self._era:
                    outcome = partial(then, job(lambda: era != self._era))
            except Refusal as refusal:
                outcome = partial(refused, refusal)
            except Cancelled:
                pass
            except Exception as error:
                outcome = partial(_raise, error)
            self._finished.emit(era, outcome)

        self._pool.submit(work)

    def cancel(self) -> None:
        self._era += 1

    def close(self) -> None:
        self.cancel()
        self._pool.shutdown()

    def _deliver(self, era: int, outcome: Callable[[], object] | None) -> None:
        self._pending -= 1
        if outcome and era == self._era:
            outcome()


def _raise(error: Exception) -> None:
    raise error
