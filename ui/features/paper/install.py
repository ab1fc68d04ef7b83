"""Installs the form for heroes on paper, in a game that has those."""

from functools import partial

from ui.features.paper.party_form import PartyForm
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext


def install(context: FeatureContext) -> None:
    if context.live.campaign.game.system.paper is None:
        return
    make = partial(PartyForm, context.live, context.focus, context.canvas)
    context.commands.add(
        Command(
            "paper_heroes",
            "New heroes on paper…",
            partial(context.show_dialog, PartyForm, make, undoable=False),
            icon="file-account-outline",
            words="party players quick",
            menu=menus.EDIT_LIBRARY.at(1.5),
        )
    )
