"""The server as the window meets it: starting and stopping it, its devices, and what they get."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, Signal

from rules.errors import Refusal
from ui.kit.child_process import ChildProcess
from ui.state.live_campaign import LiveCampaign
from vtt.server import messages
from vtt.server.messages import DeviceId, Order, Report
from vtt.server.publishing import Publisher
from vtt.server.requests import Permission
from vtt.server.start import run_server
from vtt.session.phones.guest_list import Guest, GuestList
from vtt.text.names import printable

SCREENS = "screens"
PHONES = "phones"


def channel_of(hero_id: int) -> str:
    """Return the channel that only one hero's phones are on."""
    return f"hero {hero_id}"


@dataclass(frozen=True)
class Asker:
    """A device that waits to be admitted."""

    name: str
    as_screen: bool


class Sharing(QObject):
    """Runs the server's process, and keeps its admissions in step with the guest list."""

    changed = Signal()  # it has started or stopped, or its devices or permissions differ
    failed = Signal(messages.Stopped)
    knocked = Signal(Asker)
    refused = Signal(str)  # why a change to the guest list was not made, or not saved
    requested = Signal(messages.Requested)  # each must be given a `reply`
    _reported = Signal(object, object)

    def __init__(self, live: LiveCampaign, parent: QObject) -> None:
        super().__init__(parent)
        self.guest_list = GuestList(live.campaign)
        self.port: int | None = None  # while it listens
        self.askers: dict[DeviceId, Asker] = {}
        self.present: set[DeviceId] = set()  # the admitted devices that are connected
        self._server: ChildProcess | None = None
        self._publisher = Publisher()
        self._reported.connect(self._take_report, Qt.ConnectionType.QueuedConnection)

    @property
    def is_on(self) -> bool:
        """Whether the server listens, or is about to."""
        return self._server is not None

    @property
    def has_phones(self) -> bool:
        """Whether it is on and any phone is admitted, connected or not."""
        return self.is_on and bool(self.guest_list.hero_ids)

    @property
    def heroes_here(self) -> set[int]:
        """The ids of the heroes whose phones are connected."""
        seats = (self.guest_list.guests[device].hero_id for device in self.present)
        return {hero_id for hero_id in seats if hero_id is not None}

    @property
    def screens_here(self) -> list[DeviceId]:
        """The screens that are connected, in the order of the guest list."""
        guests = self.guest_list.guests.items()
        return [key for key, guest in guests if guest.hero_id is None and key in self.present]

    def start(self, address: str, port: int) -> None:
        self.stop()
        publisher = self._publisher  # which tells this server's reports from an earlier one's

        def report(report: Report) -> None:
            self._reported.emit(publisher, report)

        self._server = ChildProcess(
            "server", run_server, report, lambda: report(messages.Stopped())
        )
        guests = self.guest_list.guests.items()
        self._order(messages.Listen(address, port, {key: _channels(each) for key, each in guests}))
        self.changed.emit()

    def stop(self) -> None:
        if self._server is None:
            return
        self._server.close()
        self._server = None
        self._publisher = Publisher()
        self.port = None
        self.askers.clear()
        self.present.clear()
        self.changed.emit()

    def admit(self, device: DeviceId, hero_id: int | None) -> None:
        """Admit a device, or give an admitted one another seat. Without a hero it is a screen."""
        known = self.askers.get(device) or self.guest_list.guests.get(device)
        if known is None:
            return
        with self._telling_refusal():
            self.guest_list.admit(device, Guest(known.name, hero_id))
        if guest := self.guest_list.guests.get(device):
            self.askers.pop(device, None)
            self._order(messages.Admit(device, _channels(guest)))
        if isinstance(known, Guest):
            self._clear_channels_left_by(known)
        self.changed.emit()

    def turn_away(self, device: DeviceId) -> None:
        """Remove a device, or refuse one that asks."""
        self._order(messages.TurnAway(device))
        self.askers.pop(device, None)
        self.present.discard(device)
        if guest := self.guest_list.guests.get(device):
            with self._telling_refusal():
                self.guest_list.remove(device)
            self._clear_channels_left_by(guest)
        self.changed.emit()

    def set_allowed(self, permission: Permission, allowed: bool) -> None:
        with self._telling_refusal():
            self.guest_list.set_allowed(permission, allowed)
        self.changed.emit()

    def publish(self, channel: str, views: Mapping[str, object]) -> None:
        """Make these views the channel's parts of those names. Only what differs is sent."""
        if self._server and (order := self._publisher.order(channel, views)):
            self._order(order)

    def reply(self, requested: messages.Requested, body: bytes) -> None:
        self._order(messages.Reply(requested.number, body))

    def _clear_channels_left_by(self, guest: Guest) -> None:
        """Empty each channel that nobody is on any more.

        No feed keeps it up, so the next device on it would get what the GM has since taken back.
        """
        in_use = map(_channels, self.guest_list.guests.values())
        for channel in _channels(guest).difference(*in_use):
            if order := self._publisher.clearing(channel):
                self._order(order)

    @contextmanager
    def _telling_refusal(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.refused.emit(str(refusal))

    def _order(self, order: Order) -> None:
        if self._server:
            self._server.send(order)

    def _take_report(self, publisher: Publisher, report: Report) -> None:
        if publisher is not self._publisher:
            return
        match report:
            case messages.Requested():
                self.requested.emit(report)
                return
            case messages.Stopped():
                self.stop()
                self.failed.emit(report)
            case messages.Fault():
                raise RuntimeError(report.trace)  # to be logged and shown as any other
            case messages.Listening():
                self.port = report.port
            case messages.Knocked(device) if device not in self.guest_list.guests:
                self.askers[report.device] = Asker(printable(report.name), report.as_screen)
                self.knocked.emit(self.askers[report.device])
            case messages.Presence(device, is_here=True) if device in self.guest_list.guests:
                self.present.add(device)
            case messages.Presence(device):
                self.present.discard(device)
                self.askers.pop(device, None)
        self.changed.emit()


def _channels(guest: Guest) -> frozenset[str]:
    if guest.hero_id is None:
        return frozenset([SCREENS])
    return frozenset([PHONES, channel_of(guest.hero_id)])
