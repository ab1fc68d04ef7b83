"""Installs the map's tools."""

from ui.features.tools.sight_commands import SightCommands
from ui.features.tools.toolbox import Toolbox
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the commands on sight, the strip of tools, and the tools' floating options."""
    SightCommands(context.live, context.focus, context.canvas, context.commands)
    toolbox = Toolbox(context.live, context.focus, context.canvas, context.commands)
    context.requests.add_trap.connect(toolbox.add_trap)
    context.requests.place_sound.connect(toolbox.place_sound)
    context.map_area.add_tool_strip(toolbox)
    context.overlays.add_top_left(toolbox.options, clear_of=toolbox.box_in_hand)
    toolbox.options_changed.connect(context.overlays.arrange)
