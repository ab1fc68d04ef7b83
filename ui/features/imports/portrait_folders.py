"""Giving a folder of portraits to the characters that they are named for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rules.errors import Refusal
from rules.numbers import plural
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_folder
from ui.kit.progress import Job
from ui.kit.worker import Worker
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.importers.art_folders import ArtFile, survey
from vtt.operations.figures import set_figures, store_figure
from vtt.operations.portraits import set_portraits, store_portrait
from vtt.queries.characters import library
from vtt.text.key_names import native_keys

_Matched = tuple[list[ArtFile], dict[ArtFile, int]]
_MOST_TOLD = 3  # refusals
Read = TypeVar("Read")
Stored = TypeVar("Stored")


@dataclass(frozen=True)
class _Use(Generic[Read, Stored]):
    """What the pictures are to be: how one is read and stored, and how all are given out."""

    noun: str
    read: Callable[[Path], Read]
    store: Callable[[Campaign, Read], Stored]
    set_all: Callable[[Campaign, Mapping[int, Stored]], int]


class PortraitFolders(QObject):
    """Takes what is dropped on the Library. All but portraits it hands on to be imported."""

    imports_wanted = Signal(list)

    def __init__(self, live: LiveCampaign, window: QWidget, commands: Commands) -> None:
        super().__init__(window)
        self._live = live
        self._window = window
        self._worker = Worker(self)
        commands.add(
            Command(
                "portraits",
                "Portraits from a folder…",
                self._ask_folder,
                words="match art tokens pictures",
                menu=menus.EDIT_LIBRARY,
            )
        )

    def take(self, paths: list[Path], surely: bool = False) -> None:
        """Match files in the background, and preview that. `surely` passes over any other files."""
        from vtt.importers.portrait_matching import is_portraits, match_portraits

        names = {each.id: each.name for each in library(self._live.campaign)}

        def match(cancelled: Callable[[], bool]) -> _Matched | None:
            found = survey(paths, cancelled)
            if surely and not (found.pictures and names):
                raise Refusal(
                    "The Library is empty." if found.pictures else "It holds no pictures."
                )
            if not (surely or (names and is_portraits(found))):
                return None
            return found.pictures, match_portraits(found.pictures, names)

        self._worker.run(match, partial(self._preview, paths), self._live.refuse)

    def _ask_folder(self) -> None:
        if folder := ask_for_folder(self._window, "Portraits from a folder"):
            self.take([folder], surely=True)

    def _preview(self, paths: list[Path], matched: _Matched | None) -> None:
        from ui.features.imports.portrait_preview import PortraitPreview

        if matched is None:
            self.imports_wanted.emit(paths)
            return
        files, matches = matched
        preview = PortraitPreview(files, library(self._live.campaign), matches, self._window)
        preview.chosen.connect(self._give)
        preview.import_wanted.connect(partial(self.imports_wanted.emit, paths))
        preview.show()

    def _give(self, matches: Mapping[ArtFile, int], are_figures: bool) -> None:
        from vtt.importers.art_files import read_figure
        from vtt.importers.files import read_portrait

        if are_figures:
            self._read_all(matches, _Use("token", read_figure, store_figure, set_figures))
        else:
            self._read_all(matches, _Use("portrait", read_portrait, store_portrait, set_portraits))

    def _read_all(self, matches: Mapping[ArtFile, int], use: _Use[Read, Stored]) -> None:
        """Read and store one picture after another, and then set them all in one step."""
        job = Job(f"Reading {use.noun}s")
        waiting = list(matches.items())
        stored: dict[int, Stored] = {}
        refusals: list[str] = []

        def go_on() -> None:
            job.share = 1 - len(waiting) / len(matches)
            if job.over:
                return
            if waiting:
                file, who = waiting.pop()
                self._worker.run(lambda _: use.read(Path(file.path)), partial(keep, who), skip)
            else:
                job.over = True
                self._tell(self._live.do(use.set_all, stored), use.noun, refusals)

        def keep(who: int, picture: Read) -> None:
            if kept := self._live.do(use.store, picture):
                stored[who] = kept
            job.over |= kept is None
            go_on()

        def skip(refusal: Refusal) -> None:
            refusals.append(str(refusal))
            go_on()

        if matches:
            self._live.started.emit(job)
            go_on()

    def _tell(self, count: int | None, noun: str, refusals: list[str]) -> None:
        if count is None:
            return
        lines = (
            [f"{plural(count, noun)} set. {native_keys('Ctrl+Z')} takes that back."]
            if count
            else []
        )
        lines += refusals[:_MOST_TOLD]
        if more := len(refusals[_MOST_TOLD:]):
            lines.append(f"{plural(more, 'more file')} could not be read.")
        (self._live.refused if refusals else self._live.said).emit("\n".join(lines))
