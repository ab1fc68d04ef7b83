"""Commands that make, change and remove scenes."""

from functools import partial

from PySide6.QtCore import QObject

from ui.canvas.gm_canvas import GmCanvas
from ui.features.scenes.grid_form import GridForm
from ui.features.scenes.scene_list import ask_scenes_name
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.operations import scenes
from vtt.operations.copy_records import copy_records


class SceneCommands(QObject):
    """The commands that add a blank scene, and that act on the scene in view."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._commands = commands
        on_scene = partial(Command, enabled=lambda: focus.scene)
        commands.add(
            Command(
                "blank_scene",
                "New blank scene",
                self._add_blank,
                ("Ctrl+Shift+N",),
                menu=menus.SCENE_OPEN,
            ),
            on_scene(
                "rename_scene",
                "Rename scene…",
                self._rename,
                ("F2",),
                within=canvas,
                menu=menus.SCENE_MANAGE.at(2),
            ),
            Command(
                "grid",
                "Grid…",
                self._change_grid,
                enabled=lambda: focus.map,
                words="hexes squares units diagonal",
                menu=menus.SCENE_GRID.at(1),
            ),
            on_scene(
                "duplicate_scene", "Duplicate scene", self._duplicate, menu=menus.SCENE_MANAGE.at(3)
            ),
            on_scene(
                "pin_scene",
                "Pinned as a tab",
                self._toggle_pin,
                checked=lambda: focus.scene and focus.scene.pinned,
                menu=menus.SCENE_MANAGE.at(1),
            ),
            on_scene("delete_scene", "Delete scene", self._delete, menu=menus.SCENE_MANAGE.at(5)),
        )

    def _add_blank(self) -> None:
        if scene := self._live.do(scenes.add_blank_scene):
            self._focus.show_scene(scene.id)
            self._live.said.emit(
                "U draws, W builds walls and R reveals. Right-click the map to bring the heroes."
            )

    def _rename(self) -> None:
        if scene := self._focus.scene:
            ask_scenes_name(self._canvas, self._live, scene)

    def _toggle_pin(self) -> None:
        if scene := self._focus.scene:
            self._live.do(scenes.pin_scenes, [scene.id], not scene.pinned)

    def _duplicate(self) -> None:
        scene = self._focus.scene
        campaign = self._live.campaign
        if scene and (copies := self._live.do(copy_records, campaign, [scene])):
            self._focus.show_scene(copies[0].id)

    def _delete(self) -> None:
        if scene := self._focus.scene:
            self._live.do(scenes.delete_scenes, [scene.id])

    def _change_grid(self) -> None:
        if scene := self._focus.scene:
            GridForm(self._live.campaign, scene, self._canvas, self._commands["align"].trigger)
