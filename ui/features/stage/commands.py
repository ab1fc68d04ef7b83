"""The commands that add a stage, give it a picture, and say who speaks."""

from PySide6.QtCore import QObject

from ui.canvas.gm_canvas import GmCanvas
from ui.controls.scene_picture import set_stage_picture_from
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_for_picture
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations.stages import add_stage, toggle_speaker


class StageCommands(QObject):
    """The commands for stages. Who is present is left to those for tokens."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        commands.add(
            Command(
                "new_stage",
                "New stage, without a map",
                self._add,
                words="theatre of the mind scene picture portraits talk",
                menu=menus.SCENE_OPEN,
            ),
            Command(
                "stage_picture",
                "Choose the stage’s picture…",
                self._choose_picture,
                enabled=lambda: focus.stage,
                menu=menus.SCENE_PICTURE.at(2),
            ),
            Command(
                "speak",
                "Speaks",
                self._toggle_speaker,
                ("Shift+S",),
                enabled=lambda: focus.stage and focus.selected,
                checked=lambda: focus.stage and focus.stage.speaker in focus.selected[-1:],
                words="speaker stage talks spotlight",
                menu=menus.TOKEN_ACT,
            ),
        )

    def _add(self) -> None:
        if scene := self._live.do(add_stage):
            self._focus.show_scene(scene.id)
            self._live.said.emit("Drop a picture here, and drag characters in from the Library.")

    def _choose_picture(self) -> None:
        scene = self._focus.scene
        if scene and (path := ask_for_picture(self._canvas, f"A picture for {scene.name}")):
            set_stage_picture_from(self._live, self._canvas, scene.id, path)

    def _toggle_speaker(self) -> None:
        self._live.do(toggle_speaker, self._focus.selected[-1])
