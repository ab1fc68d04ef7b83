"""The addresses that the server answers: the page, a key, the socket, and the views' files."""

from typing import cast

from aiohttp import web

from vtt.drawables.served import ServedFile
from vtt.server import limits
from vtt.server.connections import Connection
from vtt.server.faults import Faults
from vtt.server.guards import add_headers, refuse_other_sites
from vtt.server.keys import device_of, give_key
from vtt.server.links import Farewell, Link
from vtt.server.messages import DeviceId
from vtt.server.page import Page
from vtt.server.publishing import FILES
from vtt.server.switchboard import Switchboard

_CLOSING_TIME = 1.0  # seconds


class Routes:
    """Answers every request. With aiohttp's router, some would be answered before any guard."""

    def __init__(self, switchboard: Switchboard, faults: Faults) -> None:
        self._switchboard = switchboard
        self._faults = faults
        self._page = Page()

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            response = await self._route(request, cast(Connection, request.protocol))
        except web.HTTPException as refusal:
            add_headers(request, refusal)
            raise
        except ConnectionError:
            raise
        except Exception as error:
            self._faults.tell(error)
            raise
        add_headers(request, response)
        return response

    async def _route(self, request: web.BaseRequest, connection: Connection) -> web.StreamResponse:
        device = device_of(request)
        connection.is_favoured = self._switchboard.is_admitted(device)
        connection.allow(limits.PATIENCE)
        await self._switchboard.throttles_of(device).fetches.spend()
        refuse_other_sites(request)
        if request.body_exists:
            raise web.HTTPBadRequest(text="No request has a body.")
        match request.method, request.path:
            case "POST", "/key":
                response = give_key(request)
                response.headers["Page-Version"] = self._page.version
                return response
            case "GET", "/socket":
                return await self._serve_socket(request, connection, device)
            case "GET" | "HEAD", path if path.startswith(FILES):
                file = self._switchboard.file_for(device, path.removeprefix(FILES))
                return _send(file, "private, max-age=86400")
            case "GET" | "HEAD", path:
                return _send(self._page.files.get(path), "no-store")
        raise web.HTTPNotFound

    async def _serve_socket(
        self, request: web.BaseRequest, connection: Connection, device: DeviceId | None
    ) -> web.WebSocketResponse:
        """Open a socket even to refuse it, since a page can read no other answer to its try."""
        await self._switchboard.throttles_of(device).requests.spend(limits.COST_OF_A_CHANGE)
        socket = web.WebSocketResponse(
            autoping=False,
            compress=False,
            max_msg_size=limits.LONGEST_REQUEST + 1,  # the least that aiohttp refuses
        )
        add_headers(request, socket)
        await socket.prepare(request)
        farewell = Farewell.NO_KEY
        try:
            if device:
                connection.is_favoured = True
                connection.allow(None)  # a link has its own patience
                link = Link(device, connection.address, socket)
                farewell = await self._switchboard.serve(link, "yields" in request.query)
        finally:
            connection.is_favoured = False
            connection.allow(_CLOSING_TIME)
        await socket.close(code=farewell)
        return socket


def _send(file: ServedFile | None, caching: str) -> web.Response:
    if file is None:
        raise web.HTTPNotFound
    headers = {"Content-Type": file.media_type, "Cache-Control": caching}
    return web.Response(body=file.data, headers=headers)
