"""The Share dialog: how to join, who asks and who is in, and what the players may do."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout

from rules.numbers import plural
from ui.features.phones.device_list import DeviceList
from ui.features.phones.hosting import Hosting
from ui.features.phones.join_panel import JoinPanel
from ui.features.phones.sharing import Sharing
from ui.kit.widgets import Label, button, column, growing, row
from ui.workspace.context import FeatureContext
from vtt.server.messages import DeviceId
from vtt.server.requests import PERMISSIONS, Permission

_LABELS: dict[Permission, str] = {
    "roll": "Roll from their sheet",
    "dice": "Type their real dice",
    "choose": "Answer choices",
    "sheet": "Change hit points, gear",
    "ping": "Ping the map",
    "move": "Move their token",
}
_COLUMNS = 3
_KEYS_THAT_WORK = "invite", "blackout", "freeze", "show_scene"
_NOT_ENCRYPTED = "The traffic is not encrypted, so share only on a network that you trust."


class ShareDialog(QDialog):
    """The dialog in which the GM admits devices. Sharing goes on when it is closed."""

    turned_away = Signal(str)  # a device

    def __init__(self, context: FeatureContext, sharing: Sharing, hosting: Hosting) -> None:
        super().__init__(context.window)
        self._sharing = sharing
        self.setWindowTitle("Share with phones and screens")
        self.join = JoinPanel(hosting, context.commands)
        self.devices = DeviceList(context.live.campaign, sharing)
        self.devices.seated.connect(self._admit)
        self.devices.turned_away.connect(self.turned_away)
        self._asking = button("", self.devices.show_askers, "chip", "Scroll to the first of them")
        self.permissions = {each: QCheckBox(_LABELS[each]) for each in PERMISSIONS}
        self.problem = Label(role="problem", wrap=True)
        self.problem.hide()
        self._close = button("Close", self.close, hint="Sharing goes on")
        self._lay_out(context)
        self.addActions([context.commands[each] for each in _KEYS_THAT_WORK])
        hosting.changed.connect(self._refresh)
        context.live.characters_changed.connect(self._refresh)
        sharing.refused.connect(self.problem.say)
        self.resize(860, 490)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.problem.say("")
            self.devices.start_afresh()
            self._refresh()
            self._close.setFocus()  # so that no stray key admits anyone

    def _lay_out(self, context: FeatureContext) -> None:
        grid = QGridLayout()
        for place, (permission, box) in enumerate(self.permissions.items()):
            box.clicked.connect(partial(self._allow, permission))
            grid.addWidget(box, *divmod(place, _COLUMNS))
        heading = Label("Devices", "section")
        heading.setMinimumHeight(self._asking.sizeHint().height())
        right = column(
            row(heading, None, self._asking),
            self.devices,
            self.problem,
            Label("From a phone, players may", "section"),
            grid,
            spacing=8,
        )
        right.setStretchFactor(self.devices, 1)
        stop = context.commands.button("stop_sharing", "Stop sharing")
        foot = row(growing(Label(_NOT_ENCRYPTED, "muted")), stop, self._close)
        body = row(self.join, right, spacing=20)
        self.setLayout(column(body, foot, spacing=14, margins=(16, 14)))

    def _admit(self, device: DeviceId, hero_id: int | None) -> None:
        self.problem.say("")
        self._sharing.admit(device, hero_id)

    def _allow(self, permission: Permission, _: bool = False) -> None:
        self._sharing.set_allowed(permission, self.permissions[permission].isChecked())

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self.join.refresh()
        self.devices.refresh()
        askers = len(self._sharing.askers)
        self._asking.setText(f"{plural(askers, 'device')} asking")
        self._asking.setVisible(bool(askers))
        for permission, box in self.permissions.items():
            box.setChecked(self._sharing.guest_list.allows(permission))
