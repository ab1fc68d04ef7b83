"""The networks that this computer is on, and which of them the players' devices likely share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from typing import Literal, get_args

from PySide6.QtNetwork import QAbstractSocket, QNetworkInterface

# The likeliest first. A virtual one is a VPN, or a bridge to containers or virtual machines.
Kind = Literal["wifi", "wired", "virtual", "direct", "public", "loopback"]

_PRIVATE = [IPv4Network(each) for each in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]
# Most virtual adapters claim to be Ethernet, so they are told by their names and their makers.
_VIRTUAL_NAME = re.compile(
    r"^(br-|bridge|cni|docker|feth|flannel|ipsec|lx[cd]|podman|tap|u?tun|veth|virbr|wg|zt)"
    r"|hamachi|tailscale|vbox|virtual|vmnet|vmware|vpn|warp|wireguard|zerotier",
    re.IGNORECASE,
)
_VIRTUAL_MAKERS = "0A:00:27", "00:50:56:C0", "00:15:5D", "00:FF", "02:42", "00:05:9A", "02:50:41"
_TYPE = QNetworkInterface.InterfaceType
_FLAG = QNetworkInterface.InterfaceFlag
_TUNNELS = _TYPE.Virtual, _TYPE.Ppp, _TYPE.Slip


@dataclass(frozen=True)
class Network:
    """One IPv4 address of this computer."""

    name: str  # of its adapter
    address: str
    kind: Kind

    @property
    def is_local(self) -> bool:
        """Whether it looks like a home's network."""
        return self.kind in ("wifi", "wired")


def networks() -> list[Network]:
    """Return the networks that are up, the likeliest first."""
    found = [
        Network(adapter.humanReadableName(), address, kind_of(adapter, address))
        for adapter in QNetworkInterface.allInterfaces()
        if adapter.flags() & _FLAG.IsUp and adapter.flags() & _FLAG.IsRunning
        for address in _addresses_of(adapter)
    ]
    return sorted(found, key=lambda each: get_args(Kind).index(each.kind))


def kind_of(adapter: QNetworkInterface, address: str) -> Kind:
    number = IPv4Address(address)
    if number.is_loopback:
        return "loopback"
    if number.is_global:
        return "public"
    if _is_virtual(adapter):
        return "virtual"
    if number.is_link_local:
        return "direct"
    if not any(number in each for each in _PRIVATE):
        return "public"  # a provider's range, which its other customers are in too
    return "wifi" if adapter.type() == _TYPE.Wifi else "wired"


def default_network(found: Iterable[Network], last_address: str = "") -> Network | None:
    """Return the network to share on unasked, if any is safe: the last one, else the likeliest."""
    safe = [
        each
        for each in found
        if each.is_local or (each.kind == "loopback" and each.address == last_address)
    ]
    return min(safe, key=lambda each: each.address != last_address, default=None)


def _addresses_of(adapter: QNetworkInterface) -> list[str]:
    version = QAbstractSocket.NetworkLayerProtocol.IPv4Protocol
    addresses = (entry.ip() for entry in adapter.addressEntries())
    return [each.toString() for each in addresses if each.protocol() == version]


def _is_virtual(adapter: QNetworkInterface) -> bool:
    return bool(
        adapter.type() in _TUNNELS
        or adapter.flags() & _FLAG.IsPointToPoint
        or _VIRTUAL_NAME.search(adapter.humanReadableName())
        or adapter.hardwareAddress().startswith(_VIRTUAL_MAKERS)
    )
