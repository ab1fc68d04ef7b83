"""Installs the choice of what scrolling does, for where a trackpad cannot be told from a wheel."""

from functools import partial

from ui.kit import menus
from ui.kit.commands import Command
from ui.kit.pan_and_zoom import PanAndZoom
from ui.kit.scrolling import Scrolling
from ui.workspace.context import FeatureContext

_CHOICES = menus.Menu("Trackpad and wheel", menus.VIEW_ZOOM).group(1)
_LABELS: dict[Scrolling, str] = {
    "by_device": "Two fingers pan, and a wheel zooms",
    "pans": "Scrolling always pans",
    "zooms": "Scrolling always zooms",
}


def install(context: FeatureContext) -> None:
    """Apply this computer's setting, and add a command for each choice."""
    preferences = context.preferences
    PanAndZoom.scrolling = preferences.scrolling

    def choose(scrolling: Scrolling) -> None:
        PanAndZoom.scrolling = scrolling
        preferences.keep_scrolling(scrolling)

    def is_chosen(scrolling: Scrolling) -> bool:
        return PanAndZoom.scrolling == scrolling

    for scrolling, label in _LABELS.items():
        context.commands.add(
            Command(
                f"scrolling_{scrolling}",
                label,
                partial(choose, scrolling),
                checked=partial(is_chosen, scrolling),
                words="trackpad touchpad mouse wheel",
                menu=_CHOICES,
            )
        )
