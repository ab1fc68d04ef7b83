"""Floods and stalls. What gets through is counted, and a healthy device is served meanwhile."""

import asyncio
import json
from contextlib import suppress
from types import SimpleNamespace

import pytest
from websocket import ABNF

from tests.vtt.server.running import (
    closing_code,
    id_of,
    new_cookie,
    only,
    read_to_end,
    request,
    wait_until,
)
from vtt.drawables.served import ServedFile
from vtt.server import limits, throttle
from vtt.server.connections import Connection
from vtt.server.links import Farewell
from vtt.server.messages import Knocked, Presence, Requested

CHANGE = limits.COST_OF_A_CHANGE


@pytest.fixture
def wires(monkeypatch):
    """The server's end of each connection, by the client's address and port."""
    found = {}
    connection_made = Connection.connection_made

    def note(connection, transport):
        found[transport.get_extra_info("peername")] = transport
        connection_made(connection, transport)

    monkeypatch.setattr(Connection, "connection_made", note)
    return lambda client: found.get(client.getsockname())


def is_open(wire):
    """Unlike `is_closing`, this is true of one that waits for ever to send what it holds."""
    return wire.get_extra_info("socket").fileno() != -1


def test_a_throttle_refills_up_to_its_size_and_keeps_no_debt(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(throttle, "time", clock)
    now = 0
    budget = throttle.Throttle(limits.Rate(10, 2))
    assert sum(budget.take(1) for _ in range(50)) == 10

    async def give_up():
        waiting = [asyncio.create_task(budget.spend(8)) for _ in range(50)]
        await asyncio.sleep(0)
        assert all(task.cancel() for task in waiting)

    asyncio.run(give_up())
    now = 3
    assert sum(budget.take(1) for _ in range(50)) == 6
    now = 3000
    assert sum(budget.take(1) for _ in range(50)) == 10


def test_sizes(server):
    device = server.device("all")
    room = limits.LONGEST_REQUEST - len(request("Act", words=""))
    assert device.ask("Act", words="x" * room) == {"value": "done"}
    device.send(request("Act", words="x" * (room + 1)))
    wait_until(lambda: not device.is_connected)
    assert len(server.reported(Requested)) == 1
    assert "problem" in server.stranger().ask("Join", name="x" * (limits.LONGEST_NAME + 1))

    for text in (
        server.get("/", "Long: " + "x" * (limits.LONGEST_HEADER + 1)),
        server.get("/?" + "x" * limits.LONGEST_HEADER),
        server.get("/", *(f"H{number}: x" for number in range(limits.MOST_HEADERS + 1))),
        server.get("/", "Content-Length: 1000000000"),
        server.get("/", "Transfer-Encoding: chunked"),
    ):
        client = server.tcp()
        client.sendall(text)
        assert read_to_end(client).split()[1] == b"400"


def test_a_flood_of_requests_or_of_reconnections_spends_one_budget(start):
    server = start(REQUESTS=only(6 * CHANGE))
    cookie = server.admitted_cookie("all")
    for _ in range(2):
        link = server.link(cookie)
        link.recv()
        link.shutdown()
        server.settle()
    link = server.link(cookie)
    for _ in range(200):
        link.send(request("Act"))
    server.settle(20)
    assert len(server.reported(Requested)) == 3
    assert server.device("all").ask("Act") == {"value": "done"}

    link.shutdown()
    for _ in range(10):
        server.tcp().sendall(server.get("/socket", f"Cookie: {cookie}", *upgrade(server)))
    server.settle(10)
    arrivals = [each for each in server.reports if each == Presence(id_of(cookie), True)]
    assert len(arrivals) == 3


def upgrade(server):
    return (
        f"Origin: http://{server.host}",
        "Connection: Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        f"Sec-WebSocket-Key: {'A' * 22}==",
    )


def test_a_device_is_not_read_while_too_many_of_its_requests_wait(server):
    link = server.link(server.admitted_cookie("all"))
    server.answers = False
    link.recv()
    for _ in range(limits.MOST_WAITING_REQUESTS + 2):
        link.send(request("Act"))
    link.ping()
    server.settle(10)
    assert arrived(link.sock) == b""
    assert len(server.reported(Requested)) == 1


def arrived(client):
    """What has come so far."""
    client.setblocking(False)
    received = b""
    with suppress(BlockingIOError, ConnectionError):
        while data := client.recv(1 << 20):
            received += data
    return received


def test_knocks_are_limited_whatever_the_key(start):
    server = start(KNOCKS=only(3))
    server.settle()
    before = len(server.reports)
    for _ in range(10):
        link = server.link(new_cookie())
        link.send(request("Join", name="Again\n\nand again"))
        link.send(request("Join", name="Twice"))
        server.settle()
        link.shutdown()
    server.settle()
    assert [each.name for each in server.reported(Knocked)] == ["Again and again"] * 3
    assert len(server.reports) - before == 6


@pytest.mark.parametrize("header", ["Cookie: {key}", "Origin: null", "Expect: nothing"])
def test_strangers_share_one_budget_and_take_nothing_from_the_admitted(start, header):
    server = start(STRANGERS=only(1 + CHANGE + 20), FETCHES=only(30))
    device = server.device("all")
    cookie = new_cookie()
    server.admit(cookie, "all")
    clients = [server.tcp() for _ in range(3)]
    for client in clients:
        requests = [server.get("/none", header.format(key=new_cookie())) for _ in range(40)]
        client.sendall(b"".join(requests))
    greedy = server.tcp()
    server.publish("all", number=-1)
    device.wait_for("number")
    greedy.sendall(server.get("/none", f"Cookie: {cookie}") * 60)
    for number in range(100):
        server.publish("all", number=number)
        device.wait_for("number", lambda part, wanted=number: part == wanted)
    assert 0 < sum(arrived(client).count(b"HTTP/1.1 4") for client in clients) <= 21
    assert 0 < arrived(greedy).count(b"HTTP/1.1 4") <= 30
    assert device.fetch("/")[0] == 200


@pytest.mark.parametrize(
    ("kind", "data"),
    [(ABNF.OPCODE_PONG, ""), (ABNF.OPCODE_BINARY, ""), (ABNF.OPCODE_TEXT, request("Confirm"))],
)
def test_pings_and_frames_that_ask_for_nothing_are_paid_for(start, kind, data):
    server = start(REQUESTS=only(CHANGE + 10), HEARTBEAT=600)
    link = server.link(server.admitted_cookie("all"))
    link.recv()
    link.send(request("Confirm"))
    for _ in range(100):
        link.send(data, kind)
        link.ping()
    server.settle(10)
    assert arrived(link.sock) == b"\x8a\x00" * 5  # pongs, and no reply that a page would misplace


def test_endless_empty_fragments_are_cut_off(start, wires):
    server = start(BYTES=only(5000), PATIENCE=600)
    link = server.link(new_cookie())
    link.send_frame(ABNF.create_frame("", ABNF.OPCODE_TEXT, fin=0))
    link.sock.sendall(ABNF.create_frame("", ABNF.OPCODE_CONT, fin=0).format() * 1000)
    server.settle()
    assert not is_open(wires(link.sock))


def test_strangers_are_few_and_never_keep_out_the_admitted(start, elsewhere):
    server = start(MOST_STRANGERS=3, MOST_STRANGERS_AT_ONE_ADDRESS=2)
    cookie = server.admitted_cookie("all")
    clients = [server.tcp(source) for source in elsewhere for _ in range(5)]
    server.settle()
    for client in clients:
        client.sendall(server.get("/socket", f"Cookie: {new_cookie()}", *upgrade(server)))
    server.settle(10)
    let_in = [b'"stranger"' in arrived(client) for client in clients]
    assert sum(let_in) == 3
    assert max(sum(let_in[:5]), sum(let_in[5:])) == 2
    assert closing_code(server.link(new_cookie())) == Farewell.FULL
    assert json.loads(server.link(cookie, source=elsewhere[0]).recv())["standing"] == "admitted"


def test_a_crowd_of_connections_pushes_out_only_its_own(start, wires, elsewhere):
    server = start(MOST_CONNECTIONS=12, MOST_CONNECTIONS_AT_ONE_ADDRESS=8)
    device = server.device("all")
    server.settle()
    stranger = server.stranger()
    for source, most in (("127.0.0.1", 8 - 3), (elsewhere[0], 8)):
        crowd = [server.tcp(source) for _ in range(30)]
        server.settle()
        assert sum(is_open(wires(client)) for client in crowd) == most
    crowd += [server.tcp(elsewhere[1]) for _ in range(30)]
    server.settle()
    assert sum(is_open(wires(client)) for client in crowd) == 12 - 3
    assert device.ask("Act") == {"value": "done"}
    assert stranger.ask("Join", name="Kit") == {}
    assert device.connect().standing == "admitted"


def test_whoever_is_silent_or_slow_or_never_reads_is_cut_off(start, wires, monkeypatch):
    server = start()
    large = ServedFile(bytes(12_000_000), "image/png")
    server.publish("all", picture=large)
    server.publish("wordy", words="x" * 12_000_000)
    cookie, other_cookie = server.admitted_cookie("all"), server.admitted_cookie("wordy")
    mute_link = server.link(cookie)
    server.settle()
    monkeypatch.setattr(limits, "PATIENCE", 0.3)
    mute_link.send(request("Confirm"))
    server.publish("all", note="never confirmed")
    clients = [server.tcp() for _ in range(4)]
    _silent, slow, deaf, deaf_link = clients

    def send(client, data):
        with suppress(OSError):  # on a loaded machine it may have been cut already
            client.sendall(data)

    send(deaf, server.get(f"/files/{large.name}", f"Cookie: {cookie}") * 20)
    send(deaf_link, server.get("/socket", f"Cookie: {other_cookie}", *upgrade(server)))
    send(slow, b"GET /")

    def all_have_ended():
        send(slow, b"x")
        if not all(map(wires, clients)):
            return False
        assert wires(deaf).get_write_buffer_size() <= len(large.data) + 1000
        return not any(is_open(wires(client)) for client in (*clients, mute_link.sock))

    wait_until(all_have_ended)
    assert Presence(id_of(cookie), False) in server.reports


def test_a_slow_device_skips_to_the_latest(server):
    slow = server.link(server.admitted_cookie("all"))
    slow.recv()
    for number in range(50):
        server.publish("all", number=number)
        server.settle(1)
    slow.send(request("Confirm"))
    assert json.loads(slow.recv()) == {"parts": {"number": 49}}


def test_one_that_confirms_without_reading_is_owed_little(server, wires):
    size = 500_000
    link = server.link(server.admitted_cookie("all"))
    for number in range(40):
        server.publish("all", words=f"{number:{size}}")
        server.settle(1)
        link.send(request("Confirm"))
    assert 0 < wires(link.sock).get_write_buffer_size() < 2 * size
