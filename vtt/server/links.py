"""One device's connection, and the updates that go down it."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import Literal

import msgspec
from aiohttp import web

from vtt.server import limits
from vtt.server.channels import NOTHING, Channel
from vtt.server.messages import DeviceId, code_of

Standing = Literal["stranger", "asking", "turned away", "admitted"]


class Farewell(IntEnum):
    """The code with which a socket is closed. link.js knows these."""

    PLAIN = 1000
    OPEN_ELSEWHERE = 4001
    FULL = 4002
    NO_KEY = 4003


class Link:
    """A WebSocket to one device.

    It notes which parts have changed, and sends their latest once the last update is confirmed.
    So a slow device skips ahead, a stalled one costs no memory, and no blackout waits in a queue.
    """

    def __init__(self, device: DeviceId, address: str, socket: web.WebSocketResponse) -> None:
        self.device = device
        self.address = address
        self.socket = socket
        self.standing: Standing = "stranger"
        self.channels: Sequence[Channel] = ()
        self.standing_number = 0  # tells a request that was made under an earlier standing
        self.is_replaced = asyncio.Event()  # by a later link of the same device
        self._changed: set[str] = set()
        self._starts_afresh = True
        self._has_news = asyncio.Event()
        self._has_news.set()
        self._is_confirmed = asyncio.Event()

    def set_standing(self, standing: Standing, channels: Sequence[Channel] = ()) -> None:
        """Tell the device to forget all that it has, and give it these channels."""
        self.standing = standing
        self.channels = channels
        self.standing_number += 1
        self._starts_afresh = True
        self._has_news.set()

    def note_change(self, names: Iterable[str]) -> None:
        self._changed.update(names)
        self._has_news.set()

    def confirm(self) -> bool:
        """Let the next update go. Return whether one was waiting to be confirmed."""
        was_awaited = not self._is_confirmed.is_set()
        self._is_confirmed.set()
        return was_awaited

    async def send_updates(self) -> None:
        """Send updates until the device fails to confirm one in time."""
        with suppress(TimeoutError):
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(limits.HEARTBEAT):
                        await self._has_news.wait()
                self._has_news.clear()
                self._is_confirmed.clear()
                async with asyncio.timeout(limits.PATIENCE):
                    await self.send(self._take_update())
                    await self._is_confirmed.wait()

    async def send(self, message: dict[str, object]) -> None:
        await self.socket.send_frame(msgspec.json.encode(message), web.WSMsgType.TEXT)

    def _take_update(self) -> dict[str, object]:
        parts = {name: part for each in self.channels for name, part in each.parts.items()}
        names = parts.keys() if self._starts_afresh else self._changed
        update: dict[str, object] = {
            "parts": {name: msgspec.Raw(parts.get(name, NOTHING)) for name in sorted(names)}
        }
        if self._starts_afresh:
            update |= {"standing": self.standing, "code": code_of(self.device)}
        self._starts_afresh = False
        self._changed = set()
        return update
