"""Installs the character sheet and the party table."""

from functools import partial

from ui.features.sheet.pane import SheetPane
from ui.features.sheet.party import PartyTable
from ui.features.sheet.waiting_text import WaitingText
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext
from ui.workspace.docks import Corner
from ui.workspace.pending_edits import PendingEdit


def install(context: FeatureContext) -> None:
    """Add the sheet's pane, and the command that opens the party table."""
    sheet = SheetPane(context.live, context.focus, context.window)
    context.docks.add_pane(Corner.TOP_RIGHT, sheet, stop=sheet.header.name)
    waiting = WaitingText(context.live, sheet)

    def save() -> None:
        sheet.commit()
        waiting.save()

    context.pending_edits.add(PendingEdit(save, unsaved=lambda: waiting.texts.items()))
    context.events.closing.connect(waiting.close)

    make = partial(PartyTable, context.live, context.focus, context.commands, context.window)
    show = partial(context.show_dialog, PartyTable, make)
    context.commands.add(
        Command("party", "Party table", show, ("Shift+P",), menu=menus.EDIT_CHARACTERS.at(2))
    )
    if sheet.shared_page is not None:
        title = f"Shared sheet: {context.live.campaign.game.system.shared.name}"
        turn = partial(sheet.reveal, sheet.shared_page)
        context.commands.add(Command("shared_sheet", title, turn, menu=menus.EDIT_PARTY))
