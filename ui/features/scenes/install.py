"""Installs the scenes' commands, list and tabs."""

from functools import partial

from PySide6.QtWidgets import QMenu

from ui.features.scenes.floor_commands import FloorCommands
from ui.features.scenes.grid_check import GridCheck
from ui.features.scenes.picture_commands import PictureCommands
from ui.features.scenes.scene_commands import SceneCommands
from ui.features.scenes.scene_list import SceneList
from ui.features.scenes.scene_tabs import SceneTabs
from ui.kit import menus
from ui.kit.commands import Command
from ui.kit.widgets import icon_button
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the commands now, and the widgets once the commands that they borrow exist."""
    SceneCommands(context.live, context.focus, context.canvas, context.commands)
    PictureCommands(context.live, context.focus, context.canvas, context.commands)
    FloorCommands(context.live, context.focus, context.canvas, context.commands)
    art = context.canvas.backdrop.art
    make = partial(SceneList, context.live, context.focus, art, context.window)
    show = partial(context.show_dialog, SceneList, make)
    context.commands.add(
        Command(
            "scenes",
            "All scenes…",
            show,
            ("Ctrl+E",),
            "view-grid-outline",
            menu=menus.SCENE_OPEN.at(1),
        )
    )
    context.after_install.append(partial(_add_widgets, context))


def _add_widgets(context: FeatureContext) -> None:
    commands = context.commands
    adding = QMenu(context.window)
    adding.addActions(
        [commands[name] for name in ("import", "import_folder", "blank_scene", "new_stage")]
    )
    context.map_area.add_header_left(
        commands.tool_button("scenes"),
        SceneTabs(context.live, context.focus, commands),
        icon_button("plus", "Add a scene", adding),
    )
    context.map_area.add_bar(GridCheck(context.live, context.focus, context.canvas, commands))
