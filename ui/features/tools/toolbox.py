"""The strip of tools beside the map, and the frame in which a tool's options float over it."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Tool
from ui.features.tools.align import AlignTool
from ui.features.tools.draw import DrawTool
from ui.features.tools.draw_walls import DrawWallsTool
from ui.features.tools.edit_walls import EditWallsTool
from ui.features.tools.fog import BrushTool, PolygonTool, RectangleTool
from ui.features.tools.fog_bar import FogBar
from ui.features.tools.lights import LightsTool
from ui.features.tools.measure import MeasureTool, PointerTool
from ui.features.tools.rooms import RoomTool
from ui.features.tools.select import SelectTool
from ui.features.tools.wall_bar import WallBar
from ui.kit import theme
from ui.kit.commands import Command, Commands
from ui.kit.widgets import column, framed, icon_button, row, styled, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign

_WORDS = {
    "measure": "ruler distance area template circle cone line box blast",
    "draw": "pen sketch text label eraser shape",
    "pointer": "laser ping",
    "walls": "window secret door",
    "lights": "torch lamp",
}
_SKIES = {"day": "white-balance-sunny", "dusk": "weather-sunset", "dark": "weather-night"}


class Toolbox(QWidget):
    def __init__(
        self, table: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._focus = focus
        self._canvas = canvas
        self._commands = commands
        select = SelectTool(table, focus, canvas, lambda: None)
        on_map = table, focus, canvas, partial(self._use, select)
        self._fog, self.walls = fog, walls = (
            FogBar(table, focus, commands),
            WallBar(table, focus, canvas),
        )
        tools: list[tuple[str, str, str, str, Tool]] = [
            ("select", "Select and move", "V", "cursor-default", select),
            ("measure", "Measure", "M", "ruler", MeasureTool(*on_map)),
            ("pointer", "Pointer", "A", "laser-pointer", PointerTool(*on_map)),
            ("draw", "Draw and write", "U", "draw", DrawTool(*on_map)),
            ("fog_room", "Fog by the room", "O", "format-color-fill", RoomTool(*on_map, fog)),
            (
                "fog_rectangle",
                "Fog rectangle",
                "R",
                "vector-rectangle",
                RectangleTool(*on_map, fog),
            ),
            ("fog_brush", "Fog brush", "G", "brush", BrushTool(*on_map, fog)),
            ("fog_polygon", "Fog polygon", "P", "vector-polygon", PolygonTool(*on_map, fog)),
            ("walls", "Draw walls and doors", "W", "wall", DrawWallsTool(*on_map, walls)),
            (
                "edit_walls",
                "Edit walls",
                "Shift+W",
                "vector-polyline-edit",
                EditWallsTool(*on_map, walls),
            ),
            ("lights", "Lights", "L", "lightbulb-on-outline", LightsTool(*on_map, commands)),
        ]
        for name, label, key, icon, tool in tools:
            in_use = partial(self._in_use, tool)
            commands.add(
                Command(
                    name,
                    label,
                    partial(self._use, tool),
                    (key,),
                    icon,
                    checked=in_use,
                    words=_WORDS.get(name, ""),
                )
            )
        align = AlignTool(*on_map)
        commands.add(
            Command(
                "align",
                "Align the grid by boxing cells",
                partial(self._use, align),
                enabled=lambda: focus.scene,
            ),
            Command(
                "reach",
                "Show where a token can move",
                canvas.guides.toggle_reach,
                ("Shift+M",),
                checked=lambda: canvas.guides.shows_reach,
            ),
            Command("zoom_in", "Zoom in", partial(canvas.zoom_by, 1.25), ("+", "=")),
            Command("zoom_out", "Zoom out", partial(canvas.zoom_by, 0.8), ("-",)),
            Command("zoom_fit", "Fit the map", canvas.frame, ("Home",), "fit-to-screen-outline"),
        )
        sight = QMenu(self)
        names = "sight", *_SKIES, "senses", "preview", "watcher", "forget"
        sight.addActions([commands[name] for name in names])
        self._sky = styled(icon_button("eye-off-outline", "Sight and light", sight), "tool")
        self._sky.setIconSize(QSize(20, 20))
        buttons = [commands.tool_button(name, "tool", 20) for name, *_ in tools]
        fit = commands.tool_button("zoom_fit", "tool", 20)
        self.setLayout(column(*buttons, self._sky, None, fit, margins=(6, 4)))
        self._bars = list(
            dict.fromkeys(
                each.options for each in (align, *(tool for *_, tool in tools)) if each.options
            )
        )
        self.options = framed(row(*self._bars, margins=(8, 6)), "floating")
        fog.changed.connect(canvas.viewport().update)
        table.scenes_changed.connect(self._show_sky)
        focus.scene_changed.connect(self._show_sky)
        self._show_sky()
        self._use(select)

    def _in_use(self, tool: Tool) -> bool:
        return self._canvas.tool is tool

    def _use(self, tool: Tool) -> None:
        self._focus.take_aim(None)
        self._canvas.use(tool)
        self._canvas.setFocus()
        self._fog.brush.setVisible(isinstance(tool, BrushTool))
        for bar in self._bars:
            bar.setVisible(bar is tool.options)
        if self.options.parent():
            self.options.setVisible(tool.options is not None)
        self._commands.refresh()

    def _show_sky(self) -> None:
        scene = self._focus.scene
        on = scene.ambient if scene and scene.sight else ""
        self._sky.setIcon(theme.icon(_SKIES.get(on, "eye-off-outline")))
        self._sky.setToolTip(
            tip(f"Line of sight is on, and it is {on}" if on else "Line of sight is off")
        )
