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

_FILE_FILTER = (
    "Maps and rosters (*.png *.jpg *.jpeg *.webp *.dd2vtt *.uvtt *.df2vtt *.json"
    " *.csv *.tsv *.xlsx);;All files (*)"
)


class Importer(QObject):
    """The import commands, and the queue of files that they and the map's drops feed.

    One file is in memory at a time, however many are dropped.
    """

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._worker = Worker(self)
        self._pump = Pump(self)
        self._waiting: deque[tuple[Batch, Path]] = deque()
        self._results: list[ImportResult] = []
        self._job: Job | None = None
        self._pump.drained.connect(self._read_next)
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
                self._finish_preparing_map,
                enabled=lambda: focus.scene and focus.scene.picture in art.put_off,
                menu=menus.SCENE_MANAGE.at(4),
            ),
        )
        commands.put_in_menu(commands["import"], menus.SCENE_OPEN.at(2))

    def import_files(self, paths: list[Path]) -> None:
        """Queue files and folders, and start on them unless an import is under way."""
        files = self._live.do(lambda _: files_to_import(paths)) or []
        batch = Batch(self._live.campaign, files)
        self._waiting += ((batch, path) for path in batch.paths)
        if self._job is None and self._waiting:
            self._job = Job("")
            self._results = []
            self._live.started.emit(self._job)
            self._read_next()

    def _read_next(self) -> None:
        """Read the next file in the background and then store it, or finish if there is none."""
        job = self._job
        game = self._live.campaign.game
        results = self._results
        assert job is not None
        self._skip_unneeded_files()
        if job.over or not self._waiting:
            self._finish(job)
            return
        batch, path = self._waiting.popleft()
        done = len(results)
        total = done + 1 + len(self._waiting)
        job.label = f"Reading {path.name}"
        if total > 1:
            job.label = f"{done + 1} of {total}: {job.label}"

        def read(closing: Callable[[], bool]) -> Draft | Roster | None:
            """Return the file's content, or None if the import is cancelled."""

            def watch(share: float) -> bool:
                job.share = (done + share) / total
                return not (job.over or closing())

            try:
                return read_file(path, game, watch) if watch(0) else None
            except Cancelled:
                return None

        def refused(refusal: Refusal) -> None:
            results.append(ImportResult(path, str(refusal), failed=True))

        def failed(refusal: Refusal) -> None:
            refused(refusal)
            self._read_next()

        def store(content: Draft | Roster | None) -> None:
            self._pump.run(self._store_in_pieces(batch, path, content), refused)

        self._worker.run(read, store, failed)

    def _skip_unneeded_files(self) -> None:
        """Take from the head of the queue the files that their batch passes over."""
        while self._waiting:
            batch, path = self._waiting[0]
            result = batch.passed_over(path)
            if not result:
                return
            self._results.append(result)
            self._waiting.popleft()

    def _store_in_pieces(
        self, batch: Batch, path: Path, read: Draft | Roster | None
    ) -> Iterator[object]:
        """Store what was read, yielding between pieces. If cancelled, requeue it for the report."""
        if read is None or self._job is None or self._job.over:
            self._waiting.appendleft((batch, path))
            return
        if isinstance(read, Draft) and read.picture:
            picture = read.picture
            yield from self._live.campaign.pictures.adding(picture.key, picture.data)
            if picture.preview and not self._waiting:
                self._canvas.backdrop.art.offer(picture.key, picture.preview)
        self._results.append(batch.take(path, read))

    def _finish(self, job: Job) -> None:
        """Show the last scene that came in, and tell how each file fared."""
        cancelled = (ImportResult(path, "Cancelled.", failed=True) for _, path in self._waiting)
        results = [*self._results, *cancelled]
        job.over = True
        self._job = None
        self._waiting.clear()
        scene = next((each.scene for each in reversed(results) if each.scene), None)
        if scene and self._live.campaign.maybe(type(scene), scene.id):
            self._focus.show_scene(scene.id)
        if len(results) > 1 or "\n" in results[0].said:
            ImportReport(results, self._canvas).show()
            return
        (only,) = results
        lines = [only.said if only.failed else f"{only.said}.", *map(_as_sentence, only.remarks)]
        if scene:
            lines.append(how_to_uncover(scene))
        signal = self._live.refused if only.failed else self._live.said
        signal.emit("\n".join(lines))

    def _finish_preparing_map(self) -> None:
        if self._focus.scene and self._focus.scene.picture:
            self._canvas.backdrop.art.build(self._focus.scene.picture)

    def _choose_files(self) -> None:
        self.import_files(ask_for_files(self._canvas, "Import", _FILE_FILTER))

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self._canvas, "Import a folder"):
            self.import_files([folder])

    def _choose_campaign(self) -> None:
        if path := ask_for_campaign(self._canvas, "Copy from"):
            self._live.do(lambda _: CopyDialog(self._live, path, self._canvas).show())


class ImportReport(QDialog):
    """Lists how each file of an import fared, the failures first."""

    def __init__(self, results: list[ImportResult], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("What was imported")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        cards = [
            framed(
                column(
                    Label(each.path.name, "strong"),
                    Label(each.said, "problem" if each.failed else "", wrap=True),
                    *(Label(_as_sentence(remark), "accent", wrap=True) for remark in each.remarks),
                    spacing=2,
                    margins=(10, 6),
                ),
                "card",
            )
            for each in sorted(results, key=lambda each: not each.failed)
        ]
        came = sum(not each.failed for each in results)
        head = Label(f"{came} of {len(results)} came in", "heading")
        foot = row(
            Label("Ctrl+E lists all scenes.", "muted"), None, button("Close", self.close, "primary")
        )
        self.setLayout(column(head, scrolled(column(*cards, None)), foot, margins=(14, 12)))
        self.resize(620, min(560, 150 + 70 * len(results)))


def _as_sentence(remark: str) -> str:
    return f"{remark[0].upper()}{remark[1:]}."
