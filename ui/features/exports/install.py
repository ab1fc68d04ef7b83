"""Installs exporting and printing."""

from ui.features.exports.exporting import Exporter
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the commands that export and print."""
    Exporter(context.live, context.focus, context.canvas, context.commands)
