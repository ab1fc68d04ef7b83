"""Commands that make, change and remove scenes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from ui.canvas.export import export_png
from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Focus
from ui.kit.commands import Command, Commands
from ui.kit.popup import ask_text
from ui.table import Table
from ui.window.grid_form import GridForm
from vtt.operations import scenes

_LARGEST_EXPORT = 4096


class SceneCommands(QObject):
    def __init__(self, table: Table, focus: Focus, canvas: GmCanvas, commands: Commands) -> None:
        super().__init__(canvas)
        self._table, self._focus, self._canvas, self._commands = table, focus, canvas, commands
        on_scene = partial(Command, enabled=lambda: focus.scene)
        commands.add(
            Command("blank_scene", "New blank scene", self._add_blank, ("Ctrl+Shift+N",)),
            on_scene("rename_scene", "Rename scene…", self._rename),
            on_scene("grid", "Grid…", self._change_grid),
            on_scene("export_gm", "Export as a picture…", partial(self._export, False)),
            on_scene("export_players", "Export what the players see…", partial(self._export, True)),
            on_scene("delete_scene", "Delete scene", self._delete),
        )

    def _add_blank(self) -> None:
        if scene := self._table.do(scenes.add_blank_scene):
            self._focus.show_scene(scene.id)
            self._table.said.emit(
                "U draws, W builds walls and R reveals. Right-click the map to bring the heroes."
            )

    def _rename(self) -> None:
        if scene := self._focus.scene:
            rename = partial(scenes.rename_scene, self._table.campaign, scene.id)
            ask_text(self._canvas, "Rename the scene", scene.name, "Rename", rename)

    def _export(self, for_players: bool) -> None:
        if (scene := self._focus.scene) is None:
            return
        dialog = QFileDialog(self._canvas, "Export the scene", "", "Pictures (*.png)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("png")
        if dialog.exec():
            viewer, path = self._table.viewer, Path(dialog.selectedFiles()[0])
            view = self._table.teller.view(scene.id) if for_players else viewer.whole(scene)
            # No larger than a viewer opens, and than the GM would wait for.
            cell = scene.grid.cell * min(1, _LARGEST_EXPORT / max(scene.width, scene.height))
            if self._table.do(lambda _: export_png(view, self._canvas.backdrop.art, path, cell)):
                self._table.said.emit(f"Wrote {path}")

    def _delete(self) -> None:
        if scene := self._focus.scene:
            self._table.do(scenes.delete_scene, scene.id)

    def _change_grid(self) -> None:
        if scene := self._focus.scene:
            GridForm(self._table.campaign, scene, self._canvas, self._commands["align"].trigger)
