"""The server's process: how it starts and ends, and all that it does besides answering."""

import multiprocessing
import os
import signal
import sys

from tests.device import LOOPBACK, Device
from tests.vtt.server.running import LONGEST_WAIT, id_of, new_cookie, wait_until
from vtt.server.messages import Listen, Stopped
from vtt.server.start import run_server

CALLS_OUT = ("socket.connect", "socket.get", "socket.sendto", "socket.sendmsg", "subprocess.")


def run_watched(orders, reports):
    """Run the server, and print each call out, each look-up, and each file opened for a request."""
    import vtt.server.program  # noqa: F401

    def watch(event, arguments):
        is_own_pipe = event == "socket.connect" and "socketpair" in sys._getframe(1).f_code.co_name
        if event.startswith(CALLS_OUT) and not is_own_pipe:
            print(event, arguments, flush=True)
        if event == "open" and "asked-for" in str(arguments[0]):
            print(event, arguments, flush=True)

    sys.addaudithook(watch)
    run_server(orders, reports)


def test_it_says_nothing_calls_nobody_and_ends_with_the_window(start, capfd):
    spawn = multiprocessing.get_context("spawn")
    their_orders, orders = spawn.Pipe(duplex=False)
    reports, their_reports = spawn.Pipe(duplex=False)
    process = spawn.Process(target=run_watched, args=(their_orders, their_reports), daemon=True)
    process.start()
    their_orders.close()
    their_reports.close()
    cookie = new_cookie()
    with orders, reports:  # which close as they would if the window's process were killed
        orders.send(Listen(LOOPBACK, 0, {id_of(cookie): frozenset()}))
        device = Device(reports.recv().port, wait_until)
        device.cookie = cookie
        if sys.platform != "win32":
            os.kill(process.pid, signal.SIGINT)
        assert device.connect().standing == "admitted"
        assert device.fetch("/", Cookie=f"{cookie}; \x01")[0] == 400
        assert device.fetch("/asked-for.js")[0] == 404
        assert device.fetch("/", Host="site.invalid")[0] == 421
    process.join(LONGEST_WAIT)
    wait_until(lambda: not device.is_connected)
    device.hang_up()
    assert process.exitcode == 0
    assert capfd.readouterr() == ("", "")
    assert start(LOOPBACK, device.port).port == device.port


def test_it_says_why_it_cannot_listen(start, server):
    (taken,) = start(LOOPBACK, server.port).reports
    assert isinstance(taken, Stopped) and str(server.port) in taken.reason
    assert start("localhost").reports == [
        Stopped(reason="localhost:0 is not an address and a port")
    ]
