"""The server's process, from its first order until the window's process lets go of it."""

import asyncio
import logging
from contextlib import suppress
from multiprocessing.connection import Connection

from aiohttp import web

from vtt.server.messages import Listen, Listening, Stopped
from vtt.server.routes import make_application
from vtt.server.switchboard import Switchboard

_CLOSING_TIME = 0.1  # seconds


def run(orders: Connection, reports: Connection) -> None:
    logging.disable()  # a malformed request would be logged with its headers, and so its key
    with suppress(EOFError, OSError):
        asyncio.run(serve(orders, reports))


async def serve(orders: Connection, reports: Connection) -> None:
    """Listen where the first order says, and obey the rest until their pipe closes."""
    first: Listen = await asyncio.to_thread(orders.recv)
    switchboard = Switchboard(reports.send)
    switchboard.obey(first)
    runner = web.AppRunner(
        make_application(switchboard), access_log=None, shutdown_timeout=_CLOSING_TIME
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, first.address, first.port).start()
        except OSError as error:
            reports.send(Stopped(error.errno, error.strerror or ""))
            return
        reports.send(Listening(runner.addresses[0][1]))
        await asyncio.to_thread(_take_orders, orders, asyncio.get_running_loop(), switchboard)
    finally:
        await runner.cleanup()


def _take_orders(
    orders: Connection, loop: asyncio.AbstractEventLoop, switchboard: Switchboard
) -> None:
    with suppress(EOFError, OSError):
        while True:
            loop.call_soon_threadsafe(switchboard.obey, orders.recv())
