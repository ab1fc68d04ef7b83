"""Who is connected, which channels each is on, and what each may ask for."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import msgspec
from aiohttp import WSMsgType

from vtt.drawables.served import ServedFile
from vtt.server import limits, messages
from vtt.server.channels import Channel
from vtt.server.links import Farewell, Link
from vtt.server.messages import DeviceId, Order, Report
from vtt.server.requests import Confirm, Join, Request, read_request
from vtt.server.throttle import Throttle

_DONE: dict[str, object] = {}
_UNREADABLE = {"problem": "That could not be read"}
_NOT_ADMITTED = {"problem": "This device is not admitted"}

_Waiting = asyncio.Queue[tuple[Request | None, int]]  # each with its link's standing number


class Throttles(NamedTuple):
    """How fast one device may ask and fetch. They outlast a connection."""

    requests: Throttle
    fetches: Throttle


class Switchboard:
    """Carries out the window's orders, and reports what admitted devices ask for."""

    def __init__(self, report: Callable[[Report], object]) -> None:
        self._report = report
        self._channels = defaultdict[str, Channel](Channel)
        self._admitted: dict[DeviceId, Sequence[Channel]] = {}
        self._turned_away: set[DeviceId] = set()  # so that one that was asleep is told too
        self._throttles: dict[DeviceId | None, Throttles] = {}
        shared = Throttle(limits.STRANGERS)  # since a stranger can change its key and its address
        self._strangers = Throttles(shared, shared)
        self._knocks = Throttle(limits.KNOCKS)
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
                reply = self._replies.pop(order.number, None)
                if reply and not reply.cancelled():
                    reply.set_result(order.body)

    def is_admitted(self, device: DeviceId | None) -> bool:
        return device in self._admitted

    def throttles_of(self, device: DeviceId | None) -> Throttles:
        return self._throttles.get(device, self._strangers)

    def file_for(self, device: DeviceId | None, name: str) -> ServedFile | None:
        """Return a file, if a part on one of the device's channels links to it now."""
        channels = self._admitted.get(device, ()) if device else ()
        return next((each.files[name] for each in channels if name in each.files), None)

    async def serve(self, link: Link, yields: bool) -> Farewell:
        """Serve a link until it ends. It replaces its device's earlier one, unless it `yields`."""
        if yields and link.device in self._links:
            return Farewell.OPEN_ELSEWHERE
        if not self._has_room_for(link):
            return Farewell.FULL
        self._connect(link)
        waiting = _Waiting(limits.MOST_WAITING_REQUESTS)
        tasks = [
            asyncio.create_task(link.send_updates()),
            asyncio.create_task(self._read_requests(link, waiting)),
            asyncio.create_task(self._answer_requests(link, waiting)),
            asyncio.create_task(link.is_replaced.wait()),
        ]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            self._disconnect(link)
            await asyncio.gather(*tasks, return_exceptions=True)
        for task in ended:
            with suppress(ConnectionError):
                task.result()
        return Farewell.OPEN_ELSEWHERE if link.is_replaced.is_set() else Farewell.PLAIN

    def _has_room_for(self, link: Link) -> bool:
        """Return whether a device may connect. Strangers never keep out one that is admitted."""
        strangers = [
            other.address
            for other in self._links.values()
            if other.device != link.device and other.device not in self._admitted
        ]
        return link.device in self._admitted or (
            len(strangers) < limits.MOST_STRANGERS
            and strangers.count(link.address) < limits.MOST_STRANGERS_AT_ONE_ADDRESS
        )

    def _connect(self, link: Link) -> None:
        """Take on a link. If it only replaces one from before a sleep, the window is not told."""
        earlier = self._links.get(link.device)
        self._links[link.device] = link
        if earlier:
            link.set_standing(earlier.standing, earlier.channels)
            earlier.set_standing("stranger")
            earlier.is_replaced.set()
        elif link.device in self._admitted:
            link.set_standing("admitted", self._admitted[link.device])
            self._report(messages.Presence(link.device, True))
        elif link.device in self._turned_away:
            link.set_standing("turned away")

    def _disconnect(self, link: Link) -> None:
        if self._links.get(link.device) is link:
            del self._links[link.device]
            self._report_gone(link)

    def _report_gone(self, link: Link) -> None:
        if link.standing in ("asking", "admitted"):
            self._report(messages.Presence(link.device, False))

    async def _read_requests(self, link: Link, waiting: _Waiting) -> None:
        """Put requests in line until the link closes. Confirms pass, so updates never wait."""
        async for message in link.socket:
            if message.type == WSMsgType.ERROR:
                return
            request = read_request(message.data) if message.type == WSMsgType.TEXT else None
            if message.type == WSMsgType.TEXT and not isinstance(request, Confirm):
                await waiting.put((request, link.standing_number))
            elif not (request and link.confirm()):
                await self.throttles_of(link.device).requests.spend()
                if message.type == WSMsgType.PING:
                    await link.socket.pong(message.data)

    async def _answer_requests(self, link: Link, waiting: _Waiting) -> None:
        while True:
            request, made_under = await waiting.get()
            cost = request.cost if request else limits.COST_OF_A_CHANGE
            await self.throttles_of(link.device).requests.spend(cost)
            await link.send({"reply": await self._answer(link, request, made_under)})

    async def _answer(self, link: Link, request: Request | None, made_under: int) -> object:
        if request is None:
            return _UNREADABLE
        if isinstance(request, Join):
            await self._knock(link, request, made_under)
            return _DONE
        if link.standing != "admitted" or link.standing_number != made_under:
            return _NOT_ADMITTED
        number = next(self._numbers)
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        self._report(messages.Requested(link.device, number, request))
        return msgspec.Raw(await reply)

    async def _knock(self, link: Link, request: Join, made_under: int) -> None:
        if link.standing not in ("stranger", "turned away"):
            return
        await self._knocks.spend()
        if link.standing_number == made_under:
            self._turned_away.discard(link.device)
            link.set_standing("asking")
            name = " ".join(request.name.split())
            self._report(messages.Knocked(link.device, name, request.as_screen))

    def _publish(self, order: messages.Publish) -> None:
        channel = self._channels[order.channel]
        channel.take(order)
        for link in self._links.values():
            if channel in link.channels:
                link.note_change(order.parts)

    def _admit(self, device: DeviceId, channels: frozenset[str]) -> None:
        self._admitted[device] = [self._channels[name] for name in sorted(channels)]
        self._throttles[device] = Throttles(Throttle(limits.REQUESTS), Throttle(limits.FETCHES))
        self._knocks = Throttle(limits.KNOCKS)
        if link := self._links.get(device):
            link.set_standing("admitted", self._admitted[device])
            self._report(messages.Presence(device, True))

    def _turn_away(self, device: DeviceId) -> None:
        self._admitted.pop(device, None)
        self._throttles.pop(device, None)
        self._turned_away.add(device)
        if link := self._links.get(device):
            self._report_gone(link)  # in case a knock has crossed the order
            link.set_standing("turned away")
