"""How to join: the QR code and the address, or why there are none, and the choice of network."""

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPixmap, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QStackedWidget

from ui.features.phones import networks
from ui.features.phones.hosting import Hosting
from ui.features.phones.networks import Kind, Network
from ui.kit.commands import Commands
from ui.kit.qr_code import paint_qr_code
from ui.kit.widgets import Label, button, column, framed
from vtt.server.addresses import EVERYWHERE, short_address

_SIDE = 264  # of the code
_LOOK_EVERY = 3000  # milliseconds
_NAMES: dict[Kind, str] = {"wifi": "Wi-Fi", "loopback": "This computer only"}
_CAUTIONS: dict[Kind, str] = {
    "virtual": "That is a VPN or a virtual network. Phones are seldom on it.",
    "direct": "No router gave that address. It suits only a direct cable.",
    "public": "That is a public address. Strangers may be able to reach it.",
    "loopback": "Only programs on this computer can connect.",
}


class _Picker(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel, or a slip of it would cut off every device."""
        event.ignore()


class JoinPanel(QFrame):
    """The left side of the Share dialog."""

    def __init__(self, hosting: Hosting, commands: Commands) -> None:
        super().__init__()
        self._hosting = hosting
        self._networks: list[Network] = []
        self._listed: object = None
        self._drawn_for = ""
        self.code = QLabel()
        self.code.setAccessibleName("The QR code to join by")
        self.words = Label(wrap=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remedy = button("", hosting.try_again, "primary")
        self._instead = framed(
            column(None, self.words, self.remedy, None, spacing=12, margins=(20, 12)), "vacant"
        )
        self._square = QStackedWidget()
        self._square.addWidget(self._instead)
        self._square.addWidget(self.code)
        self._square.setFixedSize(_SIDE, _SIDE)
        self.address = Label(role="heading")
        self.address.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.address.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.picker = _Picker(placeholderText="Choose a network")
        self.picker.setAccessibleName("Network")
        self.picker.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.picker.activated.connect(self._choose)
        self.caution = Label(role="problem", wrap=True)
        invite = commands.button("invite", "Show on the players’ screen")
        parts = self._square, self.address, invite, self.picker, self.caution, None
        self.setLayout(column(*parts, spacing=8))
        self.setFixedWidth(_SIDE)
        self._looks = QTimer(self, interval=_LOOK_EVERY)
        self._looks.timeout.connect(self.look_for_networks)

    def showEvent(self, event: QShowEvent) -> None:
        self._looks.start()
        self.look_for_networks()

    def hideEvent(self, event: QHideEvent) -> None:
        self._looks.stop()

    def look_for_networks(self) -> None:
        self._networks = networks.networks()
        self.refresh()

    def refresh(self) -> None:
        hosting = self._hosting
        join_at = "" if hosting.trouble else hosting.join_at
        if join_at and join_at != self._drawn_for:
            self._draw_code(join_at)
        self._square.setCurrentWidget(self.code if join_at else self._instead)
        self.address.setText(short_address(join_at))
        self.words.setText(hosting.trouble or "Starting…")
        self.remedy.setText(f"Use port {hosting.other_port}" if hosting.other_port else "Try again")
        self.remedy.setVisible(bool(hosting.trouble) and not hosting.join_at)
        self._list_networks()

    def _draw_code(self, join_at: str) -> None:
        ratio = self.devicePixelRatioF()
        side = round(_SIDE * ratio)
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_qr_code(painter, QRect(0, 0, side, side), join_at)
        pixmap.setDevicePixelRatio(ratio)
        self.code.setPixmap(pixmap)
        self._drawn_for = join_at

    def _list_networks(self) -> None:
        address = self._hosting.address
        if self._listed == (self._networks, address):
            return
        self._listed = self._networks, address
        self.picker.clear()
        for each in self._networks:
            name = _NAMES.get(each.kind, each.name)
            self.picker.addItem(f"{name} · {each.address}", each.address)
        if address == EVERYWHERE:
            self.picker.addItem("All networks", address)
        self.picker.setCurrentIndex(self.picker.findData(address))
        chosen = next((each for each in self._networks if each.address == address), None)
        self.caution.say(_CAUTIONS.get(chosen.kind, "") if chosen else "")

    def _choose(self, place: int) -> None:
        address = self.picker.itemData(place)
        if address != self._hosting.address:
            self._hosting.choose_network(address)
