"""Asks what a picture that is dropped or pasted on a map is to become."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF, Signal

from ui.canvas.gm_canvas import GmCanvas
from ui.controls.scene_picture import set_stage_picture_from, swap_picture_from
from ui.kit.widgets import no_mnemonic, passing_menu
from ui.kit.worker import Worker
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.importers.files import is_picture_file, read_portrait
from vtt.media.portraits import Portrait
from vtt.operations.portraits import set_portrait
from vtt.operations.stages import add_stage
from vtt.operations.tokens import add_token
from vtt.records.characters import Thing, Token
from vtt.text.names import name_from


class DroppedPictures(QObject):
    """The menu for pictures dropped on the map: a portrait, scene, token, prop or handout."""

    imports_wanted = Signal(list)
    handout_wanted = Signal(Path)

    def __init__(self, live: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._worker = Worker(self)
        canvas.drops.files_dropped.connect(self._ask)

    def _ask(self, paths: list[Path], position: QPointF) -> None:
        """Open the menu. Other files, and pictures dropped where there is no map, are imported."""
        scene = self._focus.scene
        if scene is None or not all(map(is_picture_file, paths)):
            self.imports_wanted.emit(paths)
            return
        menu = passing_menu(self._canvas)
        at = self._canvas.spot(position)
        ending = "s" if len(paths) > 1 else ""
        piece = self._canvas.pieces.at(QPointF(*at))
        if len(paths) == 1 and piece:
            whose = self._live.campaign.get(Token, piece.id).character_id
            label = no_mnemonic(f"{piece.look.name}’s portrait")
            keep = partial(self._set_portrait, whose)
            menu.addAction(label, partial(self._read, paths, keep))
        if len(paths) == 1 and scene.stage:
            hang = partial(set_stage_picture_from, self._live, self._canvas, scene.id, paths[0])
            menu.addAction("This stage’s picture", hang)
        menu.addAction(f"New scene{ending}", partial(self.imports_wanted.emit, paths))
        menu.addAction(f"New stage{ending}", partial(self._add_stages, paths))
        for label, thing in ((f"Token{ending}", None), (f"Prop{ending}", Thing("shape"))):
            place = partial(self._place_token, scene.id, at, thing)
            menu.addAction(label, partial(self._read, paths, place))
        if len(paths) == 1 and not scene.stage:
            swap = partial(swap_picture_from, self._live, self._canvas, scene.id, paths[0])
            menu.addAction("This scene’s picture, under its walls", swap)
        if len(paths) == 1:
            menu.addAction("Show it to the players", partial(self.handout_wanted.emit, paths[0]))
        menu.popup(self._canvas.viewport().mapToGlobal(position.toPoint()))
        menu.setActiveAction(menu.actions()[0])

    def _add_stages(self, paths: list[Path]) -> None:
        for path in paths:
            if scene := self._live.do(add_stage, path.stem):
                self._focus.show_scene(scene.id)
                set_stage_picture_from(self._live, self._canvas, scene.id, path)

    def _read(self, paths: list[Path], then: Callable[[Path, Portrait], object]) -> None:
        """Read each picture in the background, and pass it to `then` with its path."""
        for path in paths:
            self._worker.run(
                partial(_read_portrait_job, path), partial(then, path), self._live.refuse
            )

    def _set_portrait(self, character_id: int, path: Path, picture: Portrait) -> None:
        self._live.do(set_portrait, character_id, picture)

    def _place_token(
        self, scene_id: int, at: Point, thing: Thing | None, path: Path, picture: Portrait
    ) -> None:
        token = self._live.do(
            add_token, scene_id, at, name_from(path.stem, "Token"), thing, picture
        )
        if token and scene_id == self._focus.scene_id:
            self._focus.select([token.id])


def _read_portrait_job(path: Path, cancelled: object) -> Portrait:
    return read_portrait(path)
