import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.device import LOOPBACK, Device
from vtt.server.addresses import is_free, read_address


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        *((each, "address and a port") for each in ("7420", "localhost", ":80", "localhost:٣")),
        ("localhost:65536", "up to 65535"),
        ("laptop:7420", "no IPv4 address"),
        ("[::1]:7420", "no IPv4 address"),
    ],
)
def test_a_bad_address_is_refused_before_a_window_opens(vtt, place, cause):
    vtt("--share", place, status=1)
    assert cause in vtt.err


def test_a_taken_port_is_refused(vtt):
    with socket.create_server((LOOPBACK, 0)) as other:
        port = other.getsockname()[1]
        vtt(f"--share {LOOPBACK}:{port}", status=1)
    assert vtt.err == f"vtt: Another program is using port {port}.\n"


def test_all_networks_can_be_named():
    assert read_address("0.0.0.0:80") == ("0.0.0.0", 80)


def test_it_prints_where_to_join_and_stops_listening_when_killed(campaign_path):
    with subprocess.Popen(
        [sys.executable, "-m", "ui", campaign_path, "--share", "localhost:0"],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        stdout=subprocess.PIPE,
        text=True,
    ) as window:
        try:
            line = window.stdout.readline()
            port = int(re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\n", line)[1])
            assert Device(port, None).fetch("/")[0] == 200
        finally:
            window.kill()
    deadline = time.monotonic() + 60
    while not is_free(LOOPBACK, port):
        assert time.monotonic() < deadline
        time.sleep(0.02)
