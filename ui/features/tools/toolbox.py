"""The strip of tools beside the map, and the frame in which a tool's options float over it."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from ui.canvas.gm_canvas import GmCanvas
from ui.features.tools.select import SelectTool
from ui.features.tools.tool_set import ToolSet
from ui.features.tools.zones import ZonePicker
from ui.kit import menus, theme
from ui.kit.commands import Command, Commands
from ui.kit.tab_order import tab_after
from ui.kit.widgets import column, framed, icon_button, row, styled, tip
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.geometry.grid import Point
from vtt.operations.placed_sounds import place_sound
from vtt.operations.tripwires import add_trap
from vtt.records.zones import Zone
from vtt.text.key_names import native_keys

_BUTTON_HEIGHT = 35  # on a small screen they close up
_SKY_ICONS = {"day": "white-balance-sunny", "dusk": "weather-sunset", "dark": "weather-night"}
_SIGHT_MENU = "sight", *_SKY_ICONS, "senses", "preview", "watcher", "forget"
_ON_STAGES = "select", "pointer", "draw"  # a stage has nothing to measure, wall or light


class Toolbox(QWidget):
    """Gives each of the map's tools a button and a command, and switches between them."""

    options_changed = Signal()  # they may need another place over the map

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
        self._options_row = row(margins=(8, 6))
        self.options = framed(self._options_row, "floating")
        leave = partial(self._use, "select")
        self.tools = ToolSet(
            live, focus, canvas, commands, leave, self._pick_zone, self.options_changed.emit
        )
        for bar in (self.tools.fog_bar, self.tools.cutouts.options):
            self._add_options(bar)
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
        strip = column(*self._buttons, self._sky, None, fit, spacing=0, margins=(6, 4))
        for each in (*self._buttons, self._sky, fit):
            each.setMaximumHeight(_BUTTON_HEIGHT)
            each.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
            strip.setStretchFactor(each, 100)  # before the gap takes any
        self.setLayout(strip)
        self.tools.fog_bar.changed.connect(canvas.viewport().update)
        live.scenes_changed.connect(self._show_sky)
        focus.scene_changed.connect(self._show_sky)
        focus.scene_changed.connect(self._suit_scene)
        self._show_sky()
        self._use("select")

    def _add_general_tools(self) -> None:
        add = partial(self._add_tool, menus.SCENE_TOOLS.at(1))
        add("select", "Select and move", "V", "cursor-default")
        words = "ruler distance area template circle cone line box blast"
        add("measure", "Measure", "M", "ruler", words)
        add_last = partial(self._add_tool, menus.SCENE_TOOLS)
        add_last("pointer", "Pointer", "A", "laser-pointer", "laser ping")
        words = "pen sketch text label eraser shape"
        add("draw", "Draw and write", "U", "draw", words)

    def _add_cutout_tool(self) -> None:
        place = menus.SCENE_TOOLS.at(1)
        words = "furniture rug roof tile prop art"
        self._add_tool(place, "cutouts", "Arrange pictures", "Shift+K", "sofa-outline", words)
        self._focus.cutouts_wanted.connect(self._pick_cutouts)

    def _pick_cutouts(self, cutout_ids: list[int]) -> None:
        self._focus.select([])
        self._use("cutouts")
        self.tools.cutouts.selection.select(cutout_ids)

    def _add_zone_tool(self) -> None:
        """Add the tool that is taken up by selecting a zone, and the one that draws a place."""
        self._add_tool(
            menus.SCENE_TOOLS,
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
        self._use("zones")
        self.tools.zones.select(zone_id)

    def _pick_next_zone(self) -> None:
        ids = [each.id for each in self._live.campaign.find(Zone, scene_id=self._focus.scene_id)]
        if not ids:
            self._live.said.emit(
                native_keys("No area stays on this map. Draw one with M, and press Enter.")
            )
            return
        selected = self.tools.zones.selected if self._in_use("zones") else None
        self._pick_zone(ids[ids.index(selected.id) - 1] if selected else ids[-1])

    def _add_fog_tools(self) -> None:
        add = partial(self._add_tool, menus.SIGHT_FOG_TOOLS.at(1))
        add("fog_room", "Fog by the room", "O", "format-color-fill")
        add("fog_rectangle", "Fog rectangle", "R", "vector-rectangle")
        add("fog_brush", "Fog brush", "G", "brush")
        add("fog_polygon", "Fog polygon", "P", "vector-polygon")

    def _add_sight_tools(self) -> None:
        add = partial(self._add_tool, menus.SIGHT_TOOLS)
        add("walls", "Draw walls and doors", "W", "wall", "window secret door")
        add("edit_walls", "Edit walls", "Shift+W", "vector-polyline-edit")
        words = "sample picture detect automatic leaks doors"
        add("trace_walls", "Trace walls from a sample", "Ctrl+Shift+W", "auto-fix", words)
        add("lights", "Lights", "L", "lightbulb-on-outline", "torch lamp")

    def _add_sounds_tool(self) -> None:
        label = "Sounds on the map"
        words = "place ambient audio noise waterfall fire"
        self._add_tool(menus.SCENE_TOOLS, "sounds", label, "Ctrl+Shift+L", "access-point", words)

    def place_sound(self, scene_id: int, sound_id: int, at: Point) -> None:
        """Put a sound on a scene, and select it if that is in view."""
        placed = self._live.do(place_sound, scene_id, sound_id, at)
        if placed and scene_id == self._focus.scene_id:
            self._focus.select([])
            self._use("sounds")
            self.tools.sounds.select(placed.id)

    def _add_align_tool(self) -> None:
        """Add the one tool that has no button."""
        self._commands.add(
            Command(
                "align",
                "Align the grid by boxing cells",
                partial(self._use, "align"),
                enabled=lambda: self._focus.map,
                menu=menus.SCENE_GRID.at(2),
            )
        )

    def _add_tool(
        self,
        menu: menus.MenuPlace,
        name: str,
        label: str,
        key: str,
        icon: str,
        words: str = "",
    ) -> None:
        """Give the tool of that name its command and its button."""
        self._commands.add(
            Command(
                name,
                label,
                partial(self._use, name),
                (key,),
                icon,
                enabled=lambda: name in _ON_STAGES or not self._focus.stage,
                checked=partial(self._in_use, name),
                words=words,
                menu=menu,
            )
        )
        self._buttons.append(self._commands.tool_button(name, "tool", 20))

    def _add_options(self, bar: QWidget | None) -> None:
        if bar and bar not in self._option_bars:
            self._option_bars.append(bar)
            self._options_row.addWidget(bar)
            if self.options.parent():
                tab_after(self._canvas, bar)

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

    def box_in_hand(self) -> QRect:
        """Return the part of the screen that the options should keep clear of."""
        return self.tools.zones.box_in_hand() if self._in_use("zones") else QRect()

    def _in_use(self, name: str) -> bool:
        return self._canvas.tool is self.tools.if_made(self._for_scene(name))

    def _for_scene(self, name: str) -> str:
        """Return the name of the tool that does this one's job on the scene in view."""
        return "stage_select" if name == "select" and self._focus.stage else name

    def _suit_scene(self) -> None:
        """Put down a tool that is of no use on the scene that has come into view."""
        is_other_select = isinstance(self._canvas.tool, SelectTool) and not self._in_use("select")
        is_idle_here = self._focus.stage and not any(map(self._in_use, _ON_STAGES))
        if is_other_select or is_idle_here:
            self._use("select")

    def _use(self, name: str) -> None:
        """Make a tool the one in use, and show only its options."""
        tool = self.tools.named(self._for_scene(name))
        self._add_options(tool.options)
        self._focus.take_aim(None)
        self._canvas.use(tool)
        self._canvas.setFocus()
        self.tools.fog_bar.brush.setVisible(name == "fog_brush")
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
