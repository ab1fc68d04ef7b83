"""Installs Share. Nothing of the server is loaded until the GM asks for it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ui.features.phones import submenus
from ui.features.phones.handout_commands import add_handout_commands
from ui.kit import menus
from ui.kit.commands import Command
from ui.workspace.context import FeatureContext

if TYPE_CHECKING:
    from ui.features.phones.share_controls import ShareControls


def install(context: FeatureContext) -> None:
    share = ShareCommands(context)
    add_handout_commands(context, lambda: share.controls().wiring.handout_sender)


class ShareCommands(QObject):
    """The commands of sharing, and its button in the header, which shows only while it is on."""

    def __init__(self, context: FeatureContext) -> None:
        super().__init__(context.window)
        self._context = context
        self._controls: ShareControls | None = None
        self._taken_over: tuple[str, int] | None = None  # where the last window was sharing
        context.commands.add(
            Command(
                "share",
                "Share with phones and screens…",
                lambda: self.controls().share(),
                words="qr code tv television wifi network tablet devices admit join",
                menu=menus.PLAYERS_DEVICES.at(1),
            ),
            Command(
                "invite",
                "Show the QR code on the players’ screen",
                lambda: self.controls().toggle_invitation(),
                ("Ctrl+Shift+E",),
                enabled=lambda: self._controls and self._controls.hosting.join_at,
                checked=lambda: context.presenter.invitation,
                words="share phones join address invite",
                menu=submenus.JOINING,
            ),
            Command(
                "answer_phone",
                "Answer a player’s roll",
                lambda: self.controls().wiring.rolling.answer_next(),
                ("Ctrl+Shift+D",),
                enabled=lambda: self._controls,
                words="phone real die dice waiting",
                menu=submenus.SENDING,
            ),
            Command(
                "stop_sharing",
                "Stop sharing",
                lambda: self.controls().stop(),
                enabled=lambda: self._controls and self._controls.is_open,
                words="phones screens network",
                menu=submenus.STOPPING,
            ),
        )
        self._status = context.commands.button("share", "", "option")
        self._status.setAccessibleName("Sharing")
        self._status.hide()
        context.map_area.add_header_right(self._status)
        context.requests.share.connect(self._share_at)
        context.events.replacing.connect(self._note_old_window)
        context.events.rebuilt.connect(self._carry_on)

    def controls(self) -> "ShareControls":
        if self._controls is None:
            from ui.features.phones.share_controls import ShareControls

            self._controls = ShareControls(self._context, self._status)
        return self._controls

    def _share_at(self, address: str, port: int) -> None:
        self.controls().hosting.share_at(address, port)

    def _note_old_window(self, window: QWidget) -> None:
        """Note where a window is sharing, before it closes and so stops."""
        old = window.findChild(ShareCommands)
        if old and old._controls and old._controls.sharing.is_on:
            self._taken_over = old._controls.hosting.address, old._controls.hosting.port

    def _carry_on(self) -> None:
        if self._taken_over:
            self._share_at(*self._taken_over)
