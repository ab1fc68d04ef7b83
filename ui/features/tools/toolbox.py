"""The strip of tools beside the map, and the frame in which a tool's options float over it."""

from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Tool
from ui.features.tools.align import AlignTool
from ui.features.tools.cutouts import CutoutTool
from ui.features.tools.draw import DrawTool
from ui.features.tools.draw_places import DrawPlaceTool
from ui.features.tools.draw_walls import DrawWallsTool
from ui.features.tools.edit_walls import EditWallsTool
from ui.features.tools.fog import BrushTool, PolygonTool, RectangleTool
from ui.features.tools.fog_bar import FogBar
from ui.features.tools.lights import LightsTool
from ui.features.tools.measure import MeasureTool, PointerTool
from ui.features.tools.rooms import RoomTool
from ui.features.tools.select import SelectTool
from ui.features.tools.sounds import SoundsTool
from ui.features.tools.stage_select import StageSelectTool
from ui.features.tools.trace_walls import TraceWallsTool
from ui.features.tools.wall_bar import WallBar
from ui.features.tools.zones import ZonePicker, ZoneTool
from ui.kit import menus, theme
from ui.kit.commands import Command, Commands
from ui.kit.widgets import column, framed, icon_button, row, styled, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations.placed_sounds import place_sound
from vtt.operations.tripwires import add_trap
from vtt.records.zones import Zone

P = ParamSpec("P")

_SKY_ICONS = {"day": "white-balance-sunny", "dusk": "weather-sunset", "dark": "weather-night"}
_SIGHT_MENU = "sight", *_SKY_ICONS, "senses", "preview", "watcher", "forget"


