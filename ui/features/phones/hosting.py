"""Where the game is shared, and what is done when the network or the server fails."""

import math
import time

from PySide6.QtCore import QObject, QTimer, Signal

from rules.errors import Refusal
from ui.features.phones import networks
from ui.features.phones.sharing import Sharing
from ui.workspace.context import FeatureContext
from vtt.server import addresses
from vtt.server.messages import Stopped

_LOOK_EVERY = 3000  # milliseconds
_RESTART_GAP = 30  # seconds; a server that ends again sooner is left off
_NO_NETWORK = (
    "This computer is on no home network. Join the Wi-Fi that the players are on, or a phone’s "
    "hotspot, and try again."
)
_ADDRESS_GONE = (
    "This computer has left that network. Sharing carries on when it is back, or on another that "
    "you choose."
)


class Hosting(QObject):
    """Chooses the address and port, keeps the server going there, and words any trouble."""

    changed = Signal()

    def __init__(self, context: FeatureContext, sharing: Sharing) -> None:
        super().__init__(sharing)
        self._context = context
        self._sharing = sharing
        self.address = ""  # where it listens, or has tried to
        self.port = context.preferences.share_port or addresses.USUAL_PORT
        self.join_at = ""  # what a device opens, while the server listens
        self.trouble = ""
        self.other_port: int | None = None  # a free one, while ours is taken
        self._is_starting = False
        self._restarted_at = -math.inf
        self._looks = QTimer(self, interval=_LOOK_EVERY)
        self._looks.timeout.connect(self.look_for_address)
        sharing.changed.connect(self._follow_server)
        sharing.failed.connect(self._recover)

    def share(self) -> None:
        """Start on the usual network, unless sharing is on already."""
        if self._sharing.is_on:
            return
        last_address = self.address or self._context.preferences.share_address
        if network := networks.default_network(networks.networks(), last_address):
            self.share_at(network.address, self.port)
        else:
            self.address = ""
            self.other_port = None
            self._set_trouble(_NO_NETWORK)

    def choose_network(self, address: str) -> None:
        self._context.preferences.keep_share_address(address)
        self.share_at(address, self.port)

    def try_again(self) -> None:
        """Start after a failure. If the port was taken, the other one becomes the usual one."""
        if self.other_port:
            self._context.preferences.keep_share_port(self.other_port)
            self.share_at(self.address, self.other_port)
        elif self.address and addresses.is_free(self.address, 0):
            self.share_at(self.address, self.port)
        else:
            self.share()

    def share_at(self, address: str, port: int) -> None:
        self.stop()
        self.address = address
        self.port = port
        try:
            addresses.check_free(address, port)
        except Refusal as refusal:
            if isinstance(refusal, addresses.PortTaken):
                self.other_port = addresses.free_port_after(address, port)
            self._fail(str(refusal))
            return
        self._is_starting = True
        self._sharing.start(address, port)

    def stop(self) -> None:
        self.trouble = ""
        self.other_port = None
        self._sharing.stop()
        self.changed.emit()

    def look_for_address(self) -> None:
        """Notice that the address has gone, or is back. No other network is ever taken unasked."""
        trouble = "" if addresses.is_free(self.address, 0) else _ADDRESS_GONE
        if trouble != self.trouble:
            self._context.live.said.emit(trouble or "This computer is back on the network.")
            self._set_trouble(trouble)

    def _follow_server(self) -> None:
        port = self._sharing.port
        if port is None:
            self.join_at = ""
            self._looks.stop()
        elif not self.join_at:
            self._is_starting = False
            self.port = port
            self.join_at = addresses.join_address(self._address_for_devices(), port)
            self._looks.start()
            self._context.events.shared.emit(self.join_at)
        self.changed.emit()

    def _address_for_devices(self) -> str:
        if self.address != addresses.EVERYWHERE:
            return self.address
        network = networks.default_network(networks.networks())
        return network.address if network else addresses.LOOPBACK

    def _recover(self, stopped: Stopped) -> None:
        """Start the server again if it has ended by itself. The devices come back on their own."""
        if self._is_starting:
            self._fail(f"Sharing could not start. {stopped.reason}".strip())
        elif time.monotonic() - self._restarted_at < _RESTART_GAP:
            self._fail("Sharing has stopped by itself.")
        else:
            self._restarted_at = time.monotonic()
            self._context.live.said.emit("Sharing stopped by itself, and is starting again.")
            self.share_at(self.address, self.port)

    def _fail(self, trouble: str) -> None:
        self._context.live.refused.emit(trouble)
        self._set_trouble(trouble)
        self._context.events.not_shared.emit(trouble)

    def _set_trouble(self, trouble: str) -> None:
        self.trouble = trouble
        self.changed.emit()
