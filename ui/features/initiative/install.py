"""Installs the turn order."""

from functools import partial

from ui.features.initiative.pane import InitiativePane
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner


def install(context: FeatureContext) -> None:
    """Add the Initiative page, which comes forward at each new turn and when something is due."""
    page = InitiativePane(context.live, context.focus, context.commands)
    pane = context.docks.add_page(Corner.TOP_LEFT, "Initiative", page, page.order)
    page.due.announced.connect(partial(pane.reveal, page))
    page.turn_began.connect(partial(pane.turn_to, page))
