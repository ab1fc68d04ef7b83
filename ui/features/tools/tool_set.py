"""The map's tools, each made when it is first taken up, so that it costs the start nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from ui.canvas.gm_canvas import GmCanvas
from ui.canvas.tool import Tool
from ui.features.tools.cutouts import CutoutTool
from ui.features.tools.fog_bar import FogBar
from ui.features.tools.select import SelectTool
from ui.features.tools.stage_select import StageSelectTool
from ui.features.tools.zones import ZoneTool
from ui.kit.commands import Commands
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign

if TYPE_CHECKING:
    from ui.features.tools.sounds import SoundsTool
    from ui.features.tools.wall_bar import WallBar


class ToolSet:
    """One window's tools, by the names of their commands.

    Only the select tools, and the parts that add commands of their own, are there from the start.
    """

    def __init__(
        self,
        live: LiveCampaign,
        focus: Focus,
        canvas: GmCanvas,
        commands: Commands,
        leave: Callable[[], None],
        pick_zone: Callable[[int], None],
        options_changed: Callable[[], None],
    ) -> None:
        self._map = live, focus, canvas
        self._given = live, focus, canvas, leave
        self._commands = commands
        self._pick_zone = pick_zone
        self._options_changed = options_changed
        self.select = SelectTool(live, focus, canvas, lambda: None)
        self.stage_select = StageSelectTool(live, focus, canvas, lambda: None)
        self.fog_bar = FogBar(live, focus, commands)
        self.cutouts = CutoutTool(*self._given, commands)

    def named(self, name: str) -> Tool:
        """Return a tool, making it first if need be."""
        tool: Tool = getattr(self, name)
        return tool

    def if_made(self, name: str) -> Tool | None:
        return vars(self).get(name)

    @cached_property
    def zones(self) -> ZoneTool:
        tool = ZoneTool(*self._given)
        tool.bar.displayed.connect(self._options_changed)
        return tool

    @cached_property
    def wall_bar(self) -> WallBar:
        from ui.features.tools.wall_bar import WallBar

        return WallBar(*self._map)

    @cached_property
    def measure(self) -> Tool:
        from ui.features.tools.measure import MeasureTool

        return MeasureTool(*self._given, self._pick_zone)

    @cached_property
    def pointer(self) -> Tool:
        from ui.features.tools.measure import PointerTool

        return PointerTool(*self._given)

    @cached_property
    def draw(self) -> Tool:
        from ui.features.tools.draw import DrawTool

        return DrawTool(*self._given)

    @cached_property
    def draw_place(self) -> Tool:
        from ui.features.tools.draw_places import DrawPlaceTool

        return DrawPlaceTool(*self._given, self._pick_zone)

    @cached_property
    def fog_room(self) -> Tool:
        from ui.features.tools.rooms import RoomTool

        return RoomTool(*self._given, self.fog_bar)

    @cached_property
    def fog_rectangle(self) -> Tool:
        from ui.features.tools.fog import RectangleTool

        return RectangleTool(*self._given, self.fog_bar)

    @cached_property
    def fog_brush(self) -> Tool:
        from ui.features.tools.fog import BrushTool

        return BrushTool(*self._given, self.fog_bar)

    @cached_property
    def fog_polygon(self) -> Tool:
        from ui.features.tools.fog import PolygonTool

        return PolygonTool(*self._given, self.fog_bar)

    @cached_property
    def walls(self) -> Tool:
        from ui.features.tools.draw_walls import DrawWallsTool

        return DrawWallsTool(*self._given, self.wall_bar)

    @cached_property
    def edit_walls(self) -> Tool:
        from ui.features.tools.edit_walls import EditWallsTool

        return EditWallsTool(*self._given, self.wall_bar)

    @cached_property
    def trace_walls(self) -> Tool:
        from ui.features.tools.trace_walls import TraceWallsTool

        return TraceWallsTool(*self._given, self._commands)

    @cached_property
    def lights(self) -> Tool:
        from ui.features.tools.lights import LightsTool

        return LightsTool(*self._given, self._commands)

    @cached_property
    def sounds(self) -> SoundsTool:
        from ui.features.tools.sounds import SoundsTool

        return SoundsTool(*self._given)

    @cached_property
    def align(self) -> Tool:
        from ui.features.tools.align import AlignTool

        return AlignTool(*self._given)
