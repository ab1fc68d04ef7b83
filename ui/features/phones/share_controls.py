"""The GM's side of sharing: the dialog, the button in the header, and the news of a knock."""

import time

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QPushButton

from rules.numbers import plural
from ui.features.phones.device_wiring import DeviceWiring
from ui.features.phones.hosting import Hosting
from ui.features.phones.screen_watch import ScreenWatch
from ui.features.phones.share_dialog import ShareDialog
from ui.kit import theme
from ui.kit.keys import first_key_of
from ui.kit.widgets import styled, tip
from ui.workspace.context import FeatureContext
from vtt.drawables.players import Invitation
from vtt.server.addresses import short_address
from vtt.server.messages import DeviceId
from vtt.session.phones.joining import Bell

_STATUS_WIDTH = 50  # whatever it says, so that no knock moves the buttons beside it
_LINGER = 4000  # milliseconds for which it stays lit, so that no knocking makes it blink
_SCREEN_LOST = "A screen has lost its connection, and shows nothing."


class ShareControls(QObject):
    """Starts and stops sharing, and shows the GM how it stands. No device can take the focus."""

    def __init__(self, context: FeatureContext, status: QPushButton) -> None:
        super().__init__(context.window)
        self._context = context
        self.status = status
        status.setFixedWidth(_STATUS_WIDTH)
        self.wiring = DeviceWiring(context)
        self.sharing = self.wiring.sharing
        self.hosting = Hosting(context, self.sharing)
        self._dialog: ShareDialog | None = None
        self._bell = Bell()
        self._join_at = ""
        self._was_open = False
        self._linger = QTimer(self, singleShot=True, interval=_LINGER)
        self._linger.timeout.connect(self._show_status)
        self.screen_watch = ScreenWatch(self.sharing)
        self.screen_watch.changed.connect(self._tell_of_lost_screen)
        self.sharing.knocked.connect(self._tell_of_knock)
        self.sharing.refused.connect(context.live.refused)
        self.hosting.changed.connect(self._follow)

    @property
    def is_open(self) -> bool:
        """Whether sharing is on, or should be and has trouble."""
        return self.sharing.is_on or bool(self.hosting.trouble)

    def share(self) -> None:
        """Start sharing if it is off, and bring the dialog forward."""
        self.hosting.share()
        self._bell.note_look()
        self.screen_watch.forget_lost()
        self._linger.stop()
        if self._dialog is None:
            self._dialog = ShareDialog(self._context, self.sharing, self.hosting)
            self._dialog.turned_away.connect(self._turn_away)
            self._dialog.finished.connect(self._give_up_unless_on)
        self._dialog.show()
        self._dialog.raise_()
        self._dialog.activateWindow()
        self._show_status()

    def stop(self) -> None:
        self.hosting.stop()
        if self._dialog:
            self._dialog.close()
        self._context.live.said.emit("Sharing is off. The devices stay admitted for next time.")

    def toggle_invitation(self) -> None:
        """Put the QR code on the players' screen, which is opened if there is none, or away."""
        context = self._context
        if context.presenter.invitation:
            context.requests.invite.emit(None)
            context.live.said.emit("")
            return
        if not (self.sharing.screens_here or context.commands["players"].isChecked()):
            context.commands["players"].trigger()
        context.requests.invite.emit(Invitation(self._join_at, short_address(self._join_at)))
        key = first_key_of(context.commands["invite"])
        context.live.said.emit(f"The players are shown the QR code. {key} puts it away.")

    @property
    def _is_dialog_up(self) -> bool:
        return self._dialog is not None and self._dialog.isVisible()

    def _give_up_unless_on(self) -> None:
        """Take the closing of a dialog that only told of trouble as the end of the attempt."""
        if not self.sharing.is_on:
            self.hosting.stop()

    def _turn_away(self, device: DeviceId) -> None:
        if device in self.sharing.askers:
            self._bell.note_refusal(device, time.monotonic())
        self.sharing.turn_away(device)

    def _tell_of_knock(self) -> None:
        if self._is_dialog_up or not self._count_askers():
            return
        self._linger.start()
        if self._bell.rings(time.monotonic()):
            self._context.live.said.emit("A device asks to join. Click the bell above the map.")

    def _tell_of_lost_screen(self) -> None:
        if self.screen_watch.lost and not self.hosting.trouble:
            self._context.live.refused.emit(_SCREEN_LOST)
        self._show_status()

    def _count_askers(self) -> int:
        """Return how many ask, but for any that the GM has refused before."""
        return len(self.sharing.askers.keys() - self._bell.refused)

    def _follow(self) -> None:
        context = self._context
        if self.hosting.join_at != self._join_at and context.presenter.invitation:
            context.requests.invite.emit(None)
        if (self.hosting.join_at, self.is_open) != (self._join_at, self._was_open):
            self._join_at = self.hosting.join_at
            self._was_open = self.is_open
            context.commands.refresh_after_command()
        self._show_status()

    def _show_status(self) -> None:
        askers = self._count_askers() or int(self._linger.isActive())
        here = len(self.sharing.present)
        words = f"Sharing: {plural(here, 'device')} here"
        if self.hosting.trouble:
            words = self.hosting.trouble
            self._set_status("!", "wifi-off", theme.BAD)
        elif askers:
            words += f", {askers} asking to join"
            self._set_status(str(askers), "bell", theme.INK, "calling")
        elif self.screen_watch.lost:
            words += f". {_SCREEN_LOST}"
            self._set_status(str(here), "television-off", theme.BAD)
        else:
            self._set_status(str(here), "cellphone-wireless", theme.GOOD)
        self.status.setToolTip(tip(words))
        self.status.setAccessibleName(words)
        self.status.setVisible(self.is_open)

    def _set_status(self, text: str, icon: str, color: str, role: str = "option") -> None:
        styled(self.status, role).setText(text)
        self.status.setIcon(theme.icon(icon, color))
