"""Brings maps in while the game goes on: read in the background, stored a piece at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from rules.errors import Refusal
from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Focus
from ui.kit.commands import Command, Commands
from ui.kit.progress import Job
from ui.kit.worker import Worker
from ui.table import Table
from vtt.importers.draft import Draft
from vtt.importers.files import read_map
from vtt.operations.scenes import add_scene

_MAPS = "Maps (*.png *.jpg *.jpeg *.webp *.dd2vtt *.uvtt *.df2vtt *.json);;All files (*)"


class Importer(QObject):
    def __init__(self, table: Table, focus: Focus, canvas: GmCanvas, commands: Commands) -> None:
        super().__init__(canvas)
        self._table, self._focus, self._canvas = table, focus, canvas
        self._worker = Worker(self)
        self._report: list[str] = []
        self._storing: deque[Iterator[object]] = deque()
        self._pump = QTimer(self)
        self._pump.timeout.connect(self._store_a_piece)
        art = canvas.backdrop.art
        commands.add(
            Command("import", "Import maps…", self._choose_files, ("Ctrl+I",)),
            Command(
                "sharpen",
                "Finish preparing the map",
                self._sharpen,
                enabled=lambda: focus.scene and focus.scene.picture in art.put_off,
            ),
        )

    @property
    def busy(self) -> bool:
        return self._worker.busy or bool(self._storing)

    def import_files(self, paths: list[Path]) -> None:
        if not self.busy:
            self._report = []
        for path in paths:
            job = Job(f"Reading {path.name}")
            self._worker.run(partial(_read, path, job), self._read, self._refuse)
            self._table.started.emit(job)

    def close(self) -> None:
        self._pump.stop()

    def _sharpen(self) -> None:
        if self._focus.scene and self._focus.scene.picture:
            self._canvas.backdrop.art.build(self._focus.scene.picture)

    def _choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._canvas, "Import maps", "", _MAPS)[0]:
            self.import_files([Path(name) for name in names])

    def _read(self, draft: Draft) -> None:
        self._storing.append(self._stored(draft))
        self._pump.start()

    def _store_a_piece(self) -> None:
        try:
            if next(self._storing[0], None) is None:
                self._storing.popleft()
        except Refusal as refusal:
            self._storing.popleft()
            self._refuse(refusal)
        if not self._storing:
            self._pump.stop()

    def _stored(self, draft: Draft) -> Iterator[object]:
        campaign = self._table.campaign
        if picture := draft.picture:
            yield from campaign.pictures.adding(picture.key, picture.data)
            if picture.preview:
                self._canvas.backdrop.art.offer(picture.key, picture.preview)
        scene = add_scene(campaign, draft)
        self._focus.show_scene(scene.id)
        self._report += [f"{scene.name}: {remark}." for remark in draft.remarks]
        how = (
            "Put a hero on it, and they see what the hero sees."
            if scene.sight
            else "Press R and drag to reveal a room, or W to draw walls."
        )
        covered = f"{scene.name} is covered for the players. {how}"
        self._table.said.emit("\n".join([*self._report, covered]))

    def _refuse(self, refusal: Refusal) -> None:
        self._report.append(str(refusal))
        self._table.refused.emit("\n".join(self._report))


def _read(path: Path, job: Job, closing: Callable[[], bool]) -> Draft:
    with job.running(closing) as watch:
        return read_map(path, watch)
