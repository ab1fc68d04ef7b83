"""Brings files in while the game goes on: read in the background, stored a piece at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QWidget

from rules.errors import Cancelled, Refusal
from ui.canvas.gm_canvas import GmCanvas
from ui.controls.placing import how_to_uncover
from ui.features.imports.copy_dialog import CopyDialog
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_campaign, ask_for_files, ask_for_folder
from ui.kit.progress import Job
from ui.kit.pump import Pump
from ui.kit.widgets import Label, button, column, framed, row, scrolled
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.importers.draft import Draft
from vtt.importers.files import files_to_import, read_file
from vtt.importers.rosters.reading import Roster
from vtt.operations.imports import Batch, ImportResult

_KINDS = (
    "Maps and rosters (*.png *.jpg *.jpeg *.webp *.dd2vtt *.uvtt *.df2vtt *.json"
    " *.csv *.tsv *.xlsx);;All files (*)"
)


class Importer(QObject):
    """One file is in memory at a time, however many are dropped."""

    def __init__(
        self, table: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._table = table
        self._focus = focus
        self._canvas = canvas
        self._worker = Worker(self)
        self._pump = Pump(self)
        self._waiting: deque[tuple[Batch, Path]] = deque()
        self._outcomes: list[ImportResult] = []
        self._job: Job | None = None
        self._pump.drained.connect(self._go_on)
        art = canvas.backdrop.art
        commands.add(
            Command(
                "import",
                "Import maps or rosters…",
                self._choose_files,
                ("Ctrl+I",),
                menu=menus.FILE_IMPORT,
            ),
            Command(
                "import_folder", "Import a folder…", self._choose_folder, menu=menus.FILE_IMPORT
            ),
            Command(
                "copy_from", "Copy from a campaign…", self._choose_campaign, menu=menus.FILE_IMPORT
            ),
            Command(
                "sharpen",
                "Finish preparing the map",
                self._sharpen,
                enabled=lambda: focus.scene and focus.scene.picture in art.put_off,
                menu=menus.SCENE_MANAGE.at(4),
            ),
        )
        commands.put_in_menu(commands["import"], menus.SCENE_OPEN.at(2))

    def import_files(self, paths: list[Path]) -> None:
        batch = Batch(self._table.campaign, self._table.do(lambda _: files_to_import(paths)) or [])
        self._waiting += ((batch, path) for path in batch.paths)
        if self._job is None and self._waiting:
            self._job = Job("")
            self._outcomes = []
            self._table.started.emit(self._job)
            self._go_on()

    def _go_on(self) -> None:
        job = self._job
        game = self._table.campaign.game
        outcomes = self._outcomes
        assert job is not None
        while self._waiting and (passed := self._waiting[0][0].passed_over(self._waiting[0][1])):
            outcomes.append(passed)
            self._waiting.popleft()
        if job.over or not self._waiting:
            self._finish(job)
            return
        (batch, path) = self._waiting.popleft()
        done = len(outcomes)
        total = done + 1 + len(self._waiting)
        job.label = f"{done + 1} of {total}: " * (total > 1) + f"Reading {path.name}"

        def read(closing: Callable[[], bool]) -> Draft | Roster | None:
            def watch(share: float) -> bool:
                job.share = (done + share) / total
                return not (job.over or closing())

            try:
                return read_file(path, game, watch) if watch(0) else None
            except Cancelled:
                return None

        def refused(refusal: Refusal) -> None:
            outcomes.append(ImportResult(path, str(refusal), failed=True))

        def failed(refusal: Refusal) -> None:
            refused(refusal)
            self._go_on()

        self._worker.run(
            read, lambda it: self._pump.run(self._stored(batch, path, it), refused), failed
        )

    def _stored(self, batch: Batch, path: Path, read: Draft | Roster | None) -> Iterator[object]:
        if read is None or self._job is None or self._job.over:
            self._waiting.appendleft((batch, path))
            return
        if isinstance(read, Draft) and (picture := read.picture):
            yield from self._table.campaign.pictures.adding(picture.key, picture.data)
            if picture.preview and not self._waiting:
                self._canvas.backdrop.art.offer(picture.key, picture.preview)
        self._outcomes.append(batch.take(path, read))

    def _finish(self, job: Job) -> None:
        cancelled = (ImportResult(path, "Cancelled.", failed=True) for _, path in self._waiting)
        outcomes = [*self._outcomes, *cancelled]
        job.over = True
        self._job = None
        self._waiting.clear()
        scene = next((each.scene for each in reversed(outcomes) if each.scene), None)
        if scene and self._table.campaign.maybe(type(scene), scene.id):
            self._focus.show_scene(scene.id)
        if len(outcomes) > 1 or "\n" in outcomes[0].said:
            ImportReport(outcomes, self._canvas).show()
            return
        (only,) = outcomes
        lines = [only.said if only.failed else f"{only.said}.", *map(_sentence, only.remarks)]
        if scene:
            lines.append(how_to_uncover(scene))
        (self._table.refused if only.failed else self._table.said).emit("\n".join(lines))

    def _sharpen(self) -> None:
        if self._focus.scene and self._focus.scene.picture:
            self._canvas.backdrop.art.build(self._focus.scene.picture)

    def _choose_files(self) -> None:
        self.import_files(ask_for_files(self._canvas, "Import", _KINDS))

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self._canvas, "Import a folder"):
            self.import_files([folder])

    def _choose_campaign(self) -> None:
        if path := ask_for_campaign(self._canvas, "Copy from"):
            self._table.do(lambda _: CopyDialog(self._table, path, self._canvas).show())


class ImportReport(QDialog):
    def __init__(self, outcomes: list[ImportResult], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("What was imported")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        cards = [
            framed(
                column(
                    Label(each.path.name, "strong"),
                    Label(each.said, "problem" if each.failed else "", wrap=True),
                    *(Label(_sentence(remark), "accent", wrap=True) for remark in each.remarks),
                    spacing=2,
                    margins=(10, 6),
                ),
                "card",
            )
            for each in sorted(outcomes, key=lambda each: not each.failed)
        ]
        came = sum(not each.failed for each in outcomes)
        head = Label(f"{came} of {len(outcomes)} came in", "heading")
        foot = row(
            Label("Ctrl+E lists all scenes.", "muted"), None, button("Close", self.close, "primary")
        )
        self.setLayout(column(head, scrolled(column(*cards, None)), foot, margins=(14, 12)))
        self.resize(620, min(560, 150 + 70 * len(outcomes)))


def _sentence(remark: str) -> str:
    return f"{remark[0].upper()}{remark[1:]}."
