"""Installs the library."""

from functools import partial

from ui.features.library.pane import LibraryPane
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner


def install(context: FeatureContext) -> None:
    """Add the Library page, which is the one in front if the map has no tokens yet."""
    library = LibraryPane(context.live, context.focus, context.canvas, context.commands)
    pane = context.docks.add_page(Corner.TOP_LEFT, "Library", library, library.shelf)
    library.wanted.connect(partial(pane.reveal, library))
    if not context.focus.tokens:
        pane.turn_to(library)
