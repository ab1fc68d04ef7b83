"""Installs the turn order."""

from functools import partial

from ui.features.initiative.pane import InitiativePane
from ui.state.gifts import GiftDrops
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner


def install(context: FeatureContext) -> None:
    """Add the Initiative page, which comes forward at each new turn and when something is due.

    In a game without turns it is only the clock.
    """
    page = InitiativePane(context.live, context.focus, context.commands)
    GiftDrops(context.live, page.order.viewport(), page.order.character_at)
    title = "Initiative" if context.live.campaign.game.system.has_turns else "Clock"
    pane = context.docks.add_page(Corner.TOP_LEFT, title, page, page.order)
    page.due.announced.connect(partial(pane.reveal, page))
    page.turn_began.connect(partial(pane.turn_to, page))
