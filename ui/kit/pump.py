"""Long work that must be on the window's thread, done a piece at a time between events."""

from collections import deque
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from rules.errors import Refusal

_DONE = object()


class Pump(QObject):
    """A queue of iterators, which it advances one step at each turn of the event loop."""

    drained = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: deque[tuple[Iterator[object], Callable[[Refusal], object]]] = deque()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._do_a_piece)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def run(self, job: Iterator[object], refused: Callable[[Refusal], object]) -> None:
        """Queue a job. If it raises a refusal, it ends and `refused` is told."""
        self._jobs.append((job, refused))
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        self._jobs.clear()

    def _do_a_piece(self) -> None:
        self._timer.stop()  # a piece may wait for events
        job, refused = self._jobs[0]
        over = True
        try:
            over = next(job, _DONE) is _DONE
        except Refusal as refusal:
            refused(refusal)
        finally:
            if over and self._jobs:
                self._jobs.popleft()
            if self._jobs:
                self._timer.start()
            else:
                self.drained.emit()
