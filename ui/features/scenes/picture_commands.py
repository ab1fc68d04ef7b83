"""Commands that turn the scene in view, or put another picture under its walls."""

from functools import partial

from PySide6.QtCore import QObject

from ui.canvas.gm_canvas import GmCanvas
from ui.controls.scene_picture import swap_picture_from, turn_in_background
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_file
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.importers.moving_maps import VIDEO_ENDINGS
from vtt.importers.sources import PICTURE_ENDINGS
from vtt.operations.scene_turning import LEFT, RIGHT, TURN_LABEL
from vtt.records.scenes import Scene
from vtt.store.editing import Notice

_KINDS = f"Pictures and videos (*{' *'.join((*PICTURE_ENDINGS, *VIDEO_ENDINGS))});;All files (*)"


class PictureCommands(QObject):
    """The commands that turn a scene and swap its picture."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        on_map = partial(Command, enabled=lambda: focus.map, menu=menus.SCENE_PICTURE.at(1))
        commands.add(
            on_map(
                "turn_scene_left",
                "Turn scene left",
                partial(self._turn, LEFT),
                words="rotate map anticlockwise",
            ),
            on_map(
                "turn_scene_right",
                "Turn scene right",
                partial(self._turn, RIGHT),
                words="rotate map clockwise",
            ),
            on_map(
                "swap_picture",
                "Swap the picture…",
                self._swap,
                words="replace background map image night variant video",
            ),
        )
        live.changed.connect(self._follow_turn)

    def _turn(self, quarters: int) -> None:
        if scene := self._focus.scene:
            turn_in_background(self._live, self._canvas, scene.id, quarters)

    def _swap(self) -> None:
        scene = self._focus.scene
        if scene and (
            path := ask_for_file(self._canvas, f"Another picture for {scene.name}", _KINDS)
        ):
            swap_picture_from(self._live, self._canvas, scene.id, path)

    def _follow_turn(self, notice: Notice) -> None:
        """After a turn or its undoing, show all the map, and drop what was aimed at its places."""
        if notice.label == TURN_LABEL and self._focus.scene in notice.touched(Scene):
            self._canvas.tool.cancel()
            self._focus.marks.clear()
            self._canvas.frame()
