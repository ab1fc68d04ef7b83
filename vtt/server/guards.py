"""Keeps other sites out: no other host name or origin is served, and only our scripts run."""

from aiohttp import web

from vtt.server.addresses import host_of

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self' data:; connect-src 'self' ws://{host}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "Lantern Table",
    "X-Content-Type-Options": "nosniff",
}


def refuse_other_sites(request: web.BaseRequest) -> None:
    """Refuse a request under any name but our address, or one that another site's page makes.

    A page from the internet can point its own host name at this computer, so no name is trusted.
    """
    host = own_host(request)
    origin = request.headers.get("Origin")
    must_name_origin = request.method == "POST" or "Upgrade" in request.headers
    if request.headers.get("Host") != host:
        raise web.HTTPMisdirectedRequest(text="Use the address that the GM shows.")
    if origin != f"http://{host}" and (origin is not None or must_name_origin):
        raise web.HTTPForbidden


def add_headers(request: web.BaseRequest, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers["Content-Security-Policy"] = _POLICY.format(host=own_host(request))
    response.headers.setdefault("Cache-Control", "no-store")


def own_host(request: web.BaseRequest) -> str:
    """Return the address and port at which a request has arrived, as a browser writes them."""
    address, port = request.get_extra_info("sockname", ("", 0))[:2]
    return host_of(address, port)
