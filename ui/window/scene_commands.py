"""Commands that make, change and remove scenes."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFormLayout

from rules.errors import Refusal
from rules.fields import read_number
from ui.canvas.export import export_png
from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Focus
from ui.kit.commands import Command, Commands
from ui.kit.popup import Popup, ask_text
from ui.kit.widgets import Entry, Label
from ui.table import Table
from vtt.grid import Grid
from vtt.operations import scenes

_LARGEST_EXPORT = 4096


class SceneCommands(QObject):
    def __init__(self, table: Table, focus: Focus, canvas: GmCanvas, commands: Commands) -> None:
        super().__init__(canvas)
        self._table, self._focus, self._canvas = table, focus, canvas
        on_scene = partial(Command, enabled=lambda: focus.scene)
        commands.add(
            Command("blank_scene", "New blank scene", self._add_blank),
            on_scene("rename_scene", "Rename scene…", self._rename),
            on_scene("grid", "Grid…", self._change_grid),
            on_scene("export_gm", "Export as a picture…", partial(self._export, False)),
            on_scene("export_players", "Export what the players see…", partial(self._export, True)),
            on_scene("delete_scene", "Delete scene", self._delete),
        )

    def _add_blank(self) -> None:
        if scene := self._table.do(scenes.add_blank_scene):
            self._focus.show_scene(scene.id)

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
        if (scene := self._focus.scene) is None:
            return
        grid = scene.grid
        labels = "Columns", "Cell size, px", "Shift right, px", "Shift down, px"
        columns, cell, x, y = entries = [Entry(label) for label in labels]
        drawn = QCheckBox("Keep the lines drawn")
        drawn.setChecked(grid.drawn)
        form = QFormLayout()
        for entry, value in zip(
            entries, (scene.width / grid.cell, grid.cell, grid.x, grid.y), strict=True
        ):
            entry.setText(f"{value:.6g}")
            form.addRow(entry.accessibleName(), entry)
        unit = self._table.campaign.game.system.unit
        span = Entry(f"A cell is, {unit}")
        span.setText(f"{grid.span:g}")
        if unit:
            form.addRow(Label(span.accessibleName()), span)
        form.addRow(drawn)
        exact = {"cell": grid.cell}  # what is shown is rounded; 59 columns must stay 59

        def number(entry: Entry) -> float:
            return float(read_number(entry.text(), entry.accessibleName(), whole=False))

        def chosen() -> Grid:
            if min(number(columns), number(cell), number(span)) <= 0:
                raise Refusal("Columns and sizes must be above 0.")
            return replace(
                grid,
                cell=exact["cell"],
                x=number(x),
                y=number(y),
                drawn=drawn.isChecked(),
                span=number(span),
            )

        def preview(edited: Entry) -> None:
            with suppress(Refusal, ZeroDivisionError):
                if edited in (columns, cell):
                    across = scene.width / number(edited)
                    exact["cell"] = across if edited is columns else number(cell)
                    (cell if edited is columns else columns).setText(f"{across:.6g}")
                self._canvas.preview_grid(replace(chosen(), drawn=True))

        for entry in entries:
            entry.textEdited.connect(lambda _, entry=entry: preview(entry))
        popup = Popup(
            self._canvas,
            "Grid",
            form,
            "Set",
            lambda: scenes.set_grid(self._table.campaign, scene.id, chosen()),
        )
        popup.closed.connect(lambda: self._canvas.preview_grid(None))
        popup.open(columns, self._canvas.mapToGlobal(self._canvas.rect().topLeft()))
        preview(x)
