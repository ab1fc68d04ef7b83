"""Sounds that are dropped on the GM's map: from the Sound page, or as a file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF

from ui.features.sound.drops import Arrivals
from ui.kit.widgets import passing_menu
from ui.workspace.context import FeatureContext
from vtt.geometry.grid import Point
from vtt.operations.soundtrack import put_on_scene, put_to_use
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound
from vtt.records.soundtrack import SceneUse

_USES: dict[SceneUse, str] = {"music": "This scene’s music", "ambience": "This scene’s ambience"}


class MapDrops(QObject):
    """Has one sound placed where it is dropped. What has no one place goes to the whole scene."""

    def __init__(self, context: FeatureContext, arrivals: Arrivals) -> None:
        super().__init__(context.window)
        self._context = context
        self._arrivals = arrivals
        context.canvas.drops.sounds_dropped.connect(self._take_sounds)
        context.canvas.drops.sound_file_dropped.connect(self._ask)

    def _take_sounds(self, sound_ids: list[int], position: QPointF) -> None:
        if scene := self._context.focus.scene:
            self._put(scene.id, self._context.canvas.spot(position), sound_ids)

    def _ask(self, path: Path, position: QPointF) -> None:
        """Ask what a file is for. The map is where music is dropped too, being so large."""
        canvas = self._context.canvas
        bring_in = partial(self._arrivals.bring_in, [path])
        scene = self._context.focus.scene
        if scene is None:
            bring_in()
            return
        menu = passing_menu(canvas)
        at = canvas.spot(position)
        if scene.holds(at) and not scene.stage:
            place = partial(self._put, scene.id, at)
            menu.addAction("A sound at this spot", partial(bring_in, place))
        for use, label in _USES.items():
            put = partial(self._put_on_scene, scene.id, use)
            menu.addAction(label, partial(bring_in, put))
        menu.addAction("Only add it to the Sound page", partial(bring_in, None))
        menu.popup(canvas.viewport().mapToGlobal(position.toPoint()))
        menu.setActiveAction(menu.actions()[0])

    def _put_on_scene(self, scene_id: int, use: SceneUse, sound_ids: list[int]) -> None:
        self._context.live.do(put_on_scene, scene_id, use, sound_ids)

    def _put(self, scene_id: int, at: Point, sound_ids: list[int]) -> None:
        live = self._context.live
        scene = live.campaign.maybe(Scene, scene_id)
        if scene is None:
            return
        if len(sound_ids) == 1 and live.campaign.maybe(Sound, sound_ids[0]) and not scene.stage:
            self._context.requests.place_sound.emit(scene_id, sound_ids[0], at)
        else:
            live.do(put_to_use, scene_id, sound_ids)
