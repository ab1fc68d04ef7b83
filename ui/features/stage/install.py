"""Installs the stage: a scene without a map."""

from ui.features.stage.bar import StageBar
from ui.features.stage.commands import StageCommands
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the stage's commands, and its bar above the picture."""
    StageCommands(context.live, context.focus, context.canvas, context.commands)
    context.map_area.add_bar(StageBar(context.live, context.focus, context.commands))