class Toolbox(QWidget):
    """Makes the map's tools, with a button and a command for each, and switches between them."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__()
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._commands = commands
        self._buttons: list[QWidget] = []
        self._option_bars: list[QWidget] = []
        self._select = SelectTool(live, focus, canvas, lambda: None)
        self._stage_select = StageSelectTool(live, focus, canvas, lambda: None)
        self._fog = FogBar(live, focus, commands)
        self.walls = WallBar(live, focus, canvas)
        self.zones = ZoneTool(live, focus, canvas, partial(self._use, self._select))
        self.cutouts = CutoutTool(live, focus, canvas, partial(self._use, self._select), commands)
        self.sounds = SoundsTool(live, focus, canvas, partial(self._use, self._select))
        self._add_general_tools()
        self._add_cutout_tool()
        self._add_zone_tool()
        self._add_fog_tools()
        self._add_sight_tools()
        self._add_sounds_tool()
        self._add_align_tool()
        self._add_view_commands()
        sight = QMenu(self)
        sight.addActions([commands[name] for name in _SIGHT_MENU])
        self._sky = styled(icon_button("eye-off-outline", "Sight and light", sight), "tool")
        self._sky.setIconSize(QSize(20, 20))
        fit = commands.tool_button("zoom_fit", "tool", 20)
        self.setLayout(column(*self._buttons, self._sky, None, fit, spacing=0, margins=(6, 4)))
        self.options = framed(row(*self._option_bars, margins=(8, 6)), "floating")
        self._fog.changed.connect(canvas.viewport().update)
        live.scenes_changed.connect(self._show_sky)
        focus.scene_changed.connect(self._show_sky)
        focus.scene_changed.connect(self._suit_scene)
        self._show_sky()
        self._use(self._select)

    def _add_general_tools(self) -> None:
        add = partial(self._add_tool, menus.SCENE_TOOLS.at(1))
        add(self._select, "select", "Select and move", "V", "cursor-default")
        words = "ruler distance area template circle cone line box blast"
        add(self._make(MeasureTool, self._pick_zone), "measure", "Measure", "M", "ruler", words)
        add_last = partial(self._add_tool, menus.SCENE_TOOLS)
        add_last(self._make(PointerTool), "pointer", "Pointer", "A", "laser-pointer", "laser ping")
        words = "pen sketch text label eraser shape"
        add(self._make(DrawTool), "draw", "Draw and write", "U", "draw", words)

    def _add_cutout_tool(self) -> None:
        place = menus.SCENE_TOOLS.at(1)
        words = "furniture rug roof tile prop art"
        self._add_tool(
            place, self.cutouts, "cutouts", "Arrange pictures", "Shift+K", "sofa-outline", words
        )
        self._focus.cutouts_wanted.connect(self._pick_cutouts)

    def _pick_cutouts(self, cutout_ids: list[int]) -> None:
        self._focus.select([])
        self._use(self.cutouts)
        self.cutouts.selection.select(cutout_ids)

    def _add_zone_tool(self) -> None:
        """Add the tool that is taken up by selecting a zone, and the one that draws a place."""
        self._add_options(self.zones)
        self._add_tool(
            menus.SCENE_TOOLS,
            self._make(DrawPlaceTool, self._pick_zone),
            "draw_place",
            "Draw a trap, or a place that acts",
            "Shift+Z",
            "alert-outline",
            "region trigger ambush pit tripwire",
        )
        ZonePicker(self._live, self._focus, self._canvas, self._pick_zone)
        self._commands.add(
            Command(
                "next_area",
                "Select the next area",
                self._pick_next_zone,
                ("Z",),
                enabled=lambda: self._focus.map,
                words="zone spell lasting difficult ground darkness",
                menu=menus.SCENE_TOOLS,
            )
        )

    def add_trap(self, at: Point) -> None:
        """Put a trap on a cell of the scene in view, and open its form."""
        if self._focus.map and (zone := self._live.do(add_trap, self._focus.map.id, at)):
            self._pick_zone(zone.id)

    def _pick_zone(self, zone_id: int) -> None:
        self._focus.select([])
        self._use(self.zones)
        self.zones.select(zone_id)

    def _pick_next_zone(self) -> None:
        ids = [each.id for each in self._live.campaign.find(Zone, scene_id=self._focus.scene_id)]
        if not ids:
            self._live.said.emit("No area stays on this map. Draw one with M, and press Enter.")
            return
        selected = self.zones.selected if self._canvas.tool is self.zones else None
        self._pick_zone(ids[ids.index(selected.id) - 1] if selected else ids[-1])

    def _add_fog_tools(self) -> None:
        add = partial(self._add_tool, menus.SIGHT_FOG_TOOLS.at(1))
        fog = self._fog
        add(self._make(RoomTool, fog), "fog_room", "Fog by the room", "O", "format-color-fill")
        rectangle = self._make(RectangleTool, fog)
        add(rectangle, "fog_rectangle", "Fog rectangle", "R", "vector-rectangle")
        add(self._make(BrushTool, fog), "fog_brush", "Fog brush", "G", "brush")
        add(self._make(PolygonTool, fog), "fog_polygon", "Fog polygon", "P", "vector-polygon")

    def _add_sight_tools(self) -> None:
        add = partial(self._add_tool, menus.SIGHT_TOOLS)
        draw_walls = self._make(DrawWallsTool, self.walls)
        add(draw_walls, "walls", "Draw walls and doors", "W", "wall", "window secret door")
        edit_walls = self._make(EditWallsTool, self.walls)
        add(edit_walls, "edit_walls", "Edit walls", "Shift+W", "vector-polyline-edit")
        trace = self._make(TraceWallsTool, self._commands)
        words = "sample picture detect automatic leaks doors"
        add(trace, "trace_walls", "Trace walls from a sample", "Ctrl+Shift+W", "auto-fix", words)
        lights = self._make(LightsTool, self._commands)
        add(lights, "lights", "Lights", "L", "lightbulb-on-outline", "torch lamp")

    def _add_sounds_tool(self) -> None:
        label = "Sounds on the map"
        words = "place ambient audio noise waterfall fire"
        self._add_tool(
            menus.SCENE_TOOLS, self.sounds, "sounds", label, "Ctrl+Shift+L", "access-point", words
        )

    def place_sound(self, scene_id: int, sound_id: int, at: Point) -> None:
        """Put a sound on a scene, and select it if that is in view."""
        placed = self._live.do(place_sound, scene_id, sound_id, at)
        if placed and scene_id == self._focus.scene_id:
            self._focus.select([])
            self._use(self.sounds)
            self.sounds.select(placed.id)

    def _add_align_tool(self) -> None:
        """Add the one tool that has no button."""
        align = self._make(AlignTool)
        self._add_options(align)
        self._commands.add(
            Command(
                "align",
                "Align the grid by boxing cells",
                partial(self._use, align),
                enabled=lambda: self._focus.map,
                menu=menus.SCENE_GRID.at(2),
            )
        )

    def _make(
        self,
        kind: Callable[Concatenate[LiveCampaign, Focus, GmCanvas, Callable[[], None], P], Tool],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Tool:
        """Return a tool of that kind, which hands back to the select tool when it is left."""
        leave = partial(self._use, self._select)
        return kind(self._live, self._focus, self._canvas, leave, *args, **kwargs)

    def _add_tool(
        self,
        menu: menus.MenuPlace,
        tool: Tool,
        name: str,
        label: str,
        key: str,
        icon: str,
        words: str = "",
    ) -> None:
        """Give a tool its command, its button and a place for its options."""
        use = partial(self._use, tool)
        in_use = partial(self._in_use, tool)
        self._commands.add(
            Command(
                name,
                label,
                use,
                (key,),
                icon,
                enabled=lambda: self._suits_scene(tool),
                checked=in_use,
                words=words,
                menu=menu,
            )
        )
        self._buttons.append(self._commands.tool_button(name, "tool", 20))
        self._add_options(tool)

    def _add_options(self, tool: Tool) -> None:
        if tool.options and tool.options not in self._option_bars:
            self._option_bars.append(tool.options)

    def _add_view_commands(self) -> None:
        canvas = self._canvas
        zoom = partial(Command, menu=menus.VIEW_ZOOM)
        self._commands.add(
            Command(
                "reach",
                "Show where a token can move",
                canvas.guides.toggle_reach,
                ("Shift+M",),
                checked=lambda: canvas.guides.shows_reach,
                menu=menus.COMBAT_MOVES,
            ),
            zoom("zoom_in", "Zoom in", partial(canvas.zoom_by, 1.25), ("+", "=")),
            zoom("zoom_out", "Zoom out", partial(canvas.zoom_by, 0.8), ("-",)),
            zoom("zoom_fit", "Fit the map", canvas.frame, ("Home",), "fit-to-screen-outline"),
        )

    def _in_use(self, tool: Tool) -> bool:
        return self._canvas.tool is self._for_scene(tool)

    def _for_scene(self, tool: Tool) -> Tool:
        """Return the tool that does this one's job on the scene in view."""
        return self._stage_select if tool is self._select and self._focus.stage else tool

    def _suits_scene(self, tool: Tool) -> bool:
        """Return whether a tool has work here. A stage has nothing to measure, wall or light."""
        return not self._focus.stage or isinstance(tool, SelectTool | PointerTool | DrawTool)

    def _suit_scene(self) -> None:
        """Put down a tool that is of no use on the scene that has come into view."""
        tool = self._canvas.tool
        is_other_select = isinstance(tool, SelectTool) and not self._in_use(self._select)
        if is_other_select or not self._suits_scene(tool):
            self._use(self._select)

    def _use(self, tool: Tool) -> None:
        """Make a tool the one in use, and show only its options."""
        self._focus.take_aim(None)
        self._canvas.use(self._for_scene(tool))
        self._canvas.setFocus()
        self._fog.brush.setVisible(isinstance(tool, BrushTool))
        for bar in self._option_bars:
            bar.setVisible(bar is tool.options)
        if self.options.parent():
            self.options.setVisible(tool.options is not None)
        self._commands.refresh()

    def _show_sky(self) -> None:
        """Show on the sight button whether line of sight is on, and the time of day."""
        scene = self._focus.scene
        if scene and scene.sight:
            self._sky.setIcon(theme.icon(_SKY_ICONS[scene.ambient]))
            self._sky.setToolTip(tip(f"Line of sight is on, and it is {scene.ambient}"))
        else:
            self._sky.setIcon(theme.icon("eye-off-outline"))
            self._sky.setToolTip(tip("Line of sight is off"))
