"""Making something of a picture's file: a portrait, a token, or a picture on the map."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject

from rules.errors import Refusal
from ui.kit.progress import Job
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.board.art_sizes import named_token_size, without_size
from vtt.campaign.campaign import Campaign
from vtt.geometry.grid import Point
from vtt.media.cutouts import Art
from vtt.media.portraits import Portrait
from vtt.operations.cutouts import lay_art
from vtt.operations.figures import add_figure_token, set_figure
from vtt.operations.portraits import set_portrait
from vtt.operations.tokens import add_token
from vtt.records.characters import Thing, Token
from vtt.text.key_names import native_keys
from vtt.text.names import name_from

T = TypeVar("T")


class PicturePlacer(QObject):
    """Reads pictures in the background, and then puts them into the campaign."""

    def __init__(self, live: LiveCampaign, focus: Focus, parent: QObject) -> None:
        super().__init__(parent)
        self._live = live
        self._focus = focus
        self._worker = Worker(self)

    def lay(self, scene_id: int, at: Point, paths: Sequence[Path]) -> None:
        """Lay pictures on a map as one step, and select them. Any that is refused is told of."""
        from vtt.importers.art_files import read_art

        job = Job("Reading pictures")

        def read_all(closing: Callable[[], bool]) -> list[Art | Refusal]:
            results: list[Art | Refusal] = []
            with job.running(closing) as watch:
                for path in paths:
                    try:
                        results.append(read_art(path))
                    except Refusal as refusal:
                        results.append(refusal)
                    if not watch(len(results) / len(paths)):
                        break
            return results

        self._worker.run(read_all, partial(self._lay, scene_id, at), self._live.refuse)
        self._live.started.emit(job)

    def _lay(self, scene_id: int, at: Point, results: list[Art | Refusal]) -> None:
        pictures = [each for each in results if isinstance(each, Art)]
        laid = self._live.do(lay_art, scene_id, pictures, at) if pictures else None
        if laid and scene_id == self._focus.scene_id:
            self._focus.cutouts_wanted.emit([each.id for each in laid])
        if refusals := [str(each) for each in results if isinstance(each, Refusal)]:
            self._live.refused.emit("\n".join(refusals[:3]))

    def set_portrait(self, character_id: int, path: Path) -> None:
        """Give a character a portrait, and say whom: a drop may have been meant for the floor."""
        from vtt.importers.files import read_portrait

        def keep(campaign: Campaign, portrait: Portrait) -> None:
            set_portrait(campaign, character_id, portrait)
            name = campaign.sheet(character_id).name
            self._live.said.emit(
                f"It is {name}’s portrait. {native_keys('Ctrl+Z')} takes that back."
            )

        self._read(read_portrait, path, lambda portrait: self._live.do(keep, portrait))

    def set_figure(self, character_id: int, path: Path) -> None:
        from vtt.importers.art_files import read_figure

        self._read(read_figure, path, lambda both: self._live.do(set_figure, character_id, *both))

    def add_tokens(self, scene_id: int, at: Point, thing: Thing | None, paths: list[Path]) -> None:
        """Place a round token for each picture: a new monster's or, given a `thing`, a prop's."""
        from vtt.importers.files import read_portrait

        def place(path: Path, portrait: Portrait) -> None:
            name = name_from(without_size(path.stem), "Token")
            self._select(self._live.do(add_token, scene_id, at, name, thing, portrait))

        for path in paths:
            self._read(read_portrait, path, partial(place, path))

    def add_figures(self, scene_id: int, at: Point, paths: list[Path]) -> None:
        """Place a new monster for each picture, drawn from above."""
        from vtt.importers.art_files import read_figure

        def place(path: Path, both: tuple[Portrait, bytes]) -> None:
            name = name_from(without_size(path.stem), "Token")
            size = named_token_size(path.stem)
            self._select(self._live.do(add_figure_token, scene_id, at, name, *both, size))

        for path in paths:
            self._read(read_figure, path, partial(place, path))

    def _select(self, token: Token | None) -> None:
        if token and token.scene_id == self._focus.scene_id:
            self._focus.select([token.id])

    def _read(self, read: Callable[[Path], T], path: Path, then: Callable[[T], object]) -> None:
        self._worker.run(lambda _: read(path), then, self._live.refuse)
