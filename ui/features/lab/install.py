"""Installs the encounter lab."""

from functools import partial

from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    """Add the command that opens the lab, or says why this game cannot have one."""

    def show() -> None:
        from ui.features.lab.page import LabPage  # slow to import
        from vtt.queries.lineup import why_no_lab

        art = context.canvas.backdrop.art
        make = partial(LabPage, context.live, context.focus, art, context.window)
        if reason := why_no_lab(context.live.campaign):
            context.live.refused.emit(reason)
        else:
            context.show_dialog(LabPage, make, undoable=False)

    context.commands.add(
        Command(
            "lab", "Encounter lab…", show, words="simulate balance deadly", menu=menus.COMBAT_AIDS
        )
    )
