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


def give_key(request: web.BaseRequest) -> web.Response:
    """Give a device a key, or renew the one that it has.

    It is a cookie because Safari drops what a script has stored after a week without a visit.
    """
    key = _key_of(request) or secrets.token_hex(_BYTES)
    response = web.Response(status=204)
    response.set_cookie(_COOKIE, key, max_age=_LIFE, httponly=True, samesite="Strict")
    return response


def device_of(request: web.BaseRequest) -> DeviceId | None:
    """Return who makes a request, if it has a key."""
    key = _key_of(request)
    return hashlib.sha256(key.encode()).hexdigest() if key else None


def _key_of(request: web.BaseRequest) -> str | None:
    key = request.cookies.get(_COOKIE, "")
    return key if _SHAPE.fullmatch(key) else None
