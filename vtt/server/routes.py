"""The addresses that the server answers: the page, a key, the socket, and the views' files."""

import asyncio
from contextlib import suppress
from functools import partial

from aiohttp import web

from vtt.drawables.served import ServedFile
from vtt.server import limits
from vtt.server.guards import add_headers, refuse_other_sites
from vtt.server.keys import device_of, give_key
from vtt.server.links import Link
from vtt.server.page import page_files
from vtt.server.publishing import FILES
from vtt.server.switchboard import Switchboard

_OPEN_ELSEWHERE = 4001  # the code with which a socket is closed for a later one of its device
_CLOSING_TIME = 1.0  # seconds


def make_application(switchboard: Switchboard) -> web.Application:
    application = web.Application(
        middlewares=[refuse_other_sites], client_max_size=limits.LONGEST_REQUEST
    )
    application.on_response_prepare.append(add_headers)
    for path, file in page_files().items():
        application.router.add_get(path, partial(_send_page_file, file))
    application.router.add_post("/key", give_key)
    application.router.add_get("/socket", partial(_serve_socket, switchboard))
    application.router.add_get(FILES + "{name}", partial(_send_view_file, switchboard))
    return application


async def _send_page_file(file: ServedFile, request: web.Request) -> web.Response:
    return web.Response(body=file.data, headers={"Content-Type": file.media_type})


async def _send_view_file(switchboard: Switchboard, request: web.Request) -> web.Response:
    file = switchboard.file_for(device_of(request), request.match_info["name"])
    if file is None:
        raise web.HTTPNotFound
    headers = {"Content-Type": file.media_type, "Cache-Control": "private, max-age=86400"}
    return web.Response(body=file.data, headers=headers)


async def _serve_socket(switchboard: Switchboard, request: web.Request) -> web.WebSocketResponse:
    device = device_of(request)
    address = request.remote or ""
    if not switchboard.has_room_for(device, address):
        raise web.HTTPServiceUnavailable
    socket = web.WebSocketResponse(
        compress=False, max_msg_size=limits.LONGEST_REQUEST, timeout=_CLOSING_TIME
    )
    link = Link(device, address, socket)
    await socket.prepare(request)
    switchboard.connect(link)
    jobs = link.send_updates(), switchboard.take_requests(link), link.is_replaced.wait()
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        switchboard.disconnect(link)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    with suppress(TimeoutError):
        async with asyncio.timeout(_CLOSING_TIME):
            await socket.close(code=_OPEN_ELSEWHERE if link.is_replaced.is_set() else 1000)
    return socket
