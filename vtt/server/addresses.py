"""Where the server listens. It loads no server, so the window's process can use it."""

import errno
import os
import re
import socket
from ipaddress import AddressValueError, IPv4Address

from rules.errors import Refusal

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
USUAL_PORT = 7420
LAST_PORT = 65535
_WEB_PORT = 80  # which a browser leaves out of an address
_PORTS_TRIED = 50


class PortTaken(Refusal):
    """The address is this computer's, but the port cannot be had."""


def read_address(text: str) -> tuple[str, int]:
    """Return the address and port in a typed ADDRESS:PORT."""
    host, _, port = text.strip().rpartition(":")
    if not host or not re.fullmatch("[0-9]{1,5}", port) or int(port) > LAST_PORT:
        raise Refusal(
            f"Give an address and a port up to {LAST_PORT}, such as 192.168.1.20:{USUAL_PORT}."
        )
    try:
        address = IPv4Address(LOOPBACK if host.lower() == "localhost" else host)
    except AddressValueError:
        raise Refusal(
            f"{host} is no IPv4 address. Give one such as 192.168.1.20, {EVERYWHERE} or localhost."
        ) from None
    if address.is_multicast or address.is_reserved:
        raise Refusal(f"{address} is not an address of this computer.")
    return str(address), int(port)


def host_of(address: str, port: int) -> str:
    """Return an address and a port as a browser writes them."""
    return address if port == _WEB_PORT else f"{address}:{port}"


def join_address(address: str, port: int) -> str:
    """Return what a device opens to join."""
    return f"http://{host_of(address, port)}/"


def short_address(address: str) -> str:
    """Return an address to join at without the parts that a browser adds by itself."""
    return address.removeprefix("http://").removesuffix("/")


def check_free(address: str, port: int) -> None:
    """Refuse, with the reason, an address and port at which a server could not listen."""
    try:
        with socket.socket() as trial:
            # As the server does, so that the last one's closed connections are not in the way.
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            trial.bind((address, port))
    except PermissionError:
        raise PortTaken(f"This computer does not allow port {port} to be used.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortTaken(f"Another program is using port {port}.") from None
        if error.errno == errno.EADDRNOTAVAIL:
            raise Refusal(f"{address} is not an address of this computer.") from None
        raise Refusal(f"Sharing cannot start at {address}: {error.strerror}.") from None


def is_free(address: str, port: int) -> bool:
    """Return whether a server could listen there. With port 0, whether the address is ours."""
    try:
        check_free(address, port)
    except Refusal:
        return False
    return True


def free_port_after(address: str, port: int) -> int | None:
    """Return the next port that is free, if one is near. It is never below the usual one."""
    first = port + 1 if USUAL_PORT <= port < LAST_PORT else USUAL_PORT
    ports = range(first, min(first + _PORTS_TRIED, LAST_PORT + 1))
    return next((each for each in ports if is_free(address, each)), None)
