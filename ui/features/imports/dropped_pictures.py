"""Asks what a picture that is dropped or pasted on a map is to become."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtWidgets import QMenu

from ui.canvas.gm_canvas import GmCanvas
from ui.controls.picture_placing import PicturePlacer
from ui.controls.scene_picture import set_stage_picture_from, swap_picture_from
from ui.kit.widgets import no_mnemonic, passing_menu
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.stages import add_stage
from vtt.records.characters import Thing, Token
from vtt.records.scenes import Scene


class DroppedPictures(QObject):
    """The menu for pictures dropped on the map: a portrait, scene, cutout, token or handout."""

    imports_wanted = Signal(list)
    handout_wanted = Signal(Path)

    def __init__(self, live: LiveCampaign, focus: Focus, canvas: GmCanvas) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._placer = PicturePlacer(live, focus, self)
        canvas.drops.files_dropped.connect(self._ask)

    def _ask(self, paths: list[Path], position: QPointF) -> None:
        """Open the menu. Other files, and pictures dropped where there is no map, are imported."""
        from vtt.importers.files import is_picture_file
        from vtt.importers.moving_maps import has_video_start

        scene = self._focus.scene
        if scene is None or not all(map(is_picture_file, paths)):
            self.imports_wanted.emit(paths)
            return
        if any(map(has_video_start, paths)):
            self._ask_about_videos(scene, paths, position)
            return
        placer = self._placer
        menu = passing_menu(self._canvas)
        at = self._canvas.spot(position)
        ending = "s" if len(paths) > 1 else ""
        piece = self._canvas.pieces.at(QPointF(*at))
        if len(paths) == 1 and piece:
            whose = self._live.campaign.get(Token, piece.id).character_id
            name = no_mnemonic(piece.look.name)
            menu.addAction(f"{name}’s portrait", partial(placer.set_portrait, whose, paths[0]))
            if not scene.stage:
                figure = partial(placer.set_figure, whose, paths[0])
                menu.addAction(f"{name}’s token, drawn from above", figure)
        if len(paths) == 1 and scene.stage:
            hang = partial(set_stage_picture_from, self._live, self._canvas, scene.id, paths[0])
            menu.addAction("This stage’s picture", hang)
        menu.addAction(f"New scene{ending}", partial(self.imports_wanted.emit, paths))
        menu.addAction(f"New stage{ending}", partial(self._add_stages, paths))
        menu.addSeparator()
        if not scene.stage:
            menu.addAction(f"Picture{ending} on the map", partial(placer.lay, scene.id, at, paths))
            figures = partial(placer.add_figures, scene.id, at, paths)
            menu.addAction(f"Token{ending} drawn from above", figures)
        for label, thing in ((f"Token{ending}", None), (f"Prop{ending}", Thing("shape"))):
            menu.addAction(label, partial(placer.add_tokens, scene.id, at, thing, paths))
        menu.addSeparator()
        if len(paths) == 1 and not scene.stage:
            self._offer_swap(menu, scene, paths[0])
        if len(paths) == 1:
            menu.addAction("Show it to the players", partial(self.handout_wanted.emit, paths[0]))
        self._open(menu, position)

    def _ask_about_videos(self, scene: Scene, paths: list[Path], position: QPointF) -> None:
        """A video can only be a map: a new one, or this one."""
        if len(paths) > 1 or scene.stage:
            self.imports_wanted.emit(paths)
            return
        menu = passing_menu(self._canvas)
        menu.addAction("New scene", partial(self.imports_wanted.emit, paths))
        self._offer_swap(menu, scene, paths[0])
        self._open(menu, position)

    def _offer_swap(self, menu: QMenu, scene: Scene, path: Path) -> None:
        swap = partial(swap_picture_from, self._live, self._canvas, scene.id, path)
        menu.addAction("This scene’s picture, under its walls", swap)

    def _open(self, menu: QMenu, position: QPointF) -> None:
        menu.popup(self._canvas.viewport().mapToGlobal(position.toPoint()))
        menu.setActiveAction(menu.actions()[0])

    def _add_stages(self, paths: list[Path]) -> None:
        for path in paths:
            if scene := self._live.do(add_stage, path.stem):
                self._focus.show_scene(scene.id)
                set_stage_picture_from(self._live, self._canvas, scene.id, path)
