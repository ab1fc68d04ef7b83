"""A device without a browser: it speaks the page's protocol on loopback, and keeps every byte."""

import json
import threading
from contextlib import suppress
from http.client import HTTPConnection
from socket import IPPROTO_TCP, TCP_NODELAY, create_connection

import websocket

LOOPBACK = "127.0.0.1"


class Device:
    """`wait_until` takes a condition, and keeps the window's events going meanwhile."""

    def __init__(self, port, wait_until):
        self.port = port
        self.wait_until = wait_until
        self.cookie = ""
        self.parts = {}
        self.standing = None
        self.code = None
        self.replies = []
        self.received = []  # every message, as it came
        self.confirms = True
        self._socket = None
        self._reader = None

    @property
    def origin(self):
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def is_connected(self):
        return self._reader is not None and self._reader.is_alive()

    def fetch(self, path, method="GET", **headers):
        """Return the response's status, headers and body."""
        connection = HTTPConnection(LOOPBACK, self.port, timeout=60)
        try:
            connection.request(method, path, headers={"Cookie": self.cookie, **headers})
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def connect(self):
        self.hang_up()
        _, headers, _ = self.fetch("/key", "POST", Origin=self.origin)
        self.cookie = headers["Set-Cookie"].split(";")[0]
        self.standing = None
        connection = create_connection((LOOPBACK, self.port), 60)  # Wine lacks the usual options
        connection.setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)  # as in a browser
        self._socket = websocket.create_connection(
            f"ws://{LOOPBACK}:{self.port}/socket",
            cookie=self.cookie,
            origin=self.origin,
            socket=connection,
            skip_utf8_validation=True,
        )
        self._socket.settimeout(None)
        self._reader = threading.Thread(target=self._read, args=(self._socket,), daemon=True)
        self._reader.start()
        self.wait_until(lambda: self.standing is not None)
        return self

    def hang_up(self):
        if self._socket:
            with suppress(OSError):
                self._socket.abort()
            self._reader.join()
            self._socket.shutdown()
            self._socket = None

    def send(self, text):
        self._socket.send(text)

    def ask(self, kind, **fields):
        """Make a request, and return its reply."""
        count = len(self.replies)
        self.send(json.dumps({"type": kind, **fields}))
        self.wait_until(lambda: len(self.replies) > count)
        return self.replies[count]

    def wait_for(self, name, condition=lambda part: part is not None):
        """Wait until a part meets a condition, and return it. One that is absent is None."""
        self.wait_until(lambda: bool(condition(self.parts.get(name))))
        return self.parts.get(name)

    def _read(self, socket):
        with suppress(websocket.WebSocketException, OSError):
            while text := socket.recv():
                self.received.append(text)
                message = json.loads(text)
                if "reply" in message:
                    self.replies.append(message["reply"])
                    continue
                parts = ({} if "standing" in message else self.parts) | message["parts"]
                self.parts = {name: part for name, part in parts.items() if part is not None}
                self.code = message.get("code", self.code)
                self.standing = message.get("standing", self.standing)
                if self.confirms:
                    socket.send('{"type":"Confirm"}')
