"""A device's key, which it keeps as a cookie. It is in no address, message or file."""

import hashlib
import re
import secrets

from aiohttp import web

from vtt.server.messages import DeviceId

_COOKIE = "lantern-table"
_BYTES = 32
_SHAPE = re.compile(f"[0-9a-f]{{{2 * _BYTES}}}")
_LIFE = 400 * 24 * 3600  # seconds; browsers allow no more


async def give_key(request: web.Request) -> web.Response:
    """Give a device a key, or renew the one that it has.

    It is a cookie because Safari drops what a script has stored after a week without a visit.
    """
    key = _key_of(request) or secrets.token_hex(_BYTES)
    response = web.Response(status=204)
    response.set_cookie(_COOKIE, key, max_age=_LIFE, httponly=True, samesite="Strict")
    return response


def device_of(request: web.Request) -> DeviceId:
    """Return who makes a request. One without a key is refused."""
    key = _key_of(request)
    if key is None:
        raise web.HTTPForbidden
    return hashlib.sha256(key.encode()).hexdigest()


def _key_of(request: web.Request) -> str | None:
    key = request.cookies.get(_COOKIE, "")
    return key if _SHAPE.fullmatch(key) else None
