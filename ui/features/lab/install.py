"""Installs the encounter lab."""

from functools import partial

from ui.features.lab.page import LabPage
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the command that opens the lab."""
    make = partial(LabPage, context.live, context.focus, context.window)
    show = partial(context.show_dialog, LabPage, make, undoable=False)
    context.commands.add(
        Command(
            "lab", "Encounter lab…", show, words="simulate balance deadly", menu=menus.COMBAT_AIDS
        )
    )
