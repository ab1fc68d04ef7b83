"""The commands that import, and what the GM is shown afterwards."""

from __future__ import annotations

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QCursor

from ui.canvas.gm_canvas import GmCanvas
from ui.controls.placing import how_to_uncover
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_campaign, ask_for_files, ask_for_folder
from ui.kit.widgets import passing_menu
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.importers.moving_maps import VIDEO_ENDINGS
from vtt.importers.sounds import SOUND_ENDINGS
from vtt.importers.sources import NOTE_ENDINGS, PICTURE_ENDINGS, sources_in

if TYPE_CHECKING:
    from ui.features.imports.queue import ImportQueue
    from vtt.operations.imports import ImportResult

_MAP_ENDINGS = (".dd2vtt", ".uvtt", ".df2vtt", ".ds", ".db", ".json", ".pdf")
_ENDINGS = (
    *PICTURE_ENDINGS,
    *VIDEO_ENDINGS,
    *_MAP_ENDINGS,
    ".csv",
    ".tsv",
    ".xlsx",
    *NOTE_ENDINGS,
    *SOUND_ENDINGS,
)
_FILE_FILTER = f"Maps, sounds, rosters and notes (*{' *'.join(_ENDINGS)});;All files (*)"
_MOST_REMARKS = 3  # in a message; more get a report
_MOST_LETTERS = 400  # of those remarks


class Importer(QObject):
    """Takes the files that are chosen or dropped, and tells how they fared."""

    campaign_wanted = Signal(Path)
    finished = Signal(list)  # the `ImportResult` of each piece

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        art = canvas.backdrop.art
        commands.add(
            Command(
                "import",
                "Import maps, sounds, rosters or notes…",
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
                menu=menus.SCENE_PICTURE,
            ),
        )
        commands.put_in_menu(commands["import"], menus.SCENE_OPEN.at(2))

    @cached_property
    def _queue(self) -> ImportQueue:
        """It is made at the first import, since it brings every importer with it."""
        from ui.features.imports.arriving_map import ArrivingMap
        from ui.features.imports.queue import ImportQueue

        queue = ImportQueue(self._live, self._focus, self._canvas)
        queue.finished.connect(self._tell)
        queue.finished.connect(self.finished)
        queue.last_picture_stored.connect(self._canvas.backdrop.art.take_in)
        arriving = ArrivingMap(self._canvas)
        queue.last_picture_read.connect(arriving.display)
        queue.turned_away.connect(arriving.put_away)
        return queue

    def import_files(self, paths: list[Path]) -> None:
        """Queue files and folders. A campaign's file is offered to be opened or copied from."""
        if [path.suffix.lower() for path in paths] == [".campaign"]:
            menu = passing_menu(self._canvas)
            menu.addAction("Open this campaign", partial(self.campaign_wanted.emit, paths[0]))
            menu.addAction("Copy from it…", partial(self._copy_from, paths[0]))
            menu.popup(QCursor.pos())
        else:
            self._queue.add(self._live.do(lambda _: sources_in(paths)) or [])

    def _tell(self, results: list[ImportResult]) -> None:
        """Tell how all fared. Show the last scene, or else the first note unless sounds came."""
        from ui.features.imports.report import ImportReport, as_sentence

        scenes = (each.scene for each in reversed(results) if each.scene)
        texts = (text for each in results for text in (*each.notes, *each.tables))
        scene = next(scenes, None)
        has_sounds = any(each.sound for each in results)
        shown = scene or (None if has_sounds else next(texts, None))
        if shown and self._live.campaign.maybe(type(shown), shown.id):
            self._focus.open(shown)
        if len(results) > 1 and all(each.sound and not each.remarks for each in results):
            self._live.said.emit(f"{len(results):,} sounds are on the Sound page.")
            return
        first = results[0]
        is_long = len(first.remarks) > _MOST_REMARKS or sum(map(len, first.remarks)) > _MOST_LETTERS
        if len(results) > 1 or "\n" in first.said or is_long:
            ImportReport(results, self._canvas).show()
            return
        lines = [first.said if first.failed else f"{first.said}.", *map(as_sentence, first.remarks)]
        if scene:
            lines.append(how_to_uncover(scene))
        signal = self._live.refused if first.failed else self._live.said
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
            self._copy_from(path)

    def _copy_from(self, path: Path) -> None:
        from ui.features.imports.copy_dialog import CopyDialog

        self._live.do(lambda _: CopyDialog(self._live, path, self._canvas).show())
