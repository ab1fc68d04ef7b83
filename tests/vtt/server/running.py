"""A server on a thread and on loopback, with the test in the window's place."""

import asyncio
import hashlib
import json
import secrets
import socket
import threading
import time
from contextlib import suppress
from itertools import count
from multiprocessing import Pipe

import websocket

from tests.device import LOOPBACK, Device
from vtt.server import limits, messages
from vtt.server.program import serve
from vtt.server.publishing import Publisher
from vtt.server.requests import HeroRequest

LONGEST_WAIT = 30  # seconds; only a failing test waits so long


class Act(HeroRequest, frozen=True):
    """A request that goes to the window, and costs what a change does."""

    cost = limits.COST_OF_A_CHANGE

    words: str = ""


def only(amount):
    """A rate that is never refilled, so that what passes can be counted."""
    return limits.Rate(amount, 1e-9)


def wait_until(condition):
    deadline = time.monotonic() + LONGEST_WAIT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def new_cookie():
    return f"lantern-table={secrets.token_hex(32)}"


def id_of(cookie):
    return hashlib.sha256(cookie.partition("=")[2].encode()).hexdigest()


def read_to_end(client):
    """All that a TCP client still gets. It fails if the server never ends the connection."""
    received = bytearray()
    with suppress(ConnectionError):
        while data := client.recv(1 << 20):
            received += data
    return bytes(received)


def closing_code(link):
    while (frame := link.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
        pass
    return int.from_bytes(frame.data[:2])


class RunningServer:
    def __init__(self, address=LOOPBACK, port=0):
        their_orders, self._orders = Pipe(duplex=False)
        self.reports = []
        self.answers = True
        self._clients = []
        self._devices = []
        self._publisher = Publisher()
        self._sending = threading.Lock()
        self._numbers = count()
        self._witness = None
        self.thread = threading.Thread(target=self._run, args=(their_orders,), daemon=True)
        self.thread.start()
        self.order(messages.Listen(address, port, {}))
        wait_until(lambda: self.reports)
        self.port = getattr(self.reports[0], "port", None)
        self.host = f"{LOOPBACK}:{self.port}"

    def _run(self, orders):
        with orders, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(serve(orders, self))

    def send(self, report):
        """Stand in for the pipe of reports."""
        self.reports.append(report)
        if isinstance(report, messages.Requested) and self.answers:
            self.order(messages.Reply(report.number, b'{"value":"done"}'))

    def reported(self, kind):
        return [each for each in self.reports if isinstance(each, kind)]

    def order(self, order):
        with self._sending, suppress(OSError):
            self._orders.send(order)

    def publish(self, channel, **views):
        self.order(self._publisher.order(channel, views))

    def admit(self, cookie, *channels):
        self.order(messages.Admit(id_of(cookie), frozenset(channels)))

    def stranger(self, cookie=""):
        self._devices.append(Device(self.port, wait_until))
        self._devices[-1].cookie = cookie
        return self._devices[-1].connect()

    def device(self, *channels):
        device = self.stranger()
        self.admit(device.cookie, *channels)
        wait_until(lambda: device.standing == "admitted")
        return device

    def admitted_cookie(self, *channels):
        cookie = new_cookie()
        self.admit(cookie, *channels)
        self.settle()
        return cookie

    def settle(self, updates=3):
        """See a healthy device get several updates, by when all sent earlier has been taken up."""
        self._witness = self._witness or self.device("witness")
        for _ in range(updates):
            number = next(self._numbers)
            self.publish("witness", number=number)
            self._witness.wait_for("number", lambda part, wanted=number: part == wanted)
        assert self._witness.is_connected

    def tcp(self, source=LOOPBACK):
        """A bare connection, which takes in little unless it is read."""
        client = socket.socket()
        self._clients.append(client)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.settimeout(LONGEST_WAIT)
        client.bind((source, 0))
        client.connect((LOOPBACK, self.port))
        return client

    def get(self, path, *headers):
        """The text of a request."""
        return "\r\n".join(
            [f"GET {path} HTTP/1.1", f"Host: {self.host}", *headers, "\r\n"]
        ).encode()

    def link(self, cookie, path="/socket", source=LOOPBACK, **options):
        """A WebSocket that reads and confirms nothing by itself."""
        return websocket.create_connection(
            f"ws://{self.host}{path}",
            socket=self.tcp(source),
            cookie=cookie,
            **{"origin": f"http://{self.host}"} | options,
        )

    def stop(self):
        with self._sending:
            self._orders.close()
        self.thread.join(LONGEST_WAIT)
        assert not self.thread.is_alive()
        for device in self._devices:
            device.hang_up()
        for client in self._clients:
            client.close()


def request(kind, **fields):
    return json.dumps({"type": kind, **fields})
