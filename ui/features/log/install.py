"""Installs the log."""

from ui.features.log.pane import LogPane
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner


def install(context: FeatureContext) -> None:
    """Add the log's pane, with its commands."""
    log = LogPane(context.live, context.focus, context.commands, context.window)
    context.docks.add_pane(Corner.BOTTOM_LEFT, log, stop=log.view)
    # Or the view may yet ask the closed campaign for more.
    context.events.closing.connect(lambda: log.view.setModel(None))
