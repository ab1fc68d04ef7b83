"""The limits that aiohttp does not have: on how many connections there are, and what each costs."""

import asyncio
from typing import cast

from aiohttp import web

from vtt.server import limits
from vtt.server.throttle import Throttle


class Connection(web.RequestHandler):
    """One TCP connection. It is cut if it sends too much, stalls, or must make room for another.

    Closing would not do: that waits until all is sent, which a client that never reads prevents.
    """

    def __init__(self, server: web.Server, all_open: list["Connection"]) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            max_headers=limits.MOST_HEADERS,
            max_line_size=limits.LONGEST_HEADER,
            max_field_size=limits.LONGEST_HEADER,
            lingering_time=0,
            auto_decompress=False,
        )
        self.address = ""
        self.is_favoured = False  # it is a link, or an admitted device's
        self._all_open = all_open  # oldest first
        self._bytes = Throttle(limits.BYTES)
        self._deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._wire = cast(asyncio.Transport, transport)  # aiohttp forgets it once it is closing
        self.address = (transport.get_extra_info("peername") or [""])[0]
        self._all_open.append(self)
        self.allow(limits.PATIENCE)
        self._make_room()

    def data_received(self, data: bytes) -> None:
        """Count bytes before they are parsed, since endless empty fragments make no message."""
        if self._bytes.take(len(data)):
            super().data_received(data)
        else:
            self.cut()

    def connection_lost(self, exc: BaseException | None) -> None:
        self._forget()
        super().connection_lost(exc)

    def allow(self, seconds: float | None) -> None:
        """Have the connection cut so long from now, or with None at no set time."""
        if self._deadline:
            self._deadline.cancel()
        if seconds is not None and self in self._all_open:
            self._deadline = asyncio.get_running_loop().call_later(seconds, self.cut)

    def cut(self) -> None:
        self._forget()
        self._wire.abort()

    def _forget(self) -> None:
        self.allow(None)
        if self in self._all_open:
            self._all_open.remove(self)

    def _make_room(self) -> None:
        """Cut the oldest that is not favoured. To refuse the newest would let a flood lock out."""
        crowd = [each for each in self._all_open if each.address == self.address]
        if len(crowd) <= limits.MOST_CONNECTIONS_AT_ONE_ADDRESS:
            if len(self._all_open) <= limits.MOST_CONNECTIONS:
                return
            crowd = self._all_open
        min(crowd, key=lambda each: each.is_favoured).cut()
