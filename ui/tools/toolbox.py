"""The strip of tools beside the map, and the fog options that float over it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.focus import Focus
from ui.kit.commands import Command, Commands
from ui.kit.widgets import Label, button, column, framed, row
from ui.table import Table
from ui.tools.fog import BrushTool, FogOptions, FogTool, PolygonTool, RectangleTool
from ui.tools.select import SelectTool
from ui.tools.tool import Tool
from vtt.operations.scenes import paint_all_fog


class Toolbox(QWidget):
    def __init__(self, table: Table, focus: Focus, canvas: GmCanvas, commands: Commands) -> None:
        super().__init__()
        self._table, self._focus, self._canvas, self._commands = table, focus, canvas, commands
        self._fog = FogOptions()
        select = SelectTool(table, focus, canvas)
        fog = table, focus, canvas, self._fog, partial(self._use, select)
        tools: list[tuple[str, str, str, str, Tool]] = [
            ("select", "Select and move", "V", "cursor-default", select),
            ("fog_rectangle", "Fog rectangle", "R", "vector-rectangle", RectangleTool(*fog)),
            ("fog_brush", "Fog brush", "G", "brush", BrushTool(*fog)),
            ("fog_polygon", "Fog polygon", "P", "vector-polygon", PolygonTool(*fog)),
        ]
        for name, label, key, icon, tool in tools:
            in_use = partial(self._in_use, tool)
            commands.add(
                Command(name, label, partial(self._use, tool), (key,), icon, checked=in_use)
            )
        self._size = QSlider(Qt.Orientation.Horizontal)
        self._size.setRange(1, 16)
        self._size.setValue(round(self._fog.brush_cells * 2))
        self._size.setAccessibleName("Brush size")
        self._size.setFixedWidth(80)
        self._size.valueChanged.connect(self._resize_brush)
        grow = self._size.triggerAction
        commands.add(
            Command(
                "fog_swap",
                "Swap reveal and hide",
                lambda: self._set_reveal(not self._fog.reveal),
                ("X",),
            ),
            Command(
                "brush_larger",
                "Larger brush",
                lambda: grow(QSlider.SliderAction.SliderSingleStepAdd),
                ("]",),
            ),
            Command(
                "brush_smaller",
                "Smaller brush",
                lambda: grow(QSlider.SliderAction.SliderSingleStepSub),
                ("[",),
            ),
            Command(
                "reveal_all",
                "Reveal the whole map",
                partial(self._paint_all, True),
                enabled=lambda: focus.scene,
            ),
            Command(
                "cover_all",
                "Cover the whole map",
                partial(self._paint_all, False),
                enabled=lambda: focus.scene,
            ),
            Command("zoom_in", "Zoom in", partial(canvas.zoom_by, 1.25), ("+", "=")),
            Command("zoom_out", "Zoom out", partial(canvas.zoom_by, 0.8), ("-",)),
            Command("zoom_fit", "Fit the map", canvas.frame, ("Home",), "fit-to-screen-outline"),
        )
        buttons = [commands.tool_button(name, "tool", 20) for name, *_ in tools]
        fit = commands.tool_button("zoom_fit", "tool", 20)
        self.setLayout(column(*buttons, None, fit, margins=(6, 4)))

        self._modes = {
            reveal: button(label, partial(self._set_reveal, reveal), "option", "X swaps them")
            for reveal, label in ((True, "Reveal"), (False, "Hide"))
        }
        self._brush = framed(row(Label("Size", "muted"), self._size, margins=(4, 0)))
        whole = (
            commands.button("reveal_all", "Reveal all", "flat"),
            commands.button("cover_all", "Cover all", "flat"),
        )
        self.options = framed(
            row(*self._modes.values(), self._brush, *whole, margins=(8, 6)), "floating"
        )
        self._set_reveal(True)
        self._use(select)

    def _in_use(self, tool: Tool) -> bool:
        return self._canvas.tool is tool

    def _use(self, tool: Tool) -> None:
        self._focus.take_aim(None)
        self._canvas.use(tool)
        self._canvas.setFocus()
        self._brush.setVisible(isinstance(tool, BrushTool))
        if self.options.parent():
            self.options.setVisible(isinstance(tool, FogTool))
        self._commands.refresh()

    def _set_reveal(self, reveal: bool) -> None:
        self._fog.reveal = reveal
        for mode, choice in self._modes.items():
            choice.setCheckable(True)
            choice.setChecked(mode == reveal)
        self._canvas.viewport().update()

    def _resize_brush(self, half_cells: int) -> None:
        self._fog.brush_cells = half_cells / 2
        self._canvas.viewport().update()

    def _paint_all(self, reveal: bool) -> None:
        if self._focus.scene_id is not None:
            self._table.do(paint_all_fog, self._focus.scene_id, reveal)
