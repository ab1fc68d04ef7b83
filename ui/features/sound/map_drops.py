"""Sounds that are dropped on the GM's map: from the Sound page, or as a file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF

from ui.features.sound.drops import Arrivals
from ui.workspace.context import FeatureContext
from vtt.geometry.grid import Point
from vtt.importers.sounds import SOUND_ENDINGS
from vtt.operations.soundtrack import put_to_use
from vtt.records.scenes import Scene
from vtt.records.sounds import Sound


class MapDrops(QObject):
    """Has one sound placed where it is dropped. What has no one place goes to the whole scene."""

    def __init__(self, context: FeatureContext, arrivals: Arrivals) -> None:
        super().__init__(context.window)
        self._context = context
        self._arrivals = arrivals
        context.canvas.drops.sounds_dropped.connect(self._take_sounds)
        context.canvas.drops.files_dropped.connect(self._await_file)

    def _take_sounds(self, sound_ids: list[int], position: QPointF) -> None:
        if scene := self._context.focus.scene:
            self._put(scene.id, self._context.canvas.spot(position), sound_ids)

    def _await_file(self, paths: list[Path], position: QPointF) -> None:
        """Place a lone sound file once it is in. Several, or one beside the map, only come in."""
        scene = self._context.focus.scene
        at = self._context.canvas.spot(position)
        is_one_sound = len(paths) == 1 and paths[0].suffix.lower() in SOUND_ENDINGS
        if is_one_sound and scene and scene.holds(at):
            self._arrivals.expect(paths, partial(self._put, scene.id, at))

    def _put(self, scene_id: int, at: Point, sound_ids: list[int]) -> None:
        live = self._context.live
        scene = live.campaign.maybe(Scene, scene_id)
        if scene is None:
            return
        if len(sound_ids) == 1 and live.campaign.maybe(Sound, sound_ids[0]) and not scene.stage:
            self._context.requests.place_sound.emit(scene_id, sound_ids[0], at)
        else:
            live.do(put_to_use, scene_id, sound_ids)
