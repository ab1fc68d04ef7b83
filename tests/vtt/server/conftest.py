import socket

import msgspec
import pytest

from tests.vtt.server.running import Act, RunningServer
from vtt.server import limits, requests
from vtt.server.messages import Fault


@pytest.fixture
def start(monkeypatch):
    """Starts a server, with any limits changed. The test fails if the server has a fault."""
    monkeypatch.setattr(requests, "_DECODER", msgspec.json.Decoder(requests.AnyRequest | Act))
    servers = []

    def start_server(*where, **changed_limits):
        for name, value in changed_limits.items():
            monkeypatch.setattr(limits, name, value)
        servers.append(RunningServer(*where))
        return servers[-1]

    yield start_server
    for server in servers:
        server.stop()
    assert [fault.trace for server in servers for fault in server.reported(Fault)] == []


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def elsewhere():
    """Two more loopback addresses for a client to come from."""
    addresses = "127.0.0.2", "127.0.0.3"
    with socket.socket() as trial:
        try:
            trial.bind((addresses[0], 0))
        except OSError:
            pytest.skip("this computer has one loopback address")
    return addresses
