"""The choice of a network, among made-up adapters. Nothing here opens a socket."""

from types import SimpleNamespace

import pytest
from PySide6.QtNetwork import QHostAddress, QNetworkInterface

from ui.features.phones import networks

TYPE, FLAG = QNetworkInterface.InterfaceType, QNetworkInterface.InterfaceFlag
UP = FLAG.IsUp | FLAG.IsRunning


def adapter(name, address, kind=TYPE.Ethernet, flags=UP, hardware="3C:22:FB:00:00:01"):
    entries = [SimpleNamespace(ip=lambda x=x: QHostAddress(x)) for x in ("fe80::1", address)]
    return SimpleNamespace(
        humanReadableName=lambda: name,
        type=lambda: kind,
        flags=lambda: flags,
        hardwareAddress=lambda: hardware,
        addressEntries=lambda: entries,
    )


NEVER_UNASKED = [
    adapter("lo", "127.0.0.1", TYPE.Loopback),
    adapter("docker0", "172.17.0.1"),
    adapter("vEthernet (WSL)", "172.22.0.1"),
    adapter("Ethernet 2", "192.168.56.1", hardware="0A:00:27:00:00:05"),
    adapter("work", "10.8.0.2", TYPE.Unknown, UP | FLAG.IsPointToPoint),
    adapter("Office", "10.9.0.2", TYPE.Virtual),
    adapter("Tailscale", "100.101.1.2"),
    adapter("wlan1", "100.70.0.2", TYPE.Wifi),
    adapter("wlan2", "11.22.33.44", TYPE.Wifi),
    adapter("en5", "169.254.7.7"),
    adapter("wlan3", "192.168.9.9", TYPE.Wifi, FLAG.IsUp),
]
HOME = [adapter("eth0", "192.168.0.7"), adapter("WLAN", "192.168.1.20", TYPE.Wifi)]


@pytest.mark.parametrize(
    ("adapters", "last", "chosen"),
    [
        (NEVER_UNASKED, "", None),
        (NEVER_UNASKED, "11.22.33.44", None),
        (NEVER_UNASKED + HOME, "", "192.168.1.20"),
        (NEVER_UNASKED + HOME, "10.8.0.2", "192.168.1.20"),
        (NEVER_UNASKED + HOME, "192.168.0.7", "192.168.0.7"),
        (NEVER_UNASKED + HOME, "127.0.0.1", "127.0.0.1"),
    ],
)
def test_the_default_is_the_wifi_and_never_a_vpn_bridge_or_public_address(
    monkeypatch, adapters, last, chosen
):
    listing = SimpleNamespace(allInterfaces=lambda: adapters)
    monkeypatch.setattr(networks, "QNetworkInterface", listing)
    network = networks.default_network(networks.networks(), last)
    assert (network and network.address) == chosen
