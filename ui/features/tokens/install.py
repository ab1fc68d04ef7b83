"""Installs the commands and menus for tokens."""

from ui.features.tokens.clipboard import Clipboard
from ui.features.tokens.horde_commands import HordeCommands
from ui.features.tokens.map_menus import MapMenus
from ui.features.tokens.rehearser import Rehearser
from ui.features.tokens.token_commands import TokenCommands
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the commands on tokens and hordes, the clipboard, and the map's right-click menus."""
    TokenCommands(context.live, context.focus, context.canvas, context.commands)
    rehearser = Rehearser(context.live, context.focus, context.canvas)
    context.events.closing.connect(rehearser.close)
    HordeCommands(context.live, context.focus, context.canvas, context.commands, rehearser)
    clipboard = Clipboard(context.live, context.focus, context.canvas, context.commands)
    clipboard.text_pasted.connect(context.requests.paste_text)
    map_menus = MapMenus(context.live, context.focus, context.canvas, context.commands)
    map_menus.pin_wanted.connect(context.requests.pin_new_note)
    map_menus.trap_wanted.connect(context.requests.add_trap)
