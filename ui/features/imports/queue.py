"""Brings files in while the game goes on: read in the background, stored a piece at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rules.errors import Cancelled, Refusal
from ui.kit.progress import Job
from ui.kit.pump import Pump
from ui.kit.worker import Worker
from ui.media.prober import MediaProber
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.importers.draft import Draft
from vtt.importers.files import Content, contents_of
from vtt.importers.pdfs import Pdf
from vtt.importers.rosters.answers import RosterReading
from vtt.importers.rosters.tables import RosterFile
from vtt.importers.sources import Source
from vtt.media.pictures import Picture, Watch
from vtt.operations.imports import Batch, ImportResult, Ready
from vtt.operations.rosters import prepare_roster

_Piece = Content | Ready | Refusal
_READING_SHARE = 0.5  # of one source's part of the progress bar


@dataclass
class _Task:
    """A source that is waiting, or is being read. It gives its pieces one at a time."""

    batch: Batch
    source: Source
    start: Callable[[Watch], Iterator[_Piece]]
    pieces: Iterator[_Piece] | None = None


class ImportQueue(QObject):
    """The sources that are on their way in. One map is in memory at a time, however many wait.

    Rosters are asked about when all else is in, so that no question holds the maps up.
    """

    finished = Signal(list)  # the `ImportResult` of each piece
    last_picture_read = Signal(Picture)  # it has yet to get a grid, and to be stored
    last_picture_stored = Signal(Picture)
    turned_away = Signal()  # from that picture: it is in, or has failed, or more files have come
    _picture_read = Signal(Picture)  # on the worker's thread

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QWidget) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._parent = parent
        self._worker = Worker(self)
        self._pump = Pump(self)
        self._prober = MediaProber()
        self._tasks: deque[_Task] = deque()
        self._questions: deque[tuple[_Task, RosterFile]] = deque()
        self._is_asking = False
        self._results: list[ImportResult] = []
        self._job: Job | None = None
        self._done = 0  # tasks of this job
        self._pump.drained.connect(self._go_on)
        self._picture_read.connect(self._tell_if_last)

    def add(self, sources: list[Source]) -> None:
        """Queue sources that were chosen together, and start on them unless others are."""
        campaign = self._live.campaign
        batch = Batch(campaign, sources)
        read = partial(contents_of, prober=self._prober, glimpse=self._picture_read.emit)
        self.turned_away.emit()
        for source in sources:
            start = partial(read, source, campaign.game)
            self._tasks.append(_Task(batch, source, start))
        self._start()

    def _start(self) -> None:
        if self._job is None and self._tasks:
            self._job = Job("")
            self._done = 0
            self._live.started.emit(self._job)
            self._go_on()

    def _go_on(self) -> None:
        """Read the next piece in the background, or finish if there is none."""
        job = self._job
        assert job is not None
        while self._tasks and self._tasks[0].batch.has_taken(self._tasks[0].source):
            self._tasks.popleft()
        if job.over or not self._tasks:
            self._end_job(job)
            return
        task = self._tasks[0]
        total = self._done + len(self._tasks)
        count = f"{self._done + 1} of {total}: " if total > 1 else ""
        job.label = f"{count}Reading {task.source.name}"
        self._worker.run(partial(self._read, task, job), partial(self._take, task), self._fail)

    def _read(self, task: _Task, job: Job, closing: Callable[[], bool]) -> _Piece | None:
        """Return a task's next piece, or None at its end. It runs on the worker's thread."""

        def watch(share: float) -> bool:
            self._show_share(job, share * _READING_SHARE)
            return not (job.over or closing())

        task.pieces = task.pieces or task.start(watch)
        try:
            return next(task.pieces, None)
        except Cancelled:
            return None

    def _tell_if_last(self, picture: Picture) -> None:
        if len(self._tasks) == 1 and not self._questions:
            self.last_picture_read.emit(picture)

    def _take(self, task: _Task, piece: _Piece | None) -> None:
        job = self._job
        assert job is not None
        if job.over:
            pass  # the task stays in the queue, to be reported as cancelled
        elif piece is None:
            self._tasks.popleft()
            self._done += 1
        elif isinstance(piece, Refusal):
            self._note_refusal(task, piece)
        elif isinstance(piece, RosterFile):
            self._questions.append((task, piece))
        elif isinstance(piece, Pdf):
            from ui.features.imports.pdf_picker import open_pdf_picker

            open_pdf_picker(self._live, self._focus, self._parent, piece)
        else:
            self._pump.run(self._store(task, piece, job), partial(self._note_refusal, task))
            return
        self._go_on()

    def _store(self, task: _Task, piece: Ready, job: Job) -> Iterator[None]:
        """Store a piece bit by bit. If the job is cancelled meanwhile, none of it is left."""
        with closing(task.batch.storing(task.source, piece)) as storing:
            try:
                while not job.over:
                    self._show_share(job, _READING_SHARE + next(storing) * (1 - _READING_SHARE))
                    yield
            except StopIteration as done:
                self._results.append(done.value)
                if isinstance(piece, Draft) and piece.picture and len(self._tasks) == 1:
                    self.last_picture_stored.emit(piece.picture)

    def _show_share(self, job: Job, share: float) -> None:
        job.share = (self._done + share) / max(1, self._done + len(self._tasks))

    def _fail(self, refusal: Refusal) -> None:
        self._note_refusal(self._tasks.popleft(), refusal)
        self._done += 1
        self._go_on()

    def _note_refusal(self, task: _Task, refusal: Refusal) -> None:
        self._results.append(ImportResult(task.source.name, str(refusal), failed=True))

    def _end_job(self, job: Job) -> None:
        if job.over:
            cancelled = [*self._tasks, *(task for task, _ in self._questions)]
            for task in cancelled:
                self._note_refusal(task, Refusal("Cancelled."))
            self._tasks.clear()
            self._questions.clear()
        job.over = True
        self._job = None
        self.turned_away.emit()
        self._ask_or_finish()

    def _ask_or_finish(self) -> None:
        if self._is_asking or self._job:
            return
        if self._questions:
            from ui.features.imports.roster_preview import ask_how_to_read

            task, file = self._questions.popleft()
            self._is_asking = True
            ask_how_to_read(self._live, self._parent, file, partial(self._answered, task, file))
        elif self._results:
            results = self._results
            self._results = []
            self.finished.emit(results)

    def _answered(self, task: _Task, file: RosterFile, reading: RosterReading | None) -> None:
        self._is_asking = False
        if reading is None:
            self._ask_or_finish()
            return
        game = self._live.campaign.game

        def prepare(watch: Watch) -> Iterator[_Piece]:
            yield prepare_roster(file, reading, game, watch)

        self._tasks.append(_Task(task.batch, task.source, prepare))
        self._start()
