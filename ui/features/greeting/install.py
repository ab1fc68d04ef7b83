"""Installs the greeting."""

from ui.features.greeting.bar import Greeting
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the greeting above the map. A change of rules does not bring it back."""
    greeting = Greeting(context.live, context.commands)
    context.map_area.add_bar(greeting)
    context.events.rebuilt.connect(lambda _: greeting.hide())
