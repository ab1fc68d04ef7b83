"""Who is connected, which channels each is on, and what each may ask for."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

import msgspec

from vtt.drawables.served import ServedFile
from vtt.server import limits, messages
from vtt.server.allowance import Allowance
from vtt.server.channels import Channel
from vtt.server.links import Link
from vtt.server.messages import DeviceId, Order, Report
from vtt.server.requests import Confirm, Join, Request, read_request

_DONE: dict[str, object] = {}
_UNREADABLE = {"problem": "That could not be read"}
_NOT_ADMITTED = {"problem": "This device is not admitted"}


class Switchboard:
    """Carries out the window's orders, and reports what admitted devices ask for."""

    def __init__(self, report: Callable[[Report], object]) -> None:
        self._report = report
        self._channels = defaultdict[str, Channel](Channel)
        self._admitted: dict[DeviceId, Sequence[Channel]] = {}
        self._allowances: dict[DeviceId, Allowance] = {}  # which outlast a connection
        self._links: dict[DeviceId, Link] = {}
        self._numbers = count()
        self._replies: dict[int, asyncio.Future[bytes]] = {}

    def obey(self, order: Order) -> None:
        match order:
            case messages.Listen():
                for device, channels in order.admitted.items():
                    self._admit(device, channels)
            case messages.Publish():
                self._publish(order)
            case messages.Admit():
                self._admit(order.device, order.channels)
            case messages.TurnAway():
                self._turn_away(order.device)
            case messages.Reply():
                reply = self._replies.pop(order.number)
                if not reply.cancelled():
                    reply.set_result(order.body)

    def file_for(self, device: DeviceId, name: str) -> ServedFile | None:
        """Return a file, if a part on one of the device's channels links to it now."""
        channels = self._admitted.get(device, ())
        return next((each.files[name] for each in channels if name in each.files), None)

    def has_room_for(self, device: DeviceId, address: str) -> bool:
        """Return whether a device may connect. Strangers never keep out one that is admitted."""
        strangers = [
            link.address
            for link in self._links.values()
            if link.device != device and link.device not in self._admitted
        ]
        return device in self._admitted or (
            len(strangers) < limits.MOST_STRANGERS
            and strangers.count(address) < limits.MOST_STRANGERS_AT_ONE_ADDRESS
        )

    def connect(self, link: Link) -> None:
        """Take on a link, in place of any that its device had before it slept."""
        if earlier := self._links.get(link.device):
            earlier.is_replaced.set()
            self.disconnect(earlier)
        self._links[link.device] = link
        if link.device in self._admitted:
            link.set_standing("admitted", self._admitted[link.device])
            self._report(messages.Presence(link.device, True))

    def disconnect(self, link: Link) -> None:
        if self._links.get(link.device) is link:
            del self._links[link.device]
            if link.standing in ("asking", "admitted"):
                self._report(messages.Presence(link.device, False))
        link.set_standing("stranger")

    async def take_requests(self, link: Link) -> None:
        """Answer a link's requests until it closes. Each is read only once the last is answered."""
        as_stranger = Allowance()
        async for message in link.socket:
            request = read_request(message.data) if isinstance(message.data, str) else None
            if isinstance(request, Confirm) and link.confirm():
                continue
            allowance = self._allowances.get(link.device, as_stranger)
            await allowance.spend(request.cost if request else limits.COST_OF_A_CHANGE)
            await link.send({"reply": await self._answer(link, request)})

    async def _answer(self, link: Link, request: Request | None) -> object:
        if request is None or isinstance(request, Confirm):
            return _UNREADABLE
        if isinstance(request, Join):
            if link.standing in ("stranger", "turned away"):
                link.set_standing("asking")
                self._report(messages.Knocked(link.device, request.name, request.as_screen))
            return _DONE
        if link.standing != "admitted":
            return _NOT_ADMITTED
        number = next(self._numbers)
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        self._report(messages.Requested(link.device, number, request))
        return msgspec.Raw(await reply)

    def _publish(self, order: messages.Publish) -> None:
        channel = self._channels[order.channel]
        channel.take(order)
        for link in self._links.values():
            if channel in link.channels:
                link.note_change(order.parts)

    def _admit(self, device: DeviceId, channels: frozenset[str]) -> None:
        self._admitted[device] = [self._channels[name] for name in sorted(channels)]
        self._allowances.setdefault(device, Allowance())
        if link := self._links.get(device):
            link.set_standing("admitted", self._admitted[device])
            self._report(messages.Presence(device, True))

    def _turn_away(self, device: DeviceId) -> None:
        self._admitted.pop(device, None)
        self._allowances.pop(device, None)
        if link := self._links.get(device):
            link.set_standing("turned away")
