"""The commands that send something to one player's phone."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ui.features.phones import submenus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext
from vtt.records.characters import Character

if TYPE_CHECKING:
    from ui.features.phones.handout_sender import HandoutSender


def add_handout_commands(
    context: FeatureContext, handout_sender: Callable[[], "HandoutSender"]
) -> None:
    """Add the commands. `handout_sender` loads all of sharing, so it waits until one is run."""

    def with_portrait() -> Character | None:
        character = context.live.campaign.maybe(Character, context.focus.character_id)
        return character if character and character.picture else None

    def send_portrait() -> None:
        if character := with_portrait():
            handout_sender().ask_whom_to_send(character)

    def open_dialog() -> None:
        from ui.features.phones.deliveries_dialog import DeliveriesDialog

        context.show_dialog(
            DeliveriesDialog, lambda: DeliveriesDialog(context, handout_sender()), undoable=False
        )

    context.commands.add(
        Command(
            "send_portrait",
            "Send this portrait to one player…",
            send_portrait,
            enabled=with_portrait,
            menu=submenus.SENDING,
        ),
        Command(
            "phone_handouts",
            "Messages and handouts on phones…",
            open_dialog,
            menu=submenus.SENDING,
        ),
    )
