"""Adds what is picked from a PDF while the game goes on, with one picture in memory at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal

from rules.errors import Cancelled, Refusal
from ui.kit.progress import Job
from ui.kit.pump import Pump
from ui.kit.worker import Worker
from ui.state.live_campaign import LiveCampaign
from vtt.importers.draft import Draft
from vtt.importers.pdfs import Pdf, Pick
from vtt.operations.handouts import add_handout
from vtt.operations.scenes import add_scene
from vtt.records.notes import Handout
from vtt.records.scenes import Scene

_MOST_TABS = 3  # more scenes at once than this are filed under the PDF's name instead


@dataclass
class Outcome:
    """What came of adding some picks."""

    added: list[Scene | Handout] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    cancelled: bool = False


class Adding(QObject):
    """One run of picks into scenes or handouts. It deletes itself when it has finished.

    It belongs to the GM's window, so that it goes on when the picker is closed.
    """

    finished = Signal(object)  # its `Outcome`

    def __init__(
        self, live: LiveCampaign, parent: QObject, pdf: Pdf, picks: list[Pick], as_scenes: bool
    ) -> None:
        super().__init__(parent)
        self.job = Job("")
        self._live = live
        self._pdf = pdf
        self._waiting = deque(picks)
        self._total = len(picks)
        self._as_scenes = as_scenes
        self._outcome = Outcome()
        self._worker = Worker(self)
        self._pump = Pump(self)
        self._pump.drained.connect(self._read_next)

    def start(self) -> None:
        self._live.started.emit(self.job)
        self._read_next()

    def _read_next(self) -> None:
        if self.job.over or not self._waiting:
            self._finish()
            return
        done = self._total - len(self._waiting)
        pick = self._waiting.popleft()
        self.job.label = f"Reading page {pick.page + 1}"
        if self._total > 1:
            self.job.label = f"{done + 1} of {self._total}: {self.job.label}"

        def read(closing: Callable[[], bool]) -> Draft | bytes | None:
            """Return a map or a handout's picture, or None if the job is cancelled."""

            def watch(share: float) -> bool:
                self.job.share = (done + share) / self._total
                return not (self.job.over or closing())

            try:
                return (pick.draft if self._as_scenes else pick.handout)(self._pdf, watch)
            except Cancelled:
                return None

        def store(content: Draft | bytes | None) -> None:
            self._pump.run(self._store_in_pieces(pick, content), partial(self._note_problem, pick))

        def failed(refusal: Refusal) -> None:
            self._note_problem(pick, refusal)
            self._read_next()

        self._worker.run(read, store, failed)

    def _store_in_pieces(self, pick: Pick, content: Draft | bytes | None) -> Iterator[object]:
        campaign = self._live.campaign
        if content is None or self.job.over:
            return
        if isinstance(content, bytes):
            self._outcome.added.append(add_handout(campaign, pick.name_in(self._pdf), content))
            return
        if content.picture:
            yield from campaign.files.adding(content.picture.key, content.picture.data)
        has_tab = self._total <= _MOST_TABS
        folder = "" if has_tab else self._pdf.name
        self._outcome.added.append(add_scene(campaign, content, folder, pinned=has_tab))

    def _note_problem(self, pick: Pick, refusal: Refusal) -> None:
        reason = str(refusal).rstrip(".")
        self._outcome.problems.append(f"{pick.name_in(self._pdf)} was not added: {reason}.")

    def _finish(self) -> None:
        self._outcome.cancelled = self.job.over
        self.job.over = True
        self._worker.close()
        self.finished.emit(self._outcome)
        self.deleteLater()
