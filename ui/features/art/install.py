"""Installs the art library."""

from functools import partial

from ui.features.art.page import ArtPage
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner


def install(context: FeatureContext) -> None:
    """Add the Art page, beside the Library."""
    page = ArtPage(
        context.live, context.focus, context.canvas, context.commands, context.preferences
    )
    pane = context.docks.add_page(Corner.TOP_LEFT, "Art", page, page.search)
    page.wanted.connect(partial(pane.reveal, page))
