"""Long work in the background: how far it has got, and a button that stops it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from rules.errors import Cancelled
from ui.kit.widgets import Label, button, column, growing, row


class Job:
    """The progress of one piece of background work, written by its worker for the window."""

    def __init__(self, label: str, on_cancel: Callable[[], object] = lambda: None) -> None:
        self.label = label
        self.share = 0.0
        self.over = False
        self._on_cancel = on_cancel

    def cancel(self) -> None:
        self.over = True
        self._on_cancel()

    @contextmanager
    def running(self, closing: Callable[[], bool]) -> Iterator[Callable[[float], bool]]:
        """Yield a function that takes the share done, and says whether to go on.

        Raise `Cancelled` if the job is cancelled, or `closing` is true, at its start or end.
        """

        def watch(share: float) -> bool:
            self.share = share
            return not (self.over or closing())

        try:
            if not watch(0):
                raise Cancelled
            yield watch
            if not watch(1):
                raise Cancelled
        finally:
            self.over = True


class Progress(QFrame):
    """A progress bar for the oldest job, shown once that has lasted long enough to be noticed."""

    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "floating")
        self.setFixedWidth(280)
        self.jobs: list[Job] = []
        self.label = Label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.cancel_button = button("Cancel", self._cancel, "option")
        self.setLayout(
            column(row(growing(self.label), self.cancel_button), self.bar, margins=(11, 8))
        )
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._refresh)

    def add(self, job: Job) -> None:
        self.jobs.append(job)
        self._timer.start()

    def _cancel(self) -> None:
        oldest = next((job for job in self.jobs if not job.over), None)
        if oldest:
            oldest.cancel()
        self.cancelled.emit()
        self._refresh()

    def _refresh(self) -> None:
        self.jobs = [job for job in self.jobs if not job.over]
        self.setVisible(bool(self.jobs))
        if not self.jobs:
            self._timer.stop()
            return
        more = f" (and {len(self.jobs) - 1} more)" if len(self.jobs) > 1 else ""
        self.label.setText(self.jobs[0].label + more)
        self.bar.setValue(round(100 * self.jobs[0].share))
