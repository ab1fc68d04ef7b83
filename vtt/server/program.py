"""The server's process, from its first order until the window's process lets go of it."""

import asyncio
import logging
from contextlib import suppress
from ipaddress import IPv4Address
from multiprocessing.connection import Connection as Pipe

from aiohttp import web

from vtt.priority import lower_priority
from vtt.server.connections import Connection
from vtt.server.faults import Faults
from vtt.server.messages import Listen, Listening, Order, Stopped
from vtt.server.routes import Routes
from vtt.server.switchboard import Switchboard


def run(orders: Pipe, reports: Pipe) -> None:
    lower_priority()  # so that a flood takes no core from the window
    logging.disable()  # a malformed request would be logged with its headers, and so its key
    # Windows' usual loop stops listening for good when one client hangs up as it is accepted.
    with (
        suppress(EOFError, OSError),
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        runner.run(serve(orders, reports))


async def serve(orders: Pipe, reports: Pipe) -> None:
    """Listen where the first order says, and obey the rest until their pipe closes."""
    first: Listen = await asyncio.to_thread(orders.recv)
    faults = Faults(reports.send)
    switchboard = Switchboard(reports.send)
    switchboard.obey(first)
    server = web.Server(Routes(switchboard, faults).answer, handler_cancellation=True)
    connections: list[Connection] = []
    try:
        listener = await asyncio.get_running_loop().create_server(
            lambda: Connection(server, connections),
            str(IPv4Address(first.address)),  # never a name, which would be looked up
            first.port,
        )
    except OSError as error:
        reports.send(Stopped(error.strerror or ""))
        return
    except (ValueError, OverflowError):
        reports.send(Stopped(reason=f"{first.address}:{first.port} is not an address and a port"))
        return
    try:
        reports.send(Listening(listener.sockets[0].getsockname()[1]))
        while waiting := await asyncio.to_thread(_take_orders, orders):
            for order in waiting:
                switchboard.obey(order)
    except Exception as error:  # it may have been a blackout or a removal, so nothing may go on
        faults.tell(error)
        reports.send(Stopped())
    finally:
        listener.close()
        for connection in list(connections):
            connection.cut()


def _take_orders(orders: Pipe) -> list[Order]:
    """Wait for an order, and return all that have come, or none once the window has gone."""
    try:
        waiting = [orders.recv()]
        while orders.poll():
            waiting.append(orders.recv())
    except (EOFError, OSError):
        return []
    return waiting
